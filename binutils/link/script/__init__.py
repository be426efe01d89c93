"""The language of linker scripts and version scripts."""
