"""Complete unrolling: a small loop with a few turns, known beforehand, becomes straight code."""

from typing import Final

from compiler.ir import ops
from compiler.ir.cloning import Cloner, can_copy
from compiler.ir.edges import brought, end_with_jump, lay_out_before, phis_of
from compiler.ir.model import Block, Function
from compiler.optimise.analysis.counters import Counters, counted_loops
from compiler.optimise.analysis.trip_counts import count_trips
from compiler.optimise.context import Context
from compiler.optimise.tools.nest import prepare_nest

_MOST_TURNS: Final = 16
_LARGEST: Final = 128  # Values in all the copies, but for those that fold.


def unroll_loops(function: Function, context: Context) -> bool:
    nest = prepare_nest(function)
    if nest is None:
        return False
    made: dict[Block, list[Block]] = {}
    for counters in counted_loops(nest, context, True):
        turns = _turns_to_unroll(counters, context)
        if turns:
            made[counters.loop.header] = _unroll(counters, turns)
    lay_out_before(function, made)
    return bool(made)


def _turns_to_unroll(counters: Counters, context: Context) -> int:
    blocks = counters.loop.own_blocks
    if sum(len(block.values) for block in blocks) > _LARGEST:
        return 0
    counters.find_forms()
    trips = count_trips(counters)
    turns = trips.constant_turns() if trips is not None else 0
    if not 0 < turns <= _MOST_TURNS or len(counters.nest.exits(counters.loop)) > 1:
        return 0
    values = [value for block in blocks for value in block.values if value not in counters.forms]
    size = sum(8 if value.op == ops.CALL else value.op != ops.PHI for value in values) - 2
    most = size + 4 if context.for_size else _LARGEST
    return turns if size * turns <= most and all(map(can_copy, blocks)) else 0


def _unroll(counters: Counters, turns: int) -> list[Block]:
    """The loop's own blocks make the last turn, so what comes after them needs no change."""
    loop, latch, before = counters.loop, counters.latch, counters.prologue.block
    header, phis = loop.header, phis_of(loop.header)
    made: list[Block] = []
    for _ in range(turns - 1):
        cloner = Cloner()
        cloner.values.update(zip(phis, brought(before, header), strict=True))
        copies = cloner.copy_blocks(loop.own_blocks)
        first, last = copies[0], cloner.blocks[latch]
        end_with_jump(last, first)
        before.successors, first.predecessors, last.successors = [first], [before], [header]
        header.predecessors[counters.entry] = last
        for phi in phis:
            phi.operands[counters.entry] = cloner.mapped(phi.operands[1 - counters.entry])
        made += copies
        before = last
    end_with_jump(latch, next(way for way in latch.successors if way is not header))
    return made
