"""Predecessors that bring a block the same constants go through one place that loads them."""

from collections.abc import Hashable
from typing import Final

from compiler.ir import ops
from compiler.ir.edges import gather_predecessors, identity_of, phis_of
from compiler.ir.model import Block, Function
from compiler.optimise.context import Context

_WORK_A_BLOCK: Final = 60  # Predecessors that may be looked at, for each block of the function.


def share_edges(function: Function, context: Context) -> bool:
    made: list[Block] = []
    budget = _WORK_A_BLOCK * len(function.blocks)
    for join in function.blocks:
        if len(join.predecessors) > 2 and join.values[0].op == ops.PHI:
            for group in _bringing_the_same(join, context.for_size):
                budget -= len(join.predecessors)
                if budget > 0 and 1 < len(group) < len(join.predecessors):
                    made.append(gather_predecessors(join, group))
    function.blocks += made
    return bool(made)


def _bringing_the_same(join: Block, for_size: bool) -> list[list[Block]]:
    """Where speed counts, only those whose edge needs a block of its own anyway."""
    groups: dict[Hashable, list[Block]] = {}
    columns = zip(*(phi.operands for phi in phis_of(join)), strict=True)
    for source, operands in zip(join.predecessors, columns, strict=True):
        op = source.values[-1].op
        is_movable = op != ops.JUMP_INDIRECT and (for_size or op != ops.JUMP)
        if is_movable and any(each.op in (ops.CONSTANT, ops.GLOBAL) for each in operands):
            groups.setdefault(tuple(map(identity_of, operands)), []).append(source)
    return [group for group in groups.values() if len(group) > 1]
