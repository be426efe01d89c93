"""Webs: the values that outlive a block or a call, where each lives, and which become one.

Registers that a copy or a two-address instruction connects are merged unless their lives overlap.
Equal constants are merged within a loop, or along a path that nothing joins.
"""

# Compiled by mypyc.

from bisect import bisect_left, bisect_right
from typing import Final, final

from compiler.backend.machine import (
    COMMUTES,
    FIRST_VIRTUAL,
    LAZY,
    MOVE,
    NONE,
    PHI_MOVE,
    TIED,
    Instruction,
    Loop,
    MachineBlock,
)
from compiler.backend.survey import Survey

# Finding where values live takes this many steps an instruction, and then a few for each value
# that is left. One that would take more lives in memory, where that need not be known.
STEPS_AN_INSTRUCTION: Final = 60
STEPS_A_VALUE: Final = 40
LONGEST_LOOP_FOR_CONSTANTS: Final = 1200  # In times.


@final
class Spans:
    """Disjoint spans of time, ascending. Each stops short of its end."""

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []

    def overlaps(self, other: "Spans") -> bool:
        mine = theirs = 0
        while mine < len(self.starts) and theirs < len(other.starts):
            if self.ends[mine] <= other.starts[theirs]:
                mine = bisect_right(self.ends, other.starts[theirs], mine)
            elif other.ends[theirs] <= self.starts[mine]:
                theirs = bisect_right(other.ends, self.starts[mine], theirs)
            else:
                return True
        return False

    def add(self, start: int, end: int) -> None:
        if not self.ends or self.ends[-1] < start:
            self.starts.append(start)
            self.ends.append(end)
        elif self.ends[-1] == start:
            self.ends[-1] = end
        else:
            first, last = bisect_left(self.ends, start), bisect_right(self.starts, end)
            if first < last:
                start, end = min(start, self.starts[first]), max(end, self.ends[last - 1])
            self.starts[first:last] = [start]
            self.ends[first:last] = [end]

    def add_all(self, other: "Spans") -> None:
        for number, start in enumerate(other.starts):
            self.add(start, other.ends[number])


@final
class Web:
    """One or more virtual registers that share a home. Weights are sums of frequencies."""

    def __init__(self, register: int) -> None:
        self.register = register
        self.members = [register]
        self.times: list[int] = []  # Of its reads and writes, ascending.
        self.weight = 0.0  # Of those.
        self.write_weight = 0.0
        self.copy_weight = 0.0  # Of the moves in which a load or a store would do as well.
        self.floor = 0  # A constant does not live before this time.
        self.spans = Spans()  # Empty if they are not known.
        self.hints: list[tuple[int, float]] = []  # Masks of real registers, and what each saves.
        self.partners: list[tuple[int, float]] = []  # Likewise, registers whose homes it likes.
        self.holes: list[tuple[int, float]] = []  # When its home is not to be had, at what cost.
        self.sums: list[float] = []  # The weight before each of its times.
        self.writes: list[int] = []  # Those of its times.
        self.priority = 0.0

    def weight_within(self, loop: Loop) -> float:
        first, last = bisect_left(self.times, loop.start), bisect_left(self.times, loop.end)
        return self.sums[last] - self.sums[first]

    def is_written_within(self, loop: Loop) -> bool:
        return bisect_left(self.writes, loop.start) < bisect_left(self.writes, loop.end)


def by_weight(web: Web) -> float:
    return -web.weight


def by_frequency(copy: tuple[float, int, int]) -> float:
    return -copy[0]


