"""The lifter for a machine that has only a decoder, and the one for a machine that has none."""

from binutils.arch import lifting, tracking
from binutils.arch.decoder import Decoder
from binutils.arch.instruction import Instruction
from binutils.arch.lifting import CONTROL, MARK, NO_REFS, Lifter, Op, Ref, Surroundings
from binutils.arch.tracking import NO_REGISTER, Effect, Tracker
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
        """The symbols of the code at `base`, whose values count from `origin`."""
        self._marks[base] = symbols, origin

    def effect(self, instruction: Instruction, op: Op) -> Effect:
        return Effect(tracking.WRITE, NO_REGISTER)

    def execution_order(self, ops: list[Op]) -> list[int]:
        return list(range(len(ops)))

    def lift(self, code: bytes, base: int, parts: list[tuple[int, int]]) -> list[Op]:
        if base != self._base:
            self._base = base
            self._decoder.begin_section(*self._marks.get(base, ([], base)))
        ops, effects = [], []
        for address, end in parts:
            while address < end:
                instruction = self._decoder.instruction(code, address - base, end - base, address)
                op = self._lift(instruction)
                ops.append(op)
                if self.tracker:
                    effect = self.effect(instruction, op)
                    is_relocated = self.around.fixups and op.refs
                    effects.append(Effect(tracking.WRITE, effect.dest) if is_relocated else effect)
                address += op.size
        if self.tracker:
            order = self.execution_order(ops)
            self.tracker.resolve([ops[i] for i in order], [effects[i] for i in order])
        return ops

    def _lift(self, instruction: Instruction) -> Op:
        flow, target = lifting.FLOWS[instruction.flow], instruction.target
        text = " ".join(instruction.text.split())
        op = Op(instruction.address, len(instruction.raw), text, flow, NO_REFS)
        size = CONTROL if lifting.CALL <= flow <= lifting.JUMP else 0
        if target is not None:
            op.text = MARK.join(text.rsplit(hex(target), 1))
            op.refs = [Ref(target, size or _LITERAL_SIZE * text.startswith("ld"))]
        elif flow == lifting.JUMP:
            op.flow = lifting.INDIRECT_JUMP
        elif text == "nop":
            op.flow = lifting.PADDING
        for address in range(op.address, op.address + op.size) if self.around.fixups else ():
            if fixup := self.around.fixups.get(address):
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
