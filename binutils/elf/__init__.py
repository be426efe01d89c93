"""The ELF model: schemas, constants and the lazy reader that every tool shares."""
