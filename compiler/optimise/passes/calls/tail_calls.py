"""Flagging the calls after which a function only returns, which the back end may make jumps."""

from compiler.ir import ops
from compiler.ir.model import Block, Function
from compiler.ir.types import F32, Signature
from compiler.optimise.context import Context
from compiler.optimise.tools.last_calls import may_leave_early, return_at_once, returns_last_value


def mark_tail_calls(function: Function, context: Context) -> bool:
    blocks = [block for block in function.blocks if returns_last_value(block, ops.CALL)]
    blocks = [block for block in blocks if _leaves_nothing_over(block)]
    if context.for_size and len(blocks) < _count_calls(function):
        # With a frame, each early way out would need an epilogue of its own.
        blocks = [block for block in blocks if not block.successors]
    if not blocks or not may_leave_early(function, context):
        return False
    for block in blocks:
        block.values[-2].flags |= ops.TAIL
    return_at_once(function, blocks)
    return True


def _count_calls(function: Function) -> int:
    return sum(value.op == ops.CALL for block in function.blocks for value in block.values)


def _leaves_nothing_over(block: Block) -> bool:
    """An aggregate needs room, and a float that is not wanted may have to be popped."""
    signature = block.values[-2].detail
    assert isinstance(signature, Signature)
    end = block.successors[0].values[-1] if block.successors else block.values[-1]
    return signature.result.shape is None and (signature.result.type < F32 or bool(end.operands))
