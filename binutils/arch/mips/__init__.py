"""MIPS."""
