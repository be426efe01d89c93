"""The last part of `sink`: a pointer's old value should not outlive its step.

Otherwise the two need a register each, and a move in each turn. So in `*p++` the step comes after
the access, and an access that has to come after the step goes by the new value.
"""

# Compiled by mypyc.

from typing import Final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.dominance import Dominators
from compiler.ir.loops import Loops
from compiler.ir.model import Block, Value

_MOST_DELAYED: Final = 8
_FARTHEST: Final = 1000


def order_steps(forest: Loops) -> bool:
    steps = _steps_of(forest)
    taken: dict[Value, Value] = {}  # The latest step from each phi. Its `index` is its block's.
    for loop in forest.loops if steps else []:
        for block in loop.own_blocks:
            _delay(block, steps)
            _rebase(block, steps, taken, forest.dominators)
    return len(steps) > 0


def _is_displaced(value: Value) -> bool:
    if value.op != ops.ADD or value.operands[1].op != ops.CONSTANT:
        return False
    return -_FARTHEST < value.operands[1].number < _FARTHEST


def _steps_of(forest: Loops) -> set[Value]:
    """The sums of a phi and a constant that phis in loops take."""
    steps: set[Value] = set()
    for loop in forest.loops:
        for block in loop.own_blocks:
            for phi in block.values:
                if phi.op != ops.PHI:
                    break
                for operand in phi.operands:
                    if _is_displaced(operand) and operand.operands[0].op == ops.PHI:
                        steps.add(operand)
    return steps


def _delay(block: Block, steps: set[Value]) -> None:
    values: list[Value] = []
    waiting: list[Value] = []
    for value in block.values:
        if waiting and (value.op >= ops.JUMP or len(waiting) > _MOST_DELAYED):
            values += waiting
            waiting = []
        if waiting:
            for operand in value.operands:
                if operand in waiting:
                    waiting.remove(operand)
                    values.append(operand)
        if value.op == ops.ADD and value in steps:
            waiting.append(value)
        else:
            values.append(value)
    block.values = values


def _rebase(block: Block, steps: set[Value], taken: dict[Value, Value], tree: Dominators) -> None:
    values: list[Value] = []
    for value in block.values:
        if value.op == ops.ADD and value in steps:
            value.index = block.index
            taken[value.operands[0]] = value
        elif value.op == ops.LOAD or value.op == ops.STORE:
            base, offset = value.operands[0], 0
            if _is_displaced(base) and base not in steps:
                base, offset = base.operands[0], base.operands[1].number
            step = taken.get(base)
            if step is not None and tree.covers(step.index, block.index):
                distance = constant(step.type, offset - step.operands[1].number)
                value.operands[0] = Value(ops.ADD, step.type, [step, distance])
                value.operands[0].position = value.position
                values.append(value.operands[0])
        values.append(value)
    block.values = values
