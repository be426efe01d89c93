"""Keeping `errno` right where `sqrt` has become an instruction."""

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.edges import forwarder, replace_predecessor
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import I32, VOID


def guard_roots(function: Function, calls: dict[Value, Value]) -> None:
    """For a negative number each root's call is still made, for its effect alone."""
    blocks: list[Block] = []
    for block in function.blocks:
        later: list[Block] = []
        for place in reversed(range(len(block.values))):
            if block.values[place] in calls:
                later += _guard(block, place, calls[block.values[place]])
        blocks += [block, *reversed(later)]
    function.blocks = blocks


def _guard(block: Block, place: int, call: Value) -> list[Block]:
    number = block.values[place].operands[0]
    rest = Block()
    rest.values, rest.successors = block.values[place:], block.successors
    del block.values[place:]
    for successor in rest.successors:
        replace_predecessor(successor, block, rest)
    call.replacement, call.operands[1] = None, number
    failing = forwarder(rest, call)
    failing.values.insert(0, call)
    test = Value(ops.LESS, I32, [number, constant(number.type, 0)])
    branch = Value(ops.BRANCH, VOID, [test])
    test.position = branch.position = call.position
    branch.number = -1
    block.values += [test, branch]
    block.successors = [failing, rest]
    failing.predecessors, rest.predecessors = [block], [block, failing]
    return [rest, failing]
