"""Following variables through a function's optimised machine code.

A cell is a real register, or a spill slot or stack parameter, numbered on from the registers. A
variable is in a cell from where its value is made, copied or spilled there, on every path, until
the cell is overwritten. One that is assigned again may have had that assignment folded away, so it
counts only while the code still reads the cell. Sets of cells and of variables are masks.
"""

from typing import Final, NamedTuple

from compiler.backend.machine import (
    CALL,
    FIRST_VIRTUAL,
    INLINE,
    MOVE,
    NONE,
    OUTGOING,
    PHI_MOVE,
    RETURN,
    Instruction,
    MachineBlock,
    MachineFunction,
    Slot,
)
from compiler.backend.selection import Selector
from compiler.ir import ops
from compiler.ir.model import PASSING, ROOM, Position, Value
from compiler.ir.types import SIZES
from compiler.sema.tree import Entity

_MOST_CELLS: Final = FIRST_VIRTUAL + 128
_MOST_VARIABLES: Final = 2000
_MOST_SWEEPS: Final = 12

Key = tuple[object, Position | None]  # A variable, and the call that inlined this copy of it.
State = dict[int, int]  # The variables in each cell that has any.


class Stay(NamedTuple):
    """From the start of one instruction to that of another, by their numbers."""

    start: int
    end: int
    cell: int
    ends_in_call: bool  # The callee overwrites the cell, so it lasts only into instruction `end`.


class _Effect(NamedTuple):
    reads: int
    writes: int
    source: int  # The cell that is copied to `target`, if any.
    target: int
    made: int  # The variables whose new value is in `target`.
    is_call: bool


class Tracker:
    """It is made after selection, and `find` is called once the function is written."""

    def __init__(self, function: MachineFunction, selector: Selector) -> None:
        self._function = function
        self._selector = selector
        self._numbers: dict[Key, int] = {}
        self._passing = 0
        self._of_register: dict[int, int] = {}
        self._makers: dict[Instruction, tuple[int, int]] = {}  # Variables, and any implied cell.
        self._own_slots = set(function.slots)
        self._stack: dict[int, int] = {}  # Cells, by distance from the caller's stack pointer.
        self._entry: State = {}
        for value in function.source.parameters:
            self._note_parameter(value)
        for block in function.source.blocks:
            for value in block.values:
                if value.locals is not None and (variables := self._variables_of(value)):
                    self._note_value(value, variables, function.blocks[block.index])
        for made in function.blocks if self._of_register else []:
            self._note_makers(made.instructions)

    def _variables_of(self, value: Value) -> int:
        variables = 0
        for local in value.locals or []:
            assert isinstance(local.variable, Entity)
            fits = local.role != ROOM and local.variable.type.size <= SIZES[value.type]
            if fits and len(self._numbers) < _MOST_VARIABLES:
                bit = 1 << self._numbers.setdefault(
                    (local.variable, local.call), len(self._numbers)
                )
                variables |= bit
                self._passing |= bit * (local.role == PASSING)
        return variables

    def _note_parameter(self, value: Value) -> None:
        placement = self._selector.layout.parameters[value.number]
        if len(placement.pieces) == 1 and not placement.by_reference:
            piece = placement.pieces[0]
            cell = piece.register if piece.register != NONE else self._stack_cell(piece.stack)
            if cell != NONE and (variables := self._variables_of(value)):
                self._entry[cell] = variables

    def _note_value(self, value: Value, variables: int, block: MachineBlock) -> None:
        if self._selector.register_counts[value.type] == 1:
            self._of_register[value.index] = self._of_register.get(value.index, 0) | variables
            if value.op == ops.PHI:
                block.watched[value.index] = NONE

    def _note_makers(self, code: list[Instruction]) -> None:
        """The last write of a register finishes its value. A move may vanish, unlike its source."""
        waiting: dict[int, int] = {}
        seen: set[int] = set()
        for each in reversed(code):
            result = each.result
            variables = waiting.pop(result, 0)
            if result not in seen and each.kind != PHI_MOVE:
                seen.add(result)
                variables |= self._of_register.get(result, 0)
            if variables:
                self._makers[each] = variables, NONE
                if each.kind == MOVE and each.first < FIRST_VIRTUAL:
                    waiting[each.first] = variables
            for real in [real for real in waiting if each.clobbers >> real & 1]:
                self._makers[each] = waiting.pop(real), real

    # Cells.

    def _stack_cell(self, offset: int) -> int:
        if offset not in self._stack and FIRST_VIRTUAL + len(self._stack) < _MOST_CELLS:
            self._stack[offset] = FIRST_VIRTUAL + len(self._stack)
        return self._stack.get(offset, NONE)

    def stack_offsets(self) -> dict[int, int]:
        return {cell: offset for offset, cell in self._stack.items()}

    def _cell_at(self, slot: Slot, offset: int) -> int:
        """What selection put in the frame may be written through pointers, so it is no cell."""
        if slot.area == OUTGOING or slot in self._own_slots:
            return NONE
        offset += slot.offset
        return self._stack_cell(offset) if offset < 0 else self._stack.get(offset, NONE)

    def _effect_of(self, each: Instruction) -> _Effect:
        machine, address = self._selector.machine, each.address
        reads, writes, source, target = each.reads, each.clobbers, NONE, each.result
        for register in (each.first, each.second, each.base, each.index):
            reads |= 1 << register if register >= 0 else 0
        cell = self._cell_at(address.slot, address.offset) if address and address.slot else NONE
        if cell != NONE and each.text == machine.stores.get(each.type):
            source, target = each.first, cell
        elif cell != NONE:
            reads |= 1 << cell
            if each.text == machine.loads.get(each.type):
                source = cell
            elif machine.traits(each.text).is_store:
                target = cell
        elif each.kind == MOVE and address is None:
            source = each.first
        if each.kind == RETURN:  # Its epilogue restores them.
            writes |= machine.saved
        made, implied = self._makers.get(each, (0, NONE))
        target = target if implied == NONE else implied
        if target == NONE or each.kind == INLINE:
            made = 0
        writes |= 1 << target if target >= 0 else 0
        return _Effect(reads, writes, source, target, made, each.kind in (CALL, RETURN))

    # The flow.

    def find(self) -> dict[Key, list[Stay]]:
        if not self._numbers:
            return {}
        blocks = self._function.blocks
        effects = {block: list(map(self._effect_of, block.instructions)) for block in blocks}
        entries = self._entry_states(effects)
        live = _live_on_exit(effects) if self._passing else {}
        recorder = _Recorder(self._passing)
        for block in blocks:
            recorder.walk(entries.get(block, {}), effects[block], live.get(block, 0))
        recorder.show({}, 0)
        return {key: recorder.stays.get(1 << number, []) for key, number in self._numbers.items()}

    def _entry_states(
        self, effects: dict[MachineBlock, list[_Effect]]
    ) -> dict[MachineBlock, State]:
        """Nothing is known if they do not settle soon."""
        blocks = self._function.blocks
        entries: dict[MachineBlock, State] = {}
        exits: dict[MachineBlock, State] = {}
        stale = {blocks[0]}
        for _ in range(_MOST_SWEEPS):
            for block in blocks:
                if block in stale:
                    stale.remove(block)
                    before = [exits[each] for each in block.predecessors if each in exits]
                    state = _agreed([self._entry, *before] if block is blocks[0] else before)
                    for register, real in block.watched.items():
                        _assign(state, real, self._of_register[register])
                    entries[block] = state.copy()
                    for effect in effects[block]:
                        _apply(state, effect)
                    if exits.get(block) != state:
                        exits[block] = state
                        stale.update(block.successors)
            if not stale:
                return entries
        return {}


