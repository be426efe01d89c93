"""The passes that add, drop and rewrite sections."""
