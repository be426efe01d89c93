"""The values of a script's expressions, and the operators on them.

A value is a plain number, an absolute address, or an offset into an output section. Which of
these an operation gives follows the rules in the manual of GNU ld.
"""

import operator
from collections.abc import Callable

from binutils.arch.numbering import signed
from binutils.elf import constants as c
from binutils.elf.writer import NewSection, align_up
from binutils.link.model import OutputSection
from binutils.link.script.tree import ADDRESS_MASK

ABSOLUTE = OutputSection(NewSection("*ABS*", c.SHT_NULL))


class Value:
    """Without a `section` it is a plain number.

    An absolute address that was worked out from a place in the output has that as its `anchor`.
    """

    def __init__(
        self, offset: int, section: OutputSection | None, anchor: OutputSection | None = None
    ) -> None:
        self.offset = offset & ADDRESS_MASK
        self.section = section
        self.anchor = anchor if section is None or section is ABSOLUTE else section

    def address(self) -> int:
        section = self.section
        return (self.offset + (section.header.address if section else 0)) & ADDRESS_MASK


def _divide(left: int, right: int) -> int:
    left, right = signed(left, 64), signed(right, 64)
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
}
ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda left, right: left << right % 64,
    ">>": lambda left, right: left >> right % 64,
    "ALIGN": align_up,
    "MAX": max,
    "MIN": min,
}
UNARY: dict[str, Callable[[int], int]] = {
    "-": operator.neg,
    "~": operator.invert,
    "!": operator.not_,
    "LOG2CEIL": lambda value: max(value - 1, 0).bit_length(),
}


def combine(left: Value, sign: str, right: Value, plain: OutputSection | None) -> Value:
    """`plain` is the section that numbers have here: none, or `ABSOLUTE`."""
    first, second = left.offset, right.offset
    section, is_alike = left.section or right.section, left.section is right.section
    if left.section and right.section and not is_alike:
        first, second, section, is_alike = left.address(), right.address(), ABSOLUTE, True
    if sign in COMPARISONS:
        return Value(COMPARISONS[sign](first, second), None)
    result = ARITHMETIC[sign](first, second)
    if sign in ("MAX", "MIN"):
        return Value(result, section, (left if result == first else right).anchor)
    keeps_anchor = sign in ("+", "-", "&", "|", "ALIGN") and not (left.anchor and right.anchor)
    anchor = left.anchor or (None if sign == "-" else right.anchor) if keeps_anchor else None
    return Value(result, plain if is_alike else section, anchor)
