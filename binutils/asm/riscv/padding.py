"""Alignment in code. When the linker relaxes, it is given the most no-ops that it may need."""

from binutils.arch.riscv.relocation_types import R_RISCV_ALIGN
from binutils.asm.assembler import Assembler
from binutils.asm.model import Expr, Fixup, Fragment, Section, Symbol
from binutils.asm.riscv.emitting import Mapping
from binutils.asm.tails import Alignment, Pattern

_NOP = b"\x13\0\0\0"
_SHORT_NOP = b"\x01\0"


def nops(size: int) -> bytes:
    return bytes(size & 1) + _SHORT_NOP * (size >> 1 & 1) + _NOP * (size >> 2)


class Paddings:
    """GNU as picks the filler of its own padding by whether relaxation is on at the end."""

    def __init__(self, asm: Assembler, mapping: Mapping) -> None:
        self._asm = asm
        self._mapping = mapping
        self._own: list[tuple[Fragment, Alignment]] = []
        self._last_marks: list[Symbol] = []

    def leave_to_linker(self, size: int) -> None:
        asm = self._asm
        self._mapping.begin_padding(asm)
        asm.add_fixup(Fixup(0, 0, Expr(size), R_RISCV_ALIGN))
        asm.emit(nops(size & 3))
        asm.fill(_NOP, size >> 2)
        asm.split()

    def align(self, alignment: int, limit: int) -> None:
        asm, tail = self._asm, Alignment(alignment, limit, Pattern(b"\0"))
        self._mapping.begin_padding(asm)
        self._own.append((asm.fragment, tail))
        asm.end_fragment(tail)

    def end_sections(self, sections: list[Section]) -> None:
        """Pad each to a multiple of its alignment."""
        asm = self._asm
        count = len(asm.symbols.listed)
        for section in sections:
            if section.alignment > 1:
                for subsection in sorted(section.subsections):
                    asm.switch(section, subsection)
                    self._mapping.begin_padding(asm)
                self.align(section.alignment, 0)
        self._last_marks = asm.symbols.withdraw(count)  # They follow the debug tables' labels.

    def settle(self, relaxes: bool) -> None:
        """Once the code is laid out."""
        asm = self._asm
        for mark in self._last_marks:
            asm.symbols.enlist(mark)
        for fragment, tail in self._own:
            if not relaxes:
                tail.make = nops
                self._mark_odd_byte(fragment)
            elif fragment.tail_size and fragment is not fragment.section.fragments[-2]:
                asm.place = fragment.place
                asm.warn("as in GNU as, this pads with zeros: end the file with '.option norelax'")

    def _mark_odd_byte(self, fragment: Fragment) -> None:
        if fragment.tail_size & 1:
            for offset, name in enumerate(("$d", "$x"), len(fragment.data)):
                mark = Symbol(name, False)
                mark.fragment, mark.offset = fragment, offset
                self._mapping.add(self._asm, mark)
