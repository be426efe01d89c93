"""Questions about the form of a value, which many passes and the back ends ask."""

# Compiled by mypyc.

from typing import Final

from compiler.ir import ops
from compiler.ir.model import Value

_MOST_ADDITIONS: Final = 4


def has_number(value: Value, op: int) -> bool:
    """Is it this operation with a constant?"""
    return value.op == op and value.operands[1].op == ops.CONSTANT


def number_of(value: Value) -> int:
    return value.operands[1].number


def is_number(value: Value, number: int) -> bool:
    return value.op == ops.CONSTANT and value.number == number


def is_extension(value: Value) -> bool:
    return value.op == ops.EXTEND or value.op == ops.EXTEND_SIGNED


def base_of(address: Value) -> tuple[Value, int]:
    """The address without the constants that are added to it, and their sum."""
    offset = 0
    for _ in range(_MOST_ADDITIONS):
        if address.op != ops.ADD or address.operands[1].op != ops.CONSTANT:
            break
        address, offset = address.operands[0], offset + address.operands[1].number
    return address, offset


def first_term(address: Value) -> Value:
    """The address without all that is added to it, constant or not."""
    for _ in range(_MOST_ADDITIONS):
        if address.op != ops.ADD:
            break
        address = address.operands[0]
    return address
