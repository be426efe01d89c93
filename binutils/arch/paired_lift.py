"""Lifts MIPS and PowerPC code, which form an address from two halves of 16 bits."""

import re

from binutils.arch import lifting, tracking
from binutils.arch.decoder import Decoder
from binutils.arch.lifting import MARK, Op, Surroundings
from binutils.arch.plain_lift import PlainLifter
from binutils.arch.tracking import NO_REGISTER, Effect, Tracker
from binutils.elf import constants as c

_NUMBER = r"(-?(?:0x[0-9a-f]+|\d+))"
_HIGH = re.compile(rf"(?:lui|lis) (\w+),{_NUMBER}")
_LOW = re.compile(rf"li (r\d+),{_NUMBER}")
_HIGH_SUM = re.compile(rf"addis (\w+),(\w+),{_NUMBER}")
_OFFSET = re.compile(rf"d?addiu? (\w+),(\w+),{_NUMBER}")
_ACCESS = re.compile(rf"([ls]\w+) (\$?\w+),{_NUMBER}\((\w+)\)")
_COPY = re.compile(r"(?:move|mr) (\w+),(\w+)")
_SUM = re.compile(r"(?:addu|add) (\w+),(\w+),(\w+)")
_FIRST_OPERAND = re.compile(r"(?!cmp|mt|b)\S+ (\w+)")
_TOC_BIAS = 0x8000


class PairedLifter(PlainLifter):
    def __init__(self, around: Surroundings, decoder: Decoder) -> None:
        super().__init__(around, decoder, 4)
        self.limits = "position-independent addresses, other than by a TOC, are compared as numbers"
        self._numbers: dict[str, int] = {}
        self._is_mips = around.elf.machine not in (c.EM_PPC, c.EM_PPC64)
        stack = self._register("sp" if self._is_mips else "r1")
        # A compiler reads nothing that a call may have changed, but for its results.
        results = ["v0", "v1"] if self._is_mips else ["r3", "r4"]
        self.tracker = Tracker(around, stack, [self._register(name) for name in results])
        got = around.elf.section(".got")
        if got and around.elf.machine == c.EM_PPC64 and not around.elf.is_relocatable:
            around.global_pointer = got.address + _TOC_BIAS
            around.landmarks.setdefault(around.global_pointer, []).append("TOC")
            self.tracker.fix(self._register("r2"), around.global_pointer)

    def _register(self, name: str) -> int:
        return self._numbers.setdefault(name, len(self._numbers))

    def execution_order(self, ops: list[Op]) -> list[int]:
        """On MIPS the instruction after a branch takes effect before it."""
        order = list(range(len(ops)))
        for index in range(len(ops) - 1) if self._is_mips else ():
            if lifting.CALL <= ops[index].flow <= lifting.RETURN and order[index] == index:
                order[index : index + 2] = index + 1, index
        return order

    def effect(self, op: Op) -> Effect:
        text, number = op.text, self._register
        first = _FIRST_OPERAND.match(text) if op.flow == lifting.NEXT else None
        dest = number(first[1]) if first else NO_REGISTER
        if self.around.fixups and op.refs:
            return Effect(tracking.WRITE, dest)
        if found := _HIGH.fullmatch(text):
            return Effect(tracking.HIGH, dest, NO_REGISTER, _upper(found[2]))
        if found := _LOW.fullmatch(text):  # Clang may add the upper half to the lower.
            return Effect(tracking.HIGH, dest, NO_REGISTER, int(found[2], 0))
        if found := _HIGH_SUM.fullmatch(text):
            return self._add_upper(op, found[1], found[2], _upper(found[3]))
        if found := _OFFSET.fullmatch(text):
            return self._add(found[1], found[2], int(found[3], 0))
        if found := _ACCESS.fullmatch(text):
            effect = Effect(tracking.ACCESS, dest, number(found[4]), int(found[3], 0))
            if text.startswith("s"):
                effect.dest, effect.other = NO_REGISTER, number(found[2])
            effect.resolved = f"{found[1]} {found[2]},{MARK}"
            effect.indexed = f"{effect.resolved}({found[4]})"
            return effect
        if found := _COPY.fullmatch(text) or _SUM.fullmatch(text):
            effect = Effect(
                tracking.MOVE if found.re is _COPY else tracking.ADD, dest, number(found[2])
            )
            effect.other = number(found.groups()[-1])
            return effect
        return Effect(tracking.WRITE, dest)

    def _add(self, dest: str, source: str, amount: int) -> Effect:
        effect = Effect(tracking.OFFSET, self._register(dest), self._register(source), amount)
        effect.resolved = f"la {dest},{MARK}"
        effect.indexed = f"{effect.resolved}({source})"
        return effect

    def _add_upper(self, op: Op, dest: str, source: str, amount: int) -> Effect:
        """r2 holds the TOC, which a function's global entry works out from its address in r12."""
        toc = self.around.global_pointer
        if not toc or (source != "r2" and (dest, source) != ("r2", "r12")):
            return self._add(dest, source, amount)
        distance = amount + (toc - op.address if source == "r2" else 0)
        return Effect(tracking.PC_HIGH, self._register(dest), NO_REGISTER, distance)


def _upper(text: str) -> int:
    return (int(text, 0) + 0x8000 & 0xFFFF) - 0x8000 << 16
