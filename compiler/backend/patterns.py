"""Shapes of IR for which more than one target has an instruction."""

from bisect import bisect_left
from typing import Final

from compiler.backend.selection import Selector
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.edges import are_same
from compiler.ir.matching import is_number
from compiler.ir.model import Cases, Value
from compiler.ir.types import F32, I8, I32, SIZES

NEIGHBOURS: Final = 24  # How far back in its block a value's companion is sought.


def has_operands(value: Value, op: int, left: Value, right: Value) -> bool:
    return (
        value.op == op and are_same(value.operands[0], left) and are_same(value.operands[1], right)
    )


def single_bit(number: int) -> int:
    """Which bit is set, if just one is; else -1."""
    return number.bit_length() - 1 if number > 0 and number & number - 1 == 0 else -1


def inverted(selector: Selector, value: Value) -> Value | None:
    """The x of a `~x` that nothing else needs."""
    if value.op == ops.XOR and is_number(value.operands[1], -1) and selector.is_only_use(value):
        return value.operands[0]
    return None


def shift_count(value: Value, type: int) -> Value:
    """Without a mask that the instruction applies anyway."""
    mask = 8 * SIZES[type] - 1
    if value.op == ops.AND:
        kept = value.operands[1]
        if kept.op == ops.CONSTANT and kept.number & mask == mask:
            return value.operands[0]
    return value


def index_of(value: Value) -> int:
    return value.index


def companion(selector: Selector, value: Value, op: int, left: Value, right: Value) -> Value | None:
    """A `left op right` shortly before the value in its block."""
    values = selector.block.values
    place = bisect_left(values, value.index, key=index_of)
    for number in range(place - 1, max(place - NEIGHBOURS, 0) - 1, -1):
        each = values[number]
        if each.op == op and (
            has_operands(each, op, left, right)
            or (op != ops.SUBTRACT and op < ops.DIVIDE and has_operands(each, op, right, left))
        ):
            return each
    return None


def pair_comparison(selector: Selector, value: Value) -> list[Value]:
    """Of `high == high2 ? low < low2 : high < high2`, the last two comparisons; else nothing."""
    if value.op != ops.SELECT or not selector.is_near(value):
        return []
    same, low, high = value.operands
    if same.op != ops.EQUAL:
        low, high = high, low
    is_explicit = same.op == ops.EQUAL or same.op == ops.NOT_EQUAL
    left, right = same.operands if is_explicit else (same, constant(I32, 0))
    if not (ops.BELOW <= low.op <= ops.ABOVE_EQUAL and ops.LESS <= high.op <= ops.ABOVE_EQUAL):
        return []
    if not low.operands[0].type == high.operands[0].type < F32:
        return []
    is_one_way = (low.op - ops.LESS) & 2 == (high.op - ops.LESS) & 2
    is_of_highs = has_operands(high, high.op, left, right)
    return [low, high] if is_one_way and is_of_highs else []


def after_step(selector: Selector, test: Value) -> Value | None:
    """`while (n--)` as a test of the new count, which may then take the old one's register."""
    is_explicit = test.op == ops.EQUAL or test.op == ops.NOT_EQUAL
    old, bound = test.operands if is_explicit else (test, constant(I32, 0))
    if old.op != ops.PHI or bound.op != ops.CONSTANT or old.type >= F32:
        return None
    if selector.wanted[old.index] or (is_explicit and not selector.is_only_use(test)):
        return None
    for new in old.operands[:NEIGHBOURS]:
        if new.op == ops.ADD and new.operands[0] is old and selector.is_near(new):
            step = new.operands[1]
            if step.op == ops.CONSTANT:
                operands = [new, constant(old.type, bound.number + step.number)]
                return Value(test.op if is_explicit else ops.NOT_EQUAL, I32, operands)
    return None


def largest_of(value: Value) -> int:
    """A bound that its own operation puts on it as an unsigned number, or -1."""
    if value.op == ops.AND and value.operands[1].op == ops.CONSTANT:
        return max(value.operands[1].number, -1)
    is_plain_load = value.op == ops.LOAD and not value.flags & ops.SIGNED
    if (is_plain_load or value.op == ops.EXTEND) and value.memory_type == I8:
        return 255
    return -1


def table_for(selector: Selector, switch: Value) -> tuple[str, int, int]:
    """Its label, the value of its first entry, and the count to check against; 0 if none.

    A few more entries for the default may spare the subtraction, or the check as well.
    """
    cases = switch.detail
    assert isinstance(cases, Cases)
    lows, highs, targets = cases.lows[:], cases.highs[:], cases.targets[:]
    size, largest = highs[-1] - lows[0] + 1, largest_of(switch.operands[0])
    spare = 0 if selector.options.optimisation == "s" else 3
    is_whole = lows[0] >= 0 and highs[-1] <= largest < (2 * size if spare else size)
    if lows[0] > 0 and (is_whole or lows[0] <= spare):
        lows, highs, targets = [0, *lows], [0, *highs], [0, *targets]
    if is_whole:  # The last entry is never used, but keeps the edge to the default.
        lows, highs, targets = [*lows, largest + 1], [*highs, largest + 1], [*targets, 0]
    label, low, count = selector.jump_table(Cases(lows, highs, targets))
    is_safe = is_whole or selector.block.successors[0].values[0].op == ops.UNREACHABLE
    return label, low, 0 if is_safe else count
