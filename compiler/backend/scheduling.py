"""Ordering the instructions of each block so that few wait for a result.

It is a list scheduler for a core that issues one instruction a cycle, in order. It runs on real
registers, so it can add no spill. Calls, jumps and all that `Traits` do not vouch for stay put.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.backend.machine import (
    BRANCH,
    LOCAL,
    MOVE,
    NONE,
    Instruction,
    Machine,
    MachineBlock,
    MachineFunction,
    Traits,
)
from compiler.backend.survey import real_bit, real_reads
from compiler.ir.types import SIZES

LONGEST_RUN: Final = 24  # Work grows with its square.


@final
class Node:
    def __init__(self, instruction: Instruction, traits: Traits) -> None:
        self.instruction = instruction
        self.traits = traits
        self.reads = real_reads(instruction)
        self.writes = real_bit(instruction.result) | instruction.clobbers
        has_address = instruction.address is not None
        self.loads = traits.is_load and has_address
        self.stores = traits.is_store
        self.gives_flags = False  # It sets them, and they may be read.
        self.followers: list[Node] = []
        self.delays: list[int] = []  # For each of those.
        self.waits_for = 0  # How many it follows that are still to be placed.
        self.ready = 0  # The cycle.
        self.height = traits.latency  # The cycles from it to the end of the run.


def may_overlap(one: Instruction, other: Instruction) -> bool:
    """If they name one base that changes between them, that orders them anyway."""
    first, second = one.address, other.address
    if first is None or second is None:
        return True
    if first.slot is not second.slot:
        slot, another = first.slot, second.slot
        return slot is None or another is None or (slot.area != LOCAL and another.area != LOCAL)
    if one.base != other.base or one.index != NONE or other.index != NONE:
        return True
    if first.symbol != second.symbol:
        return True
    distance = second.offset - first.offset
    return -max(SIZES[other.type], 4) < distance < max(SIZES[one.type], 4)


@final
class Scheduler:
    def __init__(self, function: MachineFunction, machine: Machine) -> None:
        self.machine = machine
        self.managed = machine.integer_mask | machine.float_mask | machine.saved
        self.keeps_accesses = function.has_volatile
        self.code: list[Instruction] = []

    def run_block(self, block: MachineBlock) -> None:
        self.code = []
        run: list[Node] = []
        code = block.instructions
        for number, each in enumerate(code):
            traits = self.machine.traits(each.text)
            # Processors fuse a comparison with the branch that follows it.
            fuses = traits.sets_flags and number + 1 < len(code) and code[number + 1].kind == BRANCH
            moves_stack = real_bit(each.result) & ~self.managed != 0
            if each.kind <= MOVE and traits.may_move and not fuses and not moves_stack:
                run.append(Node(each, traits))
                if len(run) < LONGEST_RUN:
                    continue
                self._place(run)
            else:
                self._place(run)
                self.code.append(each)
            run = []
        self._place(run)
        block.instructions = self.code

    def _place(self, run: list[Node]) -> None:
        slowest = 0
        for node in run:
            slowest = max(slowest, node.traits.latency)
        if slowest > 1 and len(run) > 1:
            self._link(run)
            self._issue(run)
        else:
            for node in run:
                self.code.append(node.instruction)

    def _link(self, run: list[Node]) -> None:
        are_flags_live = True
        for number in range(len(run) - 1, -1, -1):
            node = run[number]
            if node.traits.sets_flags:
                node.gives_flags, are_flags_live = are_flags_live, False
            are_flags_live = are_flags_live or node.traits.reads_flags
            unread = node.writes  # What still holds its results.
            for later in range(number + 1, len(run)):
                follower = run[later]
                if unread & follower.reads:
                    delay = node.traits.latency
                elif self._must_precede(node, follower):
                    delay = 1
                else:
                    continue
                unread &= ~follower.writes
                node.followers.append(follower)
                node.delays.append(delay)
                follower.waits_for += 1
                node.height = max(node.height, delay + follower.height)

    def _must_precede(self, node: Node, later: Node) -> bool:
        if node.writes & (later.reads | later.writes) or node.reads & later.writes:
            return True
        if node.traits.sets_flags and (later.gives_flags or later.traits.reads_flags):
            return True
        if later.traits.sets_flags and (node.traits.reads_flags or node.gives_flags):
            return True
        if not (node.loads or node.stores) or not (later.loads or later.stores):
            return False
        if self.keeps_accesses:
            return True
        return (node.stores or later.stores) and may_overlap(node.instruction, later.instruction)

    def _issue(self, run: list[Node]) -> None:
        cycle = 0
        for _ in range(len(run)):
            best: Node | None = None
            for node in run:
                if node.waits_for == 0 and (best is None or _is_sooner(node, best, cycle)):
                    best = node
            assert best is not None
            cycle = max(cycle, best.ready)
            best.waits_for = NONE
            self.code.append(best.instruction)
            for number, follower in enumerate(best.followers):
                follower.waits_for -= 1
                follower.ready = max(follower.ready, cycle + best.delays[number])
            cycle += 1


def _is_sooner(node: Node, other: Node, cycle: int) -> bool:
    mine, theirs = max(node.ready, cycle), max(other.ready, cycle)
    return mine < theirs or (mine == theirs and node.height > other.height)


def schedule(function: MachineFunction, machine: Machine) -> None:
    scheduler = Scheduler(function, machine)
    for block in function.blocks:
        if block.frequency >= machine.least_scheduled and len(block.instructions) > 2:
            scheduler.run_block(block)
