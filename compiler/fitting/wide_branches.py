"""A branch on the order of two pairs of words, as branches on their words.

It is for targets with no carry flag, where it runs two instructions in place of five.
"""

from compiler.fitting.rewriter import Rewriter
from compiler.ir import ops
from compiler.ir.edges import add_predecessor, brought, replace_predecessor
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import I32, I64, VOID


def is_decided_by_high_word(op: int, right: Value) -> bool:
    """`right` is the low word of the second operand, or all of that."""
    is_strict_below = op in (ops.LESS, ops.GREATER_EQUAL, ops.BELOW, ops.ABOVE_EQUAL)
    edge = 0 if is_strict_below else -1
    return right.op == ops.CONSTANT and (right.number ^ edge) & (1 << 32) - 1 == 0


class WideBranches(Rewriter):
    def run(self, function: Function) -> None:
        blocks: list[Block] = []
        for block in function.blocks:
            blocks.append(block)
            if self.applies(block.values[-1]):
                blocks += self._split(block)
        function.blocks = blocks

    def applies(self, value: Value) -> bool:
        if value.op != ops.BRANCH:
            return False
        test = value.operands[0]
        if not ops.LESS <= test.op <= ops.ABOVE_EQUAL or test.operands[0].type != I64:
            return False
        return not is_decided_by_high_word(test.op, test.operands[1])

    def _split(self, block: Block) -> list[Block]:
        end = block.values.pop()
        op, sides = end.operands[0].op, end.operands[0].operands
        self.position, self.values = end.position, block.values
        lows = [self.truncate(side, I32) for side in sides]
        highs = [self.truncate(self.with_number(ops.SHIFT_RIGHT, side, 32), I32) for side in sides]
        by_low, by_high, ways = Block(), Block(), block.successors
        for way in ways:
            add_predecessor(way, by_high, brought(block, way))
            replace_predecessor(way, block, by_low)
        by_low.predecessors, by_high.predecessors = [block], [block]
        self._branch(block, ops.EQUAL, highs, [by_low, by_high], 1)
        unsigned = op if op >= ops.BELOW else op - ops.LESS + ops.BELOW
        self._branch(by_low, unsigned, lows, ways[:], end.number)
        self._branch(by_high, op, highs, ways[:], end.number)
        return [by_low, by_high]

    def _branch(
        self, block: Block, op: int, sides: list[Value], ways: list[Block], likelihood: int
    ) -> None:
        self.values = block.values
        self.add(ops.BRANCH, VOID, [self.binary(op, sides[0], sides[1])]).number = likelihood
        block.successors = ways
