"""Building SSA for things that are given a value in several places.

A variable may need a phi at each iterated dominance frontier of its definitions, but gets one only
where a read leads to it. The work for a variable goes by its own definitions, reads and phis, and
not by the size of the function.
"""

# Compiled by mypyc.

from bisect import bisect_right
from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import undefined
from compiler.ir.dominance import Dominators
from compiler.ir.model import Block, Function, Local, Value

UNLIMITED: Final = 1 << 60
_MOST_CLIMBED: Final = 8
_FIRST_TRIED: Final = 64  # Blocks, in each of the two ways to find where phis may be needed.


@final
class Variable:
    def __init__(self, type: int, locals: list[Local] | None = None) -> None:
        self.type = type
        self.locals = locals  # For its phis.
        self.defining: list[Block] = []
        self.definitions: list[Value] = []
        self.reading: list[Block] = []
        self.reads: list[Value] = []

    def define(self, block: Block, value: Value) -> None:
        """Say what it holds at the end of a block. Of two for one block, the later counts."""
        if self.defining and self.defining[-1] is block:
            self.definitions[-1] = value
        else:
            self.defining.append(block)
            self.definitions.append(value)

    def read(self, block: Block) -> Value:
        """A stand-in for what it holds at the start of a block, which `resolve` replaces."""
        if not self.reading or self.reading[-1] is not block:
            self.reading.append(block)
            self.reads.append(undefined(self.type))
        return self.reads[-1]

    def latest(self, block: Block) -> Value:
        """What it holds now, for one who defines it while going through this block."""
        if self.defining and self.defining[-1] is block:
            return self.definitions[-1]
        return self.read(block)


