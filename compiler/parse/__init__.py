"""The parser: tokens to the untyped syntax tree of `syntax/`."""
