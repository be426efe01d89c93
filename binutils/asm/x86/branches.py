"""A jump that starts short, and grows to its near form if the target is out of reach."""

# Compiled by mypyc.

from __future__ import annotations

from typing import Final, final

from binutils.asm.arithmetic import little_endian
from binutils.asm.assembler import Assembler
from binutils.asm.model import Expr, Fixup, Fragment, Tail
from binutils.asm.x86.relocations import BRANCH
from binutils.elf.constants import STB_LOCAL, STB_WEAK, STT_GNU_IFUNC

_LEFT_TO_FIXUP: Final = 1  # A fragment's state.


@final
class Shapes:
    """The two encodings of one kind of jump, up to their displacements."""

    def __init__(self, short: bytes, near: bytes, width: int, is_shared: bool) -> None:
        self.short = short
        self.near = near
        self.kind = BRANCH  # Of the near form's fixup.
        self.width = width  # Of the near form's displacement.
        self.is_shared = is_shared  # -mshared: any global symbol may be replaced at run time.


@final
class Jump(Tail):
    def __init__(self, shapes: Shapes, target: Expr) -> None:
        super().__init__()
        self.is_branch = True
        self.shapes = shapes
        self.target = target

    def first_size(self, asm: Assembler, fragment: Fragment) -> int:
        symbol = self.target.symbol
        if self.target.minus is None and (symbol is None or symbol.definition is None):
            self.reach = len(self.shapes.short) + 128
        if symbol is not None and symbol.name and symbol.section is fragment.section:
            asm.symbols.enlist(symbol)  # Its turn in GNU's table, should a relocation name it.
        if self._is_bound_here(asm, fragment):
            return len(self.shapes.short) + 1
        fragment.state = _LEFT_TO_FIXUP
        return len(self.shapes.near) + self.shapes.width

    def _is_bound_here(self, asm: Assembler, fragment: Fragment) -> bool:
        value = self.target
        if value.symbol is None or value.symbol.fragment is None:
            value = asm.resolve(value)
        symbol = value.symbol
        if symbol is None or value.minus is not None:
            return asm.is_flat and value.is_constant
        if symbol.section is not fragment.section or symbol.type == STT_GNU_IFUNC:
            return False
        if value.modifier and value.modifier != "plt":
            return False
        if symbol.binding == STB_LOCAL or asm.is_flat:
            return True
        if symbol.binding == STB_WEAK:
            return False
        return symbol.other & 3 != 0 or not (value.modifier or self.shapes.is_shared)

    def measure(self, asm: Assembler, fragment: Fragment) -> int:
        size = fragment.tail_size
        shapes = self.shapes
        if size == len(shapes.short) + 1:
            distance = asm.distance(fragment, self.target)
            if distance is None or not -128 <= distance - size <= 127:
                return len(shapes.near) + shapes.width
        return size

    def render(self, asm: Assembler, fragment: Fragment) -> bytes:
        size = fragment.tail_size
        shapes = self.shapes
        distance = None if fragment.state else asm.distance(fragment, self.target)
        if distance is not None:
            if size == len(shapes.short) + 1:
                return shapes.short + little_endian(distance - size, 1)
            if shapes.width == 4 and -0x80000000 <= distance - size <= 0x7FFFFFFF:
                return shapes.near + little_endian(distance - size, 4)
            if -0xFFFF <= distance - size <= 0xFFFF:
                return shapes.near + little_endian(distance - size, shapes.width)
        fixup = Fixup(len(shapes.near), shapes.width, self.target, shapes.kind, True)
        fixup.extra = shapes.width
        asm.add_tail_fixup(fragment, fixup)
        return shapes.near + bytes(shapes.width)
