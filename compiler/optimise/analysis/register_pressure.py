"""A guess at how many registers a loop leaves free."""

from typing import Final

from compiler.ir import ops
from compiler.ir.loops import Loop
from compiler.ir.model import Value
from compiler.ir.types import F32
from compiler.optimise.context import Context
from compiler.optimise.tools.nest import is_inside
from compiler.target import I386, RV32, X86_64

_REGISTERS: Final = {X86_64: 15, I386: 7, RV32: 27}
_KEPT_BY_CALLS: Final = {X86_64: 6, I386: 4, RV32: 12}
_TEMPORARIES: Final = 3


def registers_left(loop: Loop, has_call: bool, context: Context) -> int:
    """After the integers that go round it, and those from outside that its own blocks use."""
    held: set[Value] = set()
    for block in loop.own_blocks:
        for value in block.values:
            if value.op == ops.PHI:
                if block is loop.header and value.type < F32:
                    held.add(value)
                continue
            for operand in value.operands:
                is_integer = operand.op >= ops.PARAMETER and operand.type < F32
                if is_integer and not is_inside(operand, loop):
                    held.add(operand)
    name = context.options.target.name
    return (_KEPT_BY_CALLS[name] if has_call else _REGISTERS[name] - _TEMPORARIES) - len(held)
