"""The last part of `sink`: a pointer's old value should not outlive its step.

Otherwise the two need a register each, and a move in each turn. So in `*p++` the step comes after
the access, and an access that has to come after the step goes by the new value.
"""

from typing import Final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.dominance import Dominators
from compiler.ir.loops import Loops
from compiler.ir.model import Block, Value

_MOST_DELAYED: Final = 8
_LONGEST_CHAIN: Final = 16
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
    """What phis in loops take that is a phi plus constants."""
    steps: set[Value] = set()
    for loop in forest.loops:
        for block in loop.own_blocks:
            for phi in block.values:
                if phi.op != ops.PHI:
                    break
                for operand in phi.operands:
                    if operand.op == ops.ADD and _origin_of(operand)[0].op == ops.PHI:
                        steps.add(operand)
    return steps


def _origin_of(value: Value) -> tuple[Value, int]:
    """What is left without the constants that are added, and their sum."""
    offset = 0
    for _ in range(_LONGEST_CHAIN):
        if not _is_displaced(value):
            break
        value, offset = value.operands[0], offset + value.operands[1].number
    return value, offset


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
            taken[_origin_of(value)[0]] = value
        elif value.op == ops.LOAD or value.op == ops.STORE:
            base, offset = _origin_of(value.operands[0])
            step = taken.get(base)
            if step is not None and tree.covers(step.index, block.index):
                distance = offset - _origin_of(step)[1]
                if distance:
                    step = Value(ops.ADD, step.type, [step, constant(step.type, distance)])
                    step.position = value.position
                    values.append(step)
                value.operands[0] = step
        values.append(value)
    block.values = values
