"""What is known of values at one place, from their operands and from the branches above."""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops, relations
from compiler.ir.folding import is_comparison, signed
from compiler.ir.model import WEAK, Value, resolved
from compiler.ir.relations import inverse, mirrored, ways_of
from compiler.ir.types import F32, I32
from compiler.optimise.analysis.intervals import Interval, passing
from compiler.optimise.analysis.ranges import (
    LEAST,
    MOST,
    SIGNED_RANGES,
    TRUTH,
    UNSIGNED_RANGES,
    WIDTHS,
    Range,
    of_binary,
    of_part,
    tightened,
    union,
)

_MOST_DEPTH: Final = 3
_Pair = tuple[int, int, bool]  # An index, and a constant's number or else another index.


def is_fixed(value: Value) -> bool:
    return value.op == ops.CONSTANT or value.op == ops.GLOBAL


def is_never_null(value: Value) -> bool:
    symbol = value.symbol
    if value.op == ops.GLOBAL and symbol is not None:
        is_placed = symbol.is_defined or symbol.is_function  # A linker script may set another to 0.
        return is_placed and symbol.binding != WEAK and value.number >= 0
    return value.op == ops.SLOT


@final
class Knowledge:
    """The lists go by `index`, which parameters have too. What is assumed can be taken back."""

    def __init__(self, count: int) -> None:
        self.ranges: list[Range | None] = [None] * count
        self.relations: dict[_Pair, int] = {}
        self.old_ranges: list[tuple[int, Range | None]] = []
        self.old_relations: list[tuple[_Pair, int]] = []

    def of(self, value: Value) -> Range:
        if value.op >= ops.PARAMETER:
            known = self.ranges[value.index]
            if known is not None:
                return known
        elif value.op == ops.CONSTANT:
            return Range(value.number, value.number, value.number)
        return SIGNED_RANGES[value.type]

    def work_out(self, value: Value) -> Range:
        """Of an integer. An operand that is not worked out yet may be anything."""
        op, type, operands = value.op, value.type, value.operands
        if op > ops.PHI or is_comparison(op):
            return _at_most(value)
        if op == ops.PHI:
            return self._of_phi(value)
        if len(operands) == 2:
            whole = of_binary(op, type, self.of(operands[0]), self.of(operands[1]), value.flags)
            if op == ops.SUBTRACT and whole.low < 0 <= whole.high and self._is_gap(value):
                return tightened(type, 0, whole.high, whole.mask)
            return whole
        if ops.EXTEND <= op <= ops.TRUNCATE:
            part = type if op == ops.TRUNCATE else value.memory_type
            return of_part(part, op != ops.EXTEND, self.of(operands[0]))
        if op == ops.SELECT:
            return union(self.of(operands[1]), self.of(operands[2]))
        if op == ops.NEGATE:
            return of_binary(ops.SUBTRACT, type, Range(0, 0, 0), self.of(operands[0]), 0)
        if ops.LEADING_ZEROS <= op <= ops.COUNT_ONES:
            is_sure = op == ops.COUNT_ONES or self.truth(operands[0]) == 1
            return (
                tightened(I32, 0, WIDTHS[operands[0].type], -1) if is_sure else SIGNED_RANGES[I32]
            )
        return SIGNED_RANGES[type]

    def _is_gap(self, difference: Value) -> bool:
        """As `high - low` is under `low <= high`."""
        if not difference.flags & ops.NO_SIGNED_WRAP or not self.relations:
            return False
        return not self.ways(difference.operands[0], difference.operands[1]) & relations.LESS

    def _of_phi(self, phi: Value) -> Range:
        """A counter that cannot wrap stays on one side of where it starts."""
        type, rises, falls = phi.type, False, False
        result: Range | None = None
        for operand in phi.operands:
            step = _step_of(operand, phi, _MOST_DEPTH)
            if step is not None:
                rises, falls = rises or step > 0, falls or step < 0
                continue
            is_to_come = operand.op > ops.PARAMETER and self.ranges[operand.index] is None
            each = _at_most(operand) if is_to_come else self.of(operand)
            if each is SIGNED_RANGES[type]:
                return each
            result = each if result is None else union(result, each)
        if result is None or not (rises or falls):
            return result or SIGNED_RANGES[type]
        low, high = LEAST[type] if falls else result.low, MOST[type] if rises else result.high
        return tightened(type, low, high, -1)

    # Comparisons.

    def ways(self, left: Value, right: Value) -> int:
        """Those in which two integers may stand to each other."""
        if left is right:
            return relations.SAME
        first, second = self.of(left), self.of(right)
        ways = relations.ANY_WAY
        if first.high <= second.low:
            ways &= ~relations.GREATER
        if first.low >= second.high:
            ways &= ~relations.LESS
        if first.low >= 0 or second.high < 0:
            ways &= ~relations.LESS_ABOVE
        if second.low >= 0 or first.high < 0:
            ways &= ~relations.GREATER_BELOW
        if first.low >= 0 > second.high or second.low == second.high == -1:
            ways &= ~relations.ABOVE
        if second.low >= 0 > first.high or second.mask == 0:
            ways &= ~relations.BELOW
        if first.high < second.low or first.low > second.high:
            ways &= ~relations.SAME
        if right.op == ops.CONSTANT and (
            right.number & ~first.mask or (right.number == 0 and is_never_null(left))
        ):
            ways &= ~relations.SAME
        if self.relations and _can_relate(left, right):
            ways &= self.relations.get(_pair(left, right), ways)
        return ways

    def truth(self, value: Value) -> int:
        """1 if it is not zero, 0 if it is, and -1 if that is not known."""
        known = self.of(value)
        if known.mask == 0:
            return 0
        if known.low > 0 or known.high < 0 or is_never_null(value):
            return 1
        if value.op < ops.PARAMETER:
            return -1
        return -1 if self.relations.get((value.index, 0, True), -1) & relations.SAME else 1

    # Assumptions.

    def forget_since(self, ranges: int, pairs: int) -> None:
        while len(self.old_ranges) > ranges:
            index, known = self.old_ranges.pop()
            self.ranges[index] = known
        while len(self.old_relations) > pairs:
            pair, ways = self.old_relations.pop()
            self.relations[pair] = ways

    def assume(self, condition: Value, is_true: bool, depth: int = _MOST_DEPTH) -> None:
        op, operands = condition.op, condition.operands
        if op < ops.PARAMETER:
            return
        if is_true:
            self._relate((condition.index, 0, True), ops.NOT_EQUAL)
        self.confine(passing(ops.NOT_EQUAL if is_true else ops.EQUAL, condition, 0))
        if op == ops.AND and not is_true and operands[1].op == ops.CONSTANT:
            known = self.of(operands[0])
            self._narrow(operands[0], known.low, known.high, ~operands[1].number)
        elif depth and op == (ops.AND if is_true else ops.OR):
            self.assume(operands[0], is_true, depth - 1)
            self.assume(operands[1], is_true, depth - 1)
        elif is_comparison(op) and operands[0].type < F32:
            self._assume_comparison(op if is_true else inverse(op), operands[0], operands[1])

    def _assume_comparison(self, op: int, left: Value, right: Value) -> None:
        if not _can_relate(left, right):
            return
        self._relate(_pair(left, right), op)
        if right.op == ops.CONSTANT:
            interval = passing(op, left, right.number)
            self.confine(interval)
            if left.op == ops.ADD:
                self.confine(interval.unshifted())
            elif left.op == ops.AND and op == ops.EQUAL and right.number == 0:
                self.assume(left, False, 0)
        else:
            self._relate(_pair(right, left), mirrored(op))
            self._bound(op, left, self.of(right))
            self._bound(mirrored(op), right, self.of(left))

    def _bound(self, op: int, value: Value, other: Range) -> None:
        if op > ops.NOT_EQUAL and (op < ops.BELOW or other.low >= 0):
            is_greater = ways_of(op) & relations.GREATER_ABOVE
            self.confine(passing(op, value, other.low if is_greater else other.high))

    def _relate(self, pair: _Pair, op: int) -> None:
        old = self.relations.get(pair, relations.ANY_WAY)
        self.old_relations.append((pair, old))
        self.relations[pair] = old & ways_of(op)

    def confine(self, interval: Interval) -> None:
        value = interval.subject
        if value.op < ops.PARAMETER or not interval.length:
            return
        known = self.of(value)
        low = signed(interval.start, value.type)
        high = low + interval.length - 1
        if high > MOST[value.type]:  # It has two parts, of which one may be out of the question.
            if known.low > high - interval.modulus:
                high = known.high
            elif known.high < low:
                low, high = known.low, high - interval.modulus
            else:
                return
        self._narrow(value, max(low, known.low), min(high, known.high), -1)

    def _narrow(self, value: Value, low: int, high: int, mask: int) -> None:
        if value.op >= ops.PARAMETER:
            narrowed = tightened(value.type, low, high, self.of(value).mask & mask)
            self.old_ranges.append((value.index, self.ranges[value.index]))
            self.ranges[value.index] = narrowed