@final
class Webs:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.of: dict[int, Web] = {}  # By register.
        self.all: list[Web] = []  # Those whose spans are known.
        self.blocks: list[MachineBlock] = []  # By half the time.
        self.copies: list[tuple[float, int, int]] = []  # A frequency and two registers.
        self.origins: dict[int, int] = {}  # The real register or web that a temporary comes from.
        self.floors: dict[int, int] = {}
        self.steps = STEPS_AN_INSTRUCTION * len(survey.fixed) // 2
        # By block, the last register found to be live on entry, live on exit, or written.
        self.live_in = [NONE] * len(survey.order)
        self.live_out = [NONE] * len(survey.order)
        self.written = [NONE] * len(survey.order)

    def find(self, shares_constants: bool) -> None:
        survey = self.survey
        for block in survey.order:
            self.blocks += [block] * (len(block.instructions) + 1)
        if shares_constants:
            self._share_constants()
        if not survey.shared:
            return
        for register in survey.shared:
            if survey.names[register] == register:
                web = self.of[register] = Web(register)
                web.floor = self.floors.get(register, 0)
        for block in survey.order:
            self._record(block)
        webs = sorted(self.of.values(), key=by_weight)
        for web in webs:
            # When setjmp returns again, only memory of a value's own still holds it.
            if survey.function.calls_setjmp or not self._trace(web):
                survey.is_untracked[web.register] = True
        self.copies.sort(key=by_frequency)
        for frequency, first, second in self.copies:
            self._merge(self.of[first], self.of[second], frequency)
        for web in webs:
            if web.members and web.spans.starts:
                self._finish(web)

    def _finish(self, web: Web) -> None:
        self.all.append(web)
        web.times.sort()
        total = 0.0
        web.sums.append(total)
        for time in web.times:
            total += self.blocks[time >> 1].frequency
            web.sums.append(total)
            if time & 1:
                web.writes.append(time)

    # Constants.

    def _share_constants(self) -> None:
        survey = self.survey
        roots = [0] * len(survey.order)
        for block in survey.order:
            before = block.predecessors
            continues = len(before) == 1 and before[0].index < block.index
            roots[block.index] = roots[before[0].index] if continues else block.start
        known: dict[tuple[int, int, str, str, object], int] = {}
        for register in reversed(survey.constants):
            recipe = survey.recipes[register]
            if recipe is None or not self._is_worth_sharing(register, recipe):
                continue
            block = self.blocks[survey.births[register] >> 1]
            loop = self._loop_to_leave(block)
            address = recipe.address
            where = None if address is None else (address.slot, address.symbol, address.offset)
            region = roots[block.index] if loop is None else loop.start + 1
            type = 16 * survey.function.types[register] + recipe.type
            first = known.setdefault((region, type, recipe.text, recipe.immediate, where), register)
            if first != register or loop is not None:
                survey.names[register] = first
                survey.share(first)
                self.floors[first] = survey.births[first] if loop is None else loop.start
                recipe.kind = LAZY
                original = survey.recipes[first]
                assert original is not None
                original.kind = LAZY

    def _is_worth_sharing(self, register: int, recipe: Instruction) -> bool:
        survey = self.survey
        if survey.homes[register] != NONE or register in survey.function.limits:
            return False
        cost = survey.machine.price(recipe)
        return cost > 1 or (cost == 1 and not survey.is_copied[register])

    def _loop_to_leave(self, block: MachineBlock) -> Loop | None:
        loop = block.loop
        if loop is None or block.frequency <= loop.entries or block.is_for_size:
            return None
        while loop.parent is not None:
            if loop.parent.end - loop.parent.start > LONGEST_LOOP_FOR_CONSTANTS:
                break
            loop = loop.parent
        return loop

    # Reads, writes and copies.

    def _record(self, block: MachineBlock) -> None:
        time, frequency = block.start, block.frequency
        for each in block.instructions:
            time += 2
            result = each.result
            self._note(each.first, time, frequency)
            self._note(each.second, time, frequency)
            self._note(each.base, time, frequency)
            self._note(each.index, time, frequency)
            if each.kind == LAZY:
                web = self.of.get(result)
                if web is not None and (web.floor == 0 or web.floor == time + 1):
                    web.times.append(time + 1)
                continue
            self._note(result, time + 1, frequency)
            if each.kind == MOVE or each.kind == PHI_MOVE:
                self._relate(result, each.first, frequency, True)
            elif each.flags & TIED:
                if each.flags & COMMUTES and each.second != NONE:
                    self._relate(result, each.second, frequency * 0.6, False)
                self._relate(result, each.first, frequency * 0.9, False)

    def _note(self, register: int, time: int, frequency: float) -> None:
        if register >= FIRST_VIRTUAL:
            register = self.survey.names[register]
            if self.survey.homes[register] != NONE:
                web = self.of[register]
                web.times.append(time)
                web.weight += frequency
                if time & 1:
                    web.write_weight += frequency

    def _relate(self, result: int, source: int, frequency: float, is_move: bool) -> None:
        """The two would like one register. A temporary between stands for what it came from."""
        source = self.survey.names[source]
        to, web = self.of.get(result), self.of.get(source)
        if to is not None and web is not None:
            self.copies.append((frequency, result, source))
            return
        if is_move and to is not None:
            to.copy_weight += frequency * float(source < FIRST_VIRTUAL)
        elif is_move and web is not None:
            web.copy_weight += frequency
        if web is None and source >= FIRST_VIRTUAL:
            source = self.origins.get(source, NONE)
            web = self.of.get(source)
        if source == NONE:
            return
        if to is not None:
            if web is None:
                to.hints.append((1 << source, frequency))
            elif web is not to:
                to.partners.append((source, frequency))
                web.partners.append((result, frequency))
        elif result >= FIRST_VIRTUAL:
            self.origins[result] = source
            limit = self.survey.function.limits.get(result, 0)
            if web is not None and limit:
                web.hints.append((limit, frequency))
        elif web is not None:
            web.hints.append((1 << result, frequency))

    # Lives.

    def _trace(self, web: Web) -> bool:
        """Walk back from its reads to its writes. False if that takes too long."""
        register = web.register
        entered: list[MachineBlock] = []
        exits: list[MachineBlock] = []
        for time in web.times:
            index = self.blocks[time >> 1].index
            if time & 1:
                self.written[index] = register
            elif self.written[index] != register and self.live_in[index] != register:
                self.live_in[index] = register
                entered.append(self.blocks[time >> 1])
        self.steps = max(self.steps, 0) + STEPS_A_VALUE
        number = 0
        while number < len(entered):
            predecessors = entered[number].predecessors
            number += 1
            self.steps -= len(predecessors)
            if self.steps < 0:
                return False
            for block in predecessors:
                index = block.index
                if self.live_out[index] != register and block.end > web.floor:
                    self.live_out[index] = register
                    exits.append(block)
                    if self.written[index] != register and self.live_in[index] != register:
                        self.live_in[index] = register
                        entered.append(block)
        for block in entered:
            block.live_in.append(register)
        for block in exits:
            block.live_out.append(register)
        self._find_spans(web, exits)
        return True

    def _find_spans(self, web: Web, exits: list[MachineBlock]) -> None:
        times = web.times
        indices = [block.index for block in exits]
        for time in times:
            indices.append(self.blocks[time >> 1].index)
        indices.sort()
        number, previous = 0, NONE
        for index in indices:
            if index == previous:
                continue
            previous, block = index, self.survey.order[index]
            start = end = block.start
            while number < len(times) and times[number] < block.end:
                time = times[number]
                if time & 1:
                    if end > start:
                        web.spans.add(start, end)
                    start = time
                end = time + 1
                number += 1
            web.spans.add(start, block.end if self.live_out[index] == web.register else end)

    def _merge(self, web: Web, other: Web, frequency: float) -> None:
        if web is other:
            web.weight -= frequency
            return
        if not self._can_merge(web, other):
            web.partners.append((other.register, frequency))
            other.partners.append((web.register, frequency))
            return
        if len(web.times) < len(other.times):
            web, other = other, web
        self.survey.recipes[web.register] = None
        web.spans.add_all(other.spans)
        web.times += other.times
        web.weight += other.weight - frequency
        web.write_weight += other.write_weight - frequency
        web.copy_weight += other.copy_weight
        web.hints += other.hints
        web.partners += other.partners
        web.members += other.members
        for register in other.members:
            self.of[register] = web
            self.survey.names[register] = web.register
        other.members = []

    def _can_merge(self, web: Web, other: Web) -> bool:
        survey, one, another = self.survey, web.register, other.register
        types = survey.function.types
        if not web.spans.starts or not other.spans.starts or types[one] != types[another]:
            return False
        if _is_lazy(survey.recipes[one]) or _is_lazy(survey.recipes[another]):
            return False
        if survey.allowed(one) != survey.allowed(another):
            return False
        return not web.spans.overlaps(other.spans)


def _is_lazy(recipe: Instruction | None) -> bool:
    return recipe is not None and recipe.kind == LAZY
