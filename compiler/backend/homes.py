"""The plan of register allocation: a home for each web, the most valuable first.

A life is cut at reads, writes and the ends of blocks. A home may be taken for some of those
pieces, by a call or a better web, and each such hole costs a reload. So a value that only cold
calls disturb gets a register that they overwrite. A loop that does not name a web is one piece,
as cheap as the loop is seldom entered. The plan is advice: `allocation.py` does what it must.
"""

# Compiled by mypyc.

from bisect import bisect_left
from math import sqrt
from typing import Final, final

from compiler.backend.machine import FIRST_VIRTUAL, NONE, Loop, MachineBlock
from compiler.backend.survey import MEMORY
from compiler.backend.webs import Web, Webs
from compiler.ir.types import F32

STEPS_A_TIME: Final = 100  # Past this budget, long lives get no home.
LONG_PIECE: Final = 60
DEEPEST_NEST: Final = 8
SLIGHT: Final = 1e-4
EVERY: Final = -1


def count_bits(mask: int) -> int:
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


def by_priority(web: Web) -> float:
    return -web.priority


@final
class Piece:
    def __init__(self, start: int, end: int, taken: int, cost: float) -> None:
        self.start = start
        self.end = end  # Equal to `start` if it stands for those who are idle in a loop.
        self.taken = taken
        self.cost = cost
        self.is_full = False  # Temporaries and better webs leave no register at some time in it.
        self.idle_in: Loop | None = None


