"""The assembler's RISC-V target."""
