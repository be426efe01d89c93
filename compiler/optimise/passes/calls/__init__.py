"""Passes on calls, and across the functions of a module."""
