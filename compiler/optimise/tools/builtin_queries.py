"""The answers to `__builtin_constant_p` and `__builtin_object_size`."""

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.matching import base_of
from compiler.ir.model import Value, resolved
from compiler.optimise.context import Context


def answer(query: Value, context: Context, is_last: bool) -> Value | None:
    """None if inlining may yet tell more."""
    operand = resolved(query.operands[0])
    if query.op == ops.IS_CONSTANT:
        number, unknown = 1 if operand.op == ops.CONSTANT else None, 0
    else:
        number, unknown = _room_from(operand, context), -1
    if number is None and not is_last:
        return None
    return constant(query.type, unknown if number is None else number)


def _room_from(address: Value, context: Context) -> int | None:
    """To the end of the whole variable, which bounds that of any member."""
    base, offset = base_of(address)
    if base.op == ops.SLOT:
        size = base.number
    elif base.op == ops.GLOBAL and base.symbol in context.data and context.is_final(base.symbol):
        size, offset = context.data[base.symbol].size, offset + base.number
    else:
        return None
    return size - offset if 0 <= offset <= size else 0
