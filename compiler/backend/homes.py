"""The first half of register allocation: a home for each value that outlives a block.

Between blocks such a value is always at home, in one real register or in memory, so edges need no
repair. Within a block `allocation.py` may move it anywhere. Values that a phi connects are merged
where their lives do not overlap, and the most used take registers first.

Instruction n reads at time 2n and writes at 2n + 1.
"""

# Compiled by mypyc.

from bisect import bisect_left, bisect_right
from typing import Final, final

from compiler.backend.machine import (
    CALL,
    FINAL_COPY,
    FIRST_VIRTUAL,
    MOVE,
    NONE,
    PHI_MOVE,
    TIED,
    Machine,
    MachineBlock,
    MachineFunction,
)

MEMORY: Final = -2
KEPT_FOR_BLOCKS: Final = 2  # Registers of each class that are nobody's home; a jump reads two.
DEEPEST_LOOP: Final = 6
# Finding where values live takes this many steps an instruction, and then a few for each value
# that is left. One that would take more lives in memory, where that need not be known.
STEPS_AN_INSTRUCTION: Final = 40
STEPS_A_VALUE: Final = 40


@final
class Spans:
    """Disjoint spans of time, ascending. Each stops short of its end."""

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []

    def next_overlap(self, other: "Spans", time: int) -> tuple[int, int]:
        """The first stretch that both hold after `time`, or (0, 0)."""
        mine, theirs = bisect_right(self.ends, time), bisect_right(other.ends, time)
        while mine < len(self.starts) and theirs < len(other.starts):
            if self.ends[mine] <= other.starts[theirs]:
                mine = bisect_right(self.ends, other.starts[theirs], mine)
            elif other.ends[theirs] <= self.starts[mine]:
                theirs = bisect_right(other.ends, self.starts[mine], theirs)
            else:
                start = max(self.starts[mine], other.starts[theirs])
                return start, min(self.ends[mine], other.ends[theirs])
        return 0, 0

    def add(self, start: int, end: int) -> None:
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
    """One or more virtual registers that share a home."""

    def __init__(self, register: int) -> None:
        self.members = [register]
        self.times: list[int] = []  # Of its reads and writes, ascending.
        self.blocks: list[int] = []  # The block of each of those.
        self.weight = 0
        self.spans = Spans()  # Empty if they are not known.
        self.exits: list[int] = []  # The blocks that it outlives.


def by_weight(web: Web) -> int:
    return -web.weight


def by_frequency(pair: tuple[int, int, int]) -> int:
    return -pair[0]


@final
class Survey:
    """What one pass over a function tells both halves of the allocator."""

    def __init__(self, function: MachineFunction) -> None:
        count = len(function.types)
        self.homes = [NONE] * count  # NONE for what stays within a block.
        self.hints = [NONE] * count  # The real register that it is a copy of.
        self.births = [0] * count  # The time when it is first named.
        self.calls: list[int] = []  # Their times.
        self.starts: list[int] = []  # Of each block, and of the end.
        self.shared: list[int] = []  # The registers that outlive a block.
        time = 2
        for block in function.blocks:
            start = time
            self.starts.append(start)
            time += 2
            for instruction in block.instructions:
                self._see(instruction.first, start, time)
                self._see(instruction.second, start, time)
                self._see(instruction.base, start, time)
                self._see(instruction.index, start, time)
                self._see(instruction.result, start, time)
                kind = instruction.kind
                if kind == CALL:
                    self.calls.append(time)
                elif kind == PHI_MOVE:
                    self._share(instruction.first)
                    self._share(instruction.result)
                elif kind == MOVE:
                    first = instruction.first
                    self.hints[instruction.result] = (
                        first if first < FIRST_VIRTUAL else self.hints[first]
                    )
                time += 2
        self.starts.append(time)

    def _see(self, register: int, start: int, time: int) -> None:
        if register >= FIRST_VIRTUAL:
            birth = self.births[register]
            if birth == 0:
                self.births[register] = time
            elif birth < start:
                self._share(register)

    def _share(self, register: int) -> None:
        if self.homes[register] == NONE:
            self.homes[register] = MEMORY
            self.shared.append(register)


