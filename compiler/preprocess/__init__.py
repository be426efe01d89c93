"""The preprocessor: from a file's text to the tokens that the parser reads, or to -E's text."""
