"""The lifter for a machine that has only a decoder, and the one for a machine that has none."""

from binutils.arch import lifting, tracking
from binutils.arch.decoder import Decoder
from binutils.arch.lifting import CONTROL, MARK, NO_REFS, Lifter, Op, Ref, Surroundings
from binutils.arch.tracking import Effect, Tracker
from binutils.elf.symbols import Symbol

_LITERAL_SIZE = 4


class PlainLifter(Lifter):
    """It knows the targets that the decoder reports. With a `tracker`, `effect` tells more."""

    def __init__(self, around: Surroundings, decoder: Decoder, alignment: int) -> None:
        super().__init__(around)
        self.alignment = alignment
        self.limits = "addresses formed in registers are compared as numbers"
        self.tracker: Tracker | None = None
        self._decoder = decoder
        self._marks: dict[int, tuple[list[Symbol], int]] = {}
        self._base: int | None = None

    def meet_symbols(self, base: int, symbols: list[Symbol], origin: int) -> None:
        self._marks[base] = symbols, origin

    def effect(self, op: Op) -> Effect:
        return tracking.NO_EFFECT

    def track(self, tracker: Tracker, ops: list[Op]) -> None:
        tracker.resolve(ops, [self.effect(op) for op in ops])

    def lift(self, code: bytes, base: int, parts: list[tuple[int, int]]) -> list[Op]:
        if base != self._base:
            self._base = base
            self._decoder.begin_section(*self._marks.get(base, ([], base)))
        ops = []
        for address, end in parts:
            while address < end:
                op = self._lift(code, base, address, end)
                ops.append(op)
                address += op.size
        if self.tracker:
            self.track(self.tracker, ops)
        return ops

    def _lift(self, code: bytes, base: int, address: int, end: int) -> Op:
        instruction = self._decoder.instruction(code, address - base, end - base, address)
        flow, target = lifting.FLOWS[instruction.flow], instruction.target
        text = " ".join(instruction.text.split())
        op = Op(address, len(instruction.raw), text, flow, NO_REFS)
        size = CONTROL if lifting.CALL <= flow <= lifting.JUMP else 0
        if target is not None:
            op.text = MARK.join(text.rsplit(hex(target), 1))
            op.refs = [Ref(target, size or _LITERAL_SIZE * text.startswith("ld"))]
        elif flow == lifting.JUMP:
            op.flow = lifting.INDIRECT_JUMP
        elif text == "nop":
            op.flow = lifting.PADDING
        for place in range(address, address + op.size) if self.around.fixups else ():
            if fixup := self.around.fixups.get(place):
                op.text = op.text if op.refs else f"{text} {MARK}@{fixup.kind.lower()}"
                op.refs = [Ref(fixup.target, size)]
        return op


class ByteLifter(Lifter):
    """Shows code as words, which compare by value unless a relocation says what they point at."""

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self.limits = "there is no decoder for this machine, so functions are compared as bytes"

    def lift(self, code: bytes, base: int, parts: list[tuple[int, int]]) -> list[Op]:
        ops = []
        for start, end in parts:
            for address in range(start, end, _LITERAL_SIZE):
                raw = code[address - base : min(address + _LITERAL_SIZE, end) - base]
                fixups = map(self.around.fixups.get, range(address, address + len(raw)))
                refs = [Ref(fixup.target) for fixup in fixups if fixup]
                text = f".bytes {raw.hex(' ')}" + f" {MARK}" * len(refs)
                ops.append(Op(address, len(raw), text, lifting.NEXT, refs))
        return ops
