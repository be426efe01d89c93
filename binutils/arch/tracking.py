"""Follows the addresses that take several instructions to form, such as `lui` and then `lw`.

The instruction that completes an address gets the reference, and the one that began it is
left out. Code then reads the same whether or not the linker has relaxed the pair into one.
"""

# Compiled by mypyc.

import itertools
from heapq import heappop, heappush
from typing import Final, final

from binutils.arch import lifting
from binutils.arch.lifting import CONTROL, MARK, THREAD_BASE, Op, Ref, Surroundings, is_thread_local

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
        # What it does to a second register. Its text, if it has any, is added to this one's.
        self.then: Effect | None = None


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
        self.origins: set[int] = set()  # What distances count from, such as the GOT.
        self.first_argument = NO_REGISTER  # A call's result is in the first of `clobbered`.
        self.follows_slots = False  # Code counts from the addresses that it loads from the GOT.
        self.pages: set[int] = set()  # MIPS's slots that hold the upper part of an address.
        # A call or a trap may not return, so what branches bring to the next label counts first.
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
                if self.doubts_calls and last.flow in (lifting.CALL, lifting.STOP):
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
                    self._call(effect, state)
                elif result is not None and effect.dest != NO_REGISTER:
                    state[effect.dest] = result
                elif effect.dest in state:
                    del state[effect.dest]
                effect = effect.then
        return state

    def _call(self, effect: Effect, state: State) -> None:
        if effect.kind == ADDRESS:  # It may give the thread pointer, which only a sum can show.
            state[effect.dest] = _Value(_NUMBER, effect.number, True, _NOWHERE)
            return
        around, argument = self._around, state.get(self.first_argument)
        for register in self._clobbered:
            state.pop(register, None)
        if argument is not None and argument.number in around.thread_indexes:
            target = around.slots[argument.number]
            state[self._clobbered[0]] = _Value(_WHOLE, target, True, argument.origins)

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
            if base is not None and other is not None and effect.resolved:
                if self._is_origin(base) and not other.is_certain:
                    return self._add_to_origin(index, effect, base, other, rewrite)
                if self._is_origin(other) and not base.is_certain:
                    return self._add_to_origin(index, effect, other, base, rewrite)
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
        if kind == ACCESS and target < lifting.UNDEFINED and is_thread_local(target):
            return None  # The C library's own data, such as the canary, has a fixed place.
        if kind == ACCESS and target in self.pages:
            return self._load_page(index, effect, target, rewrite)
        if rewrite:
            self._complete(self._ops[index], effect, base, target, is_address)
        if kind != OFFSET:
            return self._load_slot(index, target, base.origins) if kind == ACCESS else None
        if not is_address:
            return _Value(_NUMBER, target, False, frozenset([index]))
        return _Value(max(base.kind, _WHOLE), target, base.is_certain, frozenset([index]))

    def _load_slot(self, index: int, slot: int, makers: frozenset[int]) -> _Value | None:
        """The offset of a thread-local variable stands for its address."""
        target = self._around.slots.get(slot)
        if target is not None and is_thread_local(target):
            return _Value(_WHOLE, target, True, makers | {index})
        if target is None or not self.follows_slots:
            return None
        return _Value(_WHOLE, target, True, frozenset([index]))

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
        target, mask = origin + distance.number, self._around.mask
        if origin < _FIRST_UNLOADED and distance.number < _FIRST_UNLOADED:
            target &= mask
        elif mask >> 1 < distance.number <= mask:
            target -= mask + 1
        if rewrite:
            self._join(distance.origins)
            op = self._ops[index]
            op.text, op.refs = effect.resolved, [Ref(target, effect.size)]
        if effect.size:
            return self._load_slot(index, target, _NOWHERE)
        return _Value(_WHOLE, target, True, frozenset([index]))

    def _add_to_origin(
        self, index: int, effect: Effect, origin: _Value, distance: _Value, rewrite: bool
    ) -> _Value | None:
        value = self._add_distance(index, effect, origin.number, distance, rewrite)
        if origin.kind == _NUMBER and origin.origins and distance.kind != _INDEXED:
            self._ops[index].text += ", index" if rewrite else ""
            return _Value(_INDEXED, value.number, True, value.origins) if value else None
        return value

    def _is_origin(self, value: _Value) -> bool:
        is_whole = value.kind == _WHOLE or (value.kind == _NUMBER and value.is_certain)
        return is_whole and (value.number in self.origins or is_thread_local(value.number))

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
        known = [
            it for it in values if self._may_be_address(it) and not self._is_thread_pointer(it)
        ]
        if first is None or second is None:
            only = first or second
            if only is not None and self._is_thread_pointer(only):  # The offset is still to come.
                return _Value(_NUMBER, only.number, True, frozenset([index]))
        if len(known) != 1:
            return None
        return _Value(_INDEXED, known[0].number, known[0].is_certain, known[0].origins)

    def _is_thread_pointer(self, value: _Value) -> bool:
        if value.number != self._around.thread_pointer:
            return False
        return all(self._effects[origin].kind == ADDRESS for origin in value.origins)

    def _complete(
        self, op: Op, effect: Effect, base: _Value, target: int, is_address: bool
    ) -> None:
        for origin in base.origins:
            maker = self._effects[origin].kind
            if maker in (HIGH, PC_HIGH) or (maker == ADD and not self._ops[origin].refs):
                self._ops[origin].flow = lifting.JOINED
            elif effect.number:
                self._bases.add(origin)
        text = effect.indexed if base.kind == _INDEXED else effect.resolved
        before, refs = (op.text, op.refs) if text.startswith(";") else ("", lifting.NO_REFS)
        op.text = before + text
        if not is_address:
            op.text = before + text.replace(MARK, hex(target))
        elif effect.kind == TRANSFER:
            op.refs = [Ref(target, CONTROL)]
            op.flow = lifting.JUMP if op.flow == lifting.INDIRECT_JUMP else op.flow
        else:
            size = 0 if base.kind == _INDEXED else effect.size
            op.refs = [*refs, Ref(target, size, "" if base.is_certain or size else hex(target))]
