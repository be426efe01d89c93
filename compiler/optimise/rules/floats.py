"""The rules of `simplify` for floats. Each keeps every result, signed zeros and NaNs included."""

from compiler import floats
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import is_comparison
from compiler.ir.model import Value
from compiler.ir.types import F32, F64, I32
from compiler.optimise.rules.bitwise import reloaded
from compiler.optimise.rules.editor import Editor


def arithmetic(code: Editor, value: Value, left: Value, right: Value) -> Value | None:
    op, type = value.op, left.type
    if is_comparison(op):
        if not _are_singles(left, right):
            return None
        return code.binary(op, _as_single(left), _as_single(right))
    if op <= ops.SUBTRACT and right.op == ops.NEGATE:
        return code.binary(ops.SUBTRACT if op == ops.ADD else ops.ADD, left, right.operands[0])
    if right.op != ops.CONSTANT:
        return None
    bits = right.number
    if op <= ops.SUBTRACT:
        return left if bits == (floats.sign_bit(type) if op == ops.ADD else 0) else None
    if not floats.is_finite(type, bits):
        return None
    numerator, denominator = floats.to_ratio(type, bits)
    if numerator == denominator:
        return left
    if op == ops.MULTIPLY:
        return code.binary(ops.ADD, left, left) if numerator == 2 * denominator else None
    if numerator <= 0 or numerator & numerator - 1:
        return None
    reciprocal = floats.from_ratio(type, denominator, numerator)
    if not floats.least_normal(type) <= reciprocal < floats.infinity(type):
        return None
    return code.binary(ops.MULTIPLY, left, constant(type, reciprocal))


def _are_singles(left: Value, right: Value) -> bool:
    return left.type == F64 and _is_single(left) and _is_single(right)


def _is_single(value: Value) -> bool:
    """Is this double known to be a float's value?"""
    if value.op == ops.CONSTANT:
        return floats.convert(F32, F64, floats.convert(F64, F32, value.number)) == value.number
    return value.op == ops.CONVERT_FLOAT and value.operands[0].type == F32


def _as_single(value: Value) -> Value:
    if value.op == ops.CONSTANT:
        return constant(F32, floats.convert(F64, F32, value.number))
    return value.operands[0]


def unary(code: Editor, value: Value, operand: Value) -> Value | None:
    op, type, inner = value.op, value.type, operand.op
    if op == ops.SIGNED_TO_FLOAT or op == ops.UNSIGNED_TO_FLOAT:
        return _from_integer(code, value, operand)
    if op == ops.CONVERT_FLOAT:
        return _convert(code, type, operand)
    if op == ops.REINTERPRET and inner == ops.LOAD and operand.memory_type == operand.type:
        return reloaded(code, operand, type, 0)
    if op == inner and (op == ops.NEGATE or op == ops.REINTERPRET):
        return operand.operands[0]
    if op == ops.ABSOLUTE and (inner == ops.NEGATE or inner == op):
        return code.unary(op, type, operand.operands[0])
    if op == ops.FLOAT_TO_SIGNED and inner == ops.SIGNED_TO_FLOAT and operand.type >= F64:
        whole = operand.operands[0]
        return code.resize(whole, type, ops.EXTEND_SIGNED) if whole.type == I32 else None
    return None


def _from_integer(code: Editor, value: Value, operand: Value) -> Value | None:
    if value.op == ops.UNSIGNED_TO_FLOAT:
        if code.is_natural(operand):
            return code.unary(ops.SIGNED_TO_FLOAT, value.type, operand)
    elif code.abilities.is_wide(operand.type) and code.fits(operand, I32):
        return code.unary(value.op, value.type, code.resize(operand, I32))
    return None


def _convert(code: Editor, type: int, operand: Value) -> Value | None:
    op, operands = operand.op, operand.operands
    if op == ops.CONVERT_FLOAT and operands[0].type < operand.type:
        return operands[0] if operands[0].type == type else code.unary(op, type, operands[0])
    if type != F32 or not code.is_single(operand):
        return None
    # A double has over twice a float's digits, so to round twice does these no harm.
    if op in (ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE) and _are_singles(*operands):
        return code.binary(op, _as_single(operands[0]), _as_single(operands[1]))
    if op in (ops.NEGATE, ops.ABSOLUTE) and _are_singles(operands[0], operands[0]):
        return code.unary(op, type, _as_single(operands[0]))
    return None
