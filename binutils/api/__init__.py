"""The functions of docs/api.md that no command needs. `binutils` itself exports them."""
