"""A condition as the numbers of one value for which it holds."""

# Compiled by mypyc.

from typing import final

from compiler.ir import ops
from compiler.ir.folding import is_comparison
from compiler.ir.model import Value
from compiler.ir.types import F32, SIZES


@final
class Interval:
    """`length` numbers from `start` on, counting round past the greatest to zero."""

    def __init__(self, subject: Value, start: int, length: int) -> None:
        self.subject = subject
        self.modulus: int = 1 << 8 * SIZES[subject.type]
        self.start: int = start % self.modulus
        self.length = length

    def opposite(self) -> "Interval":
        return Interval(self.subject, self.start + self.length, self.modulus - self.length)

    def is_within(self, other: "Interval") -> bool:
        return (self.start - other.start) % self.modulus + self.length <= other.length

    def unshifted(self) -> "Interval":
        """The same of `x`, if this is of `x` plus a constant."""
        subject = self.subject
        if subject.op != ops.ADD or subject.operands[1].op != ops.CONSTANT:
            return self
        return Interval(subject.operands[0], self.start - subject.operands[1].number, self.length)

    def meet(self, other: "Interval") -> "Interval | None":
        """The numbers that are in both, if they make one interval."""
        if self.subject is not other.subject:
            return None
        start = (other.start - self.start) % self.modulus
        wrapped = min(start + other.length - self.modulus, self.length)
        if start >= self.length:
            return Interval(self.subject, self.start, max(wrapped, 0))
        if wrapped > 0:
            return None
        return Interval(self.subject, other.start, min(other.length, self.length - start))

    def signed_ranges(self) -> list[tuple[int, int]]:
        """Each is its lowest and its highest number."""
        half = self.modulus >> 1
        low = (self.start + half) % self.modulus - half
        high = low + self.length - 1
        if high >= half:
            return [(-half, high - self.modulus), (low, half - 1)]
        return [(low, high)] if self.length else []


def all_but_zero(subject: Value) -> Interval:
    return Interval(subject, 0, 1).opposite()


def is_test_against_number(value: Value) -> bool:
    if not is_comparison(value.op):
        return False
    return value.operands[1].op == ops.CONSTANT and value.operands[1].type < F32


def subject_of(condition: Value) -> Value:
    if not is_test_against_number(condition):
        return condition
    left = condition.operands[0]
    is_displaced = left.op == ops.ADD and left.operands[1].op == ops.CONSTANT
    return left.operands[0] if is_displaced and condition.op >= ops.BELOW else left


def interval_of(condition: Value) -> Interval:
    if not is_test_against_number(condition):
        return all_but_zero(condition)
    left = condition.operands[0]
    interval = passing(condition.op, left, condition.operands[1].number)
    return interval if subject_of(condition) is left else interval.unshifted()


def passing(op: int, subject: Value, number: int) -> Interval:
    """Where a comparison with a number holds."""
    if op <= ops.NOT_EQUAL:
        equal = Interval(subject, number, 1)
        return equal if op == ops.EQUAL else equal.opposite()
    modulus: int = 1 << 8 * SIZES[subject.type]
    least = 0 if op >= ops.BELOW else modulus >> 1
    op = op - ops.BELOW + ops.LESS if op >= ops.BELOW else op
    length = (number - least) % modulus + int(op == ops.LESS_EQUAL or op == ops.GREATER)
    lower = Interval(subject, least, length)
    return lower if op <= ops.LESS_EQUAL else lower.opposite()
