"""The emulated processors. Only this package imports unicorn."""
