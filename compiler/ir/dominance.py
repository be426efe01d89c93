"""Which blocks lie on every path from a function's entry to which others."""

from typing import final

from compiler.ir.model import Block, Function


@final
class Dominators:
    """By the semi-dominator method, so without recursion and in near-linear time.

    `blocks` are those that can be reached, in depth-first order; the lists go by that order.
    """

    def __init__(self, function: Function) -> None:
        self.blocks: list[Block] = []
        self.numbers: dict[Block, int] = {}
        self.parents: list[int] = []  # Each block's immediate dominator.
        self._search(function.blocks[0])
        self._ancestors = self.parents[:]
        self._least = list(range(len(self.blocks)))
        self._find_dominators()
        self._sizes = [1] * len(self.blocks)
        self._starts = [0] * len(self.blocks)
        self._measure_subtrees()

    def dominates(self, upper: Block, lower: Block) -> bool:
        """Both can be reached. A block dominates itself."""
        number = self.numbers[upper]
        return 0 <= self._starts[self.numbers[lower]] - self._starts[number] < self._sizes[number]

    def _search(self, entry: Block) -> None:
        waiting = [(entry, 0)]
        while waiting:
            block, parent = waiting.pop()
            if block not in self.numbers:
                number = self.numbers[block] = len(self.blocks)
                self.blocks.append(block)
                self.parents.append(parent)
                waiting += [(successor, number) for successor in block.successors]

    def _find_dominators(self) -> None:
        parents, semis = self.parents, self._least[:]
        for number in range(len(self.blocks) - 1, 0, -1):
            for predecessor in self.blocks[number].predecessors:
                other = self.numbers.get(predecessor, number)
                semis[number] = min(semis[number], self._least_above(other, number))
            self._least[number] = semis[number]
        for number in range(1, len(self.blocks)):
            while parents[number] > semis[number]:
                parents[number] = parents[parents[number]]

    def _least_above(self, start: int, current: int) -> int:
        """The least semi-dominator on the way up from `start`, among the blocks that are done."""
        if start <= current:
            return start
        ancestors, least = self._ancestors, self._least
        path: list[int] = []
        number = start
        while ancestors[number] > current:
            path.append(number)
            number = ancestors[number]
        for number in reversed(path):
            least[number] = min(least[number], least[ancestors[number]])
            ancestors[number] = ancestors[ancestors[number]]
        return least[start]

    def _measure_subtrees(self) -> None:
        for number in range(len(self.blocks) - 1, 0, -1):
            self._sizes[self.parents[number]] += self._sizes[number]
        taken = [1] * len(self.blocks)
        for number in range(1, len(self.blocks)):
            parent = self.parents[number]
            self._starts[number] = self._starts[parent] + taken[parent]
            taken[parent] += self._sizes[number]
