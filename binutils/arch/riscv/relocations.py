"""The names of the relocation types of RISC-V."""

from binutils.arch.numbering import constants_named
from binutils.arch.riscv import relocation_types


def names(machine: int, bits: int) -> dict[int, str]:
    return constants_named("R_RISCV_", relocation_types)
