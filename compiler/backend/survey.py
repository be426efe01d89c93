"""What one pass over a function tells all parts of the register allocator.

Time counts along the walk of the blocks: an instruction reads at an even time and writes at the
odd one after it. Each block starts with two idle times.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.backend.machine import (
    CALL,
    EARLY,
    FIRST_VIRTUAL,
    LAZY,
    MOVE,
    NONE,
    OUTGOING,
    PHI_MOVE,
    PLAIN,
    TIED,
    Instruction,
    Machine,
    MachineBlock,
    MachineFunction,
)
from compiler.ir.types import F32

MEMORY: Final = -2  # The home of a value that no register is kept for.


def real_bit(register: int) -> int:
    return 1 << register if 0 <= register < FIRST_VIRTUAL else 0


def real_reads(each: Instruction) -> int:
    operands = real_bit(each.first) | real_bit(each.second)
    return each.reads | operands | real_bit(each.base) | real_bit(each.index)


@final
class Survey:
    def __init__(
        self, function: MachineFunction, machine: Machine, order: list[MachineBlock]
    ) -> None:
        self.function = function
        self.machine = machine
        self.order = order
        self.size_worth = (
            1.0 if function.is_for_size else 0.01
        )  # Beside that of an instruction run.
        self.integers = machine.integers + function.spare_registers
        self.integer_mask = machine.integer_mask
        for real in function.spare_registers:
            self.integer_mask |= 1 << real
        self.managed = self.integer_mask | machine.float_mask
        time = 0
        for block in order:
            block.start = time
            block.end = time = time + 2 * len(block.instructions) + 2
        # By time: the real registers that instructions name, and then also those that are homes.
        self.fixed = [0] * time
        self.busy = self.fixed
        # By virtual register.
        count = len(function.types)
        self.births = [0] * count  # The first time when it is named, and one past the last.
        self.deaths = [0] * count
        self.homes = [NONE] * count  # NONE for what stays within a block and sees no call.
        self.names = list(range(count))  # What it has been merged into.
        self.recipes: list[Instruction | None] = [None] * count  # What makes it anew.
        self.is_written = [False] * count
        self.is_copied = [False] * count  # What reads it gains nothing if it is kept for longer.
        self.is_untracked = [False] * count  # Where it lives is unknown, so each write is stored.
        self.shared: list[int] = []  # Those whose home is not NONE.
        self.constants: list[int] = []  # Those that had a recipe when they were first seen.
        for number in range(len(order) - 1, -1, -1):
            self._scan(order[number])
        for loop in function.loops:
            loop.start, loop.end = loop.header.start, loop.header.end
        for block in order:
            if block.loop is not None:
                block.loop.end = block.end
        for loop in reversed(function.loops):
            if loop.parent is not None:
                loop.parent.end = max(loop.parent.end, loop.end)

    def allowed(self, register: int) -> int:
        limits = self.function.limits
        if limits and register in limits:
            return limits[register]
        is_float = self.function.types[register] >= F32
        return self.machine.float_mask if is_float else self.integer_mask

    def named_within(self, start: int, end: int) -> int:
        mask = 0
        for time in range(start, end):
            mask |= self.fixed[time]
        return mask

    def share(self, register: int) -> None:
        if self.homes[register] == NONE:
            self.homes[register] = MEMORY
            self.shared.append(register)

    def _scan(self, block: MachineBlock) -> None:
        code, end, fixed = block.instructions, block.end, self.fixed
        time = next_call = end
        live = taken = 0
        for number in range(len(code) - 1, -1, -1):
            each = code[number]
            time -= 2
            result, kind = each.result, each.kind
            writes = each.clobbers
            if result >= FIRST_VIRTUAL:
                self._see(result, time + 1, end)
                self._see_write(each, result)
                if self.deaths[result] > next_call + 1 or kind in (PHI_MOVE, LAZY):
                    self.share(result)
            elif result != NONE:
                writes |= 1 << result
            reads = each.reads | self._see(each.first, time, end)
            reads |= self._see(each.second, time, end)
            reads |= self._see(each.base, time, end) | self._see(each.index, time, end)
            if live | writes | reads:
                after = fixed[time + 1] = (live | writes) & self.managed
                live = (live & ~writes | reads) & self.managed
                fixed[time] = after | live if each.flags & EARLY else live
                taken |= after | live
            if kind == CALL:
                next_call = time
            elif each.first >= FIRST_VIRTUAL:
                if kind == PHI_MOVE:
                    self.share(each.first)
                if MOVE <= kind <= PHI_MOVE or each.flags & TIED:
                    self.is_copied[each.first] = True
        fixed[time - 2] = fixed[time - 1] = live
        block.taken = taken

    def _see(self, register: int, time: int, end: int) -> int:
        """Gives its bit if it is a real one."""
        if register < FIRST_VIRTUAL:
            return 0 if register < 0 else 1 << register
        death = self.deaths[register]
        if death == 0:
            self.deaths[register] = time + 1
        elif death > end:
            self.share(register)
        self.births[register] = time
        return 0

    def _see_write(self, each: Instruction, result: int) -> None:
        if self.is_written[result]:
            self.recipes[result] = None
            return
        self.is_written[result] = True
        if each.kind == LAZY:
            self.recipes[result] = each
        elif each.first == NONE and each.base < FIRST_VIRTUAL and self._is_constant(each):
            self.recipes[result] = each
            self.constants.append(result)

    def _is_constant(self, each: Instruction) -> bool:
        if each.kind != PLAIN or each.second != NONE or each.index != NONE:
            return False
        if each.reads | each.clobbers | real_bit(each.base) & self.managed:
            return False
        traits, address = self.machine.traits(each.text), each.address
        if address is None:
            return traits.is_constant
        if address.slot is not None:
            return traits.is_constant and address.slot.area != OUTGOING
        return traits.is_constant or (traits.is_load and is_read_only(address.symbol))


def is_read_only(symbol: str) -> bool:
    return symbol.startswith(".LK") or symbol.endswith(("@GOT", "@GOTPCREL"))
