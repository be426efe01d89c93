"""The directives that every machine has. `index.py` finds one by name."""
