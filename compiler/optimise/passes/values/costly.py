"""Keeping costly constants and addresses in registers.

Such an operand is otherwise made afresh at each use. Here it becomes a COPY in front of a loop, if
a register is left, or one that the uses between two calls share. The blocks' frequencies are known.
"""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import address_of, constant
from compiler.ir.dominance import Dominators
from compiler.ir.effects import calls_setjmp
from compiler.ir.loops import Loop, Loops
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import F32, F64, I32
from compiler.optimise.analysis.register_pressure import registers_left
from compiler.optimise.context import Context
from compiler.optimise.tools.nest import Nest
from compiler.target import I386, RV32

_MOST_SHARED: Final = 6
_DEEPEST: Final = 8
_FLOAT_REGISTERS: Final = 8


@final
class _Use:
    def __init__(self, user: Value, place: int, block: Block, maker: Value, cost: int) -> None:
        self.user = user
        self.place = place
        self.block = block
        self.maker = maker  # What the register would hold. An address may lie a little past it.
        self.cost = cost  # In instructions.
        self.key: tuple[object, int, int] = (maker.symbol or _slot(maker), maker.number, maker.type)
        self.copy: Value | None = None


def _slot(value: Value) -> Value | None:
    return value if value.op == ops.SLOT else None


def share_constants(function: Function, context: Context) -> bool:
    if context.options.target.name == I386 or calls_setjmp(function):
        return False
    sharing = _Sharing(context)
    for block in function.blocks:
        sharing.survey(block)
    if not sharing.uses:
        return False
    forest = Loops(Dominators(function))
    if forest.loops and not context.for_size:
        sharing.hoist(Nest(function, forest))
    sharing.share(forest.dominators)
    return sharing.finish(function)


