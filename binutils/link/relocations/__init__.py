"""Deciding what each relocation needs, and applying it."""
