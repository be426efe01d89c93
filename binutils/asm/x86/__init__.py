"""The x86 machine of the assembler: i386, x86-64 and x32, in AT&T and Intel syntax."""
