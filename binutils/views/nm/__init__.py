"""The views of nm."""
