"""Carrying out the linker script: which section goes where, and at what address."""
