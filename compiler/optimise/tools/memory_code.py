"""Making straight code with loads and stores, for passes that put it in the place of a value."""

# Compiled by mypyc.

from typing import Final

from compiler.ir import ops
from compiler.ir.builder import Builder
from compiler.ir.model import Function, Value
from compiler.optimise.context import Context

MOST_ADDITIONS: Final = 4


def code_for(function: Function, context: Context) -> Builder:
    """Its block is not the function's: set `block.values` to the list to add to."""
    code = Builder(function, context.word_type)
    function.blocks.pop()
    return code


def base_of(address: Value) -> tuple[Value, int]:
    """The address without the constants that are added to it, and their sum."""
    offset = 0
    for _ in range(MOST_ADDITIONS):
        if address.op != ops.ADD or address.operands[1].op != ops.CONSTANT:
            break
        address, offset = address.operands[0], offset + address.operands[1].number
    return address, offset


def known_alignment(address: Value) -> int:
    base, bits = base_of(address)
    if base.op == ops.SLOT:
        bits |= base.alignment
    elif base.op == ops.GLOBAL and base.symbol is not None:
        bits |= base.number | base.symbol.alignment
    else:
        return 1
    return max(bits & -bits, 1)
