"""Follows the addresses that take several instructions to form, such as `lui` and then `lw`.

The instruction that completes an address gets the reference, and the one that began it is
left out. Code then reads the same whether or not the linker has relaxed the pair into one.
"""

# Compiled by mypyc.

import itertools
from heapq import heappop, heappush
from typing import Final, final

from binutils.arch import lifting
from binutils.arch.lifting import CONTROL, MARK, THREAD_BASE, Op, Ref, Surroundings

# What an instruction does with its registers.
WRITE: Final = 0  # Anything else that sets `dest`.
HIGH: Final = 1
PC_HIGH: Final = 2
MOVE: Final = 3
ADD: Final = 4
OFFSET: Final = 5
ACCESS: Final = 6  # A load sets `dest`, and a store reads `other`.
TRANSFER: Final = 7
ADDRESS: Final = 8  # Sets `dest` to a whole address.
# ARM makes whole numbers first, and only their use shows which are distances.
NUMBER: Final = 9
UPPER_HALF: Final = 10
PLUS_PC: Final = 11  # With a `size`, it loads from the sum.
LOOKUP: Final = 12  # An access at the sum of `source` and `other`.

NO_REGISTER: Final = -1

# What a register holds: the upper part of an address, all of it, or either plus an index.
_UPPER: Final = 0
_WHOLE: Final = 1
_INDEXED: Final = 2
_NUMBER: Final = 3

_FIRST_UNLOADED: Final = THREAD_BASE >> 1  # Thread-local and external addresses do not wrap.

_REACH: Final = 0x1000  # Of the lower part.
_SLOTS: Final = 1 << 20  # Stack slots are numbered from here, as if they were registers.
_MOST_SLOTS: Final = 96
_MOST_VISITS: Final = 12


@final
class Effect:
    """`resolved` is the text with a `MARK` for the address, and `indexed` keeps the base too."""

    def __init__(self, kind: int, dest: int, source: int = NO_REGISTER, number: int = 0) -> None:
        self.kind = kind
        self.dest = dest
        self.source = source
        self.other = NO_REGISTER
        self.number = number
        self.size = 0
        self.resolved = ""
        self.indexed = ""
        self.then: Effect | None = None  # What it does to a second register.


NO_EFFECT: Final = Effect(WRITE, NO_REGISTER)


def writes(registers: list[int]) -> Effect:
    effect = NO_EFFECT
    for register in registers:
        first = Effect(WRITE, register)
        first.then = None if effect is NO_EFFECT else effect
        effect = first
    return effect


def address_in(register: int, address: int) -> Effect:
    return Effect(ADDRESS, register, NO_REGISTER, address)


def second_of_pair(first: Effect, register: int, distance: int, is_on_stack: bool) -> Effect:
    """For a load or store of two registers."""
    dest = NO_REGISTER if first.dest == NO_REGISTER else register
    second = Effect(ACCESS if is_on_stack else WRITE, dest, first.source, first.number + distance)
    second.other = register
    return second


@final
class _Value:
    def __init__(self, kind: int, number: int, is_certain: bool, origins: frozenset[int]) -> None:
        self.kind = kind
        self.number = number
        self.is_certain = is_certain  # To be an address, as what derives from the pc is.
        self.origins = origins  # The instructions that made it.


_NOWHERE: Final[frozenset[int]] = frozenset()
State = dict[int, _Value]


