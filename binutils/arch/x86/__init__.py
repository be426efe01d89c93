"""x86 in 16, 32 and 64 bits."""
