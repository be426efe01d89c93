"""Alignment, fills, `.org` and no-ops."""

from collections.abc import Callable
from functools import partial

from binutils.asm.actions import Action, Directive
from binutils.asm.arithmetic import little_endian
from binutils.asm.assembler import Assembler
from binutils.asm.directives.data import number_bytes, only_zeros, value_data
from binutils.asm.directives.padding import Align, Fill, storable
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fragment
from binutils.asm.parser import Parser
from binutils.asm.tails import Filler, Pattern
from binutils.elf.constants import SHT_NOBITS


class Counted(Filler):
    """`count` units of `size` bytes, where the count depends on labels."""

    def __init__(self, count: Expr, size: int, make: Callable[[int], bytes]) -> None:
        super().__init__(make)
        self.count = count
        self.size = size

    def measure(self, asm: Assembler, fragment: Fragment) -> int:
        count = asm.resolve(self.count)
        return max(0, count.number * self.size) if count.is_constant else 0

    def render(self, asm: Assembler, fragment: Fragment) -> bytes:
        if asm.constant(self.count) < 0:
            asm.warn("the count is negative, so nothing is added")
        return super().render(asm, fragment)


class Origin(Filler):
    """Pads up to an offset in the section."""

    def __init__(self, offset: Expr, unit: bytes) -> None:
        super().__init__(Pattern(unit))
        self.is_padding = True
        self.offset = offset

    def _gap(self, asm: Assembler, fragment: Fragment) -> int:
        value = asm.resolve(self.offset)
        if value.is_constant:
            # In flat output, a number below the origin is still taken as an offset.
            base = fragment.section.base
            return value.number + (base if value.number < base else 0) - fragment.tail_address
        if value.minus or not value.symbol or value.symbol.section is not fragment.section:
            raise SourceError(f"'.org' cannot leave the section, but {asm.explain(value)}")
        return value.symbol.address + value.number - fragment.tail_address

    def measure(self, asm: Assembler, fragment: Fragment) -> int:
        return max(0, self._gap(asm, fragment))

    def render(self, asm: Assembler, fragment: Fragment) -> bytes:
        if (gap := self._gap(asm, fragment)) < 0:
            raise SourceError(f"'.org' cannot move back, and this is {-gap} bytes past its place")
        return super().render(asm, fragment)


def _optional(parser: Parser) -> int | None:
    """The constant after the next comma, if there is one."""
    if not parser.accept(",") or parser.at_end() or parser.peek() == ord(","):
        return None
    return parser.constant()


def _align(is_power: bool | None, width: int, asm: Assembler, operands: str) -> Action:
    parser = asm.parser(operands)
    amount = 0 if parser.at_end() else parser.constant()
    filler, limit = _optional(parser), _optional(parser)
    parser.finish()
    bits = asm.target.bits
    if asm.target.align_is_power if is_power is None else is_power:
        if not 0 <= amount < bits:
            raise SourceError(f"the alignment's exponent must be from 0 to {bits - 1}")
        amount = 1 << amount
    elif amount < 0 or amount & (amount - 1) or amount >> bits:
        raise SourceError(f"the alignment must be a power of 2, not {amount}")
    unit = None if filler is None else little_endian(filler, width)
    return Align(max(amount, 1), unit, max(limit or 0, 0))


def repeat(asm: Assembler, count: Expr, unit: bytes) -> None:
    """Emit `unit` a number of times that may not be known yet."""
    asm.begin_data()
    if not count.is_constant and asm.section is not asm.absolute:
        asm.end_fragment(Counted(count, len(unit), Pattern(unit)))
    elif (number := asm.constant(count)) < 0:
        asm.warn("the count is negative, so nothing is added")
    else:
        Fill(unit, number).run(asm)


def _skip(size: int, asm: Assembler, operands: str) -> Action | None:
    parser = asm.parser(operands)
    count = parser.expression()
    value = parser.expression() if parser.accept(",") and not parser.at_end() else Expr(0)
    parser.finish()
    size = size or (10 if asm.target.has_extended_floats else 12)
    if value.is_constant:
        unit = storable(asm, number_bytes(asm, value.number, size))
        if count.is_constant and count.number >= 0 and not any(unit):
            return Fill(unit, asm.constant(count))
        repeat(asm, count, unit)
        return None
    data, times = value_data(asm, value, size), asm.constant(count)
    asm.reader.budget.spend(10 * max(times, 0))
    for _ in range(times):
        data.run(asm)
    return None


def _fill(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    count = parser.expression()
    size, value = _optional(parser), _optional(parser)
    parser.finish()
    size = 1 if size is None else size
    if not 0 <= size <= 8:
        asm.warn(f"the size must be from 0 to 8, not {size}")
        size = min(max(size, 0), 8)
    # Only four bytes of the value count.
    unit = little_endian((value or 0) & 0xFFFFFFFF, size)
    if any(unit) and asm.section.type == SHT_NOBITS:
        raise only_zeros(asm)
    if size:
        repeat(asm, count, unit)


def move_to(asm: Assembler, offset: Expr, unit: bytes = b"\0") -> None:
    if asm.section is asm.absolute:
        asm.split()
        asm.fragment.lead = asm.constant(offset)
    else:
        asm.end_fragment(Origin(offset, storable(asm, unit)))


def _org(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    offset, filler = parser.expression(), _optional(parser)
    parser.finish()
    move_to(asm, offset, little_endian(filler or 0, 1))


def _nops(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    size, longest = parser.expression(), _optional(parser)
    parser.finish()
    if longest and longest < 0:
        raise SourceError("the size of a no-op cannot be negative")
    asm.end_fragment(Counted(size, 1, asm.target.nop_maker(longest or 0)))


def _nop(asm: Assembler, operands: str) -> None:
    size = asm.constant(asm.parse(operands)) if operands else 0
    nop = asm.target.instruction("nop", "")
    nop.instruction = "nop"
    asm.reader.budget.spend(max(size, 0))
    start = asm.fragment.lead + asm.offset
    asm.reader.perform(nop)
    length = max(asm.fragment.lead + asm.offset - start, 1)
    for _ in range(length, size, length):
        nop.run(asm)


DIRECTIVES: dict[str, Directive] = {
    ".align": partial(_align, None, 1),
    ".balign": partial(_align, False, 1),
    ".balignw": partial(_align, False, 2),
    ".balignl": partial(_align, False, 4),
    ".p2align": partial(_align, True, 1),
    ".p2alignw": partial(_align, True, 2),
    ".p2alignl": partial(_align, True, 4),
    **dict.fromkeys((".skip", ".space", ".zero", ".ds.b", ".dcb.b"), partial(_skip, 1)),
    **dict.fromkeys((".ds", ".ds.w", ".dcb", ".dcb.w"), partial(_skip, 2)),
    **dict.fromkeys((".ds.l", ".ds.s", ".dcb.l"), partial(_skip, 4)),
    ".ds.d": partial(_skip, 8),
    **dict.fromkeys((".ds.x", ".ds.p"), partial(_skip, 0)),
    ".fill": _fill,
    ".org": _org,
    ".nops": _nops,
    ".nop": _nop,
}
