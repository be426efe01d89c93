"""The IR's integer operations, on numbers."""

# Compiled by mypyc.

from compiler.ir import ops
from compiler.ir.types import SIZES


def signed(number: int, type: int) -> int:
    """The low bits that the type holds, in two's complement range."""
    if -128 <= number < 128:
        return number
    half = 1 << 8 * SIZES[type] - 1
    return (number + half & 2 * half - 1) - half


def unsigned(number: int, type: int) -> int:
    return number & (1 << 8 * SIZES[type]) - 1


def is_commutative(op: int) -> bool:
    return op in (ops.ADD, ops.MULTIPLY, ops.AND, ops.OR, ops.XOR, ops.EQUAL, ops.NOT_EQUAL)


def is_comparison(op: int) -> bool:
    return ops.EQUAL <= op <= ops.ABOVE_EQUAL


def is_shift(op: int) -> bool:
    return ops.SHIFT_LEFT <= op <= ops.SHIFT_RIGHT_SIGNED


def fold_binary(op: int, type: int, left: int, right: int) -> int | None:
    """`type` is that of `left`. None where the result is left to the machine."""
    if op in (ops.SHIFT_RIGHT, ops.MULTIPLY_HIGH, ops.DIVIDE_UNSIGNED, ops.REMAINDER_UNSIGNED) or (
        ops.BELOW <= op <= ops.ABOVE_EQUAL
    ):
        left, right = unsigned(left, type), unsigned(right, type)
    if is_comparison(op):
        return int(_compare(op, left, right))
    if op >= ops.DIVIDE:
        return _divide(op, left, right) if right else None
    if is_shift(op):
        if not 0 <= right < 8 * SIZES[type]:
            return None
        return left << right if op == ops.SHIFT_LEFT else left >> right
    if op == ops.ROTATE_LEFT or op == ops.ROTATE_RIGHT:
        width, bits = 8 * SIZES[type], unsigned(left, type)
        return (bits << width | bits) >> (right if op == ops.ROTATE_RIGHT else -right) % width
    if op == ops.ADD or op == ops.SUBTRACT:
        return left + right if op == ops.ADD else left - right
    if op == ops.AND:
        return left & right
    if op == ops.OR or op == ops.XOR:
        return left | right if op == ops.OR else left ^ right
    return left * right if op == ops.MULTIPLY else left * right >> 8 * SIZES[type]


def _compare(op: int, left: int, right: int) -> bool:
    if op == ops.EQUAL or op == ops.NOT_EQUAL:
        return (left == right) == (op == ops.EQUAL)
    if left == right:
        return op in (ops.LESS_EQUAL, ops.GREATER_EQUAL, ops.BELOW_EQUAL, ops.ABOVE_EQUAL)
    return (left < right) == (op in (ops.LESS, ops.LESS_EQUAL, ops.BELOW, ops.BELOW_EQUAL))


def _divide(op: int, left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    if (left < 0) != (right < 0):
        quotient = -quotient
    return quotient if op <= ops.DIVIDE_UNSIGNED else left - quotient * right


def fold_unary(op: int, type: int, number: int) -> int | None:
    """`type` is that of the operand."""
    if op == ops.NEGATE:
        return -number
    bits = unsigned(number, type)
    if op == ops.COUNT_ONES:
        return bits.bit_count()
    if op == ops.SWAP_BYTES:
        return int.from_bytes(bits.to_bytes(SIZES[type], "little"), "big")
    if op == ops.LEADING_ZEROS and bits:
        return 8 * SIZES[type] - bits.bit_length()
    if op == ops.TRAILING_ZEROS and bits:
        return (bits & -bits).bit_length() - 1
    return None
