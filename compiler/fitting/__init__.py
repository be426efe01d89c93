"""Passes from IR to IR, one a file. `fit.py` names those that make it fit a target."""
