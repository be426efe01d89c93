"""Real programs linked by our linker and by GNU ld, run, debugged and compared."""
