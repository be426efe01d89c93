"""What a selector must know of a function's values before it starts, and the order it works in."""

# Compiled by mypyc.

from typing import Final, final

from compiler.backend.machine import FIRST_VIRTUAL, Instruction, MachineBlock, MachineFunction
from compiler.backend.names import name_of
from compiler.ir import ops
from compiler.ir.model import Block, Value

# For size, an instruction costs much the same however often it runs.
SIZE_EXPONENT: Final = 0.1


@final
class Numbering:
    """Gives each block a machine block, and each value an `index` that is its first register."""

    def __init__(self, function: MachineFunction, counts: list[int], word_type: int) -> None:
        self.function = function
        self.counts = counts  # Of the registers of a value of each type.
        self.word_type = word_type
        self.epochs = [-1] * FIRST_VIRTUAL
        self.wanted = [False] * FIRST_VIRTUAL  # At first, only those with effects.
        self.phi_inputs: dict[tuple[int, int], list[tuple[Value, Value]]] = {}
        self.epoch = -1
        source = function.source
        for value in source.slots + source.parameters:
            self._add(value)
        self.epoch = 0
        for block in source.blocks:
            self._add_block(block)
        self.uses = [0] * len(function.types)
        for block in source.blocks:
            for value in block.values:
                for operand in value.operands:
                    if operand.op >= ops.PARAMETER:
                        self.uses[operand.index] += 1
        for block in source.blocks:
            self._pair_phis(block)

    def _add_block(self, block: Block) -> None:
        function, weight = self.function, block.frequency
        block.index = len(function.blocks)
        made = function.new_block(weight**SIZE_EXPONENT if function.is_for_size else weight)
        if block.symbol is not None:
            made.symbol = name_of(block.symbol)
        for value in block.values:
            self._add(value)
            op, is_volatile = value.op, value.flags & ops.VOLATILE != 0
            if op > ops.LOAD or (op == ops.LOAD and is_volatile):
                self.wanted[value.index] = True
                self.epoch += 1
                if op <= ops.FENCE and (op > ops.STORE or is_volatile):
                    function.has_volatile = True

    def _add(self, value: Value) -> None:
        types, count = self.function.types, self.counts[value.type]
        value.index = len(types)
        for _ in range(count):
            types.append(value.type if count == 1 else self.word_type)
            self.epochs.append(self.epoch)
            self.wanted.append(False)

    def _pair_phis(self, block: Block) -> None:
        for phi in block.values:
            if phi.op != ops.PHI:
                break
            if self.uses[phi.index]:
                for number, before in enumerate(block.predecessors):
                    pairs = self.phi_inputs.setdefault((before.index, block.index), [])
                    pairs.append((phi, phi.operands[number]))


def users_first(blocks: list[Block]) -> list[Block]:
    """Each block comes before those that dominate it. Their `index` must be their place."""
    order: list[Block] = []
    tried = [0] * len(blocks)  # Of each one's successors, plus one once it is seen.
    tried[0] = 1
    path = blocks[:1]
    while path:
        block = path[-1]
        if tried[block.index] > len(block.successors):
            order.append(path.pop())
            continue
        successor = block.successors[tried[block.index] - 1]
        tried[block.index] += 1
        if not tried[successor.index]:
            tried[successor.index] = 1
            path.append(successor)
    return [block for block in blocks if not tried[block.index]] + order


def add_backwards(block: MachineBlock, code: list[Instruction], ends: list[int]) -> None:
    """Add the stretches of `code` between `ends`, the last first."""
    for number in range(len(ends) - 1, 0, -1):
        for index in range(ends[number - 1], ends[number]):
            block.instructions.append(code[index])
