"""Loop-invariant code motion: what is the same in each turn moves in front of the loop.

Inner loops come first, so a value may move out of several. One that may trap moves only if the
first turn is sure to reach it. One that some turns skip moves only while registers are left.
"""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.alias_classes import record_of
from compiler.ir.cloning import copy_of
from compiler.ir.effects import may_trap
from compiler.ir.loops import Loop
from compiler.ir.matching import has_number
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import F32
from compiler.optimise.analysis.aliasing import CONSTANT, Access, Aliases, call_reads, call_writes
from compiler.optimise.analysis.register_pressure import registers_left
from compiler.optimise.context import Context
from compiler.optimise.tools.nest import Nest, is_inside, prepare_nest

_MOST_WRITES: Final = 100
_DEEPEST_NEST: Final = 50  # Nothing moves out of a loop that holds more levels than this.


def hoist_invariants(function: Function, context: Context) -> bool:
    nest = prepare_nest(function)
    if nest is None:
        return False
    aliases = Aliases(function, nest.tree.blocks, context)
    motions = [_Motion(nest, loop, aliases) for loop in nest.loops]
    has_changed = False
    for motion in reversed(motions):
        motion.survey([motions[child.number] for child in motion.loop.children])
        preheader = nest.preheader(motion.loop)
        if preheader is not None and motion.height <= _DEEPEST_NEST and motion.hoist(preheader):
            has_changed = True
    return has_changed


