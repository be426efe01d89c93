"""What alignments and fills do each time that they are met."""

# Compiled by mypyc.

from typing import Final, final

from binutils.asm.actions import Action
from binutils.asm.assembler import LARGEST_PLAIN_FILL, Assembler
from binutils.asm.directives.data import only_zeros
from binutils.elf.constants import SHF_EXECINSTR, SHT_NOBITS

_NOP: Final = b"\x90"  # In x86 code this filler asks for no-ops of any length.


@final
class Align(Action):
    def __init__(self, alignment: int, unit: bytes | None, limit: int) -> None:
        self.instruction = ""
        self.alignment = alignment
        self.unit = unit
        self.limit = limit

    def run(self, asm: Assembler) -> None:
        unit = None if self.unit is None else storable(asm, self.unit)
        if unit == _NOP and asm.section.flags & SHF_EXECINSTR and not asm.target.keeps_nop_filler:
            unit = None if asm.target.nop_maker()(1) == _NOP else unit
        asm.align(self.alignment, unit, self.limit)


@final
class Fill(Action):
    def __init__(self, unit: bytes, count: int) -> None:
        self.instruction = ""
        is_short = len(unit) * count <= LARGEST_PLAIN_FILL  # Then all its uses share the bytes.
        self.unit = unit * count if is_short else unit
        self.count = 1 if is_short else count

    def run(self, asm: Assembler) -> None:
        asm.begin_data()
        asm.fill(self.unit, self.count)
        if asm.target.links_relax:
            asm.split()  # GNU's call frames have relocations for an advance across a fill.


def storable(asm: Assembler, unit: bytes) -> bytes:
    if asm.section.type == SHT_NOBITS and any(unit):
        asm.warn(f"{only_zeros(asm)}; the filler is ignored")
        return bytes(len(unit))
    return unit
