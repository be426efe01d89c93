"""Calls after which a function only returns: those of itself become loops, others get a flag."""

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.edges import add_predecessor, brought, make_jump, remove_edges
from compiler.ir.effects import calls_setjmp
from compiler.ir.model import PASSING, Block, Function, Value
from compiler.ir.reachability import remove_unreachable_blocks
from compiler.ir.types import F32, VOID, Signature
from compiler.optimise.analysis.call_graph import is_exact_call
from compiler.optimise.context import Context


def mark_tail_calls(function: Function, context: Context) -> bool:
    blocks = [block for block in function.blocks if _returns_last_value(block, ops.CALL)]
    blocks = [block for block in blocks if _leaves_nothing_over(block)]
    if context.for_size and len(blocks) < _count_calls(function):
        # With a frame, each early way out would need an epilogue of its own.
        blocks = [block for block in blocks if not block.successors]
    if not blocks or not _may_leave_early(function, context):
        return False
    for block in blocks:
        block.values[-2].flags |= ops.TAIL
    _return_at_once(function, blocks)
    return True


def _count_calls(function: Function) -> int:
    return sum(value.op == ops.CALL for block in function.blocks for value in block.values)


def _leaves_nothing_over(block: Block) -> bool:
    """An aggregate needs room, and a float that is not wanted may have to be popped."""
    signature = block.values[-2].detail
    assert isinstance(signature, Signature)
    end = block.successors[0].values[-1] if block.successors else block.values[-1]
    return signature.result.shape is None and (signature.result.type < F32 or bool(end.operands))


def _returns_last_value(block: Block, op: int) -> bool:
    """Or returns nothing after it; in the block, or in one that it jumps to."""
    values = block.values
    if len(values) < 2 or values[-2].op != op:
        return False
    end = values[-1]
    if end.op == ops.JUMP:
        following = block.successors[0].values
        end = following[-1]
        if end.op != ops.RETURN or len(following) > 2:
            return False
        if len(following) == 2:
            if following[0].op != ops.PHI or end.operands != [following[0]]:
                return False
            return brought(block, block.successors[0])[0] is values[-2]
    return end.op == ops.RETURN and (not end.operands or end.operands[0] is values[-2])


def _return_at_once(function: Function, blocks: list[Block]) -> None:
    lost: dict[Block, set[Block]] = {}
    for block in blocks:
        if block.successors:
            target = block.successors.pop()
            end = Value(ops.RETURN, VOID, [block.values[-2]] if target.values[-1].operands else [])
            end.position = block.values[-1].position
            block.values[-1] = end
            lost.setdefault(target, set()).add(block)
    remove_edges(lost)
    remove_unreachable_blocks(function)


def _may_leave_early(function: Function, context: Context) -> bool:
    """No callee may know an address in the frame."""
    signature = function.signature
    if "optimize-sibling-calls" in context.options.turned_off or calls_setjmp(function):
        return False
    if signature.result.shape is not None or "interrupt" in function.attributes:
        return False
    frame = set(function.slots)
    for place, passed in enumerate(signature.parameters):
        if passed.shape is not None:
            frame.add(function.parameters[place])
    inner: set[Value] = set()
    for block in function.blocks:
        for value in block.values:
            op = value.op
            if op == ops.VA_START or op == ops.ALLOCATE or op == ops.FRAME_ADDRESS:
                return False
            if op == ops.ADD and value.operands[0] in frame:
                inner.add(value)
    return not frame or not _lets_escape(function, frame, inner)


def _lets_escape(function: Function, frame: set[Value], inner: set[Value]) -> bool:
    for block in function.blocks:
        for value in block.values:
            is_access = value.op == ops.LOAD or value.op == ops.STORE or value in inner
            for place in range(int(is_access), len(value.operands)):
                if value.operands[place] in frame or value.operands[place] in inner:
                    return True
    return False


def loop_tail_recursion(function: Function, context: Context) -> bool:
    """Also `return x + f(...)` and `return x * f(...)`, for which a total is carried along."""
    symbol, signature = function.symbol, function.signature
    calls: dict[Block, Value] = {}
    op = 0
    for block in function.blocks:
        values = block.values
        if len(values) > 1 and is_exact_call(values[-2], function):
            if _returns_last_value(block, ops.CALL):
                calls[block] = values[-2]
        elif len(values) > 2 and is_exact_call(values[-3], function):
            step = values[-2]
            is_step = step.op in (ops.ADD, ops.MULTIPLY) and op in (0, step.op) and step.type < F32
            if (
                is_step
                and step.operands.count(values[-3]) == 1
                and _returns_last_value(block, step.op)
            ):
                calls[block], op = values[-3], step.op
    if not calls or not context.is_final(symbol) or not _may_leave_early(function, context):
        return False
    if any(each.shape is not None for each in signature.parameters):
        return False
    _return_at_once(function, list(calls))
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
