"""Switches as binary searches, whose leaves are comparisons, range checks and jump tables."""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Block, Cases, Function, Value
from compiler.ir.types import I32, VOID

FEWEST_IN_TABLE: Final = 5
ENTRIES_A_CASE: Final = 8  # A table may be this sparse.
MOST_IN_CHAIN: Final = 3
TABLE_LIMIT: Final = 0x7FFFFFFF


def split_switches(function: Function, word_type: int) -> None:
    blocks: list[Block] = []
    # For each successor of a switch: the switch's block, and the blocks that lead there instead.
    edges: dict[Block, dict[Block, list[Block]]] = {}
    for block in function.blocks:
        blocks.append(block)
        if block.values[-1].op == ops.SWITCH:
            search = Search(block, word_type)
            search.build(block, 0, len(search.starts) - 1)
            blocks += search.blocks
            for successor, sources in search.sources.items():
                edges.setdefault(successor, {})[block] = sources
    function.blocks = blocks
    for successor, replaced in edges.items():
        _replace_predecessors(successor, replaced)


def _replace_predecessors(block: Block, replaced: dict[Block, list[Block]]) -> None:
    predecessors: list[Block] = []
    origins: list[int] = []
    for number, old in enumerate(block.predecessors):
        for new in replaced.get(old, [old]):
            predecessors.append(new)
            origins.append(number)
    block.predecessors = predecessors
    for phi in block.values:
        if phi.op != ops.PHI:
            break
        phi.operands = [phi.operands[origin] for origin in origins]


@final
class Search:
    """A cluster is one case or the cases of one table; `starts` has the first of each."""

    def __init__(self, block: Block, word_type: int) -> None:
        switch = block.values.pop()
        cases = switch.detail
        assert isinstance(cases, Cases)
        kept = [number for number, target in enumerate(cases.targets) if target]
        self.lows = [cases.lows[number] for number in kept]
        self.highs = [cases.highs[number] for number in kept]
        self.targets = [block.successors[cases.targets[number]] for number in kept]
        self.default = block.successors[0]
        self.subject = switch.operands[0]
        self.position = switch.position
        self.blocks: list[Block] = []
        self.sources: dict[Block, list[Block]] = {each: [] for each in block.successors}
        self.starts = [0]
        while self.starts[-1] < len(kept):
            start = self.starts[-1]
            end = self._end_of_table(start) if self.subject.type <= word_type else start
            self.starts.append(end if end - start >= FEWEST_IN_TABLE else start + 1)

    def _end_of_table(self, start: int) -> int:
        low, end = self.lows[start], start
        while end < len(self.lows) and low >= -TABLE_LIMIT:
            room = ENTRIES_A_CASE * (end - start + FEWEST_IN_TABLE)
            if self.highs[end] - low >= room or self.highs[end] > TABLE_LIMIT:
                break
            end += 1
        return end

    def build(self, block: Block, first: int, end: int) -> None:
        """End the block with a search of the clusters from `first` up to `end`."""
        if first == end:
            self._end(block, ops.JUMP, [], [self.default])
        elif end - first > MOST_IN_CHAIN:
            middle = (first + end) // 2
            test = self._with_number(block, ops.LESS, self.subject, self.lows[self.starts[middle]])
            lower, upper = Block(), Block()
            self._end(block, ops.BRANCH, [test], [lower, upper])
            self._build_new(lower, first, middle)
            self._build_new(upper, middle, end)
        elif first + 1 == end:
            self._try_cluster(block, first, self.default)
        else:
            rest = Block()
            self._try_cluster(block, first, rest)
            self._build_new(rest, first + 1, end)

    def _build_new(self, block: Block, first: int, end: int) -> None:
        self.blocks.append(block)
        self.build(block, first, end)

    def _try_cluster(self, block: Block, cluster: int, otherwise: Block) -> None:
        start, end = self.starts[cluster], self.starts[cluster + 1]
        if end - start > 1:
            numbers = {otherwise: 0}
            targets = [numbers.setdefault(each, len(numbers)) for each in self.targets[start:end]]
            self._end(block, ops.SWITCH, [self.subject], list(numbers))
            block.values[-1].detail = Cases(self.lows[start:end], self.highs[start:end], targets)
            return
        low, high = self.lows[start], self.highs[start]
        if low == high:
            test = self._with_number(block, ops.EQUAL, self.subject, low)
        else:
            distance = self._with_number(block, ops.SUBTRACT, self.subject, low)
            test = self._with_number(block, ops.BELOW_EQUAL, distance, high - low)
        self._end(block, ops.BRANCH, [test], [self.targets[start], otherwise])

    def _with_number(self, block: Block, op: int, left: Value, number: int) -> Value:
        type = left.type if op == ops.SUBTRACT else I32
        return self._add(block, Value(op, type, [left, constant(left.type, number)]))

    def _add(self, block: Block, value: Value) -> Value:
        value.position = self.position
        block.values.append(value)
        return value

    def _end(self, block: Block, op: int, operands: list[Value], successors: list[Block]) -> None:
        self._add(block, Value(op, VOID, operands))
        block.successors = successors
        for successor in successors:
            self.sources.get(successor, successor.predecessors).append(block)
