"""Sinking: values move down to the blocks that use them.

What only one path needs is then computed on that path alone. Selection folds only within a block,
so each block also gets its own copy of the addresses and comparisons that cost nothing when folded.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.cloning import copy_of
from compiler.ir.dominance import Dominators
from compiler.ir.edges import phis_of
from compiler.ir.effects import calls_setjmp
from compiler.ir.folding import is_comparison
from compiler.ir.loops import Loops
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import F32
from compiler.optimise.context import Context
from compiler.optimise.tools.pointer_steps import order_steps
from compiler.target import I386, RV32

_UNUSED: Final = -1
_MOST_CLIMBED: Final = 20


def sink_values(function: Function, context: Context) -> bool:
    if len(function.blocks) == 1 or calls_setjmp(function):
        return False
    tree = Dominators(function)
    forest = Loops(tree)
    copier = _Copier(forest, context)
    for block in tree.blocks:
        copier.visit(block)
    sinker = _Sinker(forest)
    sinker.run()
    return order_steps(forest) or copier.has_changed or sinker.has_changed


@final
class _Copier:
    """A value's `index` is its block's number."""

    def __init__(self, forest: Loops, context: Context) -> None:
        self.forest = forest
        self.has_index: bool = context.options.target.name != RV32
        self.is_cramped: bool = context.options.target.name == I386
        self.reach: int = 1 << 30 if self.has_index else 2048
        self.has_changed = False
        self.here = 0
        self.values: list[Value] = []
        self.copies: dict[Value, Value] = {}
        for block in forest.dominators.blocks:
            for value in block.values:
                value.index = block.index

    def visit(self, block: Block) -> None:
        self.here = block.index
        self.values = []
        if self.copies:
            self.copies = {}
        for value in block.values:
            op, operands = value.op, value.operands
            if op == ops.LOAD or op == ops.STORE:
                operands[0] = self._address(operands[0], self.has_index, 3)
            elif (op == ops.BRANCH or op == ops.SELECT) and self._is_cheap_test(operands[0]):
                operands[0] = self._near(operands[0], operands[0].operands[:])
            elif op == ops.CALL:
                self._renew_arguments(operands)
            self.values.append(value)
        block.values = self.values

    def _renew_arguments(self, operands: list[Value]) -> None:
        """A member's address costs no more than a move, if it lies in the frame."""
        for place, operand in enumerate(operands):
            if operand.op == ops.ADD and operand.operands[0].op == ops.SLOT:
                operands[place] = self._address(operand, False, 1)

    def _is_cheap_test(self, value: Value) -> bool:
        return is_comparison(value.op) and value.index != self.here and value.operands[0].type < F32

    def _address(self, value: Value, takes_index: bool, depth: int) -> Value:
        if value.op != ops.ADD or not depth:
            return value
        left, right = value.operands[0], value.operands[1]
        if right.op == ops.CONSTANT:
            if not -self.reach <= right.number < self.reach:
                return value
            return self._near(value, [self._address(left, takes_index, depth - 1), right])
        if not takes_index or (value.index != self.here and self._is_better_whole(value)):
            return value
        if _is_scaled(left):
            left, right = right, left
        if _is_scaled(right):
            right = self._near(right, right.operands[:])
        return self._near(value, [self._address(left, False, depth - 1), right])

    def _is_better_whole(self, value: Value) -> bool:
        """A sum takes one register where its operands take two, which counts through a loop."""
        if self.is_cramped and min(value.operands[0].op, value.operands[1].op) >= ops.PARAMETER:
            return True
        blocks = self.forest.dominators.blocks
        return self.forest.depth_of(blocks[value.index]) < self.forest.depth_of(blocks[self.here])

    def _near(self, value: Value, operands: list[Value]) -> Value:
        """The value, or a copy of it, in this block and with these operands."""
        first, second = value.operands[0], value.operands[1]
        is_same = (first is operands[0] and second is operands[1]) or (
            first is operands[1] and second is operands[0]
        )
        if is_same and value.index == self.here:
            return value
        copy = self.copies.get(value)
        if copy is None:
            copy = self.copies[value] = copy_of(value, operands)
            copy.index = self.here
            self.values.append(copy)
            self.has_changed = True
        return copy


def _is_scaled(value: Value) -> bool:
    if value.op != ops.SHIFT_LEFT:
        return False
    return value.operands[1].op == ops.CONSTANT and 1 <= value.operands[1].number <= 3


@final
class _Sinker:
    """Users come first. A value's `index` is the nearest block above all its uses so far."""

    def __init__(self, forest: Loops) -> None:
        self.forest = forest
        self.tree: Dominators = forest.dominators
        self.arrivals: list[list[Value]] = [[] for _ in self.tree.blocks]
        self.has_changed = False

    def run(self) -> None:
        blocks = self.tree.blocks
        for block in blocks:
            for value in block.values:
                value.index = _UNUSED
        for block in blocks:
            self._note_phis(block)
        for number in range(len(blocks) - 1, -1, -1):
            self._visit(blocks[number])
        for block in blocks:
            arrivals = self.arrivals[block.index]
            if arrivals:
                count = len(phis_of(block))
                block.values = block.values[:count] + arrivals[::-1] + block.values[count:]

    def _note_phis(self, block: Block) -> None:
        for phi in block.values:
            if phi.op != ops.PHI:
                break
            for place in range(len(phi.operands)):
                self._note_use(phi.operands[place], max(block.predecessors[place].index, 0))

    def _visit(self, block: Block) -> None:
        here, values = block.index, block.values
        kept: list[Value] = []
        is_memory_same = True  # As at the block's end.
        for number in range(len(values) - 1, -1, -1):
            value = values[number]
            op, target = value.op, here
            if op < ops.PHI or (op == ops.LOAD and not value.flags & ops.VOLATILE):
                if value.index == _UNUSED:
                    self.has_changed = True
                    continue
                if value.index != here and (op != ops.LOAD or is_memory_same):
                    target = self._target(value, here)
            elif ops.LOAD <= op < ops.JUMP:
                is_memory_same = False
            if target == here:
                kept.append(value)
            else:
                self.arrivals[target].append(value)
                self.has_changed = True
            if op != ops.PHI:
                for operand in value.operands:
                    self._note_use(operand, target)
        kept.reverse()
        block.values = kept

    def _note_use(self, value: Value, user: int) -> None:
        if value.op <= ops.PARAMETER or value.index == user:
            return
        if value.index == _UNUSED:
            value.index = user
            return
        above = min(value.index, user)
        below = max(value.index, user)
        for _ in range(_MOST_CLIMBED):
            if self.tree.covers(above, below):
                value.index = above
                return
            above = self.tree.parents[above]
        value.index = 0

    def _target(self, value: Value, here: int) -> int:
        """The lowest block on the way to its uses that just one arm of a branch leads to."""
        tree, target = self.tree, value.index
        home = self.forest.innermost[here]
        for _ in range(_MOST_CLIMBED):
            if tree.depths[target] <= tree.depths[here]:
                break
            loop = self.forest.innermost[target]
            is_no_deeper = loop is None or loop.holds(home)
            is_arm = len(tree.blocks[target].predecessors) == 1
            is_next = tree.parents[target] == here
            if is_no_deeper and is_arm and (is_next or value.op != ops.LOAD):
                return target if self.forest.is_reducible or is_next else here
            target = tree.parents[target]
        return here
