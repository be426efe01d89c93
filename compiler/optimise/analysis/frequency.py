"""How often each block runs, from the probabilities of the branches.

Inner loops come first. One run of a loop's header is spread over its blocks; the share that leaves
tells how many turns it takes, and from then on the loop counts as one block with those exits.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.dominance import Dominators
from compiler.ir.loops import Loop, Loops
from compiler.ir.model import Block, Function
from compiler.optimise.analysis.probability import Probabilities

_MOST_TURNS: Final = 100.0
_MOST_EXITS: Final = 200  # That are followed out of a loop. More would cost time at each depth.
_RARE: Final = 0.02
_LEAST: Final = 1e-6
_MOST: Final = 1e9


def _loops_without_side_entries(function: Function) -> Loops:
    """A switch that resumes in the midst of loops, as a coroutine does, must not hide them."""
    successors = [block.successors for block in function.blocks]
    predecessors = [block.predecessors for block in function.blocks]
    for block in function.blocks:
        block.predecessors = []
    for block, targets in _main_edges(function.blocks[0]).items():
        block.successors = targets
        for target in targets:
            target.predecessors.append(block)
    loops = Loops(Dominators(function))
    for number, block in enumerate(function.blocks):
        block.successors, block.predecessors = successors[number], predecessors[number]
    return loops


def _main_edges(entry: Block) -> dict[Block, list[Block]]:
    """All but those from a switch to a block that is reached before that case's turn comes."""
    edges: dict[Block, list[Block]] = {}
    waiting = [(entry, entry)]
    while waiting:
        source, block = waiting.pop()
        is_new = block not in edges
        if block is not entry and (is_new or source.values[-1].op != ops.SWITCH):
            edges[source].append(block)
        if is_new:
            edges[block] = []
            targets = block.successors
            if block.values[-1].op == ops.SWITCH:
                targets = targets[1:] + targets[:1]
            waiting += [(block, target) for target in reversed(targets)]
    return edges


@final
class Frequencies:
    """Making this sets each block's `frequency`, and its `index` as `Dominators` does."""

    def __init__(self, function: Function) -> None:
        self.loops = Loops(Dominators(function))
        if not self.loops.is_reducible:
            self.loops = _loops_without_side_entries(function)
        dominators = self.loops.dominators
        guesses = Probabilities(self.loops)
        self.chances: list[list[float]] = [guesses.of(block) for block in dominators.blocks]
        count = len(self.loops.loops)
        # By a loop's number; the last is the whole function. An inner loop's header stands for it.
        self._members: list[list[Block]] = [[] for _ in range(count + 1)]
        self._exits: list[dict[Block, float]] = [{} for _ in range(count + 1)]
        self._turns: list[float] = [1.0] * (count + 1)
        self._shares: list[float] = [0.0] * len(dominators.blocks)
        self.order: list[Block] = []  # A reverse post-order in which each loop is in one piece.
        for block in dominators.blocks:
            loop = self.loops.innermost[block.index]
            if loop is not None and loop.header is block:
                self._members[self._number(loop.parent)].append(block)
            self._members[self._number(loop)].append(block)
        for loop in reversed(self.loops.loops):
            self._spread(loop)
        self._spread(None)
        self._multiply()

    def find_warm(self) -> list[bool]:
        """By `index`: can the block be reached by no rare branch?"""
        is_warm = [False] * len(self.order)
        is_warm[0] = True
        for block in self.loops.dominators.blocks:
            if is_warm[block.index]:
                chances = self.chances[block.index]
                for place, successor in enumerate(block.successors):
                    if chances[place] * len(chances) > 2 * _RARE:
                        is_warm[successor.index] = True
        return is_warm

    def _number(self, loop: Loop | None) -> int:
        return len(self.loops.loops) if loop is None else loop.number

    def _spread(self, loop: Loop | None) -> None:
        number = self._number(loop)
        members, exits = self._members[number], self._exits[number]
        for place, block in enumerate(members):
            share = self._shares[block.index] if place else 1.0
            inner = self.loops.innermost[block.index]
            if inner is not None and inner is not loop:
                for target, part in self._exits[inner.number].items():
                    self._send(loop, target, share * part)
            else:
                for edge, chance in enumerate(self.chances[block.index]):
                    self._send(loop, block.successors[edge], share * chance)
        leaving = 0.0
        for part in exits.values():
            leaving += part
        if loop is not None:
            self._turns[number] = 1.0 / max(leaving, 1.0 / _MOST_TURNS)
            kept = list(exits.items())[:_MOST_EXITS]
            self._exits[number] = {target: part / max(leaving, 1e-30) for target, part in kept}

    def _send(self, loop: Loop | None, target: Block, share: float) -> None:
        if loop is not None and not loop.holds(self.loops.innermost[target.index]):
            exits = self._exits[loop.number]
            exits[target] = exits.get(target, 0.0) + share
        elif loop is None or target is not loop.header:
            inner = self.loops.innermost[target.index]
            while inner is not None and inner is not loop:  # A side entry counts for the header.
                target, inner = inner.header, inner.parent
            self._shares[target.index] += share

    def _multiply(self) -> None:
        """A header's share is that of entering its loop, in the loop around."""
        runs = [1.0] * len(self._members)
        waiting = self._members[-1][::-1]
        self._shares[0] = 1.0
        while waiting:
            block = waiting.pop()
            loop = self.loops.innermost[block.index]
            frequency = self._shares[block.index]
            if loop is not None and loop.header is block:
                frequency *= runs[self._number(loop.parent)] * self._turns[loop.number]
                runs[loop.number] = frequency = min(max(frequency, _LEAST), _MOST)
                waiting += self._members[loop.number][:0:-1]
            else:
                frequency *= runs[self._number(loop)]
            block.frequency = max(frequency, _LEAST)
            self.order.append(block)
