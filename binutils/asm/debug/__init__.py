"""Debug and unwind information: `.cfi_*`, `.file`, `.loc` and `-g`. It starts in `attach.py`.

Directives only note positions. The tables are written once the code is laid out, when every
distance in it is a number, so they need no relaxation of their own.
"""
