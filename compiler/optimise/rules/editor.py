"""What the rules of `simplify` work with: knowledge of values, and a way to make new ones."""

# Compiled by mypyc.

from abc import abstractmethod
from typing import Final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import is_comparison, is_shift, signed
from compiler.ir.matching import has_number, number_of
from compiler.ir.model import Position, Value
from compiler.ir.types import I32
from compiler.optimise.analysis.intervals import Interval
from compiler.optimise.analysis.knowledge import Knowledge
from compiler.optimise.analysis.ranges import LEAST, ONES, SIGNED_RANGES
from compiler.optimise.context import Context

PHI_USE: Final = 1 << 16  # What a use by a phi counts for.


def mask_of(value: Value) -> int:
    """If it is its first operand with some bits cleared, the others. If not, 0."""
    if value.op == ops.EXTEND and value.operands[0].type == value.type:
        return ONES[value.memory_type]
    return number_of(value) if has_number(value, ops.AND) else 0


class Editor:
    """New values go before the one in hand, and are themselves simplified as they are made."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.abilities = context.abilities
        self.known = Knowledge(0)
        self.uses: list[int] = []  # By index. They guide choices, and are not exact.
        self.values: list[Value] = []
        self.position: Position | None = None

    @abstractmethod
    def settle(self, value: Value) -> Value:
        """Put it in the block, or give what stands for it."""

    def is_single(self, value: Value) -> bool:
        """Does it go if the value in hand stops using it?"""
        return value.op > ops.PARAMETER and self.uses[value.index] <= 1

    def is_truth(self, value: Value) -> bool:
        return self.known.of(value).mask & ~1 == 0

    def is_natural(self, value: Value) -> bool:
        return self.known.of(value).low >= 0

    def fits(self, value: Value, type: int) -> bool:
        return self.known.of(value).lies_within(SIGNED_RANGES[type])

    def emit(self, value: Value) -> Value:
        value.position = self.position
        value.index = len(self.uses)
        self.uses.append(0)
        self.known.ranges.append(None)
        return self.settle(value)

    def unary(self, op: int, type: int, operand: Value) -> Value:
        return self.emit(Value(op, type, [operand]))

    def binary(self, op: int, left: Value, right: Value, flags: int = 0) -> Value:
        value = Value(op, I32 if is_comparison(op) else left.type, [left, right])
        value.flags = flags
        return self.emit(value)

    def with_number(self, op: int, left: Value, number: int, flags: int = 0) -> Value:
        return self.binary(op, left, constant(I32 if is_shift(op) else left.type, number), flags)

    def select(self, condition: Value, first: Value, second: Value) -> Value:
        return self.emit(Value(ops.SELECT, first.type, [condition, first, second]))

    def extend(self, op: int, operand: Value, part: int, type: int) -> Value:
        if part >= type:
            return self.resize(operand, type)
        value = Value(op, type, [self.resize(operand, type) if operand.type > type else operand])
        value.memory_type = part
        return self.emit(value)

    def resize(self, operand: Value, type: int, op: int = ops.EXTEND) -> Value:
        if type > operand.type:
            return self.extend(op, operand, operand.type, type)
        return operand if type == operand.type else self.unary(ops.TRUNCATE, type, operand)

    def test(self, interval: Interval) -> Value:
        """Whether its subject lies in an interval."""
        subject, start, count = interval.subject, interval.start, interval.length
        end, type = (start + count) % interval.modulus, subject.type
        if count == 0 or count == interval.modulus:
            return constant(I32, int(count != 0))
        if count == 1:
            return self.with_number(ops.EQUAL, subject, start)
        if count == interval.modulus - 1:
            return self.with_number(ops.NOT_EQUAL, subject, end)
        if start == 0 or signed(start, type) == LEAST[type]:
            return self.with_number(ops.LESS if start else ops.BELOW, subject, end)
        if end == 0 or signed(end, type) == LEAST[type]:
            return self.with_number(ops.GREATER_EQUAL if end else ops.ABOVE_EQUAL, subject, start)
        if 2 * count > interval.modulus:
            shifted = self.with_number(ops.ADD, subject, -end)
            return self.with_number(ops.ABOVE_EQUAL, shifted, interval.modulus - count)
        return self.with_number(ops.BELOW, self.with_number(ops.ADD, subject, -start), count)
