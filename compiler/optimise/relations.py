"""Comparisons as sets: of the numbers that pass, and of the ways in which two can stand."""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.folding import is_comparison
from compiler.ir.model import Value
from compiler.ir.types import F32
from compiler.optimise.ranges import LEAST, ONES

# Two integers are equal, or else less or greater as signed and below or above as unsigned.
SAME: Final = 1
LESS_BELOW: Final = 2
LESS_ABOVE: Final = 4
GREATER_BELOW: Final = 8
GREATER_ABOVE: Final = 16
ANY_WAY: Final = 31
LESS: Final = LESS_BELOW | LESS_ABOVE
GREATER: Final = GREATER_BELOW | GREATER_ABOVE
BELOW: Final = LESS_BELOW | GREATER_BELOW
ABOVE: Final = LESS_ABOVE | GREATER_ABOVE
# Those in which each comparison holds, from EQUAL on.
_WAYS: Final = [SAME, ANY_WAY - SAME] + [
    strict | same for strict in (LESS, GREATER, BELOW, ABOVE) for same in (0, SAME)
]
_MIRRORED: Final = [0, 1, 4, 5, 2, 3, 8, 9, 6, 7]
_INVERSE: Final = [1, 0, 5, 4, 3, 2, 9, 8, 7, 6]


def ways_of(op: int) -> int:
    return _WAYS[op - ops.EQUAL]


def comparison_for(ways: int) -> int:
    """Or 0 if there is none."""
    return ops.EQUAL + _WAYS.index(ways) if ways in _WAYS else 0


def mirrored(op: int) -> int:
    """For the operands the other way round."""
    return ops.EQUAL + _MIRRORED[op - ops.EQUAL]


def inverse(op: int) -> int:
    """Of a comparison of integers."""
    return ops.EQUAL + _INVERSE[op - ops.EQUAL]


def compares_integers(value: Value) -> bool:
    return is_comparison(value.op) and value.operands[0].type < F32


@final
class Interval:
    """`subject` is one of `count` numbers from `start` on, which may wrap around."""

    def __init__(self, subject: Value, start: int, count: int) -> None:
        self.subject = subject
        self.span: int = ONES[subject.type] + 1
        self.start: int = start % self.span
        self.count = count

    def complement(self) -> "Interval":
        return Interval(self.subject, self.start + self.count, self.span - self.count)

    def unshifted(self) -> "Interval":
        """The same of `x`, if this is of `x` plus a constant."""
        subject = self.subject
        if subject.op != ops.ADD or subject.operands[1].op != ops.CONSTANT:
            return self
        return Interval(subject.operands[0], self.start - subject.operands[1].number, self.count)

    def meet(self, other: "Interval") -> "Interval | None":
        """The numbers that are in both, if they make one interval."""
        if self.subject is not other.subject:
            return None
        start = (other.start - self.start) % self.span
        wrapped = min(start + other.count - self.span, self.count)
        if start >= self.count:
            return Interval(self.subject, self.start, max(wrapped, 0))
        if wrapped > 0:
            return None
        return Interval(self.subject, other.start, min(other.count, self.count - start))


def interval_of(op: int, subject: Value, number: int) -> Interval:
    """Where a comparison with a number holds."""
    if op <= ops.NOT_EQUAL:
        equal = Interval(subject, number, 1)
        return equal if op == ops.EQUAL else equal.complement()
    if ways_of(op) & GREATER_ABOVE:
        return interval_of(inverse(op), subject, number).complement()
    start = LEAST[subject.type] if op < ops.BELOW else 0
    return Interval(subject, start, (number - start & ONES[subject.type]) + (ways_of(op) & SAME))


def where_true(condition: Value) -> Interval:
    if compares_integers(condition) and condition.operands[1].op == ops.CONSTANT:
        return interval_of(condition.op, condition.operands[0], condition.operands[1].number)
    return interval_of(ops.NOT_EQUAL, condition, 0)
