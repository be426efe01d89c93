"""Lifts AArch64 code, joining each `adrp` with the instructions that complete its address."""

import re
from typing import Literal

from binutils.arch import lifting, tracking
from binutils.arch.aarch64.decode import Aarch64Decoder
from binutils.arch.aarch64.effects import CLOBBERED, SP, effect_of, loaded_size, register
from binutils.arch.decoder import DecoderSetup
from binutils.arch.lifting import CONTROL, MARK, Lifter, Op, Ref, Surroundings
from binutils.arch.numbering import signed
from binutils.arch.plain_lift import PlainLifter
from binutils.arch.tracking import NO_REGISTER, Effect, Tracker

_PAGE = 0x1000
_LOOK_BACK = 12
_LOOKUP = re.compile(r"ldr(s?)([bhw]?) ([wx])\d+, \[(x\d+), [wx]\d+.*\]")
_CASE_SUM = re.compile(r"add x\d+, (x\d+), \w+(?:, (\w+)(?: #(\d))?)?")
_BOUND = re.compile(r"(?:cmp|subs \w+,|and \w+,) \w+, #(\w+)")
_ADRP_X16, _ADD_X16, _BR_X16 = 0x90000010, 0x91000210, 0xD61F0200
_LOAD_X16 = 0x58000050  # From the word after the next.
_RELATIVE_VENEER = [0x58000090, 0x10000011, 0x8B110210, _BR_X16]
# A branch over one page and a `nop`, then pairs of a load or store and a branch back.
_ERRATUM_STUBS = re.compile(
    rb"\0\x04\0\x14\x1f\x20\x03\xd5(?:...[\x39\x3d\x79\x7d\xb9\xbd\xf9\xfd]...[\x14-\x17])+",
    re.DOTALL,
)


def make_lifter(around: Surroundings) -> Lifter:
    return Aarch64Lifter(around)