@final
class _Sharing:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.is_riscv: bool = context.options.target.name == RV32
        self.keeps_floats: bool = context.options.target.abi in ("ilp32f", "ilp32d")  # Over calls.
        self.uses: dict[Block, list[_Use]] = {}
        self.stretches: dict[_Use, int] = {}  # How many calls come before each in its block.
        self.calls: dict[Block, int] = {}
        self.before: dict[Value, list[Value]] = {}

    def survey(self, block: Block) -> None:
        calls = 0
        for value in block.values:
            op = value.op
            if op == ops.CALL:
                calls += 1
            elif op <= ops.STORE and op != ops.PHI and not ops.COPY <= op <= ops.PART:
                for place, operand in enumerate(value.operands):
                    if operand.op <= ops.GLOBAL:
                        self._note(value, place, block, calls)
        if calls:
            self.calls[block] = calls

    def _note(self, user: Value, place: int, block: Block, calls: int) -> None:
        maker = user.operands[place]
        is_address = user.op >= ops.LOAD and place == 0
        if self.is_riscv:
            cost = self._riscv_cost(user, maker, place, is_address)
            if is_address and maker.op == ops.CONSTANT:
                maker = constant(I32, maker.number + 2048 & -4096)
            if is_address and maker.op == ops.GLOBAL and maker.symbol is not None:
                maker = address_of(maker.symbol, maker.type, maker.number & -2048)
        else:
            cost = self._x86_cost(user, maker, is_address)
        if cost:
            use = _Use(user, place, block, maker, cost)
            self.stretches[use] = calls
            self.uses.setdefault(block, []).append(use)

    def _riscv_cost(self, user: Value, operand: Value, place: int, is_address: bool) -> int:
        op, number = user.op, operand.number
        if operand.op == ops.GLOBAL:
            datum = self.context.data.get(operand.symbol) if operand.symbol is not None else None
            if datum is not None and datum.size <= self.context.options.small_data_limit:
                return 0 if is_address else 1
            return 1 if is_address and not number else 2
        if operand.op == ops.SLOT:
            return int(op == ops.ADD and user.operands[1 - place].op != ops.CONSTANT)
        if operand.op != ops.CONSTANT:
            return 0
        if is_address:  # The access itself takes the lower part.
            return int(2048 <= abs(number) < 0x7FFFF800)
        if operand.type >= F32:
            return 2 if number else int(op != ops.STORE)
        if not number or op == ops.SELECT:
            return 0
        if not -2048 <= number < 2048:
            is_special = op == ops.AND and number == 0xFFFF and self.context.abilities.scans_bits
            return 0 if is_special else 2 if number & 4095 else 1
        is_immediate = place == 1 and op <= ops.SHIFT_RIGHT_SIGNED and op != ops.MULTIPLY
        return int(not is_immediate)

    def _x86_cost(self, user: Value, operand: Value, is_address: bool) -> int:
        if operand.op == ops.GLOBAL:
            return int(not is_address and self.context.options.pic != "")
        if operand.op != ops.CONSTANT or operand.type == I32 or operand.type > F64:
            return 0
        if operand.type >= F32:
            return int(user.op != ops.STORE and user.op != ops.SELECT)
        is_mask = user.op == ops.AND and operand.number == 0xFFFFFFFF
        return int(not is_mask and not -(1 << 31) <= operand.number < 1 << 31)

    # In front of loops.

    def hoist(self, nest: Nest) -> None:
        calls = [0.0] * len(nest.loops)  # How often each loop calls.
        spares = [100] * len(nest.loops)
        for loop in reversed(nest.loops):
            number, often = loop.number, loop.header.frequency
            for block in loop.own_blocks:
                calls[number] += block.frequency * self.calls.get(block, 0)
            left = registers_left(loop, calls[number] > often / 8, self.context)
            spares[number] = min(spares[number], left)
            if loop.parent is not None:
                calls[loop.parent.number] += calls[number]
                spares[loop.parent.number] = min(spares[loop.parent.number], spares[number] - 4)
        for loop in nest.loops:
            if loop.depth <= _DEEPEST:
                self._hoist_from(loop, nest, spares[loop.number], calls[loop.number])

    def _hoist_from(self, loop: Loop, nest: Nest, spare: int, calls: float) -> None:
        above = nest.tree.blocks[nest.tree.parents[loop.header.index]]
        groups: dict[tuple[object, int, int], list[_Use]] = {}
        held: set[Value] = set()  # By the loops around it.
        for block in nest.forest.blocks_of(loop):
            for use in self.uses.get(block, []):
                if use.copy is None:
                    groups.setdefault(use.key, []).append(use)
                elif use.maker.type < F32:
                    held.add(use.copy)
        lists = list(groups.values())
        losses = [(-_gain(uses, above, calls > 0), number) for number, uses in enumerate(lists)]
        taken = len(held)
        floats = _FLOAT_REGISTERS
        if calls > loop.header.frequency / 8 and not self.keeps_floats:
            floats = 0
        for loss, number in sorted(losses):
            is_float = lists[number][0].maker.type >= F32
            if loss < 0 and (floats > 0 if is_float else taken < spare):
                floats -= int(is_float)
                taken += int(not is_float)
                copy = self._copy_before(above.values[-1], lists[number][0].maker)
                for use in lists[number]:
                    use.copy = copy

    def _copy_before(self, value: Value, maker: Value) -> Value:
        copy = Value(ops.COPY, maker.type, [maker])
        copy.position = value.position
        self.before.setdefault(value, []).append(copy)
        return copy

    # Between calls.

    def share(self, tree: Dominators) -> None:
        """A block with one predecessor goes on with the first uses that that one ends with."""
        at_ends: list[list[_Use]] = []
        for block in tree.blocks:
            firsts = at_ends[tree.parents[block.index]] if len(block.predecessors) == 1 else []
            stretch = 0
            for use in self.uses.get(block, []):
                if self.stretches[use] != stretch:
                    firsts, stretch = [], self.stretches[use]
                if use.copy is None and (self.is_riscv or use.maker.type < F32):
                    firsts = self._share_with(firsts, use)
            at_ends.append(firsts if stretch == self.calls.get(block, 0) else [])

    def _share_with(self, firsts: list[_Use], use: _Use) -> list[_Use]:
        for first in firsts:
            if first.key == use.key:
                if first.copy is None:
                    first.copy = self._copy_before(first.user, first.maker)
                use.copy = first.copy
                return firsts
        # A small number in a test may be an immediate after all.
        is_test = ops.EQUAL <= use.user.op <= ops.ABOVE_EQUAL and use.cost == 1
        return firsts if is_test else [*firsts[1 - _MOST_SHARED :], use]

    def finish(self, function: Function) -> bool:
        for uses in self.uses.values():
            for use in uses:
                if use.copy is not None:
                    self._rewrite(use, use.copy)
        if not self.before:
            return False
        for block in function.blocks:
            values: list[Value] = []
            for value in block.values:
                if value in self.before:
                    values += self.before[value]
                values.append(value)
            block.values = values
        return True

    def _rewrite(self, use: _Use, copy: Value) -> None:
        distance = use.user.operands[use.place].number - use.maker.number
        if distance:
            copy = Value(ops.ADD, copy.type, [copy, constant(copy.type, distance)])
            copy.position = use.user.position
            self.before.setdefault(use.user, []).append(copy)
        use.user.operands[use.place] = copy


def _gain(uses: list[_Use], above: Block, has_call: bool) -> float:
    """With calls about, the function must save and restore the register that it takes."""
    gain = -2 * above.frequency - (2 if has_call else 0)
    for use in uses:
        gain += use.cost * use.block.frequency
    return gain
