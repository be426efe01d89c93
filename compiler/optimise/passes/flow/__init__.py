"""Passes on blocks and the branches between them."""
