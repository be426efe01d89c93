"""Jumps between the blocks that a selector makes, and the blocks that their edges need."""

from compiler.backend.emitter import Emitter
from compiler.backend.flow import aim, connect, make_detour, make_jump
from compiler.backend.machine import (
    BRANCH,
    INDIRECT,
    JUMP,
    NONE,
    PHI_MOVE,
    Instruction,
    Machine,
    MachineBlock,
)
from compiler.ir.model import Block, Cases
from compiler.ir.types import I32


class Router(Emitter):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.block = Block()
        self.detours: dict[int, MachineBlock] = {}  # Where this block's jumps to each really go.
        self.labelled: dict[str, MachineBlock] = {}
        self.table: list[MachineBlock] = []
        self.sequels: dict[int, list[MachineBlock]] = {}  # What comes after a block's first jumps.

    def label(self, block: Block) -> str:
        """For the `immediate` of a jump to one of this block's successors."""
        made = self.detours.get(block.index) or self.function.blocks[block.index]
        self.labelled[made.label] = made
        return made.label

    def jump(self, block: Block) -> None:
        self.emit(self.machine.jump, I32, NONE, NONE, NONE, self.label(block))

    def jump_table(self, cases: Cases) -> tuple[str, int, int]:
        """The table's label, the value of its first entry, and how many entries it has.

        The last instruction of the SWITCH jumps by it, and does not also check the range.
        """
        successors = self.block.successors
        targets = [self._entry(block, block is successors[0]) for block in successors]
        low = cases.lows[0]
        entries = self.table = [targets[0]] * (cases.highs[-1] - low + 1)
        for number, target in enumerate(cases.targets):
            for case in range(cases.lows[number], cases.highs[number] + 1):
                entries[case - low] = targets[target]
        label = self.new_label()
        self.function.tables.append((label, entries))
        return label, low, len(entries)

    def claim_labels(self) -> None:
        """A label whose address is taken moves to the code for its edge. There is one such jump."""
        for successor in self.block.successors:
            made, entry = self.function.blocks[successor.index], self._entry(successor, False)
            assert made.symbol, "a function has one indirect jump at most"
            if entry is not made:
                entry.symbol, made.symbol = made.symbol, ""
            self.table.append(entry)

    def detour(self, target: MachineBlock) -> MachineBlock:
        source = self.function.blocks[self.block.index]
        detour = make_detour(self.function, self.machine, source, target)
        successors = self.block.successors
        share = source.frequency / len(successors)
        if len(successors) == 2:
            is_first = self.function.blocks[successors[0].index] is target
            other = successors[1] if is_first else successors[0]
            if len(other.predecessors) == 1:
                share = max(source.frequency - other.frequency, source.frequency / 1000)
            elif target.index <= source.index:
                share = source.frequency * 0.9
        if not self.function.is_for_size:
            detour.frequency = min(share, target.frequency)
        return detour

    def _entry(self, block: Block, is_shared: bool) -> MachineBlock:
        """What a table holds for a block: one that nothing else leads to."""
        target = self.detours.get(block.index) or self.function.blocks[block.index]
        if is_shared or (len(block.predecessors) > 1 and not target.is_detour):
            return self.detour(target)
        return target

    def add_end(self, made: MachineBlock, code: list[Instruction]) -> None:
        """Mark the jumps. What follows a BRANCH, other than more jumps, starts another block."""
        first, has_branched = made, False
        for each in code:
            target = self.labelled.get(each.immediate) if each.kind != INDIRECT else None
            if has_branched and (target is None or each.first != NONE or "\n" in each.text):
                sequel = self.function.new_block(made.frequency)
                self.sequels.setdefault(first.index, []).append(sequel)
                made.instructions.append(make_jump(self.machine, sequel))
                made = sequel
            has_branched = target is not None
            if target is not None:
                each.kind = JUMP if each.text == self.machine.jump else BRANCH
                aim(each, target)
            made.instructions.append(each)
        made.table = self.table

    def connect_blocks(self) -> None:
        function = self.function
        if self.sequels:
            later = {each.index for sequel in self.sequels.values() for each in sequel}
            firsts = [each for each in function.blocks if each.index not in later]
            function.blocks = [
                each for first in firsts for each in [first, *self.sequels.get(first.index, ())]
            ]
        connect(function)

    def move_at_once(self, sources: dict[int, int]) -> None:
        types = self.function.types
        readers: dict[int, int] = {}
        for source in sources.values():
            readers[source] = readers.get(source, 0) + 1
        for to in [each for each in sources if each not in readers]:
            while to in sources and not readers.get(to):
                source = sources.pop(to)
                self.move(to, source, types[to]).kind = PHI_MOVE
                readers[source] -= 1
                to = source
        for start in list(sources):  # Only cycles are left.
            if start in sources:
                to, kept = start, self.temporary(types[start])
                self.move(kept, start, types[start])
                while to in sources:
                    source = sources.pop(to)
                    self.move(to, kept if source == start else source, types[to]).kind = PHI_MOVE
                    to = source
