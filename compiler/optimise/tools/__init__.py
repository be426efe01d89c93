"""Ways to change the IR that passes are built from."""
