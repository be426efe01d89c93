"""Read ELF files and archives. docs/api.md describes the public names."""

__version__ = "0.1.0"
