"""Lifts ARM and Thumb code. What a literal pool holds goes into the instruction that loads it."""

import re

from binutils.arch import lifting, tracking
from binutils.arch.arm.decode import make_decoder
from binutils.arch.decoder import DecoderSetup
from binutils.arch.instruction import Instruction
from binutils.arch.lifting import MARK, Lifter, Op, Ref, Surroundings
from binutils.arch.plain_lift import PlainLifter
from binutils.arch.tracking import NO_REGISTER, Effect, Tracker

_NAMES = {f"r{number}": number for number in range(13)} | {"sl": 10, "fp": 11, "ip": 12, "lr": 14}
_SP = 13
_CLOBBERED = [0, 1, 2, 3, 12, 14]
_WORD = 4
_HALF = re.compile(r"mov([wt])\w* (\w+), #(\d+).*")
_LITERAL = re.compile(r"(ldr\w*)(?:\.[nw])? (\w+), \[pc, #.*")
_FROM_PC = re.compile(r"(add|ldr)\w* (\w+), (?:pc|\[?pc, (\w+)\]?)")
_FIRST_OPERAND = re.compile(r"(?!st|cm[pn]|tst|teq|push)\S+ (\w+)")


def make_lifter(around: Surroundings) -> Lifter:
    return ArmLifter(around)


class ArmLifter(PlainLifter):
    def __init__(self, around: Surroundings) -> None:
        setup = DecoderSetup(around.machine, around.elf.big_endian, (), around.elf)
        decoder = make_decoder(setup)
        super().__init__(around, decoder, 2)
        self.limits = "offsets into the GOT are compared as numbers; only symbols tell Thumb code"
        self.tracker = Tracker(around, _SP, _CLOBBERED)
        self._code, self._origin = b"", 0
        self._pool: set[int] = set()

    def lift(self, code: bytes, base: int, parts: list[tuple[int, int]]) -> list[Op]:
        self._code, self._origin, self._pool = code, base, set()
        ops = super().lift(code, base, parts)
        for op in ops:
            if op.address - op.address % _WORD in self._pool:
                op.flow, op.refs = lifting.PADDING, []
            elif op.text.startswith(".word") and self._is_address(self._word_at(op.address)):
                op.text, op.refs = f".word {MARK}", [Ref(self._word_at(op.address))]
        return ops

    def _is_address(self, value: int) -> bool:
        return self.around.is_fixed and self.around.is_address(value)

    def _word_at(self, address: int) -> int:
        offset = max(0, address - self._origin)
        raw = self._code[offset : offset + _WORD]
        return int.from_bytes(raw, "big" if self.around.elf.big_endian else "little")

    def effect(self, instruction: Instruction, op: Op) -> Effect:
        first = _FIRST_OPERAND.match(op.text)
        dest = _NAMES.get(first[1], NO_REGISTER) if first else NO_REGISTER
        if (found := _LITERAL.fullmatch(op.text)) and instruction.target is not None:
            return self._load_literal(op, f"{found[1]} {found[2]}, =", instruction.target, dest)
        if found := _HALF.fullmatch(op.text):
            if found[1] == "w":
                return Effect(tracking.HIGH, dest, NO_REGISTER, int(found[3]))
            effect = Effect(tracking.OFFSET, dest, dest, int(found[3]) << 16)
            effect.resolved = effect.indexed = f"ldr {found[2]}, ={MARK}"
            return effect
        if found := _FROM_PC.fullmatch(op.text):
            # The pc reads two instructions ahead.
            source = _NAMES.get(found[3] or found[2], NO_REGISTER)
            kind = tracking.OFFSET if found[1] == "add" else tracking.ACCESS
            effect = Effect(kind, dest, source, op.address + 2 * op.size)
            effect.resolved = effect.indexed = (
                f"{found[1].replace('add', 'adr')} {found[2]}, {MARK}"
            )
            effect.is_certain = True
            return effect
        return Effect(tracking.WRITE, dest)

    def _load_literal(self, op: Op, head: str, address: int, dest: int) -> Effect:
        around, value = self.around, self._word_at(address)
        self._pool.add(address)
        op.text, op.refs = f"{head}{value:#x}", []
        if fixup := around.fixups.get(address):
            is_absolute = fixup.kind == "ABS32"
            op.text, op.refs = head + MARK, [Ref(fixup.target + value * is_absolute)]
            return Effect(tracking.WRITE, dest)
        if self._is_address(value):
            op.text, op.refs = head + MARK, [Ref(value, 0, hex(value))]
        return Effect(tracking.HIGH, dest, NO_REGISTER, value)
