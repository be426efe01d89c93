"""The names that RISC-V gives to its own numbers."""

from binutils.arch.describe import Describer
from binutils.arch.numbering import set_bits
from binutils.elf import constants as c

_FLAGS = {c.EF_RISCV_RVC: "RVC", c.EF_RISCV_RVE: "RVE", c.EF_RISCV_TSO: "TSO"}
_FLOAT_ABIS = ("soft", "single", "double", "quad")


class RiscV(Describer):
    section_types = {0x70000003: "RISCV_ATTRIBUTES"}
    segment_types = {c.PT_RISCV_ATTRIBUTES: "RISCV_ATTRIBUTES"}
    dynamic_tags = {c.DT_RISCV_VARIANT_CC: "RISCV_VARIANT_CC"}

    def flag_names(self) -> list[str]:
        flags = self.elf.header.e_flags
        return [*set_bits(flags, _FLAGS), f"{_FLOAT_ABIS[flags >> 1 & 3]}-float ABI"]

    def symbol_other(self, other: int) -> str | None:
        return (
            "VARIANT_CC"
            if other == c.STO_RISCV_VARIANT_CC
            else f"{other & ~c.STO_RISCV_VARIANT_CC:x}"
        )


DESCRIBERS = {c.EM_RISCV: RiscV}
