"""Copying values and blocks."""

# Compiled by mypyc.

from typing import final

from compiler.ir import ops
from compiler.ir.edges import add_predecessor, brought
from compiler.ir.model import Block, Value


def copy_of(value: Value, operands: list[Value]) -> Value:
    """The two share their `detail`, so a pass replaces that and never changes it."""
    copy = Value(value.op, value.type, operands)
    copy.number = value.number
    copy.memory_type = value.memory_type
    copy.alignment = value.alignment
    copy.flags = value.flags
    copy.symbol = value.symbol
    copy.detail = value.detail
    copy.position = value.position
    if value.locals is not None:
        copy.locals = value.locals
    if value.name:
        copy.name = value.name
    return copy


def can_copy(block: Block) -> bool:
    """Assembly may define labels, and a second return from `setjmp` has one place to come to."""
    for value in block.values:
        if value.op == ops.ASSEMBLY:
            return False
        if value.op == ops.CALL:
            callee = value.operands[0].symbol
            if callee is not None and callee.returns_twice:
                return False
    return block.symbol is None


@final
class Cloner:
    """A value that is in `values` beforehand is not copied: what it maps to stands for it."""

    def __init__(self) -> None:
        self.values: dict[Value, Value] = {}
        self.blocks: dict[Block, Block] = {}

    def mapped(self, value: Value) -> Value:
        return self.values.get(value, value)

    def copy_blocks(self, blocks: list[Block]) -> list[Block]:
        """Edges among the blocks are copied, and so are those that leave them.

        Those that come in are not, nor the operands that phis have for them. Values that are used
        outside the blocks need new phis there, which is left to the caller.
        """
        made: list[Value] = []
        copies = [self._copy_block(block, made) for block in blocks]
        values = self.values
        for value in made:
            value.operands = [values.get(operand, operand) for operand in value.operands]
        for block in blocks:
            self._copy_edges(block)
        return copies

    def _copy_block(self, block: Block, made: list[Value]) -> Block:
        copy = self.blocks[block] = Block()
        copy.frequency = block.frequency
        for value in block.values:
            if value not in self.values:
                twin = self.values[value] = copy_of(value, value.operands)
                copy.values.append(twin)
                made.append(twin)
        return copy

    def _copy_edges(self, block: Block) -> None:
        blocks, old = self.blocks, block.predecessors
        copy = blocks[block]
        inner = [number for number in range(len(old)) if old[number] in blocks]
        copy.predecessors = [blocks[old[number]] for number in inner]
        for phi in copy.values:
            if phi.op != ops.PHI:
                break
            phi.operands = [phi.operands[number] for number in inner]
        copy.successors = [blocks.get(successor, successor) for successor in block.successors]
        for successor in block.successors:
            if successor not in blocks:
                operands = [self.mapped(each) for each in brought(block, successor)]
                add_predecessor(successor, copy, operands)
