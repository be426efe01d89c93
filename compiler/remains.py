"""Frees what a compilation leaves behind, for a process that goes on.

The tree, the IR and the machine code are full of cycles. Once those are broken, counting references
frees them many times as fast as Python's collector would. Whatever is missed here is left to it.
"""

from compiler.backend.emit import Onlooker
from compiler.backend.machine import MachineBlock, MachineFunction
from compiler.backend.selection import Selector
from compiler.ir.model import Block, Module
from compiler.sema.tree import Unit
from compiler.tokens import Token


class Remains(Onlooker):
    def __init__(self) -> None:
        self._units: list[Unit] = []
        self._tokens: list[Token] = []
        self._blocks: list[Block] = []
        self._machine_blocks: list[MachineBlock] = []

    def lowered(self, tokens: list[Token], unit: Unit, module: Module) -> None:
        """Passes drop blocks, so those are noted before the first of them."""
        self._tokens = tokens
        self._units.append(unit)
        for function in module.functions:
            self._blocks += function.blocks

    def selected(self, function: MachineFunction, selector: Selector) -> None:
        self._blocks += function.source.blocks
        self._machine_blocks += function.blocks

    def free(self) -> None:
        while self._machine_blocks:
            code = self._machine_blocks.pop()
            code.instructions, code.successors, code.predecessors, code.loop = [], [], [], None
        while self._blocks:
            block = self._blocks.pop()
            block.values, block.successors, block.predecessors = [], [], []
        while self._units:
            for function in self._units.pop().functions:
                function.body.body = []
                function.entity.definition = function.entity.uses = None
        self._tokens.clear()
