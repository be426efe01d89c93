"""Passes on SSA values: their simplest form, and whether and where to compute them."""
