"""A function's loops, and how they nest.

A loop is a header and the blocks that it dominates and that lead back to it. A cycle with several
ways in is no loop: its blocks belong to the loop around it, if any.
"""

# Compiled by mypyc.

from typing import final

from compiler.ir.dominance import Dominators
from compiler.ir.model import Block, Function


@final
class Loop:
    def __init__(self, header: Block, latches: list[Block]) -> None:
        self.header = header
        self.latches = latches  # The blocks that jump back to the header.
        self.parent: Loop | None = None
        self.children: list[Loop] = []
        self.depth = 1
        self.own_blocks: list[Block] = []  # Those in no inner loop, in reverse post-order.
        self.number = 0  # Its place in `Loops.loops`.
        self.size = 1  # How many loops it holds, itself included.
        self.outermost: Loop | None = None  # While the forest is built, a loop around it.

    def holds(self, other: "Loop | None") -> bool:
        """Is the other this loop, or inside it?"""
        return other is not None and 0 <= other.number - self.number < self.size


@final
class Loops:
    """`loops` has each loop just before those inside it; `innermost` goes by a block's number."""

    def __init__(self, dominators: Dominators) -> None:
        self.dominators = dominators
        self.innermost: list[Loop | None] = [None] * len(dominators.blocks)
        self.loops: list[Loop] = []
        self.is_reducible = True  # Every cycle has one way in.
        found: list[Loop] = []
        for number in range(len(dominators.blocks) - 1, 0, -1):
            latches = self._latches(number)
            if latches:
                found.append(self._gather(number, latches))
        if found:
            self._arrange(found)

    def loop_of(self, block: Block) -> Loop | None:
        """The innermost loop that holds it. A block made since this was is in none."""
        number = self.dominators.numbers.get(block, -1)
        return self.innermost[number] if number >= 0 else None

    def depth_of(self, block: Block) -> int:
        loop = self.loop_of(block)
        return 0 if loop is None else loop.depth

    def contains(self, loop: Loop, block: Block) -> bool:
        return loop.holds(self.loop_of(block))

    def blocks_of(self, loop: Loop) -> list[Block]:
        """With those of inner loops, in reverse post-order."""
        if not loop.children:
            return loop.own_blocks
        numbers: list[int] = []
        for inner in self.loops[loop.number : loop.number + loop.size]:
            numbers += [self.dominators.numbers[block] for block in inner.own_blocks]
        numbers.sort()
        return [self.dominators.blocks[number] for number in numbers]

    def _latches(self, number: int) -> list[Block]:
        latches: list[Block] = []
        for predecessor in self.dominators.blocks[number].predecessors:
            other = self.dominators.numbers.get(predecessor, -1)
            if other >= number:
                if self.dominators.covers(number, other):
                    latches.append(predecessor)
                else:
                    self.is_reducible = False
        return latches

    def _gather(self, number: int, latches: list[Block]) -> Loop:
        """Walk back from the latches, stepping over the inner loops, which are known."""
        loop = self.innermost[number] = Loop(self.dominators.blocks[number], latches)
        waiting = latches[:]
        while waiting:
            block = waiting.pop()
            place = self.dominators.numbers.get(block, -1)
            if place < 0:
                continue
            inner = self.innermost[place]
            if inner is None:
                self.innermost[place] = loop
                waiting += block.predecessors
                continue
            inner = _outermost(inner)
            if inner is not loop:
                inner.parent = inner.outermost = loop
                loop.size += inner.size
                waiting += inner.header.predecessors
        return loop

    def _arrange(self, found: list[Loop]) -> None:
        self.loops = found[:]
        taken = 0
        for loop in reversed(found):
            parent = loop.parent
            if parent is None:
                loop.number = taken
                taken += loop.size
            else:
                loop.number = parent.number + 1
                if parent.children:
                    loop.number = parent.children[-1].number + parent.children[-1].size
                loop.depth = parent.depth + 1
                parent.children.append(loop)
            self.loops[loop.number] = loop
        for number, block in enumerate(self.dominators.blocks):
            home = self.innermost[number]
            if home is not None:
                home.own_blocks.append(block)


def _outermost(loop: Loop) -> Loop:
    top = loop
    while top.outermost is not None:
        top = top.outermost
    while loop.outermost is not None:  # Shorten the way for the next search.
        following = loop.outermost
        loop.outermost = top
        loop = following
    return top


def may_have_cycle(function: Function) -> bool:
    """A quick test: every cycle has an edge against the order of the blocks. Sets their `index`."""
    for number, block in enumerate(function.blocks):
        block.index = number
    for block in function.blocks:
        for successor in block.successors:
            if successor.index <= block.index:
                return True
    return False
