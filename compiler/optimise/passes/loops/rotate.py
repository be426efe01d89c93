"""Loop rotation: a loop that tests first becomes a copy of the test, and a loop that tests last.

What the body does in its first turn is then sure to happen, and so may move in front of the loop.
"""

from typing import Final

from compiler.ir import ops
from compiler.ir.cloning import Cloner, can_copy
from compiler.ir.edges import (
    brought,
    gather_predecessors,
    lay_out_before,
    phis_of,
    remove_predecessor,
    split_edge,
)
from compiler.ir.loops import Loop, Loops
from compiler.ir.model import Block, Function, Value
from compiler.optimise.context import Context
from compiler.optimise.tools.nest import entries_of, find_loops
from compiler.optimise.tools.ssa import repair_ssa

_LARGEST_TEST: Final = 16


def rotate_loops(function: Function, context: Context) -> bool:
    forest = find_loops(function)
    if forest is None:
        return False
    chosen = [loop for loop in forest.loops if _is_worth_rotating(loop, forest, context)]
    if not chosen:
        return False
    made: dict[Block, list[Block]] = {}
    bodies = [_body_of(loop, forest) for loop in chosen]
    entries = [_sole_entry(loop, made) for loop in chosen]
    for loop, body in zip(chosen, bodies, strict=True):
        # The body's first block becomes the header, and must not be another loop's too.
        if body in loop.header.successors and len(body.predecessors) > 1:
            made.setdefault(body, []).insert(0, split_edge(loop.header, body))
    copies: dict[Value, list[Value]] = {}
    guards = [_copy_test(loop.header, entries[n], copies) for n, loop in enumerate(chosen)]
    for loop, guard in zip(chosen, guards, strict=True):
        made[loop.header].append(guard)
    lay_out_before(function, made)
    repair_ssa(function, copies)
    for guard in guards:
        for value in guard.values:
            if value.op == ops.COPY and not value.flags:
                value.replacement = value.operands[0]
    function.apply_replacements()
    return True


def _is_worth_rotating(loop: Loop, forest: Loops, context: Context) -> bool:
    header = loop.header
    if header.values[-1].op != ops.BRANCH or not _leaves(header, loop, forest):
        return False
    if header in loop.latches or all(_leaves(latch, loop, forest) for latch in loop.latches):
        return False
    body = _body_of(loop, forest)
    if body.successors == [header] and len(body.values) == 1:
        return False
    test = header.values[len(phis_of(header)) :]
    if context.for_size:
        return len(test) == 2 and can_copy(header) and _is_decided_at_first(loop, test[0])
    return len(test) <= _LARGEST_TEST and can_copy(header)


def _leaves(block: Block, loop: Loop, forest: Loops) -> bool:
    return not all(forest.contains(loop, successor) for successor in block.successors)


def _body_of(loop: Loop, forest: Loops) -> Block:
    return next(block for block in loop.header.successors if forest.contains(loop, block))


def _is_decided_at_first(loop: Loop, comparison: Value) -> bool:
    """If so the copy folds away."""
    header = loop.header
    firsts = dict(zip(phis_of(header), brought(entries_of(loop)[0], header), strict=True))
    operands = [firsts.get(operand, operand) for operand in comparison.operands]
    return comparison.op < ops.PHI and all(operand.op == ops.CONSTANT for operand in operands)


def _sole_entry(loop: Loop, made: dict[Block, list[Block]]) -> Block:
    entry = gather_predecessors(loop.header, entries_of(loop))
    made[loop.header] = [entry]
    return entry


def _copy_test(header: Block, entry: Block, copies: dict[Value, list[Value]]) -> Block:
    cloner = Cloner()
    firsts = []
    for phi, first in zip(phis_of(header), brought(entry, header), strict=True):
        firsts.append(Value(ops.COPY, phi.type, [first]))
        cloner.values[phi] = firsts[-1]
    guard = cloner.copy_blocks([header])[0]
    guard.values[:0] = firsts
    remove_predecessor(header, entry)
    entry.successors = [guard]
    guard.predecessors = [entry]
    for value in header.values:
        if value.type:
            copies[value] = [cloner.values[value]]
    return guard
