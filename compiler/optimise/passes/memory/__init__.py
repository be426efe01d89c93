"""Passes that take variables out of memory, and drop stores."""
