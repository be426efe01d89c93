"""The names that RISC-V gives to its own numbers."""

from binutils.arch.describe import Describer
from binutils.arch.numbering import set_bits
from binutils.elf.constants import EM_RISCV

_FLAGS = {0x1: "RVC", 0x8: "RVE", 0x10: "TSO"}
_FLOAT_ABIS = ("soft", "single", "double", "quad")
_VARIANT_CC = 0x80


class RiscV(Describer):
    section_types = {0x70000003: "RISCV_ATTRIBUTES"}
    segment_types = {0x70000003: "RISCV_ATTRIBUTES"}
    dynamic_tags = {0x70000001: "RISCV_VARIANT_CC"}

    def flag_names(self) -> list[str]:
        flags = self.elf.header.e_flags
        return [*set_bits(flags, _FLAGS), f"{_FLOAT_ABIS[flags >> 1 & 3]}-float ABI"]

    def symbol_other(self, other: int) -> str | None:
        return "VARIANT_CC" if other == _VARIANT_CC else f"{other & ~_VARIANT_CC:x}"


DESCRIBERS = {EM_RISCV: RiscV}
