"""What the machine-independent stages know of a target. No size comes from the host."""

from typing import Final

X86_64: Final = "x86_64"
I386: Final = "i386"
RV32: Final = "rv32"


class Target:
    """On all of them a char has 1 byte, a short 2, an int 4 and a long long 8, lowest first."""

    def __init__(self, name: str, isa: str = "", abi: str = "") -> None:
        self.name = name
        self.isa = isa  # RISC-V's -march.
        self.abi = abi  # RISC-V's -mabi.
        self.extensions: frozenset[str] = frozenset()  # What `isa` or x86's -m flags allow.
        if isa:
            from binutils.arch.riscv.isa import parse_isa

            self.extensions = parse_isa(isa)
        self.word = 8 if name == X86_64 else 4  # The size of a pointer and of a long.
        self.wide_alignment = 4 if name == I386 else 8  # Of a long long or a double in a struct.
        self.is_long_double_x87 = name != RV32  # Otherwise it is IEEE's binary128.
        self.long_double_size = 12 if name == I386 else 16
        self.long_double_alignment = 4 if name == I386 else 16
        self.is_char_signed = name != RV32
        # The most bytes that one instruction can compare and swap.
        self.widest_atomic = 8 if name != RV32 else 4 if "a" in self.extensions else 0
        self.stack_alignment = 16
        self.takes_last_argument_first = name != RV32  # As GCC evaluates them.


def riscv_abi(flags: int) -> str:
    """The -mabi that a file with these `e_flags` was made with."""
    return "ilp32" + ("", "f", "d", "q")[flags >> 1 & 3]
