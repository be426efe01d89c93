"""Stepping each counter of a loop after its old value's last use, so both can share a register.

In `*p++` and `while (n--)` the old value outlives the making of the new, which would cost a copy.
"""

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import signed
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import F32, I32


def delay_steps(function: Function) -> None:
    for block in function.blocks:
        if len(block.predecessors) < 2:
            continue
        steps: dict[Block, dict[Value, Value]] = {}  # By latch, each counter's step.
        for phi in block.values:
            if phi.op != ops.PHI:
                break
            for number, step in enumerate(phi.operands):
                if step.op == ops.ADD and step.operands[0] is phi and _is_number(step.operands[1]):
                    steps.setdefault(block.predecessors[number], {})[phi] = step
        for latch, own in steps.items():
            _delay(latch, own)


def _is_number(value: Value) -> bool:
    return value.op == ops.CONSTANT and value.type < F32


def _delay(block: Block, steps: dict[Value, Value]) -> None:
    *body, end = block.values
    wanted = set(steps.values())
    values: list[Value] = []
    waiting: dict[Value, None] = {}
    for place, value in enumerate(body):
        if value in wanted and block.values[place + 1].op != ops.ADD_HIGH:  # That takes its carry.
            waiting[value] = None
            continue
        if waiting:
            for operand in value.operands:
                if operand in waiting:
                    del waiting[operand]
                    values.append(operand)
        values.append(value)
    values += waiting
    test = _test_of_new(end, steps) if end.op == ops.BRANCH else None
    if test is not None and test.operands[0] in waiting:
        end.operands[0] = test
        values.append(test)
    block.values = [*values, end]


def _test_of_new(branch: Value, steps: dict[Value, Value]) -> Value | None:
    """If a branch asks whether a counter's old value is some number, that question of the new."""
    old, op, number = branch.operands[0], ops.NOT_EQUAL, 0
    if old.op in (ops.EQUAL, ops.NOT_EQUAL) and _is_number(old.operands[1]):
        old, op, number = old.operands[0], old.op, old.operands[1].number
    step = steps.get(old)
    if step is None:
        return None
    bound = constant(step.type, signed(number + step.operands[1].number, step.type))
    test = Value(op, I32, [step, bound])
    test.position = branch.position
    return test
