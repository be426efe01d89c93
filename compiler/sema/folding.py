"""Operations and conversions on constants, as the target would do them."""

# Compiled by mypyc.

from compiler import floats
from compiler.ir import ops
from compiler.sema.types import BOOL, FLOAT, CType


def is_comparison(op: int) -> bool:
    return ops.EQUAL <= op <= ops.ABOVE_EQUAL


def convert_number(number: int, source: CType, target: CType) -> int:
    if source.kind != FLOAT:
        if target.kind == FLOAT:
            return floats.from_integer(target.ir_type, number)
        return int(number != 0) if target.kind == BOOL else target.wrap(number)
    if target.kind == FLOAT:
        return floats.convert(source.ir_type, target.ir_type, number)
    if target.kind == BOOL:
        return int(floats.magnitude(source.ir_type, number) != 0)
    return floats.to_integer(source.ir_type, number, target.lowest(), target.highest())


def fold_unary(op: int, type: CType, number: int) -> int | None:
    """`type` is the operand's."""
    if op == ops.NEGATE:
        return floats.negate(type.ir_type, number) if type.kind == FLOAT else type.wrap(-number)
    bits = number & (1 << type.size * 8) - 1
    if op == ops.LEADING_ZEROS:
        return type.bits - bits.bit_length()
    if op == ops.TRAILING_ZEROS:
        return (bits & -bits).bit_length() - 1 if bits else type.bits
    if op == ops.COUNT_ONES:
        return bin(bits).count("1")
    if op == ops.SWAP_BYTES:
        return int.from_bytes(bits.to_bytes(type.size, "little"), "big")
    return bits if op == ops.REINTERPRET else None


def fold_binary(op: int, type: CType, left: int, right: int) -> int | None:
    """`type` is the left operand's. An integer result is exact, not yet wrapped."""
    if type.kind == FLOAT:
        if not is_comparison(op):
            return floats.calculate(op, type.ir_type, left, right)
        order = floats.compare(type.ir_type, left, right)
        return int(op == ops.NOT_EQUAL if order == floats.UNORDERED else _holds(op, order))
    if is_comparison(op):
        return int(_holds(op, left - right))
    if op == ops.ADD:
        return left + right
    if op == ops.SUBTRACT:
        return left - right
    if op == ops.MULTIPLY:
        return left * right
    if op == ops.AND:
        return left & right
    if op == ops.OR:
        return left | right
    if op == ops.XOR:
        return left ^ right
    if ops.SHIFT_LEFT <= op <= ops.SHIFT_RIGHT_SIGNED:
        if right < 0:
            return None
        count = min(right, type.bits)
        return left << count if op == ops.SHIFT_LEFT else left >> count
    if right == 0:
        return None
    quotient = abs(left) // abs(right)
    if (left < 0) != (right < 0):
        quotient = -quotient
    return quotient if op <= ops.DIVIDE_UNSIGNED else left - quotient * right


def _holds(op: int, difference: int) -> bool:
    if op == ops.EQUAL:
        return difference == 0
    if op == ops.NOT_EQUAL:
        return difference != 0
    if op == ops.LESS or op == ops.BELOW:
        return difference < 0
    if op == ops.LESS_EQUAL or op == ops.BELOW_EQUAL:
        return difference <= 0
    return difference > 0 if op == ops.GREATER or op == ops.ABOVE else difference >= 0
