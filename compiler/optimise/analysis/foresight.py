"""What values would come to if some others were known, without changing any."""

# Compiled by mypyc.

from compiler.ir import ops
from compiler.ir.folding import fold_binary, is_comparison, signed, unsigned
from compiler.ir.model import Value
from compiler.ir.types import F32


def number_of(value: Value, known: dict[Value, int]) -> int | None:
    if value.op == ops.CONSTANT:
        return value.number if value.type < F32 else None
    return known.get(value)


def foresee(value: Value, known: dict[Value, int]) -> int | None:
    """The result of an integer operation all of whose operands are known."""
    op = value.op
    if op > ops.TRUNCATE or not value.operands:
        return None
    first = number_of(value.operands[0], known)
    if first is None:
        return None
    if op == ops.SELECT:
        return number_of(value.operands[1 if first else 2], known)
    if op == ops.EXTEND:
        return unsigned(first, value.memory_type)
    if op >= ops.EXTEND_SIGNED:
        return signed(first, value.type if op == ops.TRUNCATE else value.memory_type)
    if op > ops.SHIFT_RIGHT_SIGNED and not is_comparison(op):
        return None
    second = number_of(value.operands[1], known)
    if second is None:
        return None
    result = fold_binary(op, value.operands[0].type, first, second)
    return None if result is None else signed(result, value.type)
