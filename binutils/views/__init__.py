"""GNU text and JSON, both rendered from the ELF model."""
