"""What the lifters of MIPS and PowerPC share: both form an address from two halves of 16 bits."""

import re

from binutils.arch import lifting, tracking
from binutils.arch.decoder import Decoder
from binutils.arch.lifting import MARK, Op, Surroundings
from binutils.arch.numbering import signed
from binutils.arch.plain_lift import PlainLifter
from binutils.arch.tracking import NO_REGISTER, Effect, Tracker

NUMBER = r"(-?(?:0x[0-9a-f]+|\d+))"
_HIGH = re.compile(rf"(?:lui|lis) (\w+),{NUMBER}")
_LOW = re.compile(rf"li (r\d+),{NUMBER}")
_HIGH_SUM = re.compile(rf"addis (\w+),(\w+),{NUMBER}")
_OFFSET = re.compile(rf"d?addiu? (\w+),(\w+),{NUMBER}")
_ACCESS = re.compile(rf"([ls]\w+) (\$?\w+),{NUMBER}\((\w+)\)")
_COPY = re.compile(r"(?:move|mr) (\w+),(\w+)")
_SUM = re.compile(r"(?:d?addu|add) (\w+),(\w+),(\w+)")
_FIRST_OPERAND = re.compile(r"(?!cmp|mt|b)\S+ (\w+)")
_FRAME_POINTERS = (("s8", "sp"), ("r31", "r1"))
_PROLOGUE = 48  # In instructions.


class PairedLifter(PlainLifter):
    """A compiler reads no register that a call may have changed, but for its `results`."""

    tracker: Tracker

    def __init__(
        self, around: Surroundings, decoder: Decoder, stack: str, argument: str, results: list[str]
    ) -> None:
        super().__init__(around, decoder, 4)
        self.limits = ""
        self._numbers: dict[str, int] = {}
        self.set_ups: dict[Op, Effect] = {}
        self.tracker = Tracker(around, self.register(stack), list(map(self.register, results)))
        self.tracker.doubts_calls = True
        self.tracker.first_argument = self.register(argument)
        self._stack, self._frame = stack, ""

    def register(self, name: str) -> int:
        return self._numbers.setdefault(name, len(self._numbers))

    def fix_global_pointer(self, register: str, address: int) -> None:
        self.around.global_pointer = address
        self.around.landmarks.setdefault(address, []).append("GOT pointer")
        self.tracker.fix(self.register(register), address)

    def join_set_ups(self, ops: list[Op]) -> None:
        """Find where position-independent code works out the address of the GOT."""

    def join_set_up(self, steps: list[Op], register: str, address: int) -> None:
        for op in steps[:-1]:
            op.flow = lifting.JOINED
        steps[-1].text = f"la {register},GOT"
        self.set_ups[steps[-1]] = tracking.address_in(self.register(register), address)

    def track(self, tracker: Tracker, ops: list[Op]) -> None:
        self.set_ups = {}
        self.join_set_ups(ops)
        copies = filter(None, [_COPY.fullmatch(op.text) for op in ops[:_PROLOGUE]])
        self._frame = next((it[1] for it in copies if it.groups() in _FRAME_POINTERS), "")
        addresses = [op.address for op in ops]
        super().track(tracker, self.as_executed(ops))
        for op, address in zip(ops, addresses, strict=True):
            op.address = address

    def effect(self, op: Op) -> Effect:
        if op in self.set_ups:
            return self.set_ups[op]
        text, number = op.text, self.register
        first = _FIRST_OPERAND.match(text) if op.flow == lifting.NEXT else None
        dest = number(first[1]) if first else NO_REGISTER
        if op.flow == lifting.JOINED or (self.around.fixups and op.refs):
            return Effect(tracking.WRITE, dest)
        if found := _HIGH.fullmatch(text):
            return Effect(tracking.HIGH, dest, NO_REGISTER, upper_half(found[2]))
        if found := _LOW.fullmatch(text):  # Clang may add the upper half to the lower.
            return Effect(tracking.HIGH, dest, NO_REGISTER, int(found[2], 0))
        if found := _HIGH_SUM.fullmatch(text):
            return self.add_upper(op, found[1], found[2], upper_half(found[3]))
        if found := _OFFSET.fullmatch(text):
            return self._add(found[1], found[2], int(found[3], 0))
        if found := _ACCESS.fullmatch(text):
            base = self._stack if found[4] == self._frame else found[4]
            effect = Effect(tracking.ACCESS, dest, number(base), int(found[3], 0))
            if text.startswith("s"):
                effect.dest, effect.other = NO_REGISTER, number(found[2])
            effect.resolved = f"{found[1]} {found[2]},{MARK}"
            effect.indexed = f"{effect.resolved}({found[4]})"
            return effect
        if found := _COPY.fullmatch(text) or _SUM.fullmatch(text):
            effect = Effect(
                tracking.MOVE if found.re is _COPY else tracking.ADD, dest, number(found[2])
            )
            effect.other, effect.resolved = number(found.groups()[-1]), f"la {found[1]},{MARK}"
            return effect
        return Effect(tracking.WRITE, dest)

    def _add(self, dest: str, source: str, amount: int) -> Effect:
        effect = Effect(tracking.OFFSET, self.register(dest), self.register(source), amount)
        effect.resolved = f"la {dest},{MARK}"
        effect.indexed = f"{effect.resolved}({source})"
        return effect

    def add_upper(self, op: Op, dest: str, source: str, amount: int) -> Effect:
        return self._add(dest, source, amount)


def upper_half(text: str) -> int:
    return signed(int(text, 0), 16) << 16
