"""Rewriting files, for pyobjcopy and pystrip. `copying.py` names the steps in order."""
