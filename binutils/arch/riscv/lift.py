"""Lifts RISC-V code to one form, however the assembler and the linker have relaxed it."""

import itertools
import re
from itertools import pairwise

from binutils.arch import lifting, tracking
from binutils.arch.decoder import DecoderSetup
from binutils.arch.instruction import Immediate, Instruction, Memory, Register
from binutils.arch.lifting import CONTROL, MARK, NO_REFS, Lifter, Op, Ref, Surroundings
from binutils.arch.numbering import signed
from binutils.arch.riscv import registers
from binutils.arch.riscv.decode import RiscvDecoder
from binutils.arch.tracking import NO_REGISTER, Effect, Tracker
from binutils.elf.headers import Section

_SP = 2
_GP = 3
_TP = 4
_CLOBBERED = [*range(10, 18), 1, 5, 6, 7, *range(28, 32)]
_NUMBERS = {name: number for number, name in enumerate(registers.integer_names())}
_STORES = ("sb", "sh", "sw", "sd", "fsh", "fsw", "fsd", "fsq")
_PAIRS = (("beq", "bne"), ("blt", "bge"), ("bltu", "bgeu"), ("beqz", "bnez"))
_OPPOSITES = dict([*_PAIRS, ("bltz", "bgez"), ("blez", "bgtz")])
_OPPOSITES.update({second: first for first, second in _OPPOSITES.items()})
# `auipc gp` or `lui gp`, then `addi gp,gp`.
_SETS_GP = rb"(?s)[\x97\xb7][\x01\x11!1AQaq\x81\x91\xa1\xb1\xc1\xd1\xe1\xf1]..\x93\x81.."
_SEMIHOSTING = "sra zero,zero,0x7"  # After an `ebreak`, from which the debugger returns.
_UPPER_FIXUPS = ("HI20", "CALL", "CALL_PLT", "TPREL_ADD")
_MOST_REMEMBERED = 1 << 18


def make_lifter(around: Surroundings) -> Lifter:
    return RiscvLifter(around)


class _Template:
    """All about an instruction word that does not depend on where it stands."""

    def __init__(self, instruction: Instruction) -> None:
        self.size = len(instruction.raw)
        self.text = instruction.text.partition(" # ")[0].replace("\t", " ")
        self.flow = lifting.FLOWS[instruction.flow]
        self.distance = 0
        self.is_relative = lifting.CALL <= self.flow <= lifting.JUMP and not _base(instruction)
        if self.is_relative:
            self.distance = signed(instruction.target or 0, 32)
            self.text = self.text.rpartition("0x")[0].replace("jal ", "call ") + MARK
        elif self.flow == lifting.JUMP:
            # Millicode returns through t0.
            self.flow = lifting.RETURN if self.text == "jr t0" else lifting.INDIRECT_JUMP
        elif self.text == "nop":
            self.flow = lifting.PADDING
        self.effect = _effect(instruction)


def _base(instruction: Instruction) -> tuple[int, int] | None:
    """The register and offset of the last operand."""
    last = instruction.operands[-1] if instruction.operands else None
    if isinstance(last, Memory):
        return _NUMBERS.get(last.base or "", NO_REGISTER), last.displacement
    return (_NUMBERS.get(last.name, NO_REGISTER), 0) if isinstance(last, Register) else None


def _effect(instruction: Instruction) -> Effect:
    name, operands = instruction.mnemonic, instruction.operands
    names = [operand.name for operand in operands if isinstance(operand, Register)]
    numbers = [*[_NUMBERS.get(text, NO_REGISTER) for text in names], NO_REGISTER]
    values = [operand.value for operand in operands if isinstance(operand, Immediate)]
    last, base = operands[-1] if operands else None, _base(instruction)
    if instruction.flow != "next":
        return _transfer(instruction, names, base)
    if name in ("lui", "auipc"):
        kind = tracking.HIGH if name == "lui" else tracking.PC_HIGH
        return Effect(kind, numbers[0], NO_REGISTER, signed(values[0] << 12, 32))
    if isinstance(last, Memory) and base and len(operands) == 2 and names:
        is_store = name in _STORES
        effect = Effect(tracking.ACCESS, NO_REGISTER if is_store else numbers[0], *base)
        effect.other = numbers[0] if is_store else NO_REGISTER
        effect.size = last.size
        effect.resolved = f"{name} {names[0]},{MARK}"
        effect.indexed = f"{effect.resolved}({last.base})"
        return effect
    # The lower part of an address may be zero, which makes `addi` read as `mv`.
    if (name in ("add", "addw") and values) or (name == "mv" and len(instruction.raw) == 4):
        effect = Effect(tracking.OFFSET, numbers[0], numbers[1], sum(values))
        effect.resolved = f"li {names[0]},{MARK}"
        effect.indexed = f"add {names[0]},{names[1]},{MARK}"
        return effect
    if name not in ("mv", "add"):
        return Effect(tracking.WRITE, numbers[0])
    effect = Effect(tracking.MOVE if name == "mv" else tracking.ADD, numbers[0], numbers[1])
    effect.other = numbers[2]
    return effect


def _transfer(instruction: Instruction, names: list[str], base: tuple[int, int] | None) -> Effect:
    if base is None:
        return Effect(tracking.WRITE, NO_REGISTER)
    effect = Effect(tracking.TRANSFER, NO_REGISTER, *base)
    link = f"{names[0]}," if len(instruction.operands) == 2 else ""
    effect.resolved = f"call {link}{MARK}" if instruction.flow == "call" else f"j {MARK}"
    return effect


