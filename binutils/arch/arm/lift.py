"""Lifts ARM and Thumb code. What a literal pool holds goes into the instruction that loads it."""

import re
from functools import lru_cache

from binutils.arch import lifting, tracking
from binutils.arch.arm.effects import CLOBBERED, SP, effect_of, register
from binutils.arch.arm.modes import CodeImage
from binutils.arch.arm.reading import ARM, THUMB, UNMARKED, CodeReader
from binutils.arch.arm.starts import find_starts
from binutils.arch.arm.syntax import CONDITIONS
from binutils.arch.capstone_decoder import DATA
from binutils.arch.lifting import MARK, NEXT, Lifter, Op, Ref, Starts, Surroundings
from binutils.arch.numbering import signed
from binutils.arch.regions import Regions, mapping_letter
from binutils.arch.tracking import NO_REGISTER, Effect, Tracker
from binutils.elf import constants as c
from binutils.elf.symbols import Symbol

_KINDS = {"a": ARM, "t": THUMB, "d": DATA}
_IF = rf"({CONDITIONS})?"
_HALF = re.compile(rf"mov([wt]){_IF} (\w+), #(\d+)")
_SMALL = re.compile(rf"movs?{_IF} (\w+), #(\d+)")
_FROM_PC = re.compile(rf"(add|ldr){_IF} (\w+), (?:pc|\[?pc, ([a-z]\w+)\]?|(\w+), pc)")
_THREAD_POINTER = re.compile(r"mrc 15, 0, (\w+), cr13, cr0, \{3\}")
# `__aeabi_read_tp` as firmware has it, as Linux has it, and as it calls the kernel's helper.
_READS_THREAD_POINTER = re.compile(
    r"(push [^;]*;)?(ldr r\d, \[pc|movw [^;]*;movt )[^;]*;ldr r0, \[r\d(, #0)?\];(bx lr|pop )"
    r"|mrc 15, 0, r0, cr13, cr0, \{3\};bx lr|mvn r0, #61440;sub pc, r0, #31"
)
_PLT_JUMP = re.compile(r"ldr pc, \[ip, #(\d+)\]!")
_PLT_STEP = re.compile(r"add ip, ip, #(-?\d+)(?:, (\d+))?")
_PC_RELATIVE = ("REL32", "GOT_PREL", "BASE_PREL", "GOTPC", "TLS_GD32", "TLS_IE32", "TLS_LDM32")
_HALVES_APART = 16  # In instructions.


def make_lifter(around: Surroundings) -> Lifter:
    return ArmLifter(around)


@lru_cache(1 << 16)
def _constant_effect(text: str) -> Effect | None:
    """None if it depends on where the instruction lies."""
    if "pc" in text or text.startswith((".word", "movw", "movt", "mrc")):
        return None
    if found := _SMALL.fullmatch(text):
        return Effect(tracking.NUMBER, register(found[2]), NO_REGISTER, int(found[3]))
    return effect_of(text)


