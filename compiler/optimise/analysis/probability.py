"""Guessing which way each branch goes."""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.alias_classes import is_of_pointer
from compiler.ir.folding import is_comparison
from compiler.ir.loops import Loops
from compiler.ir.model import Block, Cases, Value
from compiler.ir.types import F32, I64

# The chance of an edge that is, or leads to, each of these.
_COLD: Final = 0.001
_UNEXPECTED: Final = 0.015
_LOOP_EXIT: Final = 0.1
_ONE_OF_MANY_EXITS: Final = 0.04
_LOOP_ENTRY: Final = 0.7
_ERROR_RETURN: Final = 0.1
_CONSTANT_RETURN: Final = 0.35
_CALL: Final = 0.35
_EQUAL: Final = 0.35
_EQUAL_TO_ZERO: Final = 0.45
_NULL: Final = 0.25
_NEGATIVE: Final = 0.3
_LONGEST_SEARCH: Final = 16


@final
class Probabilities:
    """The blocks' `index` must be as the dominators of `loops` left it."""

    def __init__(self, loops: Loops) -> None:
        self.loops = loops
        blocks = loops.dominators.blocks
        self.has_call: list[bool] = [False] * len(blocks)
        self.is_cold: list[bool] = [False] * len(blocks)  # All its paths fail or call cold code.
        self.exit_counts: list[int] = [0] * len(loops.loops)
        for block in reversed(blocks):
            self._look_at(block)

    def _look_at(self, block: Block) -> None:
        is_cold = block.values[-1].op != ops.RETURN
        loop = self.loops.innermost[block.index]
        for successor in block.successors:
            if not self.is_cold[successor.index]:
                is_cold = False
                if loop is not None and self._leaves_loop(block, successor):
                    self.exit_counts[loop.number] += 1
        for value in block.values:
            if value.op == ops.CALL:
                self.has_call[block.index] = True
                callee = value.operands[0].symbol
                is_cold |= callee is not None and callee.is_cold
        self.is_cold[block.index] = is_cold

    def _leaves_loop(self, block: Block, successor: Block) -> bool:
        loop = self.loops.innermost[block.index]
        return loop is not None and not loop.holds(self.loops.innermost[successor.index])

    def of(self, block: Block) -> list[float]:
        """One for each successor."""
        end, successors = block.values[-1], block.successors
        if end.op == ops.BRANCH:
            chance = self._of_branch(block, successors[0], successors[1])
            return [chance, 1.0 - chance]
        weights = [1.0] * len(successors)
        cases = end.detail
        if isinstance(cases, Cases):
            for target in cases.targets:
                weights[target] += 0.25
        total = 0.0
        for place, successor in enumerate(successors):
            if self.is_cold[successor.index]:
                weights[place] *= _COLD
            elif self._leaves_loop(block, successor):
                weights[place] *= _LOOP_EXIT
            total += weights[place]
        return [weight / total for weight in weights]

    def _of_branch(self, block: Block, yes: Block, no: Block) -> float:
        end = block.values[-1]
        if self.is_cold[yes.index] != self.is_cold[no.index]:
            return _COLD if self.is_cold[yes.index] else 1.0 - _COLD
        if end.number:
            return _UNEXPECTED if end.number < 0 else 1.0 - _UNEXPECTED
        loop, leaves = self.loops.innermost[block.index], self._leaves_loop(block, yes)
        if loop is not None and leaves != self._leaves_loop(block, no):
            chance = _ONE_OF_MANY_EXITS if self.exit_counts[loop.number] > 2 else _LOOP_EXIT
            return chance if leaves else 1.0 - chance
        odds = _odds(_of_condition(end.operands[0]))
        odds *= _odds(self._of_side(block, yes)) / _odds(self._of_side(block, no))
        return odds / (1.0 + odds)

    def _of_side(self, block: Block, side: Block) -> float:
        """By what it does first."""
        if self._enters_loop(block, side):
            return _LOOP_ENTRY
        chance = _of_return(block, side)
        if chance == 0.5 and self.has_call[side.index] and len(side.predecessors) == 1:
            return _CALL
        return chance

    def _enters_loop(self, block: Block, side: Block) -> bool:
        if len(side.successors) == 1 and len(side.predecessors) == 1:
            side = side.successors[0]
        loop = self.loops.innermost[side.index]
        return loop is not None and loop.header is side and side.index > block.index


def _odds(chance: float) -> float:
    return chance / (1.0 - chance)


def _of_return(block: Block, side: Block) -> float:
    if side.values[-1].op == ops.JUMP and len(side.predecessors) == 1:
        block, side = side, side.successors[0]
    end = side.values[-1]
    if end.op != ops.RETURN or not end.operands:
        return 0.5
    result = end.operands[0]
    if result is side.values[0] and result.op == ops.PHI:
        if len(side.predecessors) > _LONGEST_SEARCH:
            return 0.5
        result = result.operands[side.predecessors.index(block)]
    if result.op != ops.CONSTANT:
        return 0.5
    return _ERROR_RETURN if result.number < 0 else _CONSTANT_RETURN


def _of_zero(value: Value) -> float:
    """A value of 64 bits is most often a pointer or a size."""
    is_pointer = value.op == ops.LOAD and is_of_pointer(value.number)
    return _NULL if is_pointer or (value.type == I64 and value.op != ops.AND) else _EQUAL_TO_ZERO


def _of_condition(condition: Value) -> float:
    op = condition.op
    if not is_comparison(op):
        return 1.0 - _of_zero(condition)
    left, right = condition.operands[0], condition.operands[1]
    is_with_zero = right.op == ops.CONSTANT and right.number == 0 and left.type < F32
    if op <= ops.NOT_EQUAL:
        chance = _of_zero(left) if is_with_zero else _EQUAL
        return chance if op == ops.EQUAL else 1.0 - chance
    if op <= ops.GREATER_EQUAL and right.op == ops.CONSTANT and -1 <= right.number <= 1:
        return _NEGATIVE if op <= ops.LESS_EQUAL else 1.0 - _NEGATIVE
    return 0.5
