"""Conversions between scalars. An integer's value is always held extended as its type says."""

from compiler.ir import ops
from compiler.ir.builder import Builder
from compiler.ir.model import Value
from compiler.ir.types import I32, SIZES
from compiler.sema.types import BOOL, FLOAT, POINTER, CType


def convert(code: Builder, value: Value, source: CType, target: CType) -> Value:
    type = max(target.ir_type, I32)
    if target.kind == BOOL:
        return value if source.kind == BOOL else code.with_number(ops.NOT_EQUAL, value, 0)
    if source.kind == FLOAT:
        if target.kind == FLOAT:
            return value if type == value.type else code.add(ops.CONVERT_FLOAT, type, [value])
        op = ops.FLOAT_TO_SIGNED if _fits_signed(target) else ops.FLOAT_TO_UNSIGNED
        return wrapped(code, code.add(op, type, [value]), target)
    if target.kind == FLOAT:
        op = ops.SIGNED_TO_FLOAT if _fits_signed(source) else ops.UNSIGNED_TO_FLOAT
        return code.add(op, type, [value])
    value = code.resize(value, type, source.is_signed or source.kind == POINTER)  # As GCC does.
    if source.is_signed == target.is_signed:
        keeps_value = source.bits <= target.bits
    else:
        keeps_value = target.is_signed and source.bits < target.bits
    return value if keeps_value else wrapped(code, value, target)


def _fits_signed(type: CType) -> bool:
    return type.is_signed or type.ir_type < I32


def wrapped(code: Builder, value: Value, type: CType) -> Value:
    """The value of an integer type that has the same low bits."""
    if type.bits < 8 * SIZES[type.ir_type]:
        return code.low_bits(value, type.bits, type.is_signed)
    return code.extend(value, type.ir_type, I32, type.is_signed) if type.ir_type < I32 else value
