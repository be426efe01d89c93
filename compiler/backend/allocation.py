"""Register allocation for every target. After `homes.py`, each block is walked once, backwards.

A value gets a register at its last read and gives it up where it is written. When a register is
needed that holds one, that value is put back after the instruction: by a move from another
register, or by a load, and then it is also stored where it is written. All that is ever inserted
is moves, loads and stores, so condition flags survive.
"""

# Compiled by mypyc.

from typing import final

from compiler.backend.homes import MEMORY, Survey, find_homes
from compiler.backend.machine import (
    CALL,
    COMMUTES,
    EARLY,
    FIRST_VIRTUAL,
    IN_MEMORY,
    MOVE,
    NONE,
    PHI_MOVE,
    TAKES_MEMORY,
    TIED,
    Address,
    Instruction,
    Machine,
    MachineBlock,
    MachineFunction,
)
from compiler.ir.model import Position
from compiler.ir.types import F32, SIZES


def real_bit(register: int) -> int:
    return 1 << register if 0 <= register < FIRST_VIRTUAL else 0


@final
class Allocator:
    def __init__(self, function: MachineFunction, machine: Machine, survey: Survey) -> None:
        self.function = function
        self.machine = machine
        self.types = function.types
        self.homes = survey.homes
        self.hints = survey.hints
        self.births = survey.births
        self.calls = survey.calls
        self.starts = survey.starts
        self.places = [NONE] * len(function.types)  # The real register of each virtual one.
        self.holders = [NONE] * FIRST_VIRTUAL  # And the other way round.
        self.occupied = 0  # The mask of those that have a holder.
        self.reserved = 0  # Of those that an instruction further on reads by name.
        self.pinned = 0  # Of those that this instruction reads.
        self.stored = [False] * len(function.types)  # Its slot is read further on in this block.
        self.displaced: list[int] = []  # Those stored although their home is a register.
        self.slots: dict[int, Address] = {}
        self.spare_slots: dict[int, list[Address]] = {}  # By type.
        self.code: list[Instruction] = []  # Backwards.
        self.start = 0
        self.time = 0
        self.position: Position | None = None

    def run_block(self, block: MachineBlock) -> None:
        self.code = []
        self.start = self.starts[block.index]
        self.time = self.starts[block.index + 1]
        for register in block.live_out:
            self._assign(register, self.homes[register])
        instructions = block.instructions
        for number in range(len(instructions) - 1, -1, -1):
            instruction = instructions[number]
            self.time -= 2
            self.position = instruction.position
            kind = instruction.kind
            if MOVE <= kind <= PHI_MOVE:
                self._allocate_move(instruction)
            else:
                self._allocate(instruction)
                if kind == CALL:
                    self.calls.pop()
        if self.occupied or self.displaced:
            self._leave_homes()
        self.reserved = 0
        self.code.reverse()
        block.instructions = self.code

    # Instructions.

    def _allocate(self, each: Instruction) -> None:
        result = each.result
        writes = each.clobbers | real_bit(result)
        reads = each.reads | real_bit(each.first) | real_bit(each.second) | real_bit(each.base)
        forbidden = writes | reads if each.flags & (TIED | EARLY) else writes
        self.pinned = 0
        if writes | reads:
            self._vacate(writes | reads, forbidden, result)
        if result >= FIRST_VIRTUAL:
            each.result = self._write(result, forbidden)
        self.reserved = self.reserved & ~writes | reads
        self.function.written |= writes

        avoid = writes | real_bit(each.result) if each.flags & EARLY else 0
        if each.flags & COMMUTES and self._is_better_first(each.second, each.first, result):
            each.first, each.second = each.second, each.first
        if each.flags & TAKES_MEMORY and self._is_in_memory(each.second):
            each.address = self._slot(each.second)
            each.second = IN_MEMORY
        self._pin(each.first)
        self._pin(each.second)
        self._pin(each.base)
        self._pin(each.index)
        wish = each.result
        first = each.first = self._read(each.first, wish, avoid)
        if each.flags & TIED:
            avoid |= 1 << each.result
            each.first = each.result
        each.second = self._read(each.second, wish, avoid)
        each.base = self._read(each.base, wish, avoid)
        each.index = self._read(each.index, wish, avoid)
        self.code.append(each)
        if first != each.first:
            self._insert_move(each.first, first, self.types[result] or each.type)

    def _is_better_first(self, second: int, first: int, result: int) -> bool:
        """The first operand's register is overwritten, so it should be one that dies here."""
        if second < FIRST_VIRTUAL or first < FIRST_VIRTUAL or first == result:
            return False
        if second == result:
            return True
        dies = self.places[second] == NONE and self.homes[second] != MEMORY
        return dies and (self.places[first] != NONE or self.homes[first] == MEMORY)

    def _is_in_memory(self, register: int) -> bool:
        return (
            register >= FIRST_VIRTUAL
            and self.homes[register] == MEMORY
            and self.places[register] == NONE
            and not self.start <= self.births[register] < self.time
        )

    def _allocate_move(self, move: Instruction) -> None:
        result, source = move.result, move.first
        if result == source or (result >= FIRST_VIRTUAL and self._is_dead(result)):
            return
        fixed = real_bit(result) | real_bit(source)
        self.pinned = 0
        if fixed:
            self._vacate(fixed, real_bit(result), result)
        if result >= FIRST_VIRTUAL and self.places[result] == NONE:
            self.reserved |= fixed
            self._pin(source)
            self._store(result, self._read(source, NONE, 0))
            return
        to = self._write(result, 0) if result >= FIRST_VIRTUAL else result
        self.reserved = self.reserved & ~(1 << to) | real_bit(source)
        self.function.written |= 1 << to
        if self._is_in_memory(source):
            self._insert_load(to, source, move.type)
            return
        move.result, move.first = to, self._read(source, to, 0)
        if move.first != to:
            self.code.append(move)

    def _is_dead(self, register: int) -> bool:
        is_kept = self.stored[register] or self.homes[register] == MEMORY
        return self.places[register] == NONE and not is_kept

    def _vacate(self, fixed: int, forbidden: int, result: int) -> None:
        """Empty the registers that an instruction names. Its result may stay in one it reads."""
        conflicts = fixed & self.occupied
        while conflicts:
            real = conflicts.bit_length() - 1
            conflicts ^= 1 << real
            if self.holders[real] != result or forbidden >> real & 1:
                self._evict(real, fixed)

    def _write(self, register: int, avoid: int) -> int:
        real = self.places[register]
        if real == NONE:
            real = self._choose(register, NONE, avoid)
            self.function.written |= 1 << real
        else:
            self._release(real)
        if self.stored[register] or self.homes[register] == MEMORY:
            self._store(register, real)
        return real

    def _pin(self, register: int) -> None:
        if register >= FIRST_VIRTUAL and self.places[register] != NONE:
            self.pinned |= 1 << self.places[register]

    def _read(self, register: int, wish: int, avoid: int) -> int:
        if register < FIRST_VIRTUAL:
            return register
        real = self.places[register]
        if real == NONE:
            real = self._choose(register, wish, avoid)
            self._assign(register, real)
            self.pinned |= 1 << real
        return real

    # Real registers.

    def _assign(self, register: int, real: int) -> None:
        self.places[register] = real
        self.holders[real] = register
        self.occupied |= 1 << real
        self.function.written |= 1 << real

    def _release(self, real: int) -> None:
        self.places[self.holders[real]] = NONE
        self.holders[real] = NONE
        self.occupied &= ~(1 << real)

    def _allowed(self, register: int) -> int:
        machine, limits = self.machine, self.function.limits
        if limits and register in limits:
            return limits[register]
        return machine.float_mask if self.types[register] >= F32 else machine.integer_mask

    def _choose(self, register: int, wish: int, avoid: int) -> int:
        allowed = self._allowed(register) & ~(self.reserved | avoid)
        free = allowed & ~self.occupied
        if free:
            return self._best_of(free, register, wish)
        victim, earliest = NONE, self.starts[-1]
        for real in self.machine.order(self.types[register]):
            if (allowed & ~self.pinned) >> real & 1:
                # The oldest is likeliest to be unused for long; one from memory needs no store.
                holder = self.holders[real]
                birth = 0 if self.homes[holder] == MEMORY else self.births[holder]
                if birth < earliest:
                    victim, earliest = real, birth
        assert victim != NONE, "an instruction needs more registers than there are"
        self._spill(victim)
        return victim

    def _best_of(self, free: int, register: int, wish: int) -> int:
        home = self.homes[register]
        if home >= 0 and free >> home & 1:
            return home
        if home != MEMORY and free & self.machine.saved and self._crosses_call(register):
            free &= self.machine.saved
        if wish >= 0 and free >> wish & 1:
            return wish
        hint = self.hints[register]
        if hint >= 0 and free >> hint & 1:
            return hint
        for real in self.machine.order(self.types[register]):
            if free >> real & 1:
                return real
        return NONE

    def _crosses_call(self, register: int) -> bool:
        last = len(self.calls) - 1
        if last >= 0 and self.calls[last] == self.time:
            last -= 1
        return last >= 0 and self.calls[last] > max(self.births[register], self.start)

    def _evict(self, real: int, avoid: int) -> None:
        register = self.holders[real]
        free = self._allowed(register) & ~(self.occupied | self.reserved | avoid)
        if not free or self.homes[register] == MEMORY:
            self._spill(real)
            return
        other = self._best_of(free, register, NONE)
        self._insert_move(real, other, self.types[register])
        self._release(real)
        self._assign(register, other)

    def _spill(self, real: int) -> None:
        register = self.holders[real]
        self._insert_load(real, register, self.types[register])
        self._release(real)
        self.stored[register] = True
        if self.homes[register] >= 0:
            self.displaced.append(register)

    def _leave_homes(self) -> None:
        """At a block's start, take values from their homes to where the block wants them."""
        moving: list[int] = []
        occupied = self.occupied
        while occupied:
            real = occupied.bit_length() - 1
            occupied ^= 1 << real
            register = self.holders[real]
            if self.homes[register] == MEMORY:
                self._spill(real)
            elif self.homes[register] == NONE or self.homes[register] == real:
                self._release(real)
            else:
                moving.append(register)
        self._shuffle(moving)
        for register in self.displaced:
            if self.stored[register]:
                self._store(register, self.homes[register])
        self.displaced.clear()

    def _shuffle(self, moving: list[int]) -> None:
        """A parallel move, backwards: one may come last if no other has overwritten its source."""
        while moving:
            ready = [each for each in moving if self.holders[self.homes[each]] == NONE]
            register = ready[0] if ready else moving[0]
            moving.remove(register)
            real = self.places[register]
            if ready:
                self._insert_move(real, self.homes[register], self.types[register])
                self._release(real)
            else:
                self._spill(real)

    # Inserted instructions.

    def _slot(self, register: int) -> Address:
        slot = self.slots.get(register)
        if slot is None:
            type = self.types[register]
            spare = self.spare_slots.get(type)
            if spare and self.homes[register] == NONE:
                slot = spare.pop()
            else:
                slot = Address(NONE, 0, self.function.new_slot(SIZES[type], SIZES[type]))
            self.slots[register] = slot
        return slot

    def _insert(self, text: str, type: int, result: int, first: int) -> Instruction:
        instruction = Instruction(text, type, result, first, NONE)
        instruction.position = self.position
        self.code.append(instruction)
        return instruction

    def _insert_move(self, to: int, source: int, type: int) -> None:
        self._insert(self.machine.moves[type], type, to, source).kind = MOVE

    def _insert_load(self, real: int, register: int, type: int) -> None:
        self._insert(self.machine.loads[type], type, real, NONE).address = self._slot(register)

    def _store(self, register: int, real: int) -> None:
        type, slot = self.types[register], self._slot(register)
        self._insert(self.machine.stores[type], type, NONE, real).address = slot
        self.stored[register] = False
        if self.homes[register] == NONE and not self.function.calls_setjmp:
            self.spare_slots.setdefault(type, []).append(self.slots.pop(register))


def allocate_registers(function: MachineFunction, machine: Machine) -> None:
    allocator = Allocator(function, machine, find_homes(function, machine))
    for block in reversed(function.blocks):
        allocator.run_block(block)
