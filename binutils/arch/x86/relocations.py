"""The names of the relocation types of i386 and x86-64."""

from binutils.arch.numbering import constants_named
from binutils.arch.x86 import relocation_types
from binutils.elf.constants import EM_X86_64


def names(machine: int, bits: int) -> dict[int, str]:
    return constants_named("R_X86_64_" if machine == EM_X86_64 else "R_386_", relocation_types)
