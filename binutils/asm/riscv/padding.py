"""Alignment in code. When the linker relaxes, it is given the most no-ops that it may need."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from binutils.arch.riscv.relocation_types import R_RISCV_ALIGN
from binutils.asm.model import Expr, Fixup, Fragment
from binutils.asm.tails import Alignment, Pattern

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

_NOP: Final = b"\x13\0\0\0"
_SHORT_NOP: Final = b"\x01\0"
_ZEROS: Final = Pattern(b"\0")


def nops(size: int) -> bytes:
    return bytes(size & 1) + _SHORT_NOP * (size >> 1 & 1) + _NOP * (size >> 2)


def pad_for_linker(asm: Assembler, size: int) -> None:
    asm.add_fixup(Fixup(0, 0, Expr(size), R_RISCV_ALIGN))
    asm.emit(nops(size & 3))
    asm.fill(_NOP, size >> 2)
    asm.split()


@final
class Padding(Alignment):
    """Alignment that the assembler does itself: with zeros, until `use_nops` is called."""

    def __init__(self, asm: Assembler, alignment: int, limit: int) -> None:
        super().__init__(alignment, limit, _ZEROS)
        self.fragment: Fragment = asm.fragment

    def use_nops(self) -> None:
        self.make = nops
