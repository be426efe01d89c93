"""Calls after which a function only returns, for the passes `tail-calls` and `recursion`."""

from compiler.ir import ops
from compiler.ir.edges import brought, remove_edges
from compiler.ir.effects import calls_setjmp
from compiler.ir.model import Block, Function, Value
from compiler.ir.reachability import remove_unreachable_blocks
from compiler.ir.types import VOID
from compiler.optimise.context import Context


def returns_last_value(block: Block, op: int) -> bool:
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


def return_at_once(function: Function, blocks: list[Block]) -> None:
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


def may_leave_early(function: Function, context: Context) -> bool:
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
