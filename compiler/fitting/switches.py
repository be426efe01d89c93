"""Switches as binary searches, whose leaves are comparisons, bit tests and jump tables."""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Block, Cases, Function, Value
from compiler.ir.types import I32, SIZES, VOID
from compiler.options import CompileOptions

FEWEST_IN_TABLE: Final = 5
ENTRIES_A_CASE: Final = 8  # A table may be this sparse.
ENTRIES_A_CASE_FOR_SIZE: Final = 2  # A comparison and its branch take the room of two entries.
FEWEST_IN_BIT_TEST: Final = 3  # Comparisons saved, for one target; each further one needs two more.
MOST_BIT_TESTS: Final = 3
MOST_IN_CHAIN: Final = 3
MOST_IN_CHAIN_FOR_SIZE: Final = 10
TABLE_PATIENCE: Final = 32  # The cases to try before a table is dense enough, so as to stay linear.
TABLE_LIMIT: Final = 0x7FFFFFFF


@final
class Style:
    """What the options ask of switches."""

    def __init__(self, options: CompileOptions) -> None:
        self.has_tables = "jump-tables" not in options.turned_off
        self.optimises = options.optimisation != "0"
        self.for_size = options.optimisation == "s"


def split_switches(function: Function, word_type: int, style: Style) -> None:
    blocks: list[Block] = []
    # For each successor of a switch: the switch's block, and the blocks that lead there instead.
    edges: dict[Block, dict[Block, list[Block]]] = {}
    for block in function.blocks:
        blocks.append(block)
        if block.values[-1].op == ops.SWITCH:
            search = Search(block, word_type, style)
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
    """A cluster is one case, or the cases of one table or test of bits.

    `starts` has the first of each.
    """

    def __init__(self, block: Block, word_type: int, style: Style) -> None:
        switch = block.values.pop()
        cases = switch.detail
        assert isinstance(cases, Cases)
        self.lows: list[int] = []
        self.highs: list[int] = []
        self.targets: list[Block] = []
        for number, target in enumerate(cases.targets):
            if target:
                self._add_case(cases.lows[number], cases.highs[number], block.successors[target])
        self.style = style
        self.word_type = word_type
        self.by_bits: set[int] = set()  # The first cases of such clusters.
        self.default = block.successors[0]
        self.subject = switch.operands[0]
        self.position = switch.position
        self.blocks: list[Block] = []
        self.sources: dict[Block, list[Block]] = {each: [] for each in block.successors}
        self.starts = [0]
        while self.starts[-1] < len(self.lows):
            self.starts.append(self._end_of_cluster(self.starts[-1]))

    def _add_case(self, low: int, high: int, target: Block) -> None:
        if self.targets and self.targets[-1] is target and self.highs[-1] + 1 == low:
            self.highs[-1] = high
        else:
            self.lows.append(low)
            self.highs.append(high)
            self.targets.append(target)

    def _end_of_cluster(self, start: int) -> int:
        if self.subject.type > self.word_type:
            return start + 1
        table = self._end_of_table(start) if self.style.has_tables else start
        bits = self._end_of_bits(start) if self.style.optimises else start
        if bits > start and bits >= table:
            self.by_bits.add(start)
        return max(table, bits, start + 1)

    def _end_of_table(self, start: int) -> int:
        low, end, best = self.lows[start], start, start
        sparseness = ENTRIES_A_CASE_FOR_SIZE if self.style.for_size else ENTRIES_A_CASE
        while end < len(self.lows) and low >= -TABLE_LIMIT:
            span = self.highs[end] - low
            if (
                span >= sparseness * (end - start + FEWEST_IN_TABLE)
                or self.highs[end] > TABLE_LIMIT
            ):
                break
            end += 1
            if not self.style.for_size or span < sparseness * (end - start - 2):
                best = end
            elif end - best > TABLE_PATIENCE:
                break
        return best if best - start >= FEWEST_IN_TABLE else start

    def _end_of_bits(self, start: int) -> int:
        targets: set[Block] = set()
        tests, best = 0, start
        for end in range(start, len(self.lows)):
            targets.add(self.targets[end])
            is_too_wide = self.highs[end] - self.lows[start] >= 8 * SIZES[self.word_type]
            if is_too_wide or len(targets) > MOST_BIT_TESTS:
                break
            tests += 1 + (self.lows[end] != self.highs[end])
            if tests >= FEWEST_IN_BIT_TEST + 2 * (len(targets) - 1) + self.style.for_size:
                best = end + 1
        return best

    def build(self, block: Block, first: int, end: int) -> None:
        """End the block with a search of the clusters from `first` up to `end`."""
        if first == end:
            self._end(block, ops.JUMP, [], [self.default])
        elif end - first > (MOST_IN_CHAIN_FOR_SIZE if self.style.for_size else MOST_IN_CHAIN):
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
        if start in self.by_bits:
            self._test_bits(block, start, end, otherwise)
            return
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

    def _test_bits(self, block: Block, start: int, end: int, otherwise: Block) -> None:
        low, high = self.lows[start], self.highs[end - 1]
        type = I32 if high - low < 32 else self.word_type
        low = 0 if low > 0 and high < 8 * SIZES[type] else low
        masks: dict[Block, int] = {}
        for case in range(start, end):
            bits = (2 << self.highs[case] - low) - (1 << self.lows[case] - low)
            masks[self.targets[case]] = masks.get(self.targets[case], 0) | bits
        index = self._with_number(block, ops.SUBTRACT, self.subject, low) if low else self.subject
        test = self._with_number(block, ops.BELOW_EQUAL, index, high - low)
        inside = Block()
        self._end(block, ops.BRANCH, [test], [inside, otherwise])
        if index.type != I32:
            index = self._add(inside, Value(ops.TRUNCATE, I32, [index]))
        for number, (target, mask) in enumerate(masks.items(), 1):
            self.blocks.append(inside)
            shifted = self._add(inside, Value(ops.SHIFT_RIGHT, type, [constant(type, mask), index]))
            bit = self._add(inside, Value(ops.AND, type, [shifted, constant(type, 1)]))
            test = self._with_number(inside, ops.NOT_EQUAL, bit, 0)
            rest = Block() if number < len(masks) else self.default
            self._end(inside, ops.BRANCH, [test], [target, rest])
            inside = rest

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
