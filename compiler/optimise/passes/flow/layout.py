"""Ordering the blocks so that the likely path falls through, and cold blocks come last.

Edges join blocks into chains, the heaviest first. The chains then follow the order of the flow.
"""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.model import Function
from compiler.optimise.analysis.frequency import Frequencies
from compiler.optimise.context import Context

_FLATTENING: Final = 0.05
# If a JUMP falls through it saves an instruction, whereas a BRANCH only goes untaken.
_JUMP_WEIGHT: Final = 3.0
_JUMP_WEIGHT_FOR_SIZE: Final = 1e15


def lay_out_blocks(function: Function, context: Context) -> bool:
    if len(function.blocks) == 1:
        function.blocks[0].frequency = 1.0
        return False
    flow = Frequencies(function)
    old = function.blocks
    if "reorder-blocks" in context.options.turned_off:
        return False
    chains = _Chains(len(flow.order))
    for _, source, target in _weighed_edges(flow, context.for_size):
        chains.join(source, target)
    is_warm = [True] * len(flow.order) if context.for_size else flow.find_warm()
    blocks = flow.loops.dominators.blocks
    numbers: list[int] = []
    for wanted in (True, False):
        for block in flow.order:
            if is_warm[block.index] == wanted:
                chains.place(block.index, numbers)
    if context.for_size:  # An instruction takes as much room in one block as in another.
        for block in blocks:
            block.frequency **= _FLATTENING
    function.blocks = [blocks[number] for number in numbers]
    function.blocks += [block for block in old if block.index < 0]
    return function.blocks != old


def _weighed_edges(flow: Frequencies, for_size: bool) -> list[tuple[float, int, int]]:
    """A branch that closes a loop is best taken: the block after it can then be the exit."""
    edges: list[tuple[float, int, int]] = []
    for block in flow.order:
        op = block.values[-1].op
        if op == ops.JUMP:
            weight = block.frequency * (_JUMP_WEIGHT_FOR_SIZE if for_size else _JUMP_WEIGHT)
            target = block.successors[0]
            if target.index > block.index:
                edges.append((-weight, block.index, target.index))
            elif len(target.successors) > 1:  # The loop is then entered by a jump to its test.
                edges.append((0.0 if for_size else -weight, block.index, target.index))
        elif op == ops.BRANCH:
            for place, target in enumerate(block.successors):
                if target.index > block.index:
                    weight = block.frequency * flow.chances[block.index][place]
                    edges.append((-weight, block.index, target.index))
    edges.sort()
    return edges


@final
class _Chains:
    def __init__(self, count: int) -> None:
        self.following: list[int] = [-1] * count
        self.preceding: list[int] = [-1] * count
        self.other_end: list[int] = list(range(count))  # Kept right for first and last blocks.
        self.is_placed: list[bool] = [False] * count

    def join(self, source: int, target: int) -> None:
        if self.following[source] < 0 and self.preceding[target] < 0:
            first, last = self.other_end[source], self.other_end[target]
            if first != target:
                self.following[source], self.preceding[target] = target, source
                self.other_end[first], self.other_end[last] = last, first

    def place(self, number: int, numbers: list[int]) -> None:
        """Add the whole of this block's chain, unless it is there."""
        if self.is_placed[number]:
            return
        while self.preceding[number] >= 0:
            number = self.preceding[number]
        while number >= 0:
            self.is_placed[number] = True
            numbers.append(number)
            number = self.following[number]
