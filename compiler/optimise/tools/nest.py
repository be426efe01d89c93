"""A function's loops, made ready for the passes that work on them."""

# Compiled by mypyc.

from typing import final

from compiler.ir import ops
from compiler.ir.dominance import Dominators
from compiler.ir.edges import gather_predecessors, lay_out_before
from compiler.ir.effects import calls_setjmp
from compiler.ir.loops import Loop, Loops, may_have_cycle
from compiler.ir.model import Block, Function, Value


@final
class Nest:
    """A value's `index` is the number of its innermost loop, or -1. Who adds one must set that."""

    def __init__(self, function: Function, forest: Loops) -> None:
        self.function = function
        self.forest = forest
        self.tree: Dominators = forest.dominators
        self.loops: list[Loop] = forest.loops
        for block in self.tree.blocks:
            number = self.number_of(block)
            for value in block.values:
                value.index = number

    def number_of(self, block: Block) -> int:
        loop = self.forest.loop_of(block)
        return -1 if loop is None else loop.number

    def preheader(self, loop: Loop) -> Block | None:
        """The one block that leads into the loop, and nowhere else. A computed goto may bar it."""
        entries = entries_of(loop)
        is_proper = len(entries) == 1 and entries[0].values[-1].op == ops.JUMP
        return entries[0] if is_proper and entries[0] in self.tree.numbers else None

    def exits(self, loop: Loop) -> list[tuple[Block, Block]]:
        """The edges that leave the loop."""
        edges: list[tuple[Block, Block]] = []
        for block in self.forest.blocks_of(loop):
            for successor in block.successors:
                if not self.forest.contains(loop, successor):
                    edges.append((block, successor))
        return edges

    def is_in_each_turn(self, block: Block, loop: Loop) -> bool:
        """Does each turn that goes round pass it? With many ways round, that is not looked into."""
        if len(loop.latches) > 8:
            return block is loop.header
        return all(self.tree.dominates(block, latch) for latch in loop.latches)

    def used_outside(self) -> set[Value]:
        """The values that are used outside their innermost loop."""
        found: set[Value] = set()
        for block in self.tree.blocks:
            number = self.number_of(block)
            for value in block.values:
                for operand in value.operands:
                    home = operand.index
                    is_elsewhere = home >= 0 and home != number and operand.op > ops.PARAMETER
                    if is_elsewhere and not 0 <= number - home < self.loops[home].size:
                        found.add(operand)
        return found


def is_inside(value: Value, loop: Loop) -> bool:
    return value.op > ops.PARAMETER and 0 <= value.index - loop.number < loop.size


def entries_of(loop: Loop) -> list[Block]:
    latches = set(loop.latches)
    return [block for block in loop.header.predecessors if block not in latches]


def find_loops(function: Function) -> Loops | None:
    """None if there are none, or if `longjmp` may come back into one."""
    if not may_have_cycle(function):
        return None
    forest = Loops(Dominators(function))
    return forest if forest.loops and not calls_setjmp(function) else None


def prepare_nest(function: Function) -> Nest | None:
    """Gives each loop a preheader, which `cfg` takes away again if it stays empty."""
    forest = find_loops(function)
    if forest is None:
        return None
    made: dict[Block, list[Block]] = {}
    for loop in forest.loops:
        entries = entries_of(loop)
        is_proper = len(entries) == 1 and entries[0].values[-1].op == ops.JUMP
        if not is_proper and loop.header.symbol is None:
            made[loop.header] = [gather_predecessors(loop.header, entries)]
    if made:
        lay_out_before(function, made)
        forest = Loops(Dominators(function))
    return Nest(function, forest)
