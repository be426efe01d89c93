"""The graph of machine blocks: its edges, its loops, and the order in which passes walk it."""

# Compiled by mypyc.

from compiler.backend.machine import (
    BRANCH,
    JUMP,
    NONE,
    Instruction,
    Loop,
    Machine,
    MachineBlock,
    MachineFunction,
)
from compiler.ir.types import I32


def make_jump(machine: Machine, target: MachineBlock) -> Instruction:
    jump = Instruction(machine.jump, I32, NONE, NONE, NONE)
    jump.kind = JUMP
    aim(jump, target)
    return jump


def aim(jump: Instruction, target: MachineBlock) -> None:
    jump.target = target
    jump.immediate = target.label


def first_jump(block: MachineBlock) -> int:
    """The place of the first of the JUMPs and BRANCHes that end a block."""
    code = block.instructions
    place = len(code)
    while place and JUMP <= code[place - 1].kind <= BRANCH:
        place -= 1
    return place


def connect(function: MachineFunction) -> None:
    """Number the blocks as they lie, and find their edges from their jumps."""
    for index, block in enumerate(function.blocks):
        block.index = index
        block.predecessors = []
    for block in function.blocks:
        block.successors = []
        for target in block.table:
            _add_edge(block, target)
        code = block.instructions
        for place in range(first_jump(block), len(code)):
            _add_edge(block, code[place].target)


def _add_edge(source: MachineBlock, target: MachineBlock | None) -> None:
    if target is not None and not (target.predecessors and target.predecessors[-1] is source):
        source.successors.append(target)
        target.predecessors.append(source)


def edge_frequency(source: MachineBlock, target: MachineBlock) -> float:
    if len(source.successors) == 1:
        return source.frequency
    if len(target.predecessors) == 1:
        return target.frequency
    if source.is_for_size:
        return min(source.frequency, target.frequency)
    share = source.frequency / len(source.successors)
    if len(source.successors) == 2:
        other = source.successors[1] if source.successors[0] is target else source.successors[0]
        if len(other.predecessors) == 1:
            share = max(source.frequency - other.frequency, source.frequency / 1000)
        elif target.index <= source.index:
            share = source.frequency * 0.9
    return min(share, target.frequency)


def make_detour(
    function: MachineFunction, machine: Machine, source: MachineBlock, target: MachineBlock
) -> MachineBlock:
    """A block for code that belongs on an edge. `tidying.py` finds it a place."""
    detour = function.new_block(min(source.frequency, target.frequency))
    detour.is_detour = True
    detour.instructions.append(make_jump(machine, target))
    return detour


def split_edge(
    function: MachineFunction, machine: Machine, source: MachineBlock, target: MachineBlock
) -> MachineBlock:
    """Not of a table. The lists of edges stay as they are until `connect`."""
    detour = make_detour(function, machine, source, target)
    detour.frequency = edge_frequency(source, target)
    for jump in source.instructions[first_jump(source) :]:
        if jump.target is target:
            aim(jump, detour)
    return detour


def walk_order(function: MachineFunction) -> list[MachineBlock]:
    """Number the blocks so that only a loop's edges lead backwards, and each loop is one run."""
    blocks = function.blocks
    firsts, lasts = [0] * len(blocks), [0] * len(blocks)
    finished = _search(blocks[0], firsts, lasts)
    leaders = blocks[:]
    for block in finished:
        _find_loop(block, firsts, lasts, leaders)
    outermost: list[MachineBlock] = []
    for block in finished:
        loop = block.loop
        if loop is not None and loop.header is block:
            loop = loop.parent
        (outermost if loop is None else loop.members).append(block)
    order: list[MachineBlock] = []
    while outermost:
        block = outermost.pop()
        order.append(block)
        loop = block.loop
        if loop is not None and loop.header is block:
            function.loops.append(loop)
            outermost += loop.members
    order += [block for block in blocks if firsts[block.index] == 0]
    for index, block in enumerate(order):
        block.index = index
    for loop in function.loops:
        for source in loop.header.predecessors:
            if source.index < loop.header.index:
                loop.entries += edge_frequency(source, loop.header)
    return order


def _search(entry: MachineBlock, firsts: list[int], lasts: list[int]) -> list[MachineBlock]:
    """Depth first. A block's descendants are those whose first is from its first to its last."""
    finished: list[MachineBlock] = []
    path, left = [entry], [len(entry.successors)]
    count = firsts[entry.index] = 1
    while path:
        block = path[-1]
        if left[-1] == 0:
            left.pop()
            lasts[block.index] = count
            finished.append(path.pop())
            continue
        left[-1] -= 1
        successor = block.successors[left[-1]]
        if firsts[successor.index] == 0:
            count += 1
            firsts[successor.index] = count
            path.append(successor)
            left.append(len(successor.successors))
    return finished


def _find_loop(
    header: MachineBlock, firsts: list[int], lasts: list[int], leaders: list[MachineBlock]
) -> None:
    """Inner loops are known already, and each is led by its header."""
    first, last = firsts[header.index], lasts[header.index]
    waiting = [each for each in header.predecessors if first <= firsts[each.index] <= last]
    if not waiting:
        return
    loop = header.loop = Loop(header)
    while waiting:
        block = waiting.pop()
        while leaders[block.index] is not block:
            above = leaders[leaders[block.index].index]
            leaders[block.index] = above
            block = above
        if block is not header:
            leaders[block.index] = header
            if block.loop is None:
                block.loop = loop
            else:
                block.loop.parent = loop
            waiting += [each for each in block.predecessors if first <= firsts[each.index] <= last]
