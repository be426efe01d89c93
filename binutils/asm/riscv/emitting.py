"""An encoded instruction, ready to be emitted, and the mapping symbols that mark code and data."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from binutils.arch.riscv import relocation_types as r
from binutils.asm.actions import Action
from binutils.asm.model import Expr, Fixup, Section, Symbol, Tail
from binutils.elf.constants import SHF_EXECINSTR

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

# The linker may delete such an instruction, so distances across it are not fixed.
_DELETABLE: Final = (
    r.R_RISCV_HI20,
    r.R_RISCV_PCREL_HI20,
    r.R_RISCV_TPREL_HI20,
    r.R_RISCV_TPREL_ADD,
    r.R_RISCV_CALL_PLT,
)
_DATA_OF_NO_ISA: Final = -1


@final
class Mapping:
    """A section's `state` is the number of its last ISA, negated while data follows."""

    def __init__(self) -> None:
        self.state = 0  # Of the present ISA.
        self._isa = ""
        self._states: dict[str, int] = {}
        self._marks: list[Symbol] = []

    def select(self, isa: str) -> None:
        self._isa = isa
        self.state = self._states.setdefault(isa, len(self._states) + 2)

    def begin_code(self, asm: Assembler) -> None:
        section = asm.section
        if section.state != self.state and section.flags & SHF_EXECINSTR:
            self.add(
                asm, asm.here("$x" if section.state == -self.state else "$x" + self._isa, False)
            )
            section.state = self.state

    def begin_padding(self, asm: Assembler) -> None:
        """No-ops count as code, but of whichever ISA the section had last."""
        state = asm.section.state
        if state == 0 or state == _DATA_OF_NO_ISA:
            self.begin_code(asm)
        elif state < 0:
            self.add(asm, asm.here("$x", False))
            asm.section.state = -state

    def begin_data(self, asm: Assembler) -> None:
        section = asm.section
        if section.state >= 0:
            self.add(asm, asm.here("$d", False))
            section.state = -section.state or _DATA_OF_NO_ISA

    def add(self, asm: Assembler, mark: Symbol) -> None:
        asm.symbols.enlist(mark)
        self._marks.append(mark)

    def drop_empty(self) -> None:
        """Once laid out: withdraw the marks that cover no byte."""
        ends: dict[Section, int] = {}
        self._marks.sort(key=_fragment_index)
        while self._marks:
            mark = self._marks.pop()
            section = mark.section
            assert section is not None
            mark.is_dropped |= mark.address == ends.get(section, section.base + section.size)
            ends[section] = mark.address


def _fragment_index(mark: Symbol) -> int:
    assert mark.fragment is not None
    return mark.fragment.index


@final
class Encoded(Action):
    """`fixup` is at the start of `data`. `low` completes it in a second instruction."""

    def __init__(self, mapping: Mapping, data: bytes) -> None:
        self.instruction = ""
        self.mapping = mapping
        self.data = data
        self.fixup: Fixup | None = None
        self.low = r.R_RISCV_NONE
        self.low_data = b""
        self.tail: Tail | None = None
        self._is_upper = len(data) >= 4 and data[0] & 0x5F == 0x17  # `lui` or `auipc`.

    def run(self, asm: Assembler) -> None:
        if asm.section.state != self.mapping.state:
            self.mapping.begin_code(asm)
        if self.fixup is not None:
            self._run_relocated(asm, self.fixup)
        elif self.tail is not None:
            asm.end_fragment(self.tail)
        elif self._is_upper:
            # GNU as treats these as deletable even with a constant, which shows in call frames.
            asm.emit(self.data[:4])
            asm.split()
            asm.emit(self.data[4:])
        else:
            asm.emit(self.data)

    def _run_relocated(self, asm: Assembler, fixup: Fixup) -> None:
        anchor = asm.here() if self.low else None
        asm.add_fixup(fixup)
        asm.emit(self.data)
        if fixup.kind in _DELETABLE:
            asm.split()
        if anchor is not None:
            low = Fixup(0, 4, Expr(0, anchor), self.low)
            low.extra = fixup.extra
            asm.add_fixup(low)
            asm.emit(self.low_data)
