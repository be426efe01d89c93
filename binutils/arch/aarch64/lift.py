"""Lifts AArch64 code, joining each `adrp` with the instructions that complete its address."""

import re

from binutils.arch import tracking
from binutils.arch.aarch64.decode import make_decoder
from binutils.arch.decoder import DecoderSetup
from binutils.arch.instruction import Instruction
from binutils.arch.lifting import MARK, NEXT, Lifter, Op, Surroundings
from binutils.arch.plain_lift import PlainLifter
from binutils.arch.tracking import NO_REGISTER, Effect, Tracker

_SP = 31
_CLOBBERED = [*range(19), 30]
_NUMBER = r"#(-?0x[0-9a-f]+|-?\d+)"
_ACCESS = re.compile(rf"((?:ld|st)u?r\w*) (\w+), \[(\w+)(?:, {_NUMBER})?\]")
_OFFSET = re.compile(rf"add (x\d+), (x\d+), {_NUMBER}")
_MOVE = re.compile(r"mov (x\d+), (x\d+)")
_FIRST_OPERAND = re.compile(r"(?!st|cm[pn]|ccm|tst)\S+ (\w+)")
_WRITTEN_BACK = re.compile(r"\[(x\d+)(?:[^]]*\]!|\],)")
_SIZES = {"b": 1, "h": 2, "w": 4, "s": 4, "x": 8, "d": 8, "q": 16}


def make_lifter(around: Surroundings) -> Lifter:
    return Aarch64Lifter(around)


def _register(name: str) -> int:
    if name[0] in "xw" and name[1:].isdigit():
        return int(name[1:])
    return _SP if name == "sp" else NO_REGISTER


class Aarch64Lifter(PlainLifter):
    def __init__(self, around: Surroundings) -> None:
        setup = DecoderSetup(around.machine, around.elf.big_endian, (), around.elf)
        super().__init__(around, make_decoder(setup), 4)
        self.limits = "jump tables are compared as data, and thread-local offsets as numbers"
        self.tracker = Tracker(around, _SP, _CLOBBERED)

    def effect(self, instruction: Instruction, op: Op) -> Effect:
        text = op.text
        first = _FIRST_OPERAND.match(text) if op.flow == NEXT else None
        dest = _register(first[1]) if first else NO_REGISTER
        if instruction.mnemonic == "adrp" and not self.around.fixups:
            op.text, op.refs = text.replace(MARK, "page"), []
            page = instruction.target or 0
            return Effect(tracking.PC_HIGH, dest, NO_REGISTER, page - op.address)
        if found := _ACCESS.fullmatch(text):
            return _access(found, dest)
        if found := _OFFSET.fullmatch(text):
            effect = Effect(tracking.OFFSET, dest, _register(found[2]), int(found[3], 0))
            effect.resolved = effect.indexed = f"adr {found[1]}, {MARK}"
            return effect
        if found := _MOVE.fullmatch(text):
            return Effect(tracking.MOVE, dest, _register(found[2]))
        moved = _WRITTEN_BACK.search(text)
        return Effect(tracking.WRITE, _register(moved[1]) if moved else dest)


def _access(found: re.Match[str], dest: int) -> Effect:
    name, register, base, offset = found.groups()
    effect = Effect(tracking.ACCESS, dest, _register(base), int(offset or "0", 0))
    effect.other = _register(register)
    effect.size = _SIZES.get(name[-1], _SIZES.get(register[0], 0))
    effect.resolved = effect.indexed = f"{name} {register}, [{MARK}]"
    return effect
