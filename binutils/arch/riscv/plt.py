"""Where the PLT stubs of RISC-V lie."""

from binutils.arch.plt import Stub, evenly_spaced_stubs
from binutils.elf.file import ElfFile


def find_stubs(elf: ElfFile) -> list[Stub]:
    return evenly_spaced_stubs(elf, header_size=32, stub_size=16)