def _agreed(states: list[State]) -> State:
    state = states[0].copy()
    for other in states[1:]:
        state = {cell: both for cell, held in state.items() if (both := held & other.get(cell, 0))}
    return state


def _assign(state: State, target: int, variables: int) -> None:
    for cell in [cell for cell, held in state.items() if held & variables]:
        state[cell] &= ~variables
        if not state[cell]:
            del state[cell]
    if target != NONE:
        state[target] = state.get(target, 0) | variables


def _apply(state: State, effect: _Effect) -> None:
    _, writes, source, target, made, _ = effect
    carried = state.get(source, 0)
    if writes & writes - 1:
        for cell in [cell for cell in state if writes >> cell & 1]:
            del state[cell]
    elif writes:
        state.pop(writes.bit_length() - 1, None)
    if carried:
        state[target] = carried
    if made & ~carried:
        _assign(state, target, made & ~carried)


def _live_on_exit(effects: dict[MachineBlock, list[_Effect]]) -> dict[MachineBlock, int]:
    """Stopping early only hides some values."""
    needs, kills = dict.fromkeys(effects, 0), dict.fromkeys(effects, 0)
    for block, steps in effects.items():
        for effect in reversed(steps):
            needs[block] = needs[block] & ~effect.writes | effect.reads
            kills[block] |= effect.writes
    live = dict.fromkeys(effects, 0)
    for _ in range(_MOST_SWEEPS):
        before = live.copy()
        for block in reversed(effects):
            for successor in block.successors:
                live[block] |= needs[successor] | live[successor] & ~kills[successor]
        if live == before:
            break
    return live


class _Recorder:
    """Chooses one cell for each variable at each instruction, and changes it seldom."""

    def __init__(self, passing: int) -> None:
        self.passing = passing
        self.stays: dict[int, list[Stay]] = {}
        self.number = 0
        self.chosen: State = {}
        self.shown = 0
        self.since: dict[int, int] = {}

    def walk(self, state: State, effects: list[_Effect], live: int) -> None:
        lives = []
        for effect in reversed(effects):
            live = live & ~effect.writes | effect.reads
            lives.append(live)
        for effect in effects:
            live = lives.pop()
            if effect.is_call:  # Seen from the callee, only the cells that it keeps will do.
                kept = {cell: held for cell, held in state.items() if not effect.writes >> cell & 1}
                self.show(kept, live, state)
            else:
                self.show(state, live)
            _apply(state, effect)
            self.number += 1

    def show(self, state: State, live: int, before_call: State | None = None) -> None:
        fixed = ~self.passing
        for cell, held in list(self.chosen.items()):
            lost = held & ~(state.get(cell, 0) & (-1 if live >> cell & 1 else fixed))
            if lost:
                self._close(cell, lost, before_call.get(cell, 0) if before_call else 0)
        for cell, held in state.items():
            gained = held & ~self.shown & (-1 if live >> cell & 1 else fixed)
            if gained:
                self.shown |= gained
                self.chosen[cell] = self.chosen.get(cell, 0) | gained
                self.since.update(dict.fromkeys(_bits(gained), self.number))

    def _close(self, cell: int, lost: int, until_call: int) -> None:
        self.shown &= ~lost
        self.chosen[cell] &= ~lost
        if not self.chosen[cell]:
            del self.chosen[cell]
        for bit in _bits(lost):
            stay = Stay(self.since[bit], self.number, cell, bit & until_call != 0)
            self.stays.setdefault(bit, []).append(stay)


def _bits(mask: int) -> list[int]:
    bits = []
    while mask:
        bits.append(mask & -mask)
        mask &= mask - 1
    return bits
