"""Dropping what follows a call of a function that `facts` has found never to return."""

from compiler.ir import ops
from compiler.ir.edges import remove_edges
from compiler.ir.model import Block, Function, Value
from compiler.ir.reachability import remove_unreachable_blocks
from compiler.ir.types import VOID
from compiler.optimise.analysis.call_graph import callee_of
from compiler.optimise.context import Context


def cut_after_final_calls(function: Function, context: Context) -> bool:
    has_changed = False
    lost: dict[Block, set[Block]] = {}
    for block in function.blocks:
        values = block.values
        for place in range(len(values) - 1):
            if values[place].op == ops.CALL and values[place + 1].op != ops.UNREACHABLE:
                callee = callee_of(values[place])
                if callee is not None and callee.never_returns:
                    block.values = [*values[: place + 1], Value(ops.UNREACHABLE, VOID, [])]
                    block.values[-1].position = values[place].position
                    for successor in block.successors:
                        lost.setdefault(successor, set()).add(block)
                    block.successors = []
                    has_changed = True
                    break
    if lost:
        remove_edges(lost)
        remove_unreachable_blocks(function)
    return has_changed
