"""What registers hold where paths meet, and the moves, loads and stores that edges then need.

A block with one predecessor carries on from it. Where several meet, the most frequent decide. A
loop starts with the values that it uses in their homes, and with others only as room allows.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.backend.flow import edge_frequency, first_jump, split_edge
from compiler.backend.holding import DEAD, FORESIGHT, LATER, Holding, lowest_of
from compiler.backend.machine import FIRST_VIRTUAL, NONE, Instruction, Loop, MachineBlock
from compiler.backend.survey import MEMORY
from compiler.backend.webs import Web
from compiler.ir.types import F32


@final
class State:
    """Values, and the real register of each."""

    def __init__(self, registers: list[int], reals: list[int], dirty: int) -> None:
        self.registers = registers
        self.reals = reals
        self.dirty = dirty


EMPTY: Final = State([], [], 0)


@final
class Joins:
    def __init__(self, holding: Holding) -> None:
        self.holding = holding
        self.survey = holding.survey
        count = len(self.survey.order)
        self.entries = [EMPTY] * count
        self.exits = [EMPTY] * count
        self.marks = [NONE] * len(holding.types)  # The last block that each was found to enter.

    def _state(self) -> State:
        holding = self.holding
        occupied = holding.occupied
        if not occupied:
            return EMPTY
        state = State([], [], holding.dirty)
        while occupied:
            real = lowest_of(occupied)
            occupied &= occupied - 1
            state.registers.append(holding.holders[real])
            state.reals.append(real)
        return state

    def leave(self, block: MachineBlock) -> None:
        state = self.exits[block.index] = self._state()
        for real in state.reals:
            self.holding.release(real)

    def enter(self, block: MachineBlock) -> None:
        """The next reads of values must be known."""
        if not block.live_in:
            return
        before = [each for each in block.predecessors if each.index < block.index]
        if len(before) == 1:
            self._carry_on(self.exits[before[0].index])
        elif before:
            self._vote(block, before)
        if len(before) < len(block.predecessors):
            loop = block.loop
            if loop is not None and loop.header is block:
                self._enter_loop(loop)
            else:
                self._soil(self.holding.occupied)
        self.entries[block.index] = self._state()

    def _carry_on(self, state: State) -> None:
        holding = self.holding
        for number, register in enumerate(state.registers):
            if holding.nexts[register] != DEAD:
                holding.assign(register, state.reals[number])
        holding.dirty = state.dirty & holding.occupied

    def _soil(self, mask: int) -> None:
        holding = self.holding
        while mask:
            real = lowest_of(mask)
            mask &= mask - 1
            if self.survey.recipes[holding.holders[real]] is None:
                holding.dirty |= 1 << real

    def _vote(self, block: MachineBlock, before: list[MachineBlock]) -> None:
        holding = self.holding
        votes: dict[int, float] = {}  # By value and real register.
        held: dict[int, float] = {}
        dirty: dict[int, float] = {}
        total = 0.0
        for source in before:
            weight, state = edge_frequency(source, block) + 1e-9, self.exits[source.index]
            total += weight
            for number, register in enumerate(state.registers):
                if holding.nexts[register] != DEAD:
                    real = state.reals[number]
                    key = register * FIRST_VIRTUAL + real
                    bonus = 1.6 if real == holding.homes[register] else 1.0
                    votes[key] = votes.get(key, 0.0) + weight * bonus
                    held[register] = held.get(register, 0.0) + weight
                    if state.dirty >> real & 1:
                        dirty[register] = dirty.get(register, 0.0) + weight
        ranked = [key for _, key in sorted([(-weight, key) for key, weight in votes.items()])]
        losers = []
        for key in ranked:
            register, real = key // FIRST_VIRTUAL, key % FIRST_VIRTUAL
            if holding.places[register] == NONE:
                if not self._is_worth_holding(register, real, held[register] / total):
                    continue
                if holding.holders[real] == NONE:
                    holding.assign(register, real)
                else:
                    losers.append(register)
        for register in losers:
            free = self.survey.allowed(register) & holding.cheap() & ~holding.occupied
            if free and holding.places[register] == NONE:
                holding.assign(register, holding.choose(register, ~free, 0, 0))
        for register, weight in dirty.items():
            if holding.places[register] != NONE and weight > total * 0.2:
                holding.dirty |= 1 << holding.places[register]

    def _is_worth_holding(self, register: int, real: int, share: float) -> bool:
        """`share` is how often it arrives in some register; otherwise an edge must load it."""
        holding = self.holding
        if share > 0.9999:
            return True
        block, next_read = holding.block, holding.nexts[register]
        if next_read == LATER:
            if holding.homes[register] == MEMORY or share <= 0.6:
                return False
            next_read = block.end - 1
        elif share < 0.45:
            return False
        until = min(next_read + 1, block.start + FORESIGHT)
        return not self.survey.named_within(block.start, until) >> real & 1

    # Loops.

    def _enter_loop(self, loop: Loop) -> None:
        holding, names = self.holding, self.survey.names
        arrived = self._state()
        was = {each: arrived.reals[number] for number, each in enumerate(arrived.registers)}
        for real in arrived.reals:
            holding.release(real)
        ranked = []
        for register in loop.header.live_in:
            web = holding.webs.of[register]
            if holding.nexts[names[register]] != DEAD:
                weight = web.weight_within(loop)
                if weight > loop.entries or web.register in was:
                    ranked.append((-weight, web.register))
        ranked.sort()
        others = []
        for negated, register in ranked:
            web, home = holding.webs.of[register], holding.homes[register]
            is_free = home >= 0 and holding.holders[home] == NONE
            if is_free and -negated > self._cost_of_holes(web, loop):
                holding.assign(register, home)
            else:
                others.append(register)
        room = loop.room[:]
        for register in others:
            is_float = int(holding.types[register] >= F32)
            if room[is_float] > 0 and self._lodge(register, loop, was.get(register, NONE)):
                room[is_float] -= 1
        for _, register in ranked:
            if holding.places[register] != NONE:
                was_dirty = register in was and arrived.dirty >> was[register] & 1 != 0
                if self._is_dirty_in(holding.webs.of[register], loop, was_dirty):
                    holding.dirty |= 1 << holding.places[register]

    def _cost_of_holes(self, web: Web, loop: Loop) -> float:
        cost = 0.0
        for time, each in web.holes[:200]:
            if loop.start <= time < loop.end:
                cost += each
        return cost

    def _lodge(self, register: int, loop: Loop, was: int) -> bool:
        """Give a value a register that the plan leaves free for all of a loop, if there is one."""
        holding = self.holding
        free = self.survey.allowed(register) & ~(loop.taken | holding.occupied)
        is_used = holding.webs.of[register].weight_within(loop) > loop.entries
        if not is_used:
            free &= holding.cheap()
        home = holding.homes[register]
        if home >= 0 and free >> home & 1:
            real = home
        elif was != NONE and free >> was & 1:
            real = was
        else:
            free = free & ~loop.idle or (free if is_used else 0)
            if not free:
                return False
            real = holding.best_of(free & holding.cheap() or free, register, 0, 0)
        holding.assign(register, real)
        if is_used:
            holding.homes[register] = real
        return True

    def _is_dirty_in(self, web: Web, loop: Loop, was_dirty: bool) -> bool:
        """What a loop may evict but does not change is better stored before it."""
        if self.survey.recipes[web.register] is not None:
            return False
        return web.is_written_within(loop) or (was_dirty and web.weight_within(loop) == 0.0)

    # Edges.

    def mend_edges(self) -> None:
        holding, names = self.holding, self.survey.names
        holding.position = None
        for block in self.survey.order:
            sources = block.predecessors
            if not block.live_in or (len(sources) == 1 and not self._starts_afresh(block)):
                continue
            for register in block.live_in:
                self.marks[names[register]] = block.index
            for source in sources:
                holding.code = []
                self._mend(source, block)
                if holding.code:
                    self._put_on_edge(holding.code, source, block)

    def _starts_afresh(self, block: MachineBlock) -> bool:
        return block.predecessors[0].index >= block.index

    def _mend(self, source: MachineBlock, target: MachineBlock) -> None:
        holding = self.holding
        have, want = self.exits[source.index], self.entries[target.index]
        places = holding.places  # They are all NONE by now.
        for number, register in enumerate(want.registers):
            places[register] = want.reals[number]
        moves: list[tuple[int, int, int]] = []
        busy = 0
        for number, register in enumerate(have.registers):
            real, to = have.reals[number], places[register]
            is_saved = to != NONE and want.dirty >> to & 1 != 0
            if have.dirty >> real & 1 and not is_saved and self.marks[register] == target.index:
                holding.insert_store(register, real, edge_frequency(source, target))
            if to != NONE:
                busy |= 1 << real | 1 << to
                places[register] = NONE
                if to != real:
                    moves.append((register, real, to))
        self._shuffle(moves, busy, edge_frequency(source, target))
        for register in want.registers:
            if places[register] != NONE:
                holding.insert_load(places[register], register)
                places[register] = NONE

    def _shuffle(self, moves: list[tuple[int, int, int]], busy: int, frequency: float) -> None:
        """Make moves as if at once. A cycle is broken by a free register, or through memory."""
        holding = self.holding
        while moves:
            sources = 0
            for _, real, _ in moves:
                sources |= 1 << real
            blocked = [move for move in moves if sources >> move[2] & 1]
            for register, real, to in moves:
                if not sources >> to & 1:
                    holding.insert_move(to, real, holding.types[register])
            if len(blocked) == len(moves):
                register, real, to = blocked.pop()
                spare = self.survey.allowed(register) & ~(busy | holding.machine.saved)
                if spare:
                    holding.insert_move(lowest_of(spare), real, holding.types[register])
                    blocked.insert(0, (register, lowest_of(spare), to))
                    busy |= 1 << lowest_of(spare)
                else:
                    if self.survey.recipes[register] is None:
                        holding.insert_store(register, real, frequency)
                    holding.places[register] = to
            moves = blocked

    def _put_on_edge(
        self, code: list[Instruction], source: MachineBlock, target: MachineBlock
    ) -> None:
        if len(target.predecessors) == 1:
            target.instructions[:0] = code
            return
        place = first_jump(source)
        if len(source.successors) > 1 or place < len(source.instructions) - 1:
            source, place = split_edge(self.survey.function, self.survey.machine, source, target), 0
        source.instructions[place:place] = code
