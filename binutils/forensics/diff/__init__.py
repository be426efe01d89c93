"""The binary differ."""
