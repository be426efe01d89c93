"""Which blocks lie on every path from a function's entry to which others."""

# Compiled by mypyc.

from typing import final

from compiler.ir.model import Block, Function


@final
class Dominators:
    """By the semi-dominator method, so without recursion and in near-linear time.

    `blocks` are those that can be reached, in reverse post-order: each comes after all its
    predecessors but those that close a cycle. A block's number is its place there, and the lists
    go by it. Making this sets each block's `index` to its number, or to -1 if it has none.
    """

    def __init__(self, function: Function) -> None:
        search = _Search(function)
        count = len(search.entered)
        self.blocks: list[Block] = search.left[::-1]
        self.numbers: dict[Block, int] = {}
        self.parents: list[int] = [0] * count  # Immediate dominators. The entry is its own.
        self.children: list[list[Block]] = [[] for _ in range(count)]  # In the order of `blocks`.
        self.depths: list[int] = [0] * count
        self.sizes: list[int] = [1] * count  # How many blocks each one dominates.
        self.starts: list[int] = [0] * count  # Each one's place in `tree_order()`.
        for number, block in enumerate(self.blocks):
            parent = self.numbers.get(search.entered[search.parents[block.index]], 0)
            self.parents[number] = parent
            self.numbers[block] = block.index = number
            if number:
                self.children[parent].append(block)
                self.depths[number] = self.depths[parent] + 1
        self._measure_subtrees()

    def dominates(self, upper: Block, lower: Block) -> bool:
        """Both can be reached. A block dominates itself."""
        return self.covers(self.numbers[upper], self.numbers[lower])

    def covers(self, upper: int, lower: int) -> bool:
        """`dominates`, by numbers."""
        distance = self.starts[lower] - self.starts[upper]
        return 0 <= distance < self.sizes[upper]

    def tree_order(self) -> list[Block]:
        """Each block, followed by those that it dominates. This too is a reverse post-order of
        the edges that close no cycle, where every cycle has one way in."""
        order = self.blocks[:]
        for number, block in enumerate(self.blocks):
            order[self.starts[number]] = block
        return order

    def _measure_subtrees(self) -> None:
        for number in range(len(self.blocks) - 1, 0, -1):
            self.sizes[self.parents[number]] += self.sizes[number]
        taken = [1] * len(self.blocks)
        for number in range(1, len(self.blocks)):
            parent = self.parents[number]
            self.starts[number] = self.starts[parent] + taken[parent]
            taken[parent] += self.sizes[number]


@final
class _Search:
    """A depth-first search. Here a block's `index` is its place in `entered`."""

    def __init__(self, function: Function) -> None:
        for block in function.blocks:
            block.index = -1
        self.entered: list[Block] = []
        self.left: list[Block] = []
        self.parents: list[int] = []  # In the search's tree, and at last in that of dominators.
        self._search(function.blocks[0])
        self._ancestors: list[int] = self.parents[:]
        self._least: list[int] = list(range(len(self.entered)))
        self._find_dominators()

    def _search(self, entry: Block) -> None:
        """A block's last successor is entered first, so that its first comes first in the end."""
        entry.index = 0
        self.entered.append(entry)
        self.parents.append(0)
        remaining = [len(entry.successors)]
        number = 0
        while True:
            block = self.entered[number]
            if not remaining[number]:
                self.left.append(block)
                if not number:
                    return
                number = self.parents[number]
                continue
            remaining[number] -= 1
            successor = block.successors[remaining[number]]
            if successor.index < 0:
                self.parents.append(number)
                number = successor.index = len(self.entered)
                self.entered.append(successor)
                remaining.append(len(successor.successors))

    def _find_dominators(self) -> None:
        parents, semis = self.parents, self._least[:]
        for number in range(len(self.entered) - 1, 0, -1):
            semi = number
            for predecessor in self.entered[number].predecessors:
                other = predecessor.index
                if other > number:
                    other = self._least_above(other, number)
                if 0 <= other < semi:
                    semi = other
            self._least[number] = semis[number] = semi
        for number in range(1, len(self.entered)):
            while parents[number] > semis[number]:
                parents[number] = parents[parents[number]]

    def _least_above(self, start: int, current: int) -> int:
        """The least semi-dominator on the way up from `start`, among the blocks that are done."""
        ancestors, least = self._ancestors, self._least
        path: list[int] = []
        number = start
        while ancestors[number] > current:
            path.append(number)
            number = ancestors[number]
        while path:
            number = path.pop()
            least[number] = min(least[number], least[ancestors[number]])
            ancestors[number] = ancestors[ancestors[number]]
        return least[start]