@final
class HomeFinder:
    def __init__(self, function: MachineFunction, machine: Machine, survey: Survey) -> None:
        self.function = function
        self.machine = machine
        self.survey = survey
        self.webs = {register: Web(register) for register in survey.shared}
        self.frequencies = estimate_frequencies(function.blocks)
        self.copies: list[tuple[int, int, int]] = []  # A frequency and two registers.
        self.equalities: dict[int, tuple[int, int]] = {}  # By time: what is copied, and a limit.
        self.call_weights = [0]  # The sum of the frequencies of the calls before each.
        self.steps = STEPS_AN_INSTRUCTION * survey.starts[-1] // 2
        # By block, the last register found to be live on entry, live on exit, or written.
        self.live_in = [NONE] * len(function.blocks)
        self.live_out = [NONE] * len(function.blocks)
        self.written = [NONE] * len(function.blocks)

    def run(self) -> None:
        for block in self.function.blocks:
            self._record(block)
        webs = sorted(self.webs.values(), key=by_weight)
        for web in webs:
            if self._find_exits(web):
                self._find_spans(web)
        self.copies.sort(key=by_frequency)
        merged = False
        for _, first, second in self.copies:
            merged = self._merge(self.webs[first], self.webs[second]) or merged
        if merged:
            self._rename()
        taken = [Spans() for _ in range(FIRST_VIRTUAL)]
        for web in sorted(webs, key=by_weight):
            if web.members and web.spans.starts:
                self._settle(web, taken)

    def _record(self, block: MachineBlock) -> None:
        homes, frequency = self.survey.homes, self.frequencies[block.index]
        time = self.survey.starts[block.index] + 2
        for instruction in block.instructions:
            first, result = instruction.first, instruction.result
            self._note(first, time, block)
            self._note(instruction.second, time, block)
            self._note(instruction.base, time, block)
            self._note(instruction.index, time, block)
            self._note(result, time + 1, block)
            if instruction.kind == CALL:
                self.call_weights.append(self.call_weights[-1] + frequency)
            elif instruction.kind == PHI_MOVE:
                self.copies.append((2 * frequency, result, first))
                if instruction.flags & FINAL_COPY:
                    self.equalities[time + 1] = (first, self.survey.starts[block.index + 1])
            elif instruction.flags & TIED and homes[first] != NONE and homes[result] != NONE:
                self.copies.append((frequency, result, first))
            time += 2

    def _note(self, register: int, time: int, block: MachineBlock) -> None:
        if register >= FIRST_VIRTUAL and self.survey.homes[register] != NONE:
            web = self.webs[register]
            web.times.append(time)
            web.blocks.append(block.index)
            web.weight += self.frequencies[block.index]

    def _find_exits(self, web: Web) -> bool:
        """Walk back from its reads to its writes. False if that takes too long."""
        register = web.members[0]
        waiting: list[int] = []
        for number, index in enumerate(web.blocks):
            if web.times[number] & 1:
                self.written[index] = register
            elif self.written[index] != register and self.live_in[index] != register:
                self.live_in[index] = register
                waiting.append(index)
        self.steps = max(self.steps, 0) + STEPS_A_VALUE
        while waiting:
            predecessors = self.function.blocks[waiting.pop()].predecessors
            self.steps -= len(predecessors)
            if self.steps < 0:
                return False
            for block in predecessors:
                index = block.index
                if self.live_out[index] != register:
                    self.live_out[index] = register
                    web.exits.append(index)
                    if self.written[index] != register and self.live_in[index] != register:
                        self.live_in[index] = register
                        waiting.append(index)
        return True

    def _find_spans(self, web: Web) -> None:
        register, starts = web.members[0], self.survey.starts
        number = 0
        for index in sorted({*web.blocks, *web.exits}):
            start = end = starts[index]
            while number < len(web.blocks) and web.blocks[number] == index:
                time = web.times[number]
                if time & 1:
                    if end > start:
                        web.spans.add(start, end)
                    start = time
                end = time + 1
                number += 1
            web.spans.add(start, starts[index + 1] if self.live_out[index] == register else end)

    def _merge(self, web: Web, other: Web) -> bool:
        function = self.function
        if web is other or not web.spans.starts or not other.spans.starts:
            return False
        one, another = web.members[0], other.members[0]
        if function.types[one] != function.types[another] or self._interfere(web, other):
            return False
        if function.limits.get(one) != function.limits.get(another):
            return False
        if len(web.members) < len(other.members):
            web, other = other, web
        web.spans.add_all(other.spans)
        web.exits += other.exits
        web.weight += other.weight
        web.members += other.members
        for register in other.members:
            self.webs[register] = web
        other.members = []
        return True

    def _interfere(self, web: Web, other: Web) -> bool:
        """From a phi's copy to the end of that block, both may live, as they are equal."""
        start, end = web.spans.next_overlap(other.spans, 0)
        while end:
            source, limit = self.equalities.get(start, (NONE, 0))
            if end > limit or (self.webs[source] is not web and self.webs[source] is not other):
                return True
            start, end = web.spans.next_overlap(other.spans, end)
        return False

    def _rename(self) -> None:
        names = {register: web.members[0] for register, web in self.webs.items()}
        for block in self.function.blocks:
            for each in block.instructions:
                each.result = names.get(each.result, each.result)
                each.first = names.get(each.first, each.first)
                each.second = names.get(each.second, each.second)
                each.base = names.get(each.base, each.base)
                each.index = names.get(each.index, each.index)

    def _cost_of_calls(self, spans: Spans) -> int:
        """That of keeping a value in a register that calls overwrite: a store and a load each."""
        cost, calls = 0, self.survey.calls
        for number, start in enumerate(spans.starts):
            first, last = (
                bisect_right(calls, start - 1),
                bisect_right(calls, spans.ends[number] - 2),
            )
            cost += 2 * (self.call_weights[max(first, last)] - self.call_weights[first])
        return cost

    def _candidates(self, web: Web) -> list[int]:
        machine = self.machine
        order = machine.order(self.function.types[web.members[0]])[KEPT_FOR_BLOCKS:]
        saved = [register for register in order if machine.saved >> register & 1]
        hints = [self.survey.hints[member] for member in web.members]
        # Those that blocks like least come first.
        others = [register for register in order[::-1] if register not in saved]
        others = [register for register in others if register in hints] + others
        cost = self._cost_of_calls(web.spans)
        if cost == 0:
            return others + saved
        return saved + others if cost < web.weight else saved

    def _settle(self, web: Web, taken: list[Spans]) -> None:
        register = web.members[0]
        limit = self.function.limits.get(register, -1)
        for home in self._candidates(web):
            if limit >> home & 1 and taken[home].next_overlap(web.spans, 0)[1] == 0:
                taken[home].add_all(web.spans)
                self.survey.homes[register] = home
                for index in web.exits:
                    self.function.blocks[index].live_out.append(register)
                return


def estimate_frequencies(blocks: list[MachineBlock]) -> list[int]:
    """A jump backwards makes a loop of the blocks that it spans."""
    changes = [0] * (len(blocks) + 1)
    for block in blocks:
        last = -1
        for before in block.predecessors:
            last = max(last, before.index)
        if last >= block.index:
            changes[block.index] += 1
            changes[last + 1] -= 1
    frequencies, depth = [], 0
    for block in blocks:
        depth += changes[block.index]
        frequencies.append(1 << 3 * min(depth, DEEPEST_LOOP))
    return frequencies


def find_homes(function: MachineFunction, machine: Machine) -> Survey:
    survey = Survey(function)
    # When setjmp returns again, only memory of a value's own still holds it.
    if survey.shared and not function.calls_setjmp:
        HomeFinder(function, machine, survey).run()
    return survey
