"""The machines whose programs can be run."""

from typing import Final, NamedTuple

from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.elf.file import ElfFile

PAGE: Final = 4096


class Machine(NamedTuple):
    name: str  # As `uname -m` prints it.
    elf_machine: int
    bits: int
    decoder: str
    triplet: str  # Of Debian's folders.
    top: int  # Where the program's part of the address space ends.
    pie_base: int

    @property
    def word(self) -> int:
        return self.bits // 8

    @property
    def is_riscv(self) -> bool:
        return self.elf_machine == c.EM_RISCV


X86_64: Final = Machine(
    "x86_64", c.EM_X86_64, 64, "i386:x86-64", "x86_64-linux-gnu", 0x7FFF_FFFF_F000, 0x5555_5555_4000
)
I386: Final = Machine("i686", c.EM_386, 32, "i386", "i386-linux-gnu", 0xFFFF_E000, 0x5655_5000)
RV32: Final = Machine(
    "riscv32", c.EM_RISCV, 32, "riscv:rv32", "riscv32-linux-gnu", 0xFFFF_E000, 0x4000_0000
)
RV64: Final = Machine(
    "riscv64", c.EM_RISCV, 64, "riscv:rv64", "riscv64-linux-gnu", 0x3F_FFFF_F000, 0x2A_AAAA_A000
)
MACHINES: Final = (X86_64, I386, RV32, RV64)


def machine_of(elf: ElfFile) -> Machine:
    for machine in MACHINES:
        if (machine.elf_machine, machine.bits, False) == (elf.machine, elf.bits, elf.big_endian):
            return machine
    kind = f"{elf.bits}-bit {elf.byte_order}-endian ELF machine {elf.machine}"
    raise FormatError(elf.path, f"is for {kind}; only x86-64, i386, RV32 and RV64 can be run")


def round_up(value: int, alignment: int = PAGE) -> int:
    return value + -value % alignment
