"""Changing the edges between blocks, with the phis kept right.

A new block is given to the caller, who puts it in `Function.blocks`. An edge from a JUMP_INDIRECT
can be neither split nor redirected. An edge is found at once however many its block has, so a
pass may change them one by one.
"""

# Compiled by mypyc.

from bisect import bisect_left
from typing import Final

from compiler.ir import ops
from compiler.ir.model import Block, Cases, Function, Value
from compiler.ir.types import VOID

_MOST_SEARCHED: Final = 32  # A block with more edges remembers their places.


def predecessor_place(block: Block, source: Block) -> int:
    if len(block.predecessors) <= _MOST_SEARCHED:
        return block.predecessors.index(source)
    known = block.predecessor_places = block.predecessor_places or {}
    return _place_among(block.predecessors, source, known)


def _successor_place(block: Block, target: Block) -> int:
    if len(block.successors) <= _MOST_SEARCHED:
        return block.successors.index(target)
    known = block.successor_places = block.successor_places or {}
    return _place_among(block.successors, target, known)


def _place_among(blocks: list[Block], wanted: Block, known: dict[Block, int]) -> int:
    """What is known goes out of date if the list is changed other than edge by edge."""
    place = known.get(wanted, len(blocks))
    if place < len(blocks) and blocks[place] is wanted:
        return place
    known.clear()
    for place in range(len(blocks)):
        known[blocks[place]] = place
    return known[wanted]


def phis_of(block: Block) -> list[Value]:
    values = block.values
    count = 0
    while values[count].op == ops.PHI:
        count += 1
    return values[:count]


def brought(source: Block, target: Block) -> list[Value]:
    """What each of the target's phis takes from the source."""
    if target.values[0].op != ops.PHI:
        return []
    place = predecessor_place(target, source)
    return [phi.operands[place] for phi in phis_of(target)]


def are_same(left: Value, right: Value) -> bool:
    """Equal constants and addresses need not be one object."""
    if left is right:
        return True
    if left.op != right.op or (left.op > ops.UNDEFINED and left.op != ops.GLOBAL):
        return False
    return left.number == right.number and left.type == right.type and left.symbol is right.symbol


def identity_of(value: Value) -> object:
    """A key that is equal for values that `are_same`."""
    is_plain = value.op <= ops.UNDEFINED or value.op == ops.GLOBAL
    return (value.op, value.type, value.number, value.symbol) if is_plain else value


def are_all_same(lefts: list[Value], rights: list[Value]) -> bool:
    return all(are_same(lefts[number], rights[number]) for number in range(len(lefts)))


def add_predecessor(block: Block, source: Block, operands: list[Value]) -> None:
    """`operands` are for the block's phis. The source's own side is left to the caller."""
    if block.predecessor_places is not None:
        block.predecessor_places[source] = len(block.predecessors)
    block.predecessors.append(source)
    for number in range(len(operands)):
        block.values[number].operands.append(operands[number])


def remove_predecessor(block: Block, source: Block) -> None:
    """The last predecessor takes its place."""
    place = predecessor_place(block, source)
    _put(block.predecessors, place, block.predecessors[-1], block.predecessor_places)
    block.predecessors.pop()
    for phi in phis_of(block):
        phi.operands[place] = phi.operands[-1]
        phi.operands.pop()


def replace_predecessor(block: Block, old: Block, new: Block) -> None:
    place = predecessor_place(block, old)
    _put(block.predecessors, place, new, block.predecessor_places)


def replace_successor(block: Block, old: Block, new: Block) -> None:
    place = _successor_place(block, old)
    _put(block.successors, place, new, block.successor_places)


def _put(blocks: list[Block], place: int, new: Block, known: dict[Block, int] | None) -> None:
    blocks[place] = new
    if known is not None:
        known[new] = place


def keep_predecessors(block: Block, numbers: list[int]) -> None:
    block.predecessors = [block.predecessors[number] for number in numbers]
    for phi in phis_of(block):
        phi.operands = [phi.operands[number] for number in numbers]


def remove_edges(sources: dict[Block, set[Block]]) -> None:
    """By target, the predecessors that it has lost. Their own side is left to the caller."""
    for block, lost in sources.items():
        old = block.predecessors
        keep_predecessors(block, [place for place in range(len(old)) if old[place] not in lost])


def make_jump(like: Value) -> Value:
    jump = Value(ops.JUMP, VOID, [])
    jump.position = like.position
    return jump


def end_with_jump(block: Block, target: Block) -> None:
    """Keep the edge to one of the block's successors, and remove the others."""
    for successor in block.successors:
        if successor is not target:
            remove_predecessor(successor, block)
    block.values[-1] = make_jump(block.values[-1])
    block.successors = [target]


def chosen_successor(block: Block, number: int) -> Block:
    """Where the block's BRANCH or SWITCH leads if its operand is this number."""
    cases = block.values[-1].detail
    if not isinstance(cases, Cases):
        return block.successors[0 if number else 1]
    place = bisect_left(cases.highs, number)
    is_found = place < len(cases.lows) and cases.lows[place] <= number
    return block.successors[cases.targets[place] if is_found else 0]


def set_successors(block: Block, successors: list[Block]) -> None:
    """Give one in place of each that it has; they may repeat. Their side is left to the caller."""
    numbers: dict[Block, int] = {}
    for successor in successors:
        if successor not in numbers:
            numbers[successor] = len(numbers)
    block.successors = list(numbers)
    if len(numbers) == len(successors):
        return
    end = block.values[-1]
    cases = end.detail
    if len(numbers) == 1:
        block.values[-1] = make_jump(end)
    elif isinstance(cases, Cases):
        targets = [numbers[successors[target]] for target in cases.targets]
        end.detail = Cases(cases.lows, cases.highs, targets)


def lay_out_before(function: Function, made: dict[Block, list[Block]]) -> None:
    """Put new blocks in the function, each list before the block that is its key."""
    blocks: list[Block] = []
    for block in function.blocks:
        if block in made:
            blocks += made[block]
        blocks.append(block)
    function.blocks = blocks


def forwarder(target: Block, like: Value) -> Block:
    """A block that only jumps to the target, which does not know of it yet."""
    block = Block()
    block.values.append(make_jump(like))
    block.successors.append(target)
    return block


def split_edge(source: Block, target: Block) -> Block:
    middle = forwarder(target, source.values[-1])
    middle.frequency = min(source.frequency, target.frequency)
    middle.predecessors.append(source)
    replace_successor(source, target, middle)
    replace_predecessor(target, source, middle)
    return middle


def gather_predecessors(block: Block, sources: list[Block]) -> Block:
    """Lead these predecessors through one new block, which becomes the last predecessor."""
    middle = forwarder(block, sources[0].values[-1])
    chosen, old = set(sources), block.predecessors
    moved = [number for number in range(len(old)) if old[number] in chosen]
    operands: list[Value] = []
    phis: list[Value] = []
    for phi in phis_of(block):
        values = [phi.operands[number] for number in moved]
        if are_all_same(values, [values[0]] * len(values)):
            operands.append(values[0])
        else:
            phis.append(Value(ops.PHI, phi.type, values))
            phis[-1].position, phis[-1].locals = phi.position, phi.locals
            operands.append(phis[-1])
    middle.values = phis + middle.values
    middle.predecessors = [old[number] for number in moved]
    for source in middle.predecessors:
        replace_successor(source, block, middle)
    keep_predecessors(block, [number for number in range(len(old)) if old[number] not in chosen])
    add_predecessor(block, middle, operands)
    return middle