@final
class Tracker:
    """`clobbered` are the registers that a call may change."""

    def __init__(self, around: Surroundings, stack: int, clobbered: list[int]) -> None:
        self._around = around
        self._stack = stack
        self._clobbered = clobbered
        self._fixed: State = {}
        self.origins: set[int] = set()  # What distances count from: the GOT, the thread pointer.
        # What a load from the GOT gives: a whole address, or on MIPS the upper part of one.
        self.slots: dict[int, int] = {}
        self.pages: set[int] = set()
        # A call may not return, so what branches bring to the label after it counts first.
        self.doubts_calls = False
        self._ops: list[Op] = []
        self._effects: list[Effect] = []
        self._bases: set[int] = set()

    def fix(self, register: int, address: int) -> None:
        """This register holds the same address throughout the program."""
        self._fixed[register] = _Value(_WHOLE, address, True, _NOWHERE)

    def resolve(self, ops: list[Op], effects: list[Effect]) -> None:
        self._ops, self._effects, self._bases = ops, effects, set()
        index_at = {op.address: index for index, op in enumerate(ops)}
        leaders = {0}
        for index, op in enumerate(ops):
            if op.flow >= lifting.BRANCH:
                leaders.add(index + 1)
                leaders.add(index_at.get(op.destination, 0))
        starts = sorted(leaders | {len(ops)})
        ends = dict(itertools.pairwise(starts))
        for start, state in self._settle(ends, index_at).items():
            self._run(start, ends[start], state, True)
        for index in self._bases:
            for ref in ops[index].refs:
                ref.is_base = True

    def _settle(self, ends: dict[int, int], index_at: dict[int, int]) -> dict[int, State]:
        """The state at the start of each block."""
        states: dict[int, State] = {}
        visits: dict[int, int] = {}
        switch: State = {}
        for root in ends:
            if root in states or self._is_padding(root, ends[root]):
                continue
            # No branch leads here, so most likely the last jump through a table does.
            states[root] = dict(switch)
            pending = [root]
            returns: list[tuple[int, State]] = []
            while pending or returns:
                if not pending:
                    block, state = returns.pop()
                    if block in states:
                        state = {at: it for at, it in state.items() if it.kind != _UPPER}
                    pending += [block] if self._merge(states, block, state) else []
                    continue
                start = heappop(pending)
                visits[start] = visits.get(start, 0) + 1
                if visits[start] > _MOST_VISITS:
                    continue
                state = self._run(start, ends[start], dict(states[start]), False)
                last = self._ops[ends[start] - 1]
                if last.flow == lifting.INDIRECT_JUMP:
                    switch = state
                if last.flow == lifting.CALL and self.doubts_calls:
                    returns += [(ends[start], state)] if ends[start] in ends else []
                    continue
                following = [ends[start]] if last.flow < lifting.JUMP else []
                if last.flow >= lifting.BRANCH:
                    following.append(index_at.get(last.destination, -1))
                for block in following:
                    if block in ends and self._merge(states, block, state) and block not in pending:
                        heappush(pending, block)
        return states

    def _is_padding(self, start: int, end: int) -> bool:
        return all(self._ops[index].flow == lifting.PADDING for index in range(start, end))

    def _merge(self, states: dict[int, State], block: int, arriving: State) -> bool:
        """An upper part survives a path without it: that path must be one that is never taken."""
        state = states.get(block)
        if state is None:
            states[block] = dict(arriving)
            return True
        changed = False
        for register, held in list(state.items()):
            value = arriving.get(register)
            if value is None or value.kind != held.kind or value.number != held.number:
                if not self._is_upper_address(held):
                    del state[register]
                    changed = True
            elif not value.origins <= held.origins:
                origins = held.origins | value.origins
                state[register] = _Value(held.kind, held.number, held.is_certain, origins)
                changed = True
        for register, value in arriving.items():
            if register not in state and self._is_upper_address(value):
                state[register] = value
                changed = True
        return changed

    def _is_upper_address(self, value: _Value) -> bool:
        return value.kind == _UPPER and self._may_be_address(value)

    def _may_be_address(self, value: _Value) -> bool:
        around = self._around
        return value.is_certain or (around.is_fixed and around.is_near(value.number, _REACH))

    def _run(self, start: int, end: int, state: State, rewrite: bool) -> State:
        for index in range(start, end):
            effect: Effect | None = self._effects[index]
            while effect is not None:
                result = None if effect.kind == WRITE else self._step(index, effect, state, rewrite)
                if self._ops[index].flow == lifting.CALL:
                    for register in self._clobbered:
                        state.pop(register, None)
                elif result is not None and effect.dest != NO_REGISTER:
                    state[effect.dest] = result
                elif effect.dest in state:
                    del state[effect.dest]
                effect = effect.then
        return state

    def _step(self, index: int, effect: Effect, state: State, rewrite: bool) -> _Value | None:
        """What the instruction leaves in its destination."""
        kind, mask = effect.kind, self._around.mask
        if kind in (HIGH, PC_HIGH):
            number = effect.number + (self._ops[index].address if kind == PC_HIGH else 0)
            return _Value(_UPPER, number & mask, kind == PC_HIGH, frozenset([index]))
        if kind == ADDRESS:
            return _Value(_WHOLE, effect.number, True, frozenset([index]))
        if kind in (NUMBER, UPPER_HALF):
            return self._number(index, effect, state.get(effect.source), rewrite)
        if effect.source == self._stack:
            return self._use_stack(effect, state) if kind == ACCESS else None
        base = state.get(effect.source)
        if kind == MOVE:
            return base
        if kind == PLUS_PC:
            return self._add_distance(index, effect, effect.number, base, rewrite)
        if kind in (ADD, LOOKUP):
            other = state.get(effect.other)
            if base is not None and other is not None:
                if self._is_origin(base):
                    return self._add_distance(index, effect, base.number, other, rewrite)
                if self._is_origin(other):
                    return self._add_distance(index, effect, other.number, base, rewrite)
            return self._sum(index, base, other) if kind == ADD else None
        base = base or self._fixed.get(effect.source)
        if base is None or base.kind == _NUMBER or (kind == TRANSFER and base.kind == _INDEXED):
            return None
        target = base.number + effect.number
        if not _FIRST_UNLOADED <= base.number < 4 * THREAD_BASE:
            target &= mask
        is_address = base.is_certain or (self._around.is_fixed and self._around.is_address(target))
        if base.kind != _UPPER and not is_address:
            return None
        if kind == ACCESS and target in self.pages:
            return self._load_page(index, effect, target, rewrite)
        if rewrite:
            self._complete(self._ops[index], effect, base, target, is_address)
        if kind == ACCESS and target in self.slots:
            return _Value(_WHOLE, self.slots[target], True, frozenset([index]))
        if kind != OFFSET or not is_address:
            return None
        return _Value(max(base.kind, _WHOLE), target, base.is_certain, frozenset([index]))

    def _load_page(self, index: int, effect: Effect, slot: int, rewrite: bool) -> _Value:
        if rewrite:
            self._ops[index].text = effect.resolved.replace(MARK, "page")
        return _Value(_UPPER, self._around.slots.get(slot, 0), True, frozenset([index]))

    def _number(
        self, index: int, effect: Effect, low: _Value | None, rewrite: bool
    ) -> _Value | None:
        around, number = self._around, effect.number
        if effect.source != NO_REGISTER:
            if low is None or low.is_certain or low.kind == _INDEXED:
                return None
            number += low.number & 0xFFFF
        is_address = around.is_fixed and around.is_address(number)
        if rewrite and effect.kind == UPPER_HALF:
            self._join(low.origins if low else _NOWHERE)
            op = self._ops[index]
            op.text = effect.resolved if is_address else effect.resolved.replace(MARK, hex(number))
            op.refs = [Ref(number, 0, hex(number))] if is_address else []
        is_shown = is_address and (effect.kind == UPPER_HALF or len(self._ops[index].refs) > 0)
        return _Value(_WHOLE if is_shown else _NUMBER, number, False, frozenset([index]))

    def _add_distance(
        self, index: int, effect: Effect, origin: int, distance: _Value | None, rewrite: bool
    ) -> _Value | None:
        if distance is None or distance.is_certain or distance.kind == _INDEXED:
            return None
        target = origin + distance.number
        if origin < _FIRST_UNLOADED and distance.number < _FIRST_UNLOADED:
            target &= self._around.mask
        if rewrite:
            self._join(distance.origins)
            op = self._ops[index]
            op.text, op.refs = effect.resolved, [Ref(target, effect.size)]
        return None if effect.size else _Value(_WHOLE, target, True, frozenset([index]))

    def _is_origin(self, value: _Value) -> bool:
        return value.kind == _WHOLE and value.number in self.origins

    def _join(self, origins: frozenset[int]) -> None:
        for origin in origins:
            self._ops[origin].flow, self._ops[origin].refs = lifting.JOINED, []

    def _use_stack(self, effect: Effect, state: State) -> _Value | None:
        slot = _SLOTS + effect.number
        if effect.dest != NO_REGISTER:
            return state.get(slot)
        state.pop(slot, None)
        if effect.other in state and len(state) < _MOST_SLOTS:
            state[slot] = state[effect.other]
        return None

    def _sum(self, index: int, first: _Value | None, second: _Value | None) -> _Value | None:
        fixed = self._fixed.get(self._effects[index].other)
        if fixed is not None and fixed.number == THREAD_BASE and first and first.kind == _UPPER:
            return _Value(_UPPER, THREAD_BASE + first.number, True, first.origins | {index})
        values = [value for value in (first, second) if value and value.kind != _NUMBER]
        known = [value for value in values if self._may_be_address(value)]
        if len(known) != 1:
            return None
        return _Value(_INDEXED, known[0].number, known[0].is_certain, known[0].origins)

    def _complete(
        self, op: Op, effect: Effect, base: _Value, target: int, is_address: bool
    ) -> None:
        for origin in base.origins:
            maker = self._effects[origin].kind
            if maker in (HIGH, PC_HIGH) or (maker == ADD and not self._ops[origin].refs):
                self._ops[origin].flow = lifting.JOINED
            elif effect.number:
                self._bases.add(origin)
        op.text = effect.indexed if base.kind == _INDEXED else effect.resolved
        if not is_address:
            op.text = op.text.replace(MARK, hex(target))
        elif effect.kind == TRANSFER:
            op.refs = [Ref(target, CONTROL)]
            op.flow = lifting.JUMP if op.flow == lifting.INDIRECT_JUMP else op.flow
        else:
            size = 0 if base.kind == _INDEXED else effect.size
            op.refs = [Ref(target, size, "" if base.is_certain or size else hex(target))]
