"""Tables of options that are shared or too long for a command's module, and what they set."""
