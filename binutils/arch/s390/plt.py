"""Where the PLT stubs of IBM Z lie."""

from binutils.arch.plt import Stub, evenly_spaced_stubs
from binutils.elf.file import ElfFile


def find_stubs(elf: ElfFile) -> list[Stub]:
    if elf.section(".plt") is None:
        return []  # Its slots do not point at the header, which is how others are found.
    return evenly_spaced_stubs(elf, header_size=32, stub_size=32)
