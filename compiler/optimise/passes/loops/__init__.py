"""Passes on loops. They leave alone a cycle with several ways in."""
