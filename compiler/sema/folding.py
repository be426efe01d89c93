"""Operations and conversions on constants, as the target would do them."""

from compiler import floats
from compiler.ir import folding, ops
from compiler.ir.folding import is_comparison, is_shift
from compiler.sema.types import BOOL, FLOAT, CType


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
    if op == ops.REINTERPRET:
        return folding.unsigned(number, type.ir_type)
    if number == 0 and op in (ops.LEADING_ZEROS, ops.TRAILING_ZEROS):
        return type.bits
    return folding.fold_unary(op, type.ir_type, number)


def fold_binary(op: int, type: CType, left: int, right: int) -> int | None:
    """`type` is the left operand's. An integer result is exact, not yet wrapped."""
    if type.kind == FLOAT:
        if not is_comparison(op):
            return floats.calculate(op, type.ir_type, left, right)
        left, right = floats.compare(type.ir_type, left, right), 0
        if left == floats.UNORDERED:
            return int(op == ops.NOT_EQUAL)
    elif is_shift(op) and right >= type.bits:
        return left << type.bits if op == ops.SHIFT_LEFT else left >> type.bits
    return folding.fold_binary(op, type.ir_type, left, right)