@final
class Planner:
    """For one class of registers."""

    def __init__(self, webs: Webs, registers: list[int], is_float: bool) -> None:
        self.webs = webs
        self.survey = webs.survey
        self.machine = webs.survey.machine
        self.is_float = is_float
        saved = self.machine.saved
        scratch = [real for real in registers if not saved >> real & 1]
        # Temporaries like the first two best.
        self.registers = scratch[2:] + scratch[1:2] + scratch[:1]
        self.registers += [real for real in registers if saved >> real & 1]
        self.unpaid = saved & ~self.survey.function.written
        self.steps = STEPS_A_TIME * len(self.survey.busy)
        self.costs = [0.0] * FIRST_VIRTUAL
        # How many registers temporaries and homes leave free, by time and at worst in each block.
        self.room = [len(registers)] * len(self.survey.busy)
        self.least = [len(registers)] * len(self.survey.order)
        self.passing = [0] * len(self.survey.order)  # How many more are taken for whole blocks.
        self.coveted = [0] * len(self.survey.order)  # What is hinted at by webs that name it.

    def run(self, webs: list[Web]) -> None:
        self._count_temporaries()
        for web in webs:
            length = 0
            for number, start in enumerate(web.spans.starts):
                length += web.spans.ends[number] - start
            web.priority = web.weight / sqrt(sqrt(float(length + 20)))
            self._covet(web)
        for web in sorted(webs, key=by_priority):
            self._settle(web)
        self._measure_loops()

    def _count_temporaries(self) -> None:
        survey, room = self.survey, self.room
        types = survey.function.types
        changes = [0] * (len(room) + 1)
        for register in range(FIRST_VIRTUAL, len(types)):
            is_counted = survey.homes[register] == NONE and survey.names[register] == register
            if is_counted and (types[register] >= F32) == self.is_float:
                changes[survey.births[register]] += 1
                changes[survey.deaths[register]] -= 1
        own = self.machine.float_mask if self.is_float else survey.integer_mask
        live = fixed = named = 0
        for block in survey.order:
            least = len(self.registers)
            for time in range(block.start, block.end):
                live += changes[time]
                if survey.fixed[time] != fixed:
                    fixed = survey.fixed[time]
                    named = count_bits(fixed & own)
                room[time] -= live + named
                least = min(least, room[time])
            self.least[block.index] = least

    def _covet(self, web: Web) -> None:
        mask = 0
        for hint, _ in web.hints:
            if hint & hint - 1 == 0:
                mask |= hint
        if mask:
            for time in web.times:
                self.coveted[self.webs.blocks[time >> 1].index] |= mask

    def _settle(self, web: Web) -> None:
        pieces = self._cut(web)
        home = self._choose(web, pieces) if pieces else MEMORY
        self.survey.homes[web.register] = home
        if home == MEMORY:
            return
        bit = 1 << home
        self.unpaid &= ~bit
        for piece in pieces:
            if piece.taken & bit or piece.is_full:
                web.holes.append((piece.start, piece.cost))
            if piece.taken & bit:
                continue
            if piece.idle_in is not None:
                piece.idle_in.idle |= bit
            elif piece.end > piece.start:
                self._take(piece.start, piece.end, bit)

    # Pieces.

    def _cut(self, web: Web) -> list[Piece]:
        """Empty if that takes too long."""
        pieces: list[Piece] = []
        times, blocks = web.times, self.webs.blocks
        time = following = 0
        around = blocks[web.spans.starts[0] >> 1].loop
        while around is not None and len(pieces) < DEEPEST_NEST:
            pieces.append(Piece(0, 0, around.idle, around.entries))
            around = around.parent
        for number, start in enumerate(web.spans.starts):
            time, end = max(time, start), web.spans.ends[number]
            while time < end:
                block = blocks[time >> 1]
                loop = block.loop
                if loop is not None and time == loop.start:
                    next_place = bisect_left(times, time)
                    if next_place == len(times) or times[next_place] >= loop.end:
                        pieces.append(Piece(time, loop.end, loop.taken | loop.idle, loop.entries))
                        pieces[-1].idle_in = loop
                        time = loop.end
                        continue
                    pieces.append(Piece(0, 0, loop.idle, loop.entries))
                while following < len(times) and (times[following] < time or times[following] & 1):
                    following += 1
                stop = min(end, block.end)
                if following < len(times):
                    stop = min(stop, times[following] + 1)
                if self.steps < 0 and stop - time > LONG_PIECE:
                    return []
                pieces.append(self._piece(block, time, stop))
                time = stop
        return pieces

    def _piece(self, block: MachineBlock, start: int, end: int) -> Piece:
        taken, least = block.taken, self.least[block.index]
        if start != block.start or end != block.end:
            self.steps -= end - start
            taken, least, busy, room = block.through, FIRST_VIRTUAL, self.survey.busy, self.room
            for time in range(start, end):
                least = min(least, room[time])
                taken |= busy[time]
        piece = Piece(start, end, taken, block.frequency)
        piece.is_full = least <= self.passing[block.index]
        return piece

    def _take(self, start: int, end: int, bit: int) -> None:
        block = self.webs.blocks[start >> 1]
        index = block.index
        if start == block.start and end == block.end:
            block.through |= bit
            self.passing[index] += 1
        else:
            busy, room, least = self.survey.busy, self.room, self.least[index]
            for time in range(start, end):
                busy[time] |= bit
                room[time] -= 1
                least = min(least, room[time])
            self.least[index] = least
        block.taken |= bit
        take_in_loops(block.loop, bit)

    # Costs.

    def _choose(self, web: Web, pieces: list[Piece]) -> int:
        survey, machine, costs = self.survey, self.machine, self.costs
        by_mask: dict[int, float] = {}
        coveted = 0
        for piece in pieces:
            coveted |= self.coveted[self.webs.blocks[piece.start >> 1].index] if piece.end else 0
            taken = EVERY if piece.is_full else piece.taken
            if taken:
                by_mask[taken] = by_mask.get(taken, 0.0) + piece.cost
        for real in self.registers:
            costs[real] = 0.0
        for mask, cost in by_mask.items():
            self._charge(mask, cost)
        recipe = survey.recipes[web.register]
        stores = web.write_weight if recipe is None else 0.0
        for real in self.registers:
            costs[real] += min(costs[real], stores)
        self._charge(self.unpaid, machine.save_cost)
        self._charge(coveted, SLIGHT)
        self._charge(
            ~machine.short_registers, machine.long_cost * len(web.times) * survey.size_worth
        )
        for mask, weight in web.hints:
            self._charge(mask, -weight * machine.move_cost)
        for partner, weight in web.partners:
            home = survey.homes[survey.names[partner]]
            if home >= 0:
                costs[home] -= weight * machine.move_cost
        best, lowest = MEMORY, self._cost_in_memory(web)
        allowed = survey.allowed(web.register)
        for real in self.registers:
            if costs[real] < lowest and allowed >> real & 1:
                best, lowest = real, costs[real]
        return best

    def _charge(self, mask: int, cost: float) -> None:
        if mask:
            for real in self.registers:
                if mask >> real & 1:
                    self.costs[real] += cost

    def _cost_in_memory(self, web: Web) -> float:
        cost = web.weight - web.copy_weight * self.machine.move_cost
        recipe = self.survey.recipes[web.register]
        if recipe is None:
            return (
                cost + 2 * SLIGHT + len(web.times) * self.survey.size_worth * self.machine.long_cost
            )
        # It must be made once in any case.
        block = self.webs.blocks[web.spans.starts[0] >> 1]
        loop = block.loop
        once = loop.entries if loop is not None and web.floor == loop.start else block.frequency
        price = max(self.machine.price(recipe), 1)
        return price * (web.weight - web.write_weight - once) - (web.weight - cost)

    def _measure_loops(self) -> None:
        for block in self.survey.order:
            loop = block.loop
            if loop is not None and block.frequency > loop.entries:
                room = self.least[block.index] - self.passing[block.index]
                loop.room[self.is_float] = min(loop.room[self.is_float], room)
        for loop in reversed(self.survey.function.loops):
            parent = loop.parent
            if parent is not None:
                parent.room[self.is_float] = min(
                    parent.room[self.is_float], loop.room[self.is_float]
                )


def take_in_loops(loop: Loop | None, mask: int) -> None:
    while loop is not None and mask & ~loop.taken:
        loop.taken |= mask
        loop = loop.parent


def find_homes(webs: Webs) -> None:
    survey = webs.survey
    survey.busy = survey.fixed[:]
    for block in survey.order:
        take_in_loops(block.loop, block.taken)
    types = survey.function.types
    integers = [web for web in webs.all if types[web.register] < F32]
    if integers:
        Planner(webs, survey.integers, False).run(integers)
    if len(integers) < len(webs.all):
        floats = [web for web in webs.all if types[web.register] >= F32]
        Planner(webs, survey.machine.floats, True).run(floats)