class RiscvLifter(Lifter):
    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self.alignment = 2
        self._decoder = RiscvDecoder(DecoderSetup(around.machine, False, (), around.elf))
        self._templates: dict[bytes, _Template] = {}
        self._tracker = Tracker(around, _SP, _CLOBBERED)
        self._tracker.first_argument = _NUMBERS["a0"]
        self._got = around.elf.section(".got") if around.thread_size else None
        if around.thread_size:
            self._tracker.fix(_TP, around.thread_pointer)

    def survey(self, code: bytes, base: int) -> None:
        """A stripped file tells what gp holds only in the code that sets it."""
        found = re.search(_SETS_GP, code)
        if found is None or self.around.global_pointer or self.around.elf.is_relocatable:
            return
        upper, lower = [int.from_bytes(found[0][at : at + 4], "little") for at in (0, 4)]
        value = signed(upper & ~0xFFF, 32) + signed(lower >> 20, 12)
        value = value + (0 if upper & 0x20 else base + found.start()) & self.around.mask
        self.around.global_pointer = value
        self.around.landmarks.setdefault(value, []).append("global pointer")
        self._tracker.fix(_GP, value)

    def lift(self, code: bytes, base: int, parts: list[tuple[int, int]]) -> list[Op]:
        ops: list[Op] = []
        effects: list[Effect] = []
        for address, end in parts:
            while address < end:
                template = self._template(code, address - base, end - base)
                refs = NO_REFS
                if template.is_relative:
                    refs = [Ref(address + template.distance & self.around.mask, CONTROL)]
                ops.append(Op(address, template.size, template.text, template.flow, refs))
                effects.append(template.effect)
                address += template.size
        if self.around.fixups:
            self._apply_fixups(ops, effects)
        self._tracker.resolve(ops, effects)
        if self._got and self._note_thread_slots(ops, effects, self._got):
            return self.lift(code, base, parts)
        _shorten_branches(ops)
        for trap, marker in pairwise(ops):
            if trap.flow == lifting.STOP and marker.text == _SEMIHOSTING:
                trap.flow = lifting.NEXT
        return ops

    def _note_thread_slots(self, ops: list[Op], effects: list[Effect], got: Section) -> bool:
        """A constant in the GOT is an offset if code adds tp to it. True if any is new."""
        slots, count = self.around.slots, len(self.around.slots)
        loaded: dict[int, Ref] = {}
        for op, effect in zip(ops, effects, strict=True):
            is_sum = effect.kind == tracking.ADD and effect.other == _TP
            if is_sum and (ref := loaded.get(effect.source)):
                raw = got.raw()[ref.target - got.address :][: ref.size]
                slots.setdefault(ref.target, lifting.THREAD_BASE + int.from_bytes(raw, "little"))
            loaded.pop(effect.dest, None)
            if op.refs and op.refs[0].size > 0 and 0 <= op.refs[0].target - got.address < got.size:
                loaded[effect.dest] = op.refs[0]
        return len(slots) > count

    def _template(self, code: bytes, offset: int, end: int) -> _Template:
        raw = code[offset : min(end, offset + (4 if code[offset] & 3 == 3 else 2))]
        template = self._templates.get(raw)
        if template is None:
            template = _Template(self._decoder.instruction(raw, 0, len(raw), 0))
            if len(self._templates) < _MOST_REMEMBERED:
                self._templates[raw] = template
        return template

    def _apply_fixups(self, ops: list[Op], effects: list[Effect]) -> None:
        fixups = self.around.fixups
        for index, op in enumerate(ops):
            fixup = fixups.get(op.address)
            if fixup is None:
                continue
            effect = Effect(tracking.WRITE, effects[index].dest)
            if op.refs:
                op.refs = [Ref(fixup.target, CONTROL)]
            elif fixup.kind.endswith(_UPPER_FIXUPS):
                op.flow = lifting.JOINED
                if fixup.kind.startswith("CALL") and index + 1 < len(ops):
                    _refer(ops[index + 1], effects[index + 1], fixup.target, "")
                    effects[index + 1] = Effect(tracking.WRITE, NO_REGISTER)
            else:
                # The lower half of a pc-relative pair points at the upper, which has the symbol.
                if fixup.kind.startswith("PCREL_LO"):
                    fixup = fixups.get(fixup.target, fixup)
                _refer(op, effects[index], fixup.target, "@got" if "GOT" in fixup.kind else "")
                # Code reaches other variables by their offsets from this one.
                if effects[index].kind == tracking.OFFSET and "TLS" not in fixup.kind:
                    effect = tracking.address_in(effect.dest, fixup.target)
            effects[index] = effect


def _refer(op: Op, effect: Effect, target: int, suffix: str) -> None:
    op.text = (effect.resolved or f"{op.text} {MARK}") + suffix
    op.refs = [Ref(target, CONTROL if effect.kind == tracking.TRANSFER else effect.size)]
    if op.flow == lifting.INDIRECT_JUMP:
        op.flow = lifting.JUMP


def _shorten_branches(ops: list[Op]) -> None:
    """The assembler writes a branch that is out of range as the opposite one round a jump."""
    targets = {op.destination for op in ops if op.refs}
    for branch, jump in itertools.pairwise(ops):
        if branch.flow != lifting.BRANCH or jump.flow != lifting.JUMP or jump.address in targets:
            continue
        name, _, operands = branch.text.partition(" ")
        if branch.destination == jump.address + jump.size and name in _OPPOSITES:
            branch.text = f"{_OPPOSITES[name]} {operands}"
            branch.refs = jump.refs
            jump.flow, jump.refs = lifting.JOINED, NO_REFS
