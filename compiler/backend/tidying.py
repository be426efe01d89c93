"""Tidying the blocks of an allocated function: no empty ones, and no jump that is not needed."""

from itertools import pairwise
from typing import Final, final

from compiler.backend.common_tails import share_tails
from compiler.backend.flow import aim, connect, edge_frequency, first_jump, make_jump
from compiler.backend.machine import (
    BRANCH,
    INDIRECT,
    JUMP,
    MOVE,
    RETURN,
    Machine,
    MachineBlock,
    MachineFunction,
)
from compiler.options import CompileOptions

LONGEST_COPIED: Final = 3  # The instructions of a block that is copied to save a jump to it.
LONGEST_DISPATCH: Final = 8
MOST_COPIES: Final = 400
HOT: Final = 3.0


def by_frequency(block: MachineBlock) -> float:
    return -block.frequency


def ends_in(block: MachineBlock, kind: int) -> bool:
    return bool(block.instructions) and block.instructions[-1].kind == kind


def can_copy(block: MachineBlock) -> bool:
    """Not if it has calls, or labels of its own."""
    return all(each.kind <= MOVE and ":" not in each.text for each in block.instructions[:-1])


def take_copy(block: MachineBlock, original: MachineBlock) -> None:
    """Make an empty block, or the end of one, a copy of another."""
    block.instructions += [each.copy() for each in original.instructions]
    block.table = original.table


