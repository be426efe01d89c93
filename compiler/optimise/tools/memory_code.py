"""Making straight code with loads and stores, for passes that put it in the place of a value."""

from compiler.ir import ops
from compiler.ir.builder import Builder
from compiler.ir.matching import base_of
from compiler.ir.model import Function, Value
from compiler.ir.types import I32
from compiler.optimise.context import Context


def code_for(function: Function, context: Context) -> Builder:
    """Its block is not the function's: set `block.values` to the list to add to."""
    code = Builder(function, context.word_type)
    function.blocks.pop()
    return code


def known_alignment(address: Value) -> int:
    base, bits = base_of(address)
    if base.op == ops.SLOT:
        bits |= base.alignment
    elif base.op == ops.GLOBAL and base.symbol is not None:
        bits |= base.number | base.symbol.alignment
    else:
        return 1
    return max(bits & -bits, 1)


def become_extension(access: Value, operand: Value, is_signed: bool) -> None:
    """Make a load or store of a char or short the extension of that part of a value."""
    access.op = ops.EXTEND_SIGNED if is_signed else ops.EXTEND
    access.type = I32
    access.operands = [operand]
    access.flags = access.number = access.alignment = 0
