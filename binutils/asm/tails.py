"""The variable ends of fragments that every machine has."""

# Compiled by mypyc.

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, final

from mypy_extensions import mypyc_attr

from binutils.asm.arithmetic import MASK
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fixup, Fragment, Tail
from binutils.leb128 import encode_signed, encode_unsigned

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler


@final
class Pattern:
    """Makes a number of bytes by repeating some. What does not divide is zeros, in front."""

    def __init__(self, unit: bytes) -> None:
        self.unit = unit

    def __call__(self, size: int) -> bytes:
        return bytes(size % len(self.unit)) + self.unit * (size // len(self.unit))


@mypyc_attr(allow_interpreted_subclasses=True)
class Filler(Tail):
    """Bytes that `make` supplies once their number is known. By itself, of a fixed size."""

    def __init__(self, make: Callable[[int], bytes]) -> None:
        super().__init__()
        self.make = make

    def first_size(self, asm: Assembler, fragment: Fragment) -> int:
        return fragment.tail_size

    def render(self, asm: Assembler, fragment: Fragment) -> bytes:
        return self.make(fragment.tail_size)


@mypyc_attr(allow_interpreted_subclasses=True)
class Alignment(Filler):
    """Pads to a multiple of `alignment`, unless that takes over `limit` bytes (0: no limit)."""

    def __init__(self, alignment: int, limit: int, make: Callable[[int], bytes]) -> None:
        super().__init__(make)
        self.is_padding = True
        self.alignment = alignment
        self.limit = limit

    def first_size(self, asm: Assembler, fragment: Fragment) -> int:
        return self.measure(asm, fragment)

    def measure(self, asm: Assembler, fragment: Fragment) -> int:
        size = -fragment.tail_address % self.alignment
        return 0 if 0 < self.limit < size else size


@final
class Leb128(Tail):
    """A LEB128 number that depends on labels."""

    def __init__(self, value: Expr, is_signed: bool) -> None:
        super().__init__()
        self.value = value
        self.is_signed = is_signed

    def _encode(self, number: int, size: int) -> bytes:
        if self.is_signed:
            return encode_signed(number, size)
        return encode_unsigned(number if number >= 0 else number & MASK, size)

    def first_size(self, asm: Assembler, fragment: Fragment) -> int:
        return 1

    def measure(self, asm: Assembler, fragment: Fragment) -> int:
        value = asm.resolve(self.value)
        size = len(self._encode(value.number, 1)) if value.is_constant else 1
        if size < fragment.tail_size:
            # Its own size may be what it measures, and then it could swing for ever.
            fragment.state += 1
            if fragment.state > 8:
                return fragment.tail_size
        return size

    def render(self, asm: Assembler, fragment: Fragment) -> bytes:
        value = asm.resolve(self.value)
        if not value.is_constant:
            raise SourceError(f"a LEB128 number must be a constant, but {asm.explain(value)}")
        labels = asm.evaluator.resolve(self.value, False)
        if labels.symbol and labels.minus and not asm.target.folds(labels.symbol, labels.minus):
            kinds = asm.target.leb128_relocations
            if self.is_signed or kinds is None or value.number < 0:
                raise SourceError("only '.uleb128 END - START' can measure code that may shrink")
            size = fragment.tail_size
            asm.add_tail_fixup(
                fragment, Fixup(0, size, Expr(labels.number, labels.symbol), kinds[0])
            )
            asm.add_tail_fixup(fragment, Fixup(0, size, Expr(0, labels.minus), kinds[1]))
        return self._encode(value.number, fragment.tail_size)
