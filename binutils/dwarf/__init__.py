"""DWARF tables."""
