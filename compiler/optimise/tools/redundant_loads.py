"""Redundant loads: those of what was loaded or stored before, on every path, or on all but one.

The search goes backwards from each load of a place that the sweep has met before, within a budget.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.cloning import copy_of
from compiler.ir.dominance import Dominators
from compiler.ir.edges import are_same
from compiler.ir.model import Block, Function, Value, resolved
from compiler.ir.types import F64
from compiler.optimise.analysis.aliasing import Access, Aliases
from compiler.optimise.context import Context
from compiler.optimise.tools.memory_code import become_extension

_BUDGET: Final = 160  # Accesses and edges, for one load.
_LATEST_MOVED: Final = 64  # How far into its block a load may be, to move to a predecessor.


@final
class _Stretch:
    """A block's accesses, and what the latest search found of it."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.accesses: list[Access] | None = None
        self.is_done = False
        self.turn = 0
        self.at_end: Value | None = None  # Its low bytes are what the place in hand holds there.
        self.phis: list[Value] = []
        self.additions: list[Value] = []  # For its end.


@final
class KnownMemory:
    def __init__(self, function: Function, tree: Dominators, context: Context) -> None:
        self.context = context
        self.aliases = Aliases(function, tree.blocks, context)
        self.stretches = [_Stretch(block) for block in tree.blocks]
        self.current: _Stretch = self.stretches[0]
        self.passed: list[Access] = []  # Those of the current block so far.
        self.places: dict[object, set[int]] = {}  # The offsets met so far, by base.
        self.filled: set[object] = set()  # Bases of stores that may give several places.
        self.may_stop = False  # The current block might not have come this far.
        self.has_changed = False
        # These are of the search in hand.
        self.turn = 0
        self.budget = 0
        self.is_spoilt = False
        self.is_extended = True  # All that was found is extended as the load would be.
        self.found: list[Value] = []

    def enter(self, block: Block) -> None:
        self.current = self.stretches[block.index]
        self.current.accesses = None
        self.passed = []
        self.may_stop = False

    def visit(self, value: Value) -> None:
        if value.op >= ops.JUMP:
            self.current.accesses = self.passed
            self.current.is_done = True
        elif value.op > ops.STORE:
            self.aliases.add_accesses(value, self.passed)
            self.may_stop = True
            if value.op == ops.ZERO_MEMORY:
                self.filled.add(self.passed[-1].base)
        else:
            access = self.aliases.access(value, 0, value.op == ops.STORE)
            is_met = self._meet(access)
            if access.is_volatile:
                self.may_stop = True
            elif is_met and access.reads:
                self._forward(access)
            self.passed.append(access)

    def finish(self) -> None:
        for stretch in self.stretches:
            if stretch.phis or stretch.additions:
                values = stretch.block.values
                stretch.block.values = stretch.phis + values[:-1] + stretch.additions + values[-1:]

    def _meet(self, access: Access) -> bool:
        offsets = self.places.get(access.base)
        if offsets is None:
            offsets = self.places[access.base] = set()
        if access.offset in offsets:
            return True
        offsets.add(access.offset)
        # At the head of a loop, a place may be known from the turn before.
        return access.base in self.filled or self._is_at_header(access)

    def _is_at_header(self, access: Access) -> bool:
        block = self.current.block
        sources = block.predecessors
        is_header = len(sources) == 2 and max(sources[0].index, sources[1].index) >= block.index
        return is_header and access.reads and _is_base_from_above(self.current, access)

    def _begin_search(self) -> None:
        self.turn += 1
        self.budget = _BUDGET
        self.is_spoilt = False
        self.is_extended = True
        self.found = []

    def _forward(self, load: Access) -> None:
        self._begin_search()
        held = self._scan(self.passed, load)
        if held is None and not self.is_spoilt and self.current.block.index:
            lacking = self._lacking_predecessor(load)
            if lacking is None or self._is_moved_to(lacking, load):
                held = self._merged(load.value)
        if held is not None:
            self.has_changed = True
            if self.is_extended or load.size >= 4:
                load.value.replacement = held
            else:
                become_extension(load.value, held, load.is_signed)

    def _scan(self, accesses: list[Access], load: Access) -> Value | None:
        for number in range(len(accesses) - 1, -1, -1):
            other = accesses[number]
            self.budget -= 1
            if other.base is load.base and not other.is_volatile and other.covers(load):
                held = _held_after(other, load)
                if held is not None:
                    if other.writes or other.size != load.size or other.is_signed != load.is_signed:
                        self.is_extended = False
                    return held
            if self.budget < 0 or (other.writes and other.may_touch(load)):
                self.is_spoilt = True
                break
        return None

    def _lacking_predecessor(self, load: Access) -> Block | None:
        for predecessor in self.current.block.predecessors:
            if not self._is_known_after(predecessor, load):
                return predecessor
        return None

    def _is_known_after(self, start: Block, load: Access) -> bool:
        """A path that passes the base's definition also leads to the entry, and so fails."""
        waiting = [start]
        while waiting:
            block = waiting.pop()
            self.budget -= 1
            if block.index < 0 or self.budget < 0:
                return False
            stretch = self.stretches[block.index]
            if stretch.turn != self.turn:
                stretch.turn = self.turn
                held = stretch.at_end = self._scan(self._accesses_of(stretch), load)
                if held is not None:
                    self.found.append(held)
                elif self.is_spoilt or not block.index or len(block.predecessors) > self.budget:
                    return False
                else:
                    waiting += block.predecessors
        return True

    def _accesses_of(self, stretch: _Stretch) -> list[Access]:
        """Those of a block that the sweep has not finished are listed as they stand."""
        accesses = stretch.accesses
        if accesses is None:
            accesses = stretch.accesses = []
            for value in stretch.block.values:
                if value.op >= ops.LOAD:
                    self.aliases.add_accesses(value, accesses)
        return accesses

    def _is_moved_to(self, lacking: Block, load: Access) -> bool:
        """Load at the end of the one predecessor that lacks the place, if all others have it."""
        block, stretch = self.current.block, self.stretches[lacking.index]
        if self.may_stop or len(block.predecessors) < 2 or len(lacking.successors) > 1:
            return False
        if lacking.index < 0 or not stretch.is_done or not _is_base_from_above(self.current, load):
            return False
        self._begin_search()
        stretch.turn = self.turn
        moved = stretch.at_end = copy_of(load.value, [])
        self.found.append(moved)
        if self._lacking_predecessor(load) is not None:
            return False
        moved.operands = [load.address(self.context.word_type, stretch.additions)]
        stretch.additions.append(moved)
        self.aliases.add_accesses(moved, self._accesses_of(stretch))
        return True

    def _merged(self, load: Value) -> Value:
        only: Value | None = None
        for held in self.found:
            if held is not load and only is None:
                only = held
            elif held is not load and only is not None and not are_same(held, only):
                return self._at_start(self.current, load, False)
        assert only is not None
        return only

    def _at_start(self, stretch: _Stretch, load: Value, passes: bool) -> Value:
        """The budget bounds this recursion."""
        sources = stretch.block.predecessors
        if len(sources) == 1:
            return self._at_end(sources[0], load)
        phi = Value(ops.PHI, load.type, [])
        phi.position = load.position
        if passes:
            stretch.at_end = phi
        phi.operands = [self._at_end(source, load) for source in sources]
        stretch.phis.append(phi)
        return phi

    def _at_end(self, block: Block, load: Value) -> Value:
        stretch = self.stretches[block.index]
        held = stretch.at_end
        if held is None:
            held = stretch.at_end = self._at_start(stretch, load, True)
        return held


def _held_after(other: Access, load: Access) -> Value | None:
    """`other` covers the load."""
    source, type = other.value, load.value.type
    if source.op == ops.ZERO_MEMORY:
        return constant(type, 0)
    if source.op == ops.COPY_MEMORY:
        return None
    held = resolved(source.operands[1] if other.writes else source)
    if held.op == ops.CONSTANT and other.writes and max(type, held.type) <= F64:
        bits = held.number >> 8 * (load.offset - other.offset)
        return constant(type, bits & (1 << 8 * load.size) - 1)
    return held if held.type == type and other.offset == load.offset else None


def _is_base_from_above(stretch: _Stretch, load: Access) -> bool:
    """The phis that this sweep has made are not in the block yet, but belong to it."""
    if len(stretch.phis) > _LATEST_MOVED:
        return False
    for value in stretch.phis + stretch.block.values[:_LATEST_MOVED]:
        if value is load.base or value is load.value:
            return value is load.value
    return False