@final
class _Motion:
    def __init__(self, nest: Nest, loop: Loop, aliases: Aliases) -> None:
        self.nest = nest
        self.loop = loop
        self.aliases = aliases
        self.height = 0
        self.writes: list[Access] = []  # With those of inner loops, but for calls and the like.
        self.opaque: Access | None = None  # One of the calls.
        self.reached: list[Access] = []  # Accesses that are sure to be made, by the first turn.
        self.is_certain = True  # The first turn is sure to come as far as the walk has.
        self.spare = 0
        self.addresses: set[Value] = set()  # Those of the block in hand.
        self.fresh: set[Value] = set()  # Moved, and not yet used by another that has moved.

    def survey(self, inner: list["_Motion"]) -> None:
        accesses: list[Access] = []
        for motion in inner:
            self.height = max(self.height, motion.height + 1)
            self.opaque = self.opaque or motion.opaque
            accesses += motion.writes
        for block in self.loop.own_blocks:
            for value in block.values:
                if value.op > ops.LOAD:
                    self.aliases.add_accesses(value, accesses)
        for access in accesses:
            if access.writes and access.base is None:
                self.opaque = access
            elif access.writes and len(self.writes) <= _MOST_WRITES:
                self.writes.append(access)

    def hoist(self, preheader: Block) -> bool:
        nest, loop = self.nest, self.loop
        self.spare = registers_left(loop, self.opaque is not None, self.aliases.context)
        self.reached = self.aliases.accesses_before(preheader)
        moved: list[Value] = []
        outer = nest.number_of(preheader)
        for block in loop.own_blocks:
            is_regular = nest.is_in_each_turn(block, loop)
            count = len(moved)
            self.addresses = {value.operands[0] for value in block.values if _is_access(value)}
            for value in block.values:
                if value.op == ops.ADD and is_regular and self.spare > 0:
                    self._regroup(value, outer, moved)
                if self._is_invariant(value) and self._may_move(value, is_regular):
                    value.index = outer
                    moved.append(value)
                elif value.op >= ops.LOAD and self.is_certain:
                    self._pass(value, is_regular)
            if len(moved) > count:
                block.values = [value for value in block.values if value.index != outer]
            for successor in block.successors:
                if nest.number_of(successor) != loop.number or successor.index <= block.index:
                    self.is_certain = False
        preheader.values = preheader.values[:-1] + moved + preheader.values[-1:]
        return len(moved) > 0

    def _regroup(self, value: Value, outer: int, moved: list[Value]) -> None:
        """In `a + (x + b)`, where only `x` varies, `a + b` can move."""
        if value.type != self.aliases.context.word_type:
            return
        for side in range(2):
            inner, first = value.operands[side], value.operands[1 - side]
            if inner.op != ops.ADD or not is_inside(inner, self.loop) or not self._is_held(first):
                continue
            for place in range(2):
                second, varying = inner.operands[place], inner.operands[1 - place]
                if self._is_held(second) and is_inside(varying, self.loop):
                    moved.append(copy_of(value, [first, second]))
                    moved[-1].flags = value.flags = 0
                    moved[-1].index = outer
                    value.operands = [moved[-1], varying]
                    self.spare -= 1
                    return

    def _is_held(self, value: Value) -> bool:
        """Is it an invariant in a register?"""
        return value.op >= ops.PARAMETER and not is_inside(value, self.loop)

    def _pass(self, value: Value, is_regular: bool) -> None:
        if value.op <= ops.ZERO_MEMORY and not value.flags & ops.VOLATILE:
            if is_regular and len(self.reached) < _MOST_WRITES:
                self.aliases.add_accesses(value, self.reached)
        elif value.op < ops.JUMP and (value.op != ops.CALL or call_writes(value)):
            self.is_certain = False

    def _is_invariant(self, value: Value) -> bool:
        if value.op == ops.PHI or (value.op > ops.LOAD and value.op != ops.CALL):
            return False
        return not any(is_inside(operand, self.loop) for operand in value.operands)

    def _may_move(self, value: Value, is_regular: bool) -> bool:
        is_sure = self.is_certain and is_regular
        if value.op == ops.CALL:
            is_quiet = not self.writes and self.opaque is None
            return is_sure and not call_writes(value) and (is_quiet or not call_reads(value))
        if value.op == ops.LOAD:
            if not self._may_load_early(value, is_sure):
                return False
        elif may_trap(value) and not is_sure:
            return False
        elif value in self.addresses and has_number(value, ops.ADD):
            return True  # Its load may follow. If not, `sink` brings it back.
        if value.op != ops.LOAD and not is_sure and _may_raise_flag(value):
            return False
        if not is_regular and (self.spare <= 0 or self.aliases.context.for_size):
            return False
        self.spare -= 1
        for operand in value.operands:
            if operand.op > ops.PARAMETER and operand in self.fresh:  # It may take its register.
                self.fresh.remove(operand)
                self.spare += 1
        self.fresh.add(value)
        return True

    def _may_load_early(self, value: Value, is_sure: bool) -> bool:
        load = self.aliases.access(value, 0, False)
        if load.is_volatile:
            return False
        if load.kind != CONSTANT:
            opaque = self.opaque
            if len(self.writes) > _MOST_WRITES or (opaque is not None and opaque.may_touch(load)):
                return False
            for write in self.writes:
                if write.may_touch(load):
                    return False
        if is_sure:
            self.reached.append(load)
        return is_sure or self.aliases.is_within_object(load) or self._is_in_known_struct(load)

    def _is_in_known_struct(self, load: Access) -> bool:
        """A struct may be allocated short, so only a member further on vouches for this one."""
        for other in self.reached[:_MOST_WRITES]:
            if other.base is load.base and not other.is_volatile:
                record = record_of(load.alias_class)
                is_member = record != 0 and record == record_of(other.alias_class)
                if other.covers(load) or (is_member and 0 <= load.offset < other.offset):
                    return True
        return False


def _is_access(value: Value) -> bool:
    return value.op == ops.LOAD or value.op == ops.STORE


def _may_raise_flag(value: Value) -> bool:
    """Arithmetic on floats sets flags that `fetestexcept` reads."""
    if value.op == ops.SELECT or value.op == ops.NEGATE or value.op == ops.REINTERPRET:
        return False
    return len(value.operands) > 0 and value.operands[0].type >= F32
