"""Stepping each counter of a loop after its old value's last use, so both can share a register.

In `*p++` and `while (n--)` the old value outlives the making of the new, which would cost a copy.
"""

from compiler.ir import ops
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import F32


def delay_steps(function: Function) -> None:
    for block in function.blocks:
        if len(block.predecessors) < 2:
            continue
        steps: dict[Block, set[Value]] = {}  # By the block that leads back.
        for phi in block.values:
            if phi.op != ops.PHI:
                break
            for number, step in enumerate(phi.operands):
                if step.op == ops.ADD and step.operands[0] is phi and _is_number(step.operands[1]):
                    steps.setdefault(block.predecessors[number], set()).add(step)
        for latch, own in steps.items():
            _delay(latch, own)


def _is_number(value: Value) -> bool:
    return value.op == ops.CONSTANT and value.type < F32


def _delay(block: Block, steps: set[Value]) -> None:
    *body, end = block.values
    values: list[Value] = []
    waiting: dict[Value, None] = {}
    for place, value in enumerate(body):
        if value in steps and block.values[place + 1].op != ops.ADD_HIGH:  # That takes its carry.
            waiting[value] = None
            continue
        if waiting:
            for operand in value.operands:
                if operand in waiting:
                    del waiting[operand]
                    values.append(operand)
        values.append(value)
    block.values = [*values, *waiting, end]
