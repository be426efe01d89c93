"""Taking out the blocks that cannot be reached, and joining those that only follow each other."""

# Compiled by mypyc.

from compiler.ir import ops
from compiler.ir.edges import keep_predecessors
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import VOID


def remove_unreachable_blocks(function: Function) -> None:
    """One whose address is taken stays, with nothing in it."""
    for block in function.blocks:
        block.index = 0
    reached = [function.blocks[0]]
    reached[0].index = 1
    for block in reached:
        for successor in block.successors:
            if not successor.index:
                successor.index = 1
                reached.append(successor)
    if len(reached) == len(function.blocks):
        return
    for block in function.blocks:
        if block.index:
            _forget_unreached_predecessors(block)
        elif block.symbol is not None:
            block.values = [Value(ops.UNREACHABLE, VOID, [])]
            block.predecessors, block.successors = [], []
    function.blocks = [block for block in function.blocks if block.index or block.symbol]


def _forget_unreached_predecessors(block: Block) -> None:
    old = block.predecessors
    kept = [number for number in range(len(old)) if old[number].index]
    if len(kept) < len(old):
        keep_predecessors(block, kept)


def reverse_post_order(function: Function) -> list[Block]:
    """The blocks that can be reached, as `Dominators` orders them. Each `index` is the place."""
    for block in function.blocks:
        block.index = -1
    order: list[Block] = []
    path = [function.blocks[0]]
    path[0].index = len(path[0].successors)  # During the search, the successors yet to be tried.
    while path:
        block = path[-1]
        if not block.index:
            order.append(path.pop())
            continue
        block.index -= 1
        successor = block.successors[block.index]
        if successor.index < 0:
            successor.index = len(successor.successors)
            path.append(successor)
    order.reverse()
    for number, block in enumerate(order):
        block.index = number
    return order


def join_straight_blocks(function: Function) -> None:
    """Join each block to the one laid out before it, if that jumps to it and nothing else does."""
    blocks = [function.blocks[0]]
    heads: dict[Block, Block] = {}
    has_replaced = False
    for block in function.blocks[1:]:
        last = blocks[-1]
        is_only_way = len(block.predecessors) == 1 and block.symbol is None
        if not is_only_way or last.values[-1].op != ops.JUMP or last.successors[0] is not block:
            blocks.append(block)
            continue
        for phi in block.values:
            if phi.op != ops.PHI:
                break
            phi.replacement = phi.operands[0]
            has_replaced = True
        last.values.pop()
        last.values += block.values
        last.successors = block.successors
        heads[block] = last
    if heads:
        function.blocks = blocks
        for block in blocks:
            block.predecessors = [heads.get(each, each) for each in block.predecessors]
        for block in heads:
            block.predecessors = []  # Without that cycle, it is freed at once.
    if has_replaced:
        function.apply_replacements()