def _can_relate(left: Value, right: Value) -> bool:
    return left.op >= ops.PARAMETER and (right.op >= ops.PARAMETER or right.op == ops.CONSTANT)


def _pair(left: Value, right: Value) -> _Pair:
    is_constant = right.op == ops.CONSTANT
    return left.index, right.number if is_constant else right.index, is_constant


def _at_most(value: Value) -> Range:
    """Its range whatever its operands are."""
    op, part = value.op, value.memory_type
    if op == ops.LOAD or op == ops.EXTEND or op == ops.EXTEND_SIGNED:
        is_signed = op == ops.EXTEND_SIGNED or part == value.type or value.flags & ops.SIGNED != 0
        return SIGNED_RANGES[part] if is_signed else UNSIGNED_RANGES[part]
    if op == ops.AND and value.operands[1].op == ops.CONSTANT:
        return tightened(value.type, LEAST[value.type], MOST[value.type], value.operands[1].number)
    return TRUTH if is_comparison(op) else SIGNED_RANGES[value.type]


def _step_of(value: Value, phi: Value, depth: int) -> int | None:
    """If it is the phi plus steps of one sign, with no wrapping, a number of that sign."""
    value = resolved(value)
    if value is phi:
        return 0
    if not depth:
        return None
    if value.op == ops.PHI and len(value.operands) == 2:
        first = _step_of(value.operands[0], phi, depth - 1)
        second = None if first is None else _step_of(value.operands[1], phi, depth - 1)
    elif value.op <= ops.SUBTRACT and value.flags & ops.NO_SIGNED_WRAP:
        amount = value.operands[1]
        if amount.op != ops.CONSTANT:
            return None
        first = _step_of(value.operands[0], phi, depth - 1)
        second = amount.number if value.op == ops.ADD else -amount.number
    else:
        return None
    return None if first is None or second is None or first * second < 0 else first + second
