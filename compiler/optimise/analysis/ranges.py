"""What is known of an integer: its bounds as a signed number, and which bits may be set."""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.folding import signed
from compiler.ir.types import SIZES

WIDTHS: Final = [8 * size for size in SIZES]
LEAST: Final = [-(1 << width >> 1) for width in WIDTHS]
MOST: Final = [~least for least in LEAST]
ONES: Final = [(1 << width) - 1 for width in WIDTHS]


@final
class Range:
    """`mask` is signed too, so -1 says nothing."""

    def __init__(self, low: int, high: int, mask: int) -> None:
        self.low = low
        self.high = high
        self.mask = mask

    def lies_within(self, other: "Range") -> bool:
        return other.low <= self.low and self.high <= other.high


SIGNED_RANGES: Final = [Range(least, ~least, -1) for least in LEAST]  # By type.
UNSIGNED_RANGES: Final = [Range(0, ones, ones) for ones in ONES]
TRUTH: Final = Range(0, 1, 1)


def tightened(type: int, low: int, high: int, mask: int) -> Range:
    if mask >= 0:
        low, high = max(low, 0), min(high, mask)
    if low > high:  # The code cannot run, or overflows.
        return SIGNED_RANGES[type]
    if low >= 0:
        mask &= (1 << high.bit_length()) - 1
    return Range(low, high, mask) if mask else Range(0, 0, 0)


def union(left: Range, right: Range) -> Range:
    if right.lies_within(left) and right.mask & ~left.mask == 0:
        return left
    return Range(min(left.low, right.low), max(left.high, right.high), left.mask | right.mask)


def _unless_wrapped(type: int, low: int, high: int, mask: int, flags: int) -> Range:
    if flags & ops.NO_SIGNED_WRAP:
        return tightened(type, max(low, LEAST[type]), min(high, MOST[type]), mask)
    if low >= LEAST[type] and high <= MOST[type]:
        return tightened(type, low, high, mask)
    return SIGNED_RANGES[type] if mask == -1 else tightened(type, LEAST[type], MOST[type], mask)


def _from_lowest(mask: int) -> int:
    """The lowest bit of a mask and all above it."""
    return mask | -mask


def of_binary(op: int, type: int, left: Range, right: Range, flags: int) -> Range:
    if op <= ops.SUBTRACT:
        mask = _from_lowest(left.mask | right.mask)
        if op == ops.SUBTRACT:
            return _unless_wrapped(type, left.low - right.high, left.high - right.low, mask, flags)
        if left.mask & right.mask == 0:
            mask = left.mask | right.mask
        return _unless_wrapped(type, left.low + right.low, left.high + right.high, mask, flags)
    if op == ops.MULTIPLY:
        ends = [left.low * right.low, left.low * right.high, left.high * right.low]
        ends.append(left.high * right.high)
        mask = signed(-(left.mask & -left.mask) * (right.mask & -right.mask), type)
        return _unless_wrapped(type, min(ends), max(ends), mask, flags)
    if op <= ops.XOR:
        return _of_bitwise(op, type, left, right)
    if op <= ops.SHIFT_RIGHT_SIGNED:
        return _of_shift(op, type, left, right)
    if ops.DIVIDE <= op <= ops.REMAINDER_UNSIGNED and right.low > 0:
        return _of_division(op, type, left, right)
    return SIGNED_RANGES[type]


def _of_bitwise(op: int, type: int, left: Range, right: Range) -> Range:
    if op == ops.AND and (left.low >= 0 or right.low >= 0):
        high = left.high if left.low >= 0 else right.high
        return tightened(type, 0, high, left.mask & right.mask)
    if op == ops.XOR and right.low == right.high == -1:
        return tightened(type, ~left.high, ~left.low, -1)
    mask = left.mask & right.mask if op == ops.AND else left.mask | right.mask
    reach = max(left.high, right.high, ~left.low, ~right.low)
    high = MOST[type] if reach == MOST[type] else (1 << reach.bit_length()) - 1
    is_raised = op == ops.OR and mask >= 0
    return tightened(type, max(left.low, right.low) if is_raised else ~high, high, mask)


def _of_shift(op: int, type: int, left: Range, right: Range) -> Range:
    count = right.low
    if count != right.high or not 0 < count < WIDTHS[type]:
        if op == ops.SHIFT_LEFT or left.low < 0:
            return SIGNED_RANGES[type]
        return tightened(type, 0, left.high, -1)
    if op == ops.SHIFT_LEFT:
        mask = signed(left.mask << count, type)
        return _unless_wrapped(type, left.low << count, left.high << count, mask, 0)
    if op == ops.SHIFT_RIGHT and left.low < 0:
        return tightened(type, 0, MOST[type], (left.mask & ONES[type]) >> count)
    return tightened(type, left.low >> count, left.high >> count, left.mask >> count)


def _of_division(op: int, type: int, left: Range, right: Range) -> Range:
    if op == ops.REMAINDER_UNSIGNED or op == ops.REMAINDER:
        is_natural = op == ops.REMAINDER_UNSIGNED or left.low >= 0
        return tightened(type, 0 if is_natural else 1 - right.high, right.high - 1, -1)
    if op == ops.DIVIDE_UNSIGNED and left.low < 0:
        return _unless_wrapped(type, 0, ONES[type] // right.low, -1, 0)
    return tightened(type, min(left.low // right.low, 0), max(left.high // right.low, 0), -1)


def of_part(part: int, is_signed: bool, whole: Range) -> Range:
    """Of an integer's low part, extended."""
    limits = SIGNED_RANGES[part] if is_signed else UNSIGNED_RANGES[part]
    if whole.lies_within(limits):
        return whole
    if whole.mask == -1:
        return limits
    mask = signed(whole.mask, part) if is_signed else whole.mask & ONES[part]
    return tightened(part, limits.low, limits.high, mask)
