"""Floats that no register holds become integers of the same size.

Their arithmetic is already calls, whose signatures still say that they are floats.
"""

from compiler.fitting.abilities import Abilities
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Function, Value
from compiler.ir.types import SIZES, integer_of_size


def floats_to_bits(function: Function, abilities: Abilities) -> None:
    is_soft = abilities.is_soft
    for parameter in function.parameters:
        if is_soft[parameter.type]:
            parameter.type = _bits_of(parameter.type)
    for block in function.blocks:
        for value in block.values:
            if is_soft[value.type] or value.op == ops.REINTERPRET:
                _retype(value, is_soft)
            if is_soft[value.memory_type]:
                value.memory_type = _bits_of(value.memory_type)
            operands = value.operands
            for index in range(len(operands)):
                operand = operands[index]
                if operand.op <= ops.UNDEFINED and is_soft[operand.type]:
                    operands[index] = constant(_bits_of(operand.type), operand.number)


def _bits_of(type: int) -> int:
    return integer_of_size(SIZES[type])


def _retype(value: Value, is_soft: list[bool]) -> None:
    if is_soft[value.type]:
        value.type = _bits_of(value.type)
    if value.op == ops.NEGATE or value.op == ops.ABSOLUTE:
        sign = 1 << 8 * SIZES[value.type] - 1
        value.operands.append(constant(value.type, sign if value.op == ops.NEGATE else ~sign))
        value.op = ops.XOR if value.op == ops.NEGATE else ops.AND
    elif value.op == ops.REINTERPRET:
        source = value.operands[0].type
        if is_soft[source] or source == value.type:
            value.op = ops.COPY