@final
class SsaBuilder:
    """It numbers the blocks. Edges must not change until `finish`.

    `budget` bounds the frontiers and the phis' operands, which some functions make quadratic.
    """

    def __init__(self, function: Function, budget: int = UNLIMITED) -> None:
        self.function = function
        self.budget = budget
        self.tree = Dominators(function)
        count = len(self.tree.blocks)
        self.frontiers: list[list[int]] = [[] for _ in range(count)]
        self.phis: list[list[Value]] = [[] for _ in range(count)]
        # These hold for the variable in hand, where `marks` has its turn.
        self.turn = 0
        self.marks: list[int] = [0] * count
        self.at_end: list[Value | None] = [None] * count
        self.at_start: list[Value | None] = [None] * count
        self.is_join: list[bool] = [False] * count
        # From each bound on, in the tree's order, the nearest block above that defines it.
        self.bounds: list[int] = []
        self.owners: list[int] = []
        self.made: list[int] = []
        self.is_exposed = False
        self._find_frontiers()

    def _find_frontiers(self) -> None:
        parents = self.tree.parents
        for block in self.tree.blocks:
            if len(block.predecessors) > 1 and self.budget > 0:
                join = block.index
                for predecessor in block.predecessors:
                    runner = predecessor.index
                    while runner >= 0 and runner != parents[join]:
                        frontier = self.frontiers[runner]
                        if frontier and frontier[-1] == join:
                            break
                        frontier.append(join)
                        self.budget -= 1
                        runner = parents[runner]

    def resolve(self, variable: Variable) -> bool:
        """Give its reads their replacements. False if the budget is spent."""
        if not variable.reads or self._resolve_simply(variable):
            return True
        region = self._region_of(variable)
        is_done = self._resolve_within(variable, region)
        if is_done and self.is_exposed and region:
            is_done = self._resolve_within(variable, 0)
        if is_done:
            for number in self.made:
                self.phis[number].append(self._phi(variable, number))
        return is_done

    def finish(self) -> None:
        """Put the phis in their blocks, and apply the function's replacements."""
        for block in self.tree.blocks:
            phis = self.phis[block.index]
            if phis:
                for phi in phis:
                    phi.position = block.values[0].position
                block.values = phis + block.values
        self.function.apply_replacements()

    def _resolve_simply(self, variable: Variable) -> bool:
        """Most variables have one definition, above all their reads."""
        if len(variable.defining) != 1 or variable.defining[0].index < 0:
            return False
        home = variable.defining[0].index
        for block in variable.reading:
            if block.index == home or not self.tree.covers(home, block.index):
                return False
        for read in variable.reads:
            read.replacement = variable.definitions[0]
        return True

    def _region_of(self, variable: Variable) -> int:
        """A block above all that names the variable. Most often no value enters from outside."""
        tree = self.tree
        region, climbed = len(tree.blocks) - 1, 0
        sites = [block.index for block in variable.defining + variable.reading if block.index >= 0]
        for number in sites:
            region = min(region, number)
        for number in sites:
            while not tree.covers(region, number):
                climbed += 1
                region = tree.parents[region] if climbed < _MOST_CLIMBED else 0
        return region

    def _resolve_within(self, variable: Variable, region: int) -> bool:
        self.made = []
        self.is_exposed = False
        self._index_sites(self._find_sites(variable, region))
        for place, block in enumerate(variable.reading):
            variable.reads[place].replacement = self._on_entry(variable, block.index)
        done = 0
        while done < len(self.made) and self.budget > 0:
            number = self.made[done]
            done += 1
            operands = self._phi(variable, number).operands
            for predecessor in self.tree.blocks[number].predecessors:
                operands.append(self._on_exit(variable, predecessor.index))
            self.budget -= len(operands)
        return self.budget > 0

    def _find_sites(self, variable: Variable, region: int) -> list[int]:
        """The blocks that define it, or may by a phi.

        Frontiers may lead on through the whole function though the variable's life is short, so
        the two are traced by turns until one ends.
        """
        most = _FIRST_TRIED + 4 * (len(variable.defining) + len(variable.reading))
        live: set[Block] | None = None
        while True:
            sites = self._follow_frontiers(variable, region, most, live)
            if len(sites) <= most or self.budget <= 0:
                return sites
            live = _life_of(variable, most)
            most = 4 * most if live is None else UNLIMITED

    def _follow_frontiers(
        self, variable: Variable, region: int, most: int, live: set[Block] | None
    ) -> list[int]:
        self.turn += 1
        sites: list[int] = []
        for place, block in enumerate(variable.defining):
            if block.index >= 0:
                self._add_site(block.index, sites)
                self.at_end[block.index] = variable.definitions[place]
        depths, done = self.tree.depths, 0
        while done < len(sites) <= most and self.budget > 0:
            frontier = self.frontiers[sites[done]]
            done += 1
            self.budget -= len(frontier)
            for join in frontier:
                is_live = live is None or self.tree.blocks[join] in live
                if depths[join] > depths[region] and is_live:
                    self._add_site(join, sites)
                    self.is_join[join] = True
        return sites

    def _add_site(self, number: int, sites: list[int]) -> None:
        if self.marks[number] != self.turn:
            self.marks[number] = self.turn
            self.at_end[number] = None
            self.at_start[number] = None
            self.is_join[number] = False
            sites.append(number)

    def _index_sites(self, sites: list[int]) -> None:
        starts, sizes, count = self.tree.starts, self.tree.sizes, len(self.marks)
        keys = sorted([starts[number] * count + number for number in sites])
        keys.append(count * count)
        self.bounds, self.owners = [0], [-1]
        around: list[int] = []
        for key in keys:
            while around and starts[around[-1]] + sizes[around[-1]] <= key // count:
                left = around.pop()
                self.bounds.append(starts[left] + sizes[left])
                self.owners.append(around[-1] if around else -1)
            around.append(key % count)
            self.bounds.append(key // count)
            self.owners.append(key % count)

    def _on_entry(self, variable: Variable, number: int) -> Value:
        if number > 0 and self.marks[number] == self.turn and self.is_join[number]:
            return self._phi(variable, number)
        return self._on_exit(variable, self.tree.parents[number] if number > 0 else -1)

    def _on_exit(self, variable: Variable, number: int) -> Value:
        if number >= 0 and self.marks[number] != self.turn:
            number = self.owners[bisect_right(self.bounds, self.tree.starts[number]) - 1]
        if number < 0:
            self.is_exposed = True
            return undefined(variable.type)
        value = self.at_end[number]
        return self._phi(variable, number) if value is None else value

    def _phi(self, variable: Variable, number: int) -> Value:
        phi = self.at_start[number]
        if phi is None:
            phi = Value(ops.PHI, variable.type, [])
            phi.locals = variable.locals
            self.at_start[number] = phi
            self.made.append(number)
        return phi


def _life_of(variable: Variable, most: int) -> set[Block] | None:
    """The blocks from whose start a read can be reached. None if that takes more steps."""
    defining, live, waiting = set(variable.defining), set(variable.reading), variable.reading[:]
    while waiting:
        sources = waiting.pop().predecessors
        most -= len(sources)
        if most < 0:
            return None
        for source in sources:
            if source not in live and source not in defining:
                live.add(source)
                waiting.append(source)
    return live


def repair_ssa(function: Function, copies: dict[Value, list[Value]]) -> None:
    """After blocks are copied, make each use of a key take the key or copy that reaches it.

    The edges and the phis' operands must be in place, and every block be reachable. A copy may
    be any value in a block: to define one at the end of a block, add a COPY there. It sweeps the
    whole function, so gather the copies of many blocks for one call.
    """
    variables = {original: Variable(original.type, original.locals) for original in copies}
    defined: dict[Value, list[Variable]] = {}
    for original, others in copies.items():
        for value in [original, *others]:
            defined.setdefault(value, []).append(variables[original])
    for block in function.blocks:
        for value in block.values:
            if value.op != ops.PHI:
                operands = value.operands
                for place in range(len(operands)):
                    if operands[place] in variables:
                        operands[place] = variables[operands[place]].latest(block)
            if value in defined:
                for variable in defined[value]:
                    variable.define(block, value)
    _repair_phis(function, variables)
    builder = SsaBuilder(function)
    for variable in variables.values():
        builder.resolve(variable)
    builder.finish()


def _repair_phis(function: Function, variables: dict[Value, Variable]) -> None:
    at_ends: dict[tuple[Value, Block], Value] = {}
    for original, variable in variables.items():
        for place, block in enumerate(variable.defining):
            at_ends[original, block] = variable.definitions[place]
    for block in function.blocks:
        for phi in block.values:
            if phi.op != ops.PHI:
                break
            for place, source in enumerate(block.predecessors):
                original = phi.operands[place]
                if original in variables:
                    found = at_ends.get((original, source))
                    phi.operands[place] = found or variables[original].read(source)
