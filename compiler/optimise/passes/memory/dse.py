"""Dead stores: those that every path overwrites, or leaves the frame of, before anything reads.

One backward sweep keeps a short list of the places that are doomed. Round a loop it keeps none.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.dominance import Dominators
from compiler.ir.model import Block, Function, Value
from compiler.optimise.analysis.aliasing import Access, Aliases
from compiler.optimise.context import Context

_MOST_PLACES: Final = 12


def remove_dead_stores(function: Function, context: Context) -> bool:
    if not _has_store(function):
        return False
    blocks = Dominators(function).blocks
    sweep = _Sweep(function, blocks, context)
    for number in range(len(blocks) - 1, -1, -1):
        sweep.visit(blocks[number])
    return sweep.has_changed


def _has_store(function: Function) -> bool:
    for block in function.blocks:
        for value in block.values:
            if ops.STORE <= value.op <= ops.ZERO_MEMORY:
                return True
    return False


@final
class _Sweep:
    def __init__(self, function: Function, blocks: list[Block], context: Context) -> None:
        self.function = function
        self.aliases = Aliases(function, blocks, context)
        self.at_starts: list[list[Access]] = [[]] * len(blocks)
        self.doomed: list[Access] = []
        self.has_changed = False

    def visit(self, block: Block) -> None:
        values = block.values
        self.doomed = self._doomed_after(block)
        dead: set[Value] = set()
        for number in range(len(values) - 2, -1, -1):
            value = values[number]
            if value.op >= ops.LOAD and self._is_dead(value):
                dead.add(value)
        self.at_starts[block.index] = self.doomed
        if dead:
            block.values = [value for value in values if value not in dead]
            self.has_changed = True

    def _doomed_after(self, block: Block) -> list[Access]:
        end = block.values[-1]
        if end.op == ops.RETURN and self.function.signature.result.shape is None:
            return [self._whole(slot, end) for slot in self.function.slots[:_MOST_PLACES]]
        if not block.successors:
            return []
        doomed = self.at_starts[block.successors[0].index]
        for successor in block.successors[1:]:
            others = self.at_starts[successor.index]
            doomed = [place for place in doomed if _is_covered(place, others)]
        return doomed[:]

    def _whole(self, slot: Value, end: Value) -> Access:
        whole = Access(end, False, True)
        whole.size = slot.number
        self.aliases.locate(whole, slot)
        return whole

    def _is_dead(self, value: Value) -> bool:
        if not self.doomed and not ops.STORE <= value.op <= ops.ZERO_MEMORY:
            return False
        accesses: list[Access] = []
        self.aliases.add_accesses(value, accesses)
        for access in reversed(accesses):
            if access.is_volatile:  # It may be what a handler or a device waits for.
                self.doomed = []
            elif access.reads:
                self.doomed = [place for place in self.doomed if not access.may_touch(place)]
            elif _is_covered(access, self.doomed):
                return True
            else:
                if len(self.doomed) >= _MOST_PLACES:
                    del self.doomed[0]
                self.doomed.append(access)
        return False


def _is_covered(access: Access, places: list[Access]) -> bool:
    """Reads were judged by the later store's class, which must then hold for the earlier one."""
    for place in places:
        if place.covers(access) and place.alias_class in (0, access.alias_class):
            return True
    return False
