"""The slots of values that do not fit in registers, and where to store to them.

A value is stored either wherever it is written or wherever it leaves a register dirty, whichever
is less often. Values whose lives do not overlap share a slot.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.backend.machine import LOCAL, MOVE, NONE, PLAIN, SPILL, Address, Instruction, Slot
from compiler.backend.webs import Spans, Webs
from compiler.ir.types import SIZES

MOST_SLOTS_TRIED: Final = 48


@final
class Spills:
    def __init__(self, webs: Webs) -> None:
        self.webs = webs
        self.survey = webs.survey
        self.addresses: dict[int, Address] = {}  # Of those that are read from memory.
        self.evictions: dict[int, float] = {}  # The weight of their SPILLs.
        # The latest write of each in this block, while nothing has taken it from its register.
        self.unseen: list[Instruction | None] = [None] * len(self.survey.homes)

    def read(self, register: int) -> Address:
        address = self.addresses.get(register)
        if address is None:
            address = self.addresses[register] = Address(NONE, 0, Slot(LOCAL, 0, 1))
        return address

    def note_eviction(self, register: int, frequency: float) -> None:
        self.evictions[register] = self.evictions.get(register, 0.0) + frequency
        self.unseen[register] = None

    def finish(self) -> None:
        """Make the stores, and drop the moves that have come to nothing."""
        survey = self.survey
        blocks = survey.function.blocks
        at_writes = dict.fromkeys(self.addresses, 0.0)
        if at_writes:
            self._share_slots()
            for block in blocks:
                for each in block.instructions:
                    if each.kind != SPILL and each.defines in at_writes:
                        at_writes[each.defines] += block.frequency
        is_early = {
            register: survey.is_untracked[register] or weight <= self.evictions.get(register, 0.0)
            for register, weight in at_writes.items()
        }
        written = 0
        for block in blocks:
            code: list[Instruction] = []
            for each in block.instructions:
                register = each.defines
                if each.kind == SPILL:
                    if not is_early.get(register, True):
                        each.kind, each.address = PLAIN, self.addresses[register]
                        code.append(each)
                    continue
                if each.kind != MOVE or each.result != each.first:
                    code.append(each)
                    written |= (
                        each.clobbers if each.result < 0 else each.clobbers | 1 << each.result
                    )
                if is_early and is_early.get(register, False):
                    code.append(self._store_after(each))
            block.instructions = code
        survey.function.written |= written

    def _store_after(self, write: Instruction) -> Instruction:
        type = self.survey.function.types[write.defines]
        store = Instruction(self.survey.machine.stores[type], type, NONE, write.result, NONE)
        store.address = self.addresses[write.defines]
        store.position = write.position
        return store

    def _share_slots(self) -> None:
        survey = self.survey
        function = survey.function
        pools: dict[int, list[tuple[Slot, Spans]]] = {}  # By size; the latest used come last.
        for _, register in sorted([(survey.births[each], each) for each in self.addresses]):
            size, spans = SIZES[function.types[register]], self._spans(register)
            if function.calls_setjmp or not spans.starts:
                self.addresses[register].slot = function.new_slot(size, size)
                continue
            pool = pools.setdefault(size, [])
            for number in range(min(len(pool), MOST_SLOTS_TRIED)):
                if not pool[number][1].overlaps(spans):
                    break
            else:
                number = len(pool)
                pool.append((function.new_slot(size, size), Spans()))
            slot, taken = pool[number]
            taken.add_all(spans)
            self.addresses[register].slot = slot
            if len(pool) > MOST_SLOTS_TRIED:  # Give those at the back their turn.
                pool.append(pool.pop(0))

    def _spans(self, register: int) -> Spans:
        web = self.webs.of.get(register)
        if web is not None:
            return web.spans
        spans = Spans()
        spans.add(self.survey.births[register], self.survey.deaths[register])
        return spans