class Aarch64Lifter(PlainLifter):
    def __init__(self, around: Surroundings) -> None:
        setup = DecoderSetup(around.machine, around.elf.big_endian, (), around.elf)
        super().__init__(around, Aarch64Decoder(setup), 4)
        self.limits = ""
        self.tracker = Tracker(around, SP, CLOBBERED)
        self.tracker.first_argument = register("x0")
        self._code, self._origin = b"", 0
        self._moved: set[int] = set()

    def lift(self, code: bytes, base: int, parts: list[tuple[int, int]]) -> list[Op]:
        self._code, self._origin = code, base
        ops = super().lift(code, base, parts)
        for index, op in enumerate(ops):
            if op.flow == lifting.INDIRECT_JUMP:
                self._note_table(ops, index)
            elif op.flow in (lifting.CALL, lifting.JUMP) and op.refs and not self.around.fixups:
                op.refs = [Ref(self._past_veneer(op.destination), CONTROL)]
        return ops

    def survey(self, code: bytes, base: int) -> None:
        """For a Cortex-A53's sake, GNU ld moves some accesses near a page's start to stubs."""
        for found in _ERRATUM_STUBS.finditer(code):
            if found.start() % 4 == 0:
                pairs = range(base + found.start(), base + found.end(), 8)
                self.veneers.update(dict.fromkeys(pairs, 8))
                self._moved.update(pairs[1:])

    def _lift(self, code: bytes, base: int, address: int, end: int) -> Op:
        op = super()._lift(code, base, address, end)
        stub = op.destination
        is_stub = stub in self._moved and op.flow == lifting.JUMP and 0 <= stub - base < len(code)
        if is_stub and super()._lift(code, base, stub + 4, stub + 8).destination == address + 4:
            op = super()._lift(code, base, stub, stub + 4)
            op.address = address
        return op

    def effect(self, op: Op) -> Effect:
        text = op.text
        if fixup := self.around.fixups.get(op.address):
            return self._relocated(op, fixup.kind)
        if text.startswith("adr") and op.refs:
            dest, target = effect_of(text).dest, op.refs[0].target
            # At the end of a page the linker makes `adr` of `adrp`, for a Cortex-A53's sake.
            if text.startswith("adrp") or (op.address % _PAGE >= _PAGE - 8 and not target % _PAGE):
                op.text, op.refs = f"adrp x{dest}, page", []
                return Effect(tracking.PC_HIGH, dest, NO_REGISTER, target - op.address)
            return tracking.address_in(dest, target)
        if text.startswith("ldr") and op.refs:
            op.refs[0].size = loaded_size(*text.split()[:2])
        elif text.endswith("tpidr_el0") and not self.around.elf.is_relocatable:
            return tracking.address_in(effect_of(text).dest, self.around.thread_pointer)
        return effect_of(text)

    def _relocated(self, op: Op, kind: str) -> Effect:
        """As it will read once linked."""
        effect = effect_of(op.text.partition(f" {MARK}@")[0])
        if kind.startswith("ADR_PREL_PG"):
            op.flow = lifting.JOINED
        elif kind.endswith("ABS_LO12_NC") and effect.resolved:
            op.text, op.refs[0].size = effect.resolved, effect.size
            if effect.kind == tracking.OFFSET:
                return tracking.address_in(effect.dest, op.refs[0].target)
        return tracking.writes([effect.dest])

    def _past_veneer(self, address: int) -> int:
        offset = address - self._origin
        raw = self._code[offset : offset + 24] if offset >= 0 else b""
        if raw[:1] not in (b"\x10", b"\x30", b"\x50", b"\x70", b"\x90", b"\xb0", b"\xd0", b"\xf0"):
            return address
        words = [int.from_bytes(raw[at : at + 4], "little") for at in range(0, 16, 4)]
        order: Literal["big", "little"] = "big" if self.around.elf.big_endian else "little"
        if [words[0] & 0x9F00001F, words[1] & 0xFFC003FF, words[2]] == [
            _ADRP_X16,
            _ADD_X16,
            _BR_X16,
        ]:
            pages = signed(words[0] >> 3 & 0x1FFFFC | words[0] >> 29 & 3, 21)
            size, target = 12, (address & -_PAGE) + pages * _PAGE + (words[1] >> 10 & 0xFFF)
        elif words[:2] == [_LOAD_X16, _BR_X16]:
            size, target = 16, int.from_bytes(raw[8:16], order)
        elif words == _RELATIVE_VENEER:
            size, target = 24, address + 4 + int.from_bytes(raw[16:], order, signed=True)
        else:
            return address
        self.veneers[address] = size
        return target & self.around.mask

    def _note_table(self, ops: list[Op], index: int) -> None:
        """A switch loads an entry, scales it, and adds it to a label or to the table's address."""
        first = max(0, index - _LOOK_BACK)
        backwards = range(index - 1, first - 1, -1)
        sums = ((at, found) for at in backwards if (found := _CASE_SUM.fullmatch(ops[at].text)))
        loads = ((at, found) for at in backwards if (found := _LOOKUP.fullmatch(ops[at].text)))
        (summed, addition), (loaded, load) = next(sums, (0, None)), next(loads, (0, None))
        if addition is None or load is None:
            return
        table, base = _address_in(load[4], ops, loaded), _address_in(addition[1], ops, summed)
        if table >= 0 and base >= 0:
            size = loaded_size(load[2] or "r", load[3])
            is_signed = load[1] == "s" or (addition[2] or "").startswith("s")
            scale = 1 << int(addition[3] or 0)
            self.tables[table] = lifting.TableFormat(size, is_signed, base, scale)
            self.tables[table].count = _case_count(ops, loaded)


def _address_in(name: str, ops: list[Op], index: int) -> int:
    """What the last `adr` before an instruction has left in a register; -1 if there is none."""
    wanted = f"adr x{register(name)}, {MARK}"
    return next((op.refs[0].target for op in reversed(ops[:index]) if op.text == wanted), -1)


def _case_count(ops: list[Op], index: int) -> int:
    """From the bounds check that leads to this instruction; 0 if none is seen."""
    start = index
    while start and ops[start - 1].flow <= lifting.NEXT:
        start -= 1
    if not start or not ops[start - 1].text.startswith("b.hi"):
        block = range(ops[start].address, ops[index].address + 1)
        checks = (at for at, op in enumerate(ops) if op.destination in block and "b.ls" in op.text)
        start = next(checks, -1) + 1
    masks_only = not start
    for op in reversed(ops[max(0, (start or index) - _LOOK_BACK) : start or index]):
        if op.text.startswith("and") == masks_only and (found := _BOUND.fullmatch(op.text)):
            return int(found[1], 0) + 1
    return 0
