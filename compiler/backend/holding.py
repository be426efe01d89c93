"""Which value each real register holds as the allocator walks on, and how room is made.

A live value that no register holds is in its slot, or has a recipe. A register is dirty while the
slot of its value is out of date. Nothing that is inserted changes the condition flags.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.backend.machine import (
    FIRST_VIRTUAL,
    MOVE,
    NONE,
    SPILL,
    Address,
    Instruction,
    MachineBlock,
)
from compiler.backend.spills import Spills
from compiler.backend.survey import MEMORY
from compiler.backend.webs import Webs
from compiler.ir.model import Position
from compiler.ir.types import F32

DEAD: Final = 0  # These two stand for the time of a value's next read.
LATER: Final = 1 << 40  # In another block.
FORESIGHT: Final = 120  # In times.
COLD: Final = 0.3  # Below this frequency a spill is cheaper than saving one more register.


def lowest_of(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


@final
class Holding:
    def __init__(self, webs: Webs) -> None:
        survey = self.survey = webs.survey
        self.webs = webs
        self.function = survey.function
        self.machine = survey.machine
        self.spills = Spills(webs)
        self.types = survey.function.types
        self.homes = survey.homes
        count = len(self.types)
        # By virtual register.
        self.places = [NONE] * count
        self.nexts = [DEAD] * count
        self.ends = [0] * count  # Until when, in this block, its register is best left to it.
        self.wishes = [0] * count  # The mask of the registers that it will be copied to.
        # By real register.
        self.holders = [NONE] * FIRST_VIRTUAL
        self.occupied = 0
        self.dirty = 0
        self.pinned = 0  # What this instruction reads or names.
        self.paid = self.function.written  # The prologue saves these in any case.
        for web in webs.all:
            if self.homes[web.register] >= 0:
                self.paid |= 1 << self.homes[web.register]
        self.recent = 0  # Those that were last given up, if they are best not used again at once.
        self.shunned = 0  # What is best not used in this block, which may need no frame.
        self.block: MachineBlock = survey.order[0]
        self.code: list[Instruction] = []
        self.time = 0
        self.position: Position | None = None

    def assign(self, register: int, real: int) -> None:
        self.places[register] = real
        self.holders[real] = register
        bit = 1 << real
        self.occupied |= bit
        self.paid |= bit

    def release(self, real: int) -> None:
        self.places[self.holders[real]] = NONE
        self.holders[real] = NONE
        self.occupied &= ~(1 << real)
        self.dirty &= ~(1 << real)

    def order(self, register: int) -> list[int]:
        return self.machine.floats if self.types[register] >= F32 else self.survey.integers

    def cheap(self) -> int:
        """The mask of the registers that cost nothing to use."""
        return (self.paid | ~self.machine.saved) & ~self.shunned

    # Choosing.

    def choose(self, register: int, avoid: int, saves_move: int, near: int) -> int:
        """An empty register for a value. The last two are masks of those that would suit it."""
        allowed = self.survey.allowed(register) & ~avoid
        free = allowed & ~self.occupied
        home = self.homes[register]
        if home >= 0 and (allowed & ~self.shunned) >> home & 1:
            if free >> home & 1:
                return home
            guest = self.holders[home]
            is_idle = self.nexts[guest] == LATER and not self.pinned >> home & 1
            if is_idle and self.homes[guest] != home:
                self.displace(home, avoid)
                return home
        cheap = free & self.cheap()
        if cheap:
            return self.best_of(cheap, register, saves_move, near)
        victim = self._victim(allowed & self.occupied, saves_move)
        if free and (victim == NONE or not self._is_cheap_to_lose(victim)):
            return self.best_of(free, register, saves_move, near)
        assert victim != NONE, "an instruction needs more registers than there are"
        self.spill(victim)
        return victim

    def best_of(self, free: int, register: int, saves_move: int, near: int) -> int:
        free = self._longest_free(free & ~self.block.through or free, register)
        free = free & saves_move or free & self.wishes[register] or free & near or free
        if self.recent:
            free = free & self.machine.short_registers & ~self.recent or free
        for real in self.order(register):
            if free >> real & 1:
                return real
        return lowest_of(free)

    def _longest_free(self, free: int, register: int) -> int:
        busy = self.survey.busy
        for time in range(self.time + 1, min(self.ends[register], self.time + FORESIGHT)):
            left = free & ~busy[time]
            if not left:
                break
            free = left
        return free

    def _is_cheap_to_lose(self, real: int) -> bool:
        register = self.holders[real]
        is_guest = self.homes[register] == MEMORY and self.nexts[register] == LATER
        return self.block.frequency < COLD or (is_guest and not self.dirty >> real & 1)

    def _victim(self, candidates: int, saves_move: int) -> int:
        """The register whose value costs least to lose, for the time until it is needed."""
        victim, lowest = NONE, 1e30
        while candidates:
            real = lowest_of(candidates)
            candidates &= candidates - 1
            register = self.holders[real]
            cost = 1.0
            if self.survey.recipes[register] is not None:
                cost = 0.7
            elif self.dirty >> real & 1:
                cost = 1.9
            if saves_move >> real & 1:
                cost *= 0.7
            cost /= self._distance(register)
            if cost < lowest:
                victim, lowest = real, cost
        return victim

    def _distance(self, register: int) -> float:
        if self.nexts[register] != LATER:
            return float(max(self.nexts[register] - self.time, 1))
        block, web = self.block, self.webs.of[register]
        weight = web.weight if block.loop is None else web.weight_within(block.loop)
        rarity = 1.0 + min(block.frequency / (weight + 1e-9), 100.0)
        return (block.end - self.time + 10) * rarity * (4.0 if self.homes[register] < 0 else 1.0)

    # Making room.

    def vacate(self, mask: int) -> None:
        """Empty the registers that an instruction writes by name."""
        while mask & self.occupied:
            self.displace(lowest_of(mask & self.occupied), mask)

    def displace(self, real: int, avoid: int) -> None:
        """Move a value to a register that stays free for it, if that is better than its slot."""
        register = self.holders[real]
        avoid |= self.pinned | self.survey.fixed[self.time + 1] | 1 << real
        allowed = self.survey.allowed(register) & ~avoid
        wish = self.wishes[register] & allowed
        if wish & self.occupied and wish & wish - 1 == 0 and self._will_move_on(lowest_of(wish)):
            self.displace(lowest_of(wish), avoid)  # Arguments that shift along take one move each.
        free = allowed & ~self.occupied
        home = self.homes[register]
        if home >= 0 and free >> home & 1 and not self.survey.recipes[register]:
            self.relocate(real, home)
            return
        free &= self.cheap()
        if free and (self.dirty >> real & 1 or self.nexts[register] != LATER):
            other = self.best_of(free, register, 0, 0)
            if self._stays_free(other, register) and not self.survey.recipes[register]:
                self.relocate(real, other)
                return
        self.spill(real)

    def _will_move_on(self, real: int) -> bool:
        register = self.holders[real]
        wish = self.wishes[register]
        return self.homes[register] != real and wish != 0 and not wish >> real & 1

    def _stays_free(self, real: int, register: int) -> bool:
        until = min(self.nexts[register] + 1, self.block.end, self.time + FORESIGHT)
        return not self.survey.named_within(self.time + 1, until) >> real & 1

    def relocate(self, real: int, other: int) -> None:
        register, is_dirty = self.holders[real], self.dirty >> real & 1
        self.insert_move(other, real, self.types[register])
        self.release(real)
        self.assign(register, other)
        self.dirty |= is_dirty << other

    def spill(self, real: int) -> None:
        if self.dirty >> real & 1:
            self.insert_store(self.holders[real], real, self.block.frequency)
        self.release(real)

    # Inserted instructions.

    def insert(self, text: str, type: int, result: int, first: int) -> Instruction:
        instruction = Instruction(text, type, result, first, NONE)
        instruction.position = self.position
        self.code.append(instruction)
        return instruction

    def insert_move(self, to: int, source: int, type: int) -> None:
        if to != source:
            self.insert(self.machine.moves[type], type, to, source).kind = MOVE

    def insert_store(self, register: int, real: int, frequency: float) -> None:
        type = self.types[register]
        store = self.insert(self.machine.stores[type], type, NONE, real)
        store.kind = SPILL
        store.defines = register
        self.spills.note_eviction(register, frequency)

    def insert_load(self, real: int, register: int) -> None:
        recipe = self.survey.recipes[register]
        if recipe is None:
            type = self.types[register]
            load = self.insert(self.machine.loads[type], type, real, NONE)
            load.address = self.spills.read(register)
            return
        text = self.machine.traits(recipe.text).quiet_text or recipe.text
        made = self.insert(text, recipe.type, real, NONE)
        made.immediate, made.address, made.base = recipe.immediate, recipe.address, recipe.base

    def memory_of(self, register: int) -> Address | None:
        """Where an instruction can read a value that is in no register."""
        recipe = self.survey.recipes[register]
        if recipe is None:
            return self.spills.read(register)
        is_whole = recipe.text == self.machine.loads[self.types[register]]
        return recipe.address if is_whole else None