@final
class Tidier:
    def __init__(
        self, function: MachineFunction, machine: Machine, options: CompileOptions
    ) -> None:
        self.function = function
        self.machine = machine
        self.level = options.optimisation
        self.shares_tails = self.level == "s" and "crossjumping" not in options.turned_off
        function.blocks[0].makes_frame = True

    def simplify(self) -> None:
        if self.level == "s":
            self._share_epilogue()
        self._skip_empty_blocks()
        if self.level == "2":
            self._copy_ends()
        elif self.shares_tails and share_tails(self.function, self.machine):
            self._skip_empty_blocks()

    def finish(self) -> None:
        """Place the detours, and fall through where that can be done."""
        if self.level == "0":
            self._skip_empty_blocks()
        self._place_detours()
        blocks = self.function.blocks
        for number, block in enumerate(blocks):
            if number + 1 < len(blocks):
                self._fall_through(block, blocks[number + 1])
            for jump in block.instructions[first_jump(block) :]:
                assert jump.target is not None
                jump.target.is_labelled = True
        for _, table in self.function.tables:
            for target in table:
                target.is_labelled = True
        if self.level == "2" and self.machine.hot_alignment > 1:
            self._align_loops()

    # Empty blocks.

    def _skip_empty_blocks(self) -> None:
        function = self.function
        ends = function.blocks[:]
        for block in function.blocks[1:]:
            code = block.instructions
            if len(code) == 1 and code[0].kind == JUMP and (block.is_detour or self.level != "0"):
                assert code[0].target is not None
                if _end_of(code[0].target, ends) is not block:
                    ends[block.index] = code[0].target
        for block in function.blocks:
            code = block.instructions
            for jump in code[first_jump(block) :]:
                assert jump.target is not None
                aim(jump, _end_of(jump.target, ends))
            while len(code) > 1 and code[-2].kind == BRANCH and code[-2].target is code[-1].target:
                del code[-2]
        for _, table in function.tables:
            table[:] = [_end_of(target, ends) for target in table]
        self._drop_unreached()

    def _drop_unreached(self) -> None:
        function = self.function
        connect(function)
        counts = [len(block.predecessors) + bool(block.symbol) for block in function.blocks]
        counts[0] = 1
        waiting = [block for block in function.blocks if not counts[block.index]]
        if not waiting:
            return
        while waiting:
            for successor in waiting.pop().successors:
                counts[successor.index] -= 1
                if not counts[successor.index]:
                    waiting.append(successor)
        function.blocks = [block for block in function.blocks if counts[block.index]]
        used = {id(block.table) for block in function.blocks}
        function.tables = [each for each in function.tables if id(each[1]) in used]
        connect(function)

    # Returns.

    def _share_epilogue(self) -> None:
        function = self.function
        if not (function.has_calls or function.slots or function.written & self.machine.saved):
            return
        ends = [
            block
            for block in function.blocks
            if ends_in(block, RETURN) and not block.instructions[-1].text
        ]
        if len(ends) < 2:
            return
        shared = function.new_block(1.0)
        shared.is_detour = True
        shared.instructions.append(ends[0].instructions[-1])
        for block in ends:
            shared.instructions[0].reads |= block.instructions[-1].reads
            block.instructions[-1] = make_jump(self.machine, shared)
        function.blocks.insert(function.blocks.index(ends[-1]) + 1, function.blocks.pop())
        shared.is_detour = ends[-1].is_detour
        connect(function)

    def _copy_ends(self) -> None:
        """A jump to a short return, or to an interpreter's dispatch, becomes a copy of it."""
        blocks, count = self.function.blocks, 0
        for block in blocks:
            if len(block.successors) != 1 or not ends_in(block, JUMP) or count >= MOST_COPIES:
                continue
            target = block.successors[0]
            if target.index == block.index + 1 or block.frequency < target.frequency / 200:
                continue
            code = target.instructions
            returns = ends_in(target, RETURN) and len(code) <= LONGEST_COPIED
            returns = returns and block.frequency >= 0.1
            dispatches = ends_in(target, INDIRECT) and len(code) <= LONGEST_DISPATCH
            if (returns or dispatches) and can_copy(target):
                count += 1
                block.instructions.pop()
                take_copy(block, target)
        if count:
            self._drop_unreached()

    # Places.

    def _place_detours(self) -> None:
        function = self.function
        placed = [block for block in function.blocks if not block.is_detour]
        if len(placed) == len(function.blocks):
            return
        detours = sorted([block for block in function.blocks if block.is_detour], key=by_frequency)
        previous = {second: first for first, second in pairwise(placed)}
        following = dict(pairwise(placed))
        before: dict[MachineBlock, MachineBlock] = {}  # By the block that each falls into.
        after: dict[MachineBlock, MachineBlock] = {}  # By the block that falls into each.
        for detour in detours:
            target = detour.successors[0] if ends_in(detour, JUMP) else detour
            if target in previous and target not in before and _may_lead(detour, previous[target]):
                before[target] = detour
                continue
            for source in detour.predecessors[:4]:
                if source not in after and _may_follow(detour, source, following.get(source)):
                    after[source] = detour
                    break
        order: dict[MachineBlock, None] = {}
        attached = set(after.values())
        for block in placed + [each for each in detours if each not in attached] + detours:
            order.setdefault(before.get(block, block))
            order.setdefault(block)
            link = block
            while link in after:
                link = after.pop(link)
                order.setdefault(link)
        function.blocks = list(order)
        connect(function)

    def _fall_through(self, block: MachineBlock, following: MachineBlock) -> None:
        code = block.instructions
        if not ends_in(block, JUMP):
            return
        jump = code[-1]
        if jump.target is following:
            code.pop()
        elif len(code) > 1 and code[-2].kind == BRANCH:
            branch = code[-2]
            taken, other = branch.target, jump.target
            assert taken is not None and other is not None
            opposite = self.machine.traits(branch.text).opposite
            is_rarer = edge_frequency(block, taken) < edge_frequency(block, other)
            if opposite and (taken is following or is_rarer):
                branch.text = opposite
                aim(branch, other)
                aim(jump, taken)
                if taken is following:
                    code.pop()

    def _align_loops(self) -> None:
        for block in self.function.blocks:
            if block.frequency >= HOT and block.is_labelled:
                again = sum(
                    edge_frequency(source, block)
                    for source in block.predecessors
                    if source.index >= block.index
                )
                block.is_aligned = again > block.frequency * 0.6


def _may_lead(detour: MachineBlock, previous: MachineBlock) -> bool:
    """May it lie between its target and the block before, which may then have to jump?"""
    target = detour.successors[0]
    if not ends_in(previous, JUMP) or target not in previous.successors:
        return True
    return edge_frequency(previous, target) < detour.frequency or detour in previous.successors


def _may_follow(detour: MachineBlock, source: MachineBlock, following: MachineBlock | None) -> bool:
    if not ends_in(source, JUMP):
        return False
    falls = following is not None and following in source.successors
    return not falls or detour.frequency > source.frequency / 2


def _end_of(block: MachineBlock, ends: list[MachineBlock]) -> MachineBlock:
    while ends[block.index] is not block:
        following = ends[block.index]
        ends[block.index] = ends[following.index]
        block = following
    return block