class ArmLifter(Lifter):
    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self.alignment = 2
        self.mode_bit = 1
        self._image = CodeImage(around)
        self._reader = CodeReader(around, self._image)
        self.veneers = self._reader.veneers
        self._marks: list[tuple[int, str]] = []
        self._pool: set[int] = set()
        self._tracker = Tracker(around, SP, CLOBBERED)
        elf = around.elf
        got = elf.section(".got")
        self._getters: dict[int, bool] = {}
        self._tracker.first_argument = register("r0")
        self._tracker.origins = {got.address if got else -1}
        self._tracker.origins.add((elf.dynamic and elf.dynamic.get(c.DT_PLTGOT)) or -1)
        self._reader.modes[elf.header.e_entry & ~1] = elf.header.e_entry & 1 == 1

    def survey(self, code: bytes, base: int) -> None:
        self._image.add(code, base)

    def meet_symbols(self, base: int, symbols: list[Symbol], origin: int) -> None:
        self._marks.append((base, UNMARKED))
        for symbol in symbols:
            address = base + symbol.value - origin
            if kind := _KINDS.get(mapping_letter(symbol.name)):
                self._marks.append((address, kind))
            elif symbol.type in (c.STT_FUNC, c.STT_GNU_IFUNC):
                self._reader.modes[address & ~1] = address & 1 == 1
                if symbol.name == "__aeabi_read_tp" and self.around.thread_size:
                    self._getters[address & ~1] = True

    def prepare(self) -> Starts:
        starts = find_starts(self.around.elf, self._image)
        self._reader.marks = Regions(self._marks, UNMARKED)
        self._reader.is_thumb_only = len(starts.tables) > 0
        return starts

    def alignment_at(self, address: int) -> int:
        return 2 if self._reader.is_thumb(address & ~3) else 4

    def pool_end(self, op: Op) -> int:
        return sum(self._reader.literals.get(op.address, ()))

    def lift(self, code: bytes, base: int, parts: list[tuple[int, int]]) -> list[Op]:
        ops = [op for start, end in parts for op in self._reader.read(code, base, start, end)]
        self._pool = {op.address for op in ops if op.text == lifting.POOL}
        effects = [
            (op.flow == NEXT and _constant_effect(op.text)) or self._effect(op) for op in ops
        ]
        for index, op in enumerate(ops):
            if effects[index].kind == tracking.UPPER_HALF and not op.text.startswith("movt "):
                self._join_conditional_halves(ops, effects, index)
            elif op.flow == lifting.INDIRECT_JUMP and _PLT_JUMP.fullmatch(op.text):
                self._join_plt_entry(ops[max(0, index - 3) : index + 1])
        if ops:
            self._tracker.resolve(ops, effects)
        return ops

    def _effect(self, op: Op) -> Effect:
        reader, text = self._reader, op.text
        if op.flow == lifting.CALL and op.refs and self._may_give_thread_pointer(op):
            return tracking.address_in(register("r0"), self.around.thread_pointer)
        if op.flow == lifting.PADDING or op.refs:
            return tracking.NO_EFFECT
        if text == ".word":
            return self._load_word(op, ".word ", op.address, NO_REGISTER)
        if op.address in reader.literals and "pc" in text:
            return self._load_literal(op, *reader.literals[op.address])
        if "pc" in text:
            return self._read_pc(op)
        if text.startswith("mov") and (found := _HALF.fullmatch(text)):
            return self._move_half(op, found)
        if text.startswith("mrc") and (found := _THREAD_POINTER.fullmatch(text)):
            return tracking.address_in(register(found[1]), self.around.thread_pointer)
        return effect_of(text)

    def _may_give_thread_pointer(self, call: Op) -> bool:
        """Without a name, it is told by its code, which a mere getter may have too."""
        target = call.destination
        if self.around.thread_size and target not in self._getters:
            ops = self._reader.first_ops(target | self._reader.is_thumb(target), 5)
            texts = ";".join([op.text for op in ops])
            self._getters[target] = _READS_THREAD_POINTER.match(texts) is not None
        return self._getters.get(target, False)

    def _read_pc(self, op: Op) -> Effect:
        if op.address in self._reader.taken:
            dest, target = op.text.split()[1], self._reader.taken[op.address]
            op.text, op.refs = f"adr {dest} {MARK}", [Ref(target)]
            if target in self._pool:  # Start-up code finds the GOT by its distance from a literal.
                self._tracker.origins.add(target)
            return tracking.address_in(register(dest.rstrip(",")), target)
        found = _FROM_PC.fullmatch(op.text)
        if found is None:
            return effect_of(op.text)
        name, condition, dest, first, second = found.groups("")
        # The pc reads two instructions ahead.
        ahead = op.address + (4 if op.address in self._reader.thumb_ops else 8)
        effect = Effect(tracking.PLUS_PC, register(dest), register(first or second or dest), ahead)
        effect.size = 4 * (name == "ldr")
        effect.resolved = (
            f"ldr{condition} {dest}, [{MARK}]" if effect.size else f"adr{condition} {dest}, {MARK}"
        )
        return effect

    def _load_literal(self, op: Op, address: int, size: int) -> Effect:
        head = re.split(r", \[?pc", op.text)[0]
        written = effect_of(f"{head}, [r0]" if "[" in op.text else op.text)
        if size == 4 and op.text.startswith("ldr"):
            return self._load_word(op, f"{head}, =", address, written.dest)
        raw = self._image.read(address, size)
        if op.text.startswith(("add", "sub")):
            head = f"adr {head.partition(' ')[2]}"
        is_text = head.startswith("adr") and raw.isascii() and raw.find(0) == size - 1
        shown = repr(raw[:-1].decode()) if is_text else hex(self._image.number(address, size))
        op.text = f"{head}, ={shown}"
        return tracking.writes([written.dest, written.then.dest if written.then else NO_REGISTER])

    def _load_word(self, op: Op, head: str, address: int, dest: int) -> Effect:
        value = self._image.number(address)
        fixup = self.around.fixups.get(address)
        if fixup is None:
            is_address = self.around.is_fixed and self.around.is_address(value)
            op.text = head + (MARK if is_address else hex(value))
            op.refs = [Ref(value, 0, hex(value))] if is_address else []
            return Effect(tracking.NUMBER, dest, NO_REGISTER, value)
        target = fixup.target + signed(value, 32)
        if fixup.kind in _PC_RELATIVE:
            op.text, op.refs = f"{head}{MARK}@{fixup.kind.lower()}", [Ref(fixup.target)]
            return Effect(tracking.NUMBER, dest, NO_REGISTER, target - address)
        if fixup.kind != "ABS32":
            op.text, op.refs = f"{head}{MARK}@{fixup.kind.lower()}", [Ref(target)]
            return tracking.writes([dest])
        op.text, op.refs = head + MARK, [Ref(target)]
        return tracking.address_in(dest, target)

    def _move_half(self, op: Op, found: re.Match[str]) -> Effect:
        half, condition, name, digits = found.groups("")
        dest, head = register(name), f"ldr{condition} {name}, ="
        fixup = self.around.fixups.get(op.address)
        if fixup is None and half == "w":
            return Effect(tracking.NUMBER, dest, NO_REGISTER, int(digits))
        if fixup is None:
            effect = Effect(tracking.UPPER_HALF, dest, dest, int(digits) << 16)
            effect.resolved = head + MARK
            return effect
        target = fixup.target + signed(int(digits), 16)
        op.text, op.refs = f"mov{half}{condition} {name}, {MARK}", [Ref(target)]
        if "PREL" in fixup.kind:
            op.refs = [Ref(fixup.target)]
            return Effect(tracking.NUMBER, dest, NO_REGISTER, target - op.address)
        if half == "w":
            op.flow = lifting.JOINED
            return tracking.writes([dest])
        op.text = head + MARK
        return tracking.address_in(dest, target)

    def _join_conditional_halves(self, ops: list[Op], effects: list[Effect], index: int) -> None:
        """Two addresses may be built in one register at once, under opposite conditions."""
        wanted = "movw" + ops[index].text[4:].partition("#")[0]
        for low in range(index - 1, max(-1, index - _HALVES_APART), -1):
            if ops[low].text.startswith(wanted):
                effects[index].source, ops[low].flow = NO_REGISTER, lifting.JOINED
                effects[index].number += effects[low].number
                return

    def _join_plt_entry(self, ops: list[Op]) -> None:
        """`add ip, pc`, one or two `add ip, ip`, and a jump through the slot that they lead to."""
        slot = int(ops[-1].text.partition("#")[2].rstrip("]!"))
        for index in range(len(ops) - 2, -1, -1):
            if found := _PLT_STEP.fullmatch(ops[index].text):
                value = int(found[1]) & 0xFFFFFFFF
                slot += (value | value << 32) >> int(found[2] or 0)
                continue
            if ops[index].address in self._reader.taken:
                slot += self._reader.taken[ops[index].address]
                for op in ops[index:-1]:
                    op.flow, op.refs = lifting.JOINED, []
                ops[-1].text, ops[-1].refs = f"ldr pc, [{MARK}]", [Ref(slot & 0xFFFFFFFF, 4)]
            return
