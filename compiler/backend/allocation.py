"""Register allocation for every target and level: a plan, and then one walk along the blocks.

`webs.py` and `homes.py` make the plan. The walk gives a value a register when it is written or
read, its home if that is free, and takes it away only when something else needs it. So a life is
split wherever a call or a busy loop demands, and nowhere else. `joins.py` makes the ends of edges
agree, and `spills.py` places the stores.
"""

# Compiled by mypyc.

from typing import final

from compiler.backend.flow import connect, walk_order
from compiler.backend.holding import DEAD, LATER, Holding, lowest_of
from compiler.backend.homes import find_homes
from compiler.backend.joins import Joins
from compiler.backend.machine import (
    COMMUTES,
    EARLY,
    FIRST_VIRTUAL,
    IN_MEMORY,
    INDIRECT,
    LAZY,
    MOVE,
    NONE,
    PHI_MOVE,
    TAKES_MEMORY,
    TIED,
    Instruction,
    Machine,
    MachineBlock,
    MachineFunction,
)
from compiler.backend.survey import MEMORY, Survey, real_bit
from compiler.backend.webs import Webs
from compiler.ir.types import F32, I32, SIZES


@final
class Allocator:
    def __init__(self, webs: Webs, rotates: bool) -> None:
        self.survey = webs.survey
        self.machine = webs.survey.machine
        holding = self.holding = Holding(webs)
        self.joins = Joins(holding)
        self.places = holding.places
        self.nexts = holding.nexts
        self.types = holding.types
        self.afters: list[int] = []  # For each operand still to come, its next read after that.
        self.alias = NONE  # A copy that the next instruction reads from its source's register.
        self.alias_real = NONE
        self.rotates = self.machine.rotates and rotates
        self.last_freed = 0

    def run_block(self, block: MachineBlock) -> None:
        holding, code = self.holding, block.instructions
        holding.block, holding.time, holding.code = block, block.start, []
        holding.shunned = self.machine.saved if block.is_bare else 0
        holding.pinned = 0
        self._look_ahead(block)
        self.joins.enter(block)
        for register in block.watched:
            block.watched[register] = self.places[self.survey.names[register]]
        sources = block.predecessors
        if len(sources) == 1 and sources[0].is_bare and not block.is_bare:
            holding.position = None
            self._go_home()
        for number, each in enumerate(code):
            holding.time += 2
            holding.position = each.position
            if each.kind == MOVE or each.kind == PHI_MOVE:
                if not self._forwards(each, code, number):
                    self._allocate_move(each)
            elif each.kind != LAZY:
                self._allocate(each)
        block.instructions = holding.code
        self.joins.leave(block)
        for register in block.live_out:
            register = self.survey.names[register]
            self.nexts[register] = DEAD
            holding.spills.unseen[register] = None

    def _go_home(self) -> None:
        """Past the blocks that need no frame, values take the saved registers planned for them."""
        holding = self.holding
        occupied = holding.occupied
        while occupied:
            real = lowest_of(occupied)
            occupied &= occupied - 1
            home = holding.homes[holding.holders[real]]
            if home >= 0 and (self.machine.saved & ~holding.occupied) >> home & 1:
                holding.relocate(real, home)

    # Looking ahead.

    def _look_ahead(self, block: MachineBlock) -> None:
        holding, names, nexts = self.holding, self.survey.names, self.nexts
        for register in block.live_out:
            register = names[register]
            nexts[register], holding.ends[register], holding.wishes[register] = LATER, block.end, 0
        code, time = block.instructions, block.end
        for number in range(len(code) - 1, -1, -1):
            each = code[number]
            time -= 2
            if each.kind == LAZY:
                continue
            result = each.result
            is_move = each.kind == MOVE or each.kind == PHI_MOVE
            if result >= FIRST_VIRTUAL:
                result = each.result = names[result]
                if self._is_needless(each, is_move):
                    each.kind = LAZY
                    continue
                self.afters.append(nexts[result])
                nexts[result] = DEAD
            end = holding.ends[result] if result >= FIRST_VIRTUAL else 0
            each.index = self._foresee(each.index, time)
            each.base = self._foresee(each.base, time)
            each.second = self._foresee(each.second, time)
            each.first = self._foresee(each.first, time)
            if is_move or each.flags & TIED:
                self._pass_wish(each.first, result, time, end)
                if each.flags & COMMUTES:
                    self._pass_wish(each.second, result, time, 0)

    def _is_needless(self, each: Instruction, is_move: bool) -> bool:
        survey, result = self.survey, each.result
        if is_move and survey.names[each.first] == result:
            return True
        if survey.recipes[result] is not None:
            return self.nexts[result] == DEAD
        return is_move and self.nexts[result] == DEAD and not survey.is_untracked[result]

    def _foresee(self, register: int, time: int) -> int:
        if register < FIRST_VIRTUAL:
            return register
        register = self.survey.names[register]
        after = self.nexts[register]
        self.afters.append(after)
        self.nexts[register] = time
        if after == DEAD:
            self.holding.ends[register] = time + 1
            self.holding.wishes[register] = 0
        return register

    def _pass_wish(self, source: int, result: int, time: int, end: int) -> None:
        """A value that ends in a copy is best made where the copy is to go."""
        holding = self.holding
        if source < FIRST_VIRTUAL or holding.ends[source] != time + 1:
            return
        if result < FIRST_VIRTUAL:
            holding.wishes[source] = 1 << result
        elif holding.homes[result] >= 0:
            holding.wishes[source] = 1 << holding.homes[result]
        else:
            limit = self.survey.function.limits.get(result, 0)
            holding.wishes[source] = holding.wishes[result] or limit
            holding.ends[source] = max(end, time + 1)

    # Instructions.

    def _allocate(self, each: Instruction) -> None:
        holding, fixed = self.holding, self.survey.fixed
        result, time = each.result, holding.time
        writes = each.clobbers | real_bit(result)
        holding.pinned = fixed[time]
        if writes and each.flags & (EARLY | TIED):
            holding.vacate(writes if each.flags & EARLY else real_bit(result))
        first, second, base, index = each.first, each.second, each.base, each.index
        self._advance(first)
        self._advance(second)
        self._advance(base)
        self._advance(index)
        after = DEAD
        if result >= FIRST_VIRTUAL:
            after = self.afters.pop()
        if each.flags & COMMUTES and self._is_better_first(second, first, result):
            first, second = second, first
            each.first, each.second = first, second
        if each.address is None and self._fold(each, after):
            result = each.result
        avoid = writes if each.flags & EARLY else 0
        each.second = self._read(each.second, avoid, 0)
        each.base = self._read(each.base, avoid, 0)
        each.index = self._read(each.index, avoid, 0)
        each.first = self._read(each.first, avoid, self._home_bit(result))
        self.alias = NONE
        self._drop(first)
        self._drop(second)
        self._drop(base)
        self._drop(index)
        if writes & holding.occupied:
            holding.vacate(writes)
        if result >= FIRST_VIRTUAL:
            self.nexts[result] = after
            each.result = self._place_result(each, result)
        elif each.flags & TIED and result != NONE:
            holding.insert_move(result, each.first, max(each.type, I32))
            each.first = result
        elif each.flags & TIED:  # It works on memory.
            each.flags = 0
            self.nexts[first] = after
        holding.code.append(each)
        if result >= FIRST_VIRTUAL:
            self._define(each, result)

    def _advance(self, register: int) -> None:
        if register >= FIRST_VIRTUAL:
            self.nexts[register] = self.afters.pop()
            real = self.alias_real if register == self.alias else self.places[register]
            if real != NONE:
                self.holding.pinned |= 1 << real

    def _drop(self, register: int) -> None:
        if register >= FIRST_VIRTUAL and self.nexts[register] == DEAD:
            real = self.places[register]
            if real != NONE:
                self.holding.release(real)
                if self.rotates:
                    self.holding.recent, self.last_freed = self.last_freed | 1 << real, 1 << real

    def _home_bit(self, register: int) -> int:
        return real_bit(register if register < FIRST_VIRTUAL else self.holding.homes[register])

    def _is_better_first(self, second: int, first: int, result: int) -> bool:
        """The first operand's register is overwritten, so it should be one that dies here."""
        if second < FIRST_VIRTUAL or first < FIRST_VIRTUAL or first == result:
            return False
        if second == result:
            return True
        if self.places[second] == NONE or self.nexts[second] != DEAD:
            return False
        if self.places[first] == NONE or self.nexts[first] != DEAD:
            return True
        wish = self._home_bit(result) or self.holding.wishes[result]
        return wish == 1 << self.places[second]

    def _read(self, register: int, avoid: int, near: int) -> int:
        if register < FIRST_VIRTUAL:
            return register
        real = self.alias_real if register == self.alias else self.places[register]
        if real == NONE:
            holding = self.holding
            avoid |= holding.pinned
            if self.nexts[register] != DEAD:
                near = 0
            free = near & self.survey.allowed(register) & ~(avoid | holding.occupied)
            real = lowest_of(free) if free else holding.choose(register, avoid, 0, 0)
            holding.insert_load(real, register)
            holding.assign(register, real)
            holding.pinned |= 1 << real
        return real

    def _place_result(self, each: Instruction, result: int) -> int:
        holding = self.holding
        avoid = self.survey.fixed[holding.time + 1]
        first = real_bit(each.first)
        if not each.flags & TIED:
            early = holding.pinned if each.flags & EARLY else 0
            return holding.choose(result, avoid | early, 0, first)
        # The other operands must outlast the copy, unless there is none.
        others = real_bit(each.second) | real_bit(each.base) | real_bit(each.index)
        avoid |= self.survey.fixed[holding.time] | (
            others if each.flags & EARLY else others & ~first
        )
        real = holding.choose(result, avoid, first, 0)
        holding.insert_move(real, each.first, self.types[result])
        each.first = real
        return real

    def _define(self, each: Instruction, register: int) -> None:
        holding, survey = self.holding, self.survey
        is_live = self.nexts[register] != DEAD
        if is_live:
            holding.assign(register, each.result)
        if survey.recipes[register] is not None:
            return
        if survey.is_untracked[register]:
            each.defines = register
        elif is_live:
            each.defines = register
            holding.dirty |= 1 << each.result
            overwritten = holding.spills.unseen[register]
            if overwritten is not None:
                overwritten.defines = NONE
            holding.spills.unseen[register] = each

    # Operands in memory.

    def _stays_in_memory(self, register: int, next_read: int) -> bool:
        """Is it in no register, and not worth loading for its later reads?"""
        if register < FIRST_VIRTUAL or self.places[register] != NONE or register == self.alias:
            return False
        holding = self.holding
        if next_read == LATER and self.survey.recipes[register] is not None:
            return not self._home_bit(register) & holding.cheap() & ~holding.occupied
        if next_read in (DEAD, LATER):
            return True
        free = self.survey.allowed(register) & holding.cheap()
        free &= ~(holding.occupied | holding.pinned)
        return free & free - 1 == 0

    def _fold(self, each: Instruction, after: int) -> bool:
        """Let an instruction work on a slot, if its target can. True if that is for its result."""
        first, second, result = each.first, each.second, each.result
        if not self.machine.takes_memory or first == second:
            return False
        if result >= FIRST_VIRTUAL and self._updates_memory(each, after):
            return True
        if second >= FIRST_VIRTUAL and self._stays_in_memory(second, self.nexts[second]):
            width = self.machine.traits(each.text).second_width
            if each.flags & TAKES_MEMORY and width == NONE:
                width = 0
            if self._use_memory(each, second, width):
                each.second = IN_MEMORY
                return False
        may_fold = first >= FIRST_VIRTUAL and not each.flags & TIED
        if may_fold and self._stays_in_memory(first, self.nexts[first]):
            traits = self.machine.traits(each.text)
            if self._use_memory(each, first, traits.first_width):
                each.text, each.first = traits.first_text, NONE
        return False

    def _use_memory(self, each: Instruction, register: int, width: int) -> bool:
        """A `width` of 0 is that of the instruction's type."""
        if width == NONE or (width or SIZES[each.type]) > SIZES[self.types[register]]:
            return False
        address = each.address = self.holding.memory_of(register)
        if address is not None:
            each.base = address.base
        return address is not None

    def _updates_memory(self, each: Instruction, after: int) -> bool:
        result, holding = each.result, self.holding
        if each.first != result or not each.flags & TIED or each.type != self.types[result]:
            return False
        if not self._stays_in_memory(result, after) or self.survey.recipes[result] is not None:
            return False
        text = self.machine.traits(each.text).update_text
        if not text or each.type >= F32 or (holding.homes[result] != MEMORY and after != LATER):
            return False
        each.text, each.address = text, holding.spills.read(result)
        each.result = each.first = NONE
        return True

    # Moves.

    def _forwards(self, move: Instruction, code: list[Instruction], number: int) -> bool:
        """Can the next instruction, which alone reads the copy, read the source instead?"""
        result, source = move.result, move.first
        if result < FIRST_VIRTUAL or source < FIRST_VIRTUAL or self.places[source] == NONE:
            return False
        holding = self.holding
        if holding.homes[result] != NONE or self.survey.deaths[result] != holding.time + 3:
            return False
        user, real = code[number + 1], self.places[source]
        if user.flags & (TIED | EARLY) or user.kind in (MOVE, PHI_MOVE, INDIRECT, LAZY):
            return False
        if user.result == result or not self.survey.allowed(result) >> real & 1:
            return False
        self._advance(source)
        self.nexts[result] = self.afters.pop()
        self._drop(source)
        self.alias, self.alias_real = result, real
        return True

    def _allocate_move(self, move: Instruction) -> None:
        holding, fixed = self.holding, self.survey.fixed
        result, source = move.result, move.first
        holding.pinned = fixed[holding.time]
        self._advance(source)
        real = source if source < FIRST_VIRTUAL else self.places[source]
        self._drop(source)
        if result >= FIRST_VIRTUAL:
            self.nexts[result] = self.afters.pop()
            to = holding.choose(result, fixed[holding.time + 1], real_bit(real), 0)
        else:
            to = result
            holding.vacate(1 << to)
        if real == NONE:
            holding.insert_load(to, source)
            move = holding.code[-1]
        else:
            move.kind, move.result, move.first = MOVE, to, real
            holding.code.append(move)
        if result >= FIRST_VIRTUAL:
            self._define(move, result)


def allocate_registers(function: MachineFunction, machine: Machine, optimises: bool) -> None:
    """The blocks' edges must be known, and are afterwards."""
    order = walk_order(function) if optimises else function.blocks[:]
    webs = Webs(Survey(function, machine, order))
    webs.find(optimises)
    if webs.all:
        find_homes(webs)
    allocator = Allocator(webs, optimises and not function.is_for_size)
    for block in order:
        allocator.run_block(block)
    allocator.joins.mend_edges()
    allocator.holding.spills.finish()
    connect(function)
