"""Lifts MIPS code: its delay slots, and the addresses that it takes from the GOT."""

import re

from binutils.arch import lifting, tracking
from binutils.arch.decoder import DecoderSetup
from binutils.arch.lifting import Lifter, Op, Surroundings
from binutils.arch.mips.decode import MipsDecoder
from binutils.arch.mips.got import read_got
from binutils.arch.paired_lift import NUMBER, PairedLifter, upper_half
from binutils.arch.tracking import Effect

_UPPER = re.compile(rf"lui (\w+),{NUMBER}")
_LOWER = re.compile(rf"d?addiu (\w+),(\w+),{NUMBER}")
_PLUS_OWN_ADDRESS = re.compile(r"d?addu (\w+),(\w+),(t9|ra)")
_THREAD_POINTER = re.compile(r"rdhwr (\w+),\$29")
_PAGE = 0x10000
_SET_UP_REACH = 48  # In instructions.


def make_lifter(around: Surroundings) -> Lifter:
    return MipsLifter(around)


class MipsLifter(PairedLifter):
    def __init__(self, around: Surroundings) -> None:
        elf = around.elf
        decoder = MipsDecoder(DecoderSetup(around.machine, elf.big_endian, (), elf))
        super().__init__(around, decoder, "sp", "a0", ["v0", "v1"])
        if got := None if elf.is_relocatable else read_got(elf):
            self.fix_global_pointer("gp", got.gp)
            self.tracker.follows_slots = True
            self.tracker.pages = {slot.address for slot in got.local if not slot.value % _PAGE}

    def effect(self, op: Op) -> Effect:
        if not self.around.fixups and (found := _THREAD_POINTER.fullmatch(op.text)):
            return tracking.address_in(self.register(found[1]), self.around.thread_pointer)
        return super().effect(op)

    def as_executed(self, ops: list[Op]) -> list[Op]:
        """The instruction after a branch takes effect before it."""
        ops, index = list(ops), 0
        while index < len(ops) - 1:
            branch, delayed = ops[index : index + 2]
            if lifting.CALL <= branch.flow <= lifting.RETURN:
                branch.address, delayed.address = delayed.address, branch.address
                ops[index : index + 2] = delayed, branch
                index += 1
            index += 1
        return ops

    def join_set_ups(self, ops: list[Op]) -> None:
        """A function adds a distance to its own address, which it has in t9, or gets by a `bal`."""
        for index, op in enumerate(ops if self.around.global_pointer else ()):
            if found := _UPPER.fullmatch(op.text):
                steps = ops[index : index + _SET_UP_REACH]
                self._join_set_up(steps, found[1], upper_half(found[2]), ops[0].address)

    def _join_set_up(self, ops: list[Op], register: str, value: int, entry: int) -> None:
        steps, awaited = [ops[0]], [_LOWER, _PLUS_OWN_ADDRESS]
        for op in ops[1:]:
            matches = filter(None, [pattern.fullmatch(op.text) for pattern in awaited])
            if found := next((it for it in matches if it[2] == register), None):
                awaited.remove(found.re)
                steps.append(op)
                register, term = found[1], found[3]
                value += entry if term == "t9" else ops[0].address if term == "ra" else int(term, 0)
                if not awaited:
                    break
        # In a big file each group of functions has its own part of the GOT.
        value &= self.around.mask
        if not awaited and (register == "gp" or value == self.around.global_pointer):
            self.join_set_up(steps, register, max(value, self.around.global_pointer))
