"""Tail recursion: a function's last call of itself becomes a jump to its start."""

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.edges import add_predecessor, make_jump
from compiler.ir.model import PASSING, Block, Function, Value
from compiler.ir.types import F32
from compiler.optimise.analysis.call_graph import is_exact_call
from compiler.optimise.context import Context
from compiler.optimise.tools.last_calls import may_leave_early, return_at_once, returns_last_value


def loop_tail_recursion(function: Function, context: Context) -> bool:
    """Also `return x + f(...)` and `return x * f(...)`, for which a total is carried along."""
    symbol, signature = function.symbol, function.signature
    calls: dict[Block, Value] = {}
    op = 0
    for block in function.blocks:
        values = block.values
        if len(values) > 1 and is_exact_call(values[-2], function):
            if returns_last_value(block, ops.CALL):
                calls[block] = values[-2]
        elif len(values) > 2 and is_exact_call(values[-3], function):
            step = values[-2]
            is_step = step.op in (ops.ADD, ops.MULTIPLY) and op in (0, step.op) and step.type < F32
            if (
                is_step
                and step.operands.count(values[-3]) == 1
                and returns_last_value(block, step.op)
            ):
                calls[block], op = values[-3], step.op
    if not calls or not context.is_final(symbol) or not may_leave_early(function, context):
        return False
    if any(each.shape is not None for each in signature.parameters):
        return False
    return_at_once(function, list(calls))
    _close_loop(function, calls, op)
    return True


def _close_loop(function: Function, calls: dict[Block, Value], op: int) -> None:
    header, entry = function.blocks[0], Block()
    carried = {each: Value(ops.PHI, each.type, [each]) for each in function.parameters}
    for block in function.blocks:
        for value in block.values:
            value.operands = [carried.get(operand, operand) for operand in value.operands]
    phis = list(carried.values())
    for parameter in function.parameters:
        parameter.flags &= ~ops.RESTRICT  # That held for one call, and there are now many.
        carried[parameter].locals = parameter.locals
        for local in parameter.locals or []:
            local.role = PASSING
    if op:
        type = next(iter(calls.values())).type
        phis.append(Value(ops.PHI, type, [constant(type, int(op == ops.MULTIPLY))]))
    entry.values.append(make_jump(header.values[0]))
    entry.successors.append(header)
    header.predecessors.append(entry)
    header.values = phis + header.values
    for block in function.blocks:
        if block in calls:
            _jump_back(block, calls[block], header, phis[-1] if op else None)
        elif op and block.values[-1].op == ops.RETURN and block.values[-1].operands:
            end = block.values[-1]
            end.operands = [Value(op, phis[-1].type, [phis[-1], end.operands[0]])]
            end.operands[0].position = end.position
            block.values.insert(len(block.values) - 1, end.operands[0])
    function.blocks.insert(0, entry)


def _jump_back(block: Block, call: Value, header: Block, total: Value | None) -> None:
    block.values.remove(call)
    block.values[-1] = make_jump(call)
    block.successors = [header]
    operands = call.operands[1:]
    if total is not None:
        step = block.values[-2] if len(block.values) > 1 else total
        if call in step.operands:
            step.operands[step.operands.index(call)] = total
            step.flags = 0  # In this order it may overflow.
            total = step
        operands.append(total)
    add_predecessor(header, block, operands)
