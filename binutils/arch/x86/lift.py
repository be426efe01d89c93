"""Lifts x86 code. An instruction is decoded once, and then known by its bytes."""

# Compiled by mypyc.

import re
from collections import Counter
from typing import Final, final

from mypy_extensions import i64

from binutils.arch import lifting
from binutils.arch.lifting import CONTROL, MARK, NO_REFS, THREAD_BASE, Lifter, Op, Ref, Surroundings
from binutils.arch.x86 import registers, scanner, values
from binutils.arch.x86.decode import X86Decoder
from binutils.arch.x86.options import Options
from binutils.elf import constants as c

# Assemblers pad with these alone. A nop with a displacement of its own could carry a payload.
_PADDING: Final = (
    r"((data16|cs) )*nop[wl]?( (0x0)?\(%[er]ax(,%[er]ax,1)?\))?|xchg %ax,%ax"
    r"|lea (%cs:)?0x0\((%e[sd]i)(,%eiz,1)?\),\7"
)
_NOT_FOR_ADDRESSES: Final = ("and", "or", "xor", "test", "imul")
_WRITE_ONLY_LAST: Final = ("mov ", "add ", "sub ", "and ", "or ", "xor ", "lea ", "cmp ")
_KEPT_OVER_CALLS: Final = ("%ebx", "%esi", "%edi", "(%ebp)")
_WINDOW: Final = 40
_MOST_REMEMBERED: Final = 1 << 19
_FS: Final = registers.SEGMENT + 4
_STACK_POINTERS: Final = (registers.DWORD + 4, registers.QWORD + 4)
_PLAIN_FIXUPS: Final = ("32", "32S", "64", "PC32", "PLT32")
_FROM_END: Final = ("PC32", "PLT32", "GOTPCREL", "GOTPCRELX", "REX_GOTPCRELX", "GOTPC32")
_TLS_FROM_END: Final = ("TLSGD", "TLSLD", "GOTTPOFF", "GOTPC32_TLSDESC")


def make_lifter(around: Surroundings) -> Lifter:
    return X86Lifter(around)


@final
class _Field:
    """An immediate or a displacement of 32 bits or more, which could hold an address."""

    def __init__(self, value: values.Value, position: int, spelling: str) -> None:
        self.is_memory = value.kind == values.MEMORY
        self.position = position  # In the instruction's bytes.
        self.spelling = spelling
        self.number = int(value.number)
        is_scaled = self.is_memory and value.index >= 0 and value.scale > 1
        used = [value.register, value.index] if self.is_memory else []
        self.registers = ["%" + registers.NAMES[number] for number in used if number >= 0]
        self.unscaled = self.registers[:-1] if is_scaled else self.registers
        self.has_base = self.is_memory and value.register >= 0
        self.is_on_stack = self.is_memory and value.register in _STACK_POINTERS
        self.is_thread_local = self.is_memory and value.segment >= _FS
        self.size = int(value.size) if self.is_memory else 0


@final
class _Template:
    """All about an instruction that depends neither on its place nor on its file."""

    def __init__(self, text: str, flow: int) -> None:
        self.text = text
        self.flow = flow
        self.size = 0  # Of what a pc-relative operand refers to.
        self.fields: list[_Field] = []  # In the order of the text.


_templates: Final[dict[str, dict[bytes, _Template]]] = {}


@final
class X86Lifter(Lifter):
    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self._decoder = X86Decoder(Options(around.machine, ()))
        self._is_32 = not self._decoder.fields.long_mode
        self._templates = _templates.setdefault(around.machine, {})
        self._is_padding = re.compile(_PADDING).fullmatch
        self._has_fields = around.is_fixed or self._is_32 or around.thread_size > 0
        self._code: list[tuple[bytes, int]] = []
        # These two tell of the function that is being lifted.
        self._sure: dict[Op, set[str]] = {}
        self._asks_for_block = False  # From `__tls_get_addr`.
        if self._is_32:
            dynamic, got = around.elf.dynamic, around.elf.section(".got.plt")
            stated = dynamic.get(c.DT_PLTGOT) if dynamic else None
            around.global_pointer = stated or (got.address if got else 0)

    def survey(self, code: bytes, base: int) -> None:
        self._code.append((code, base))

    def is_glue(self, raw: bytes) -> bool:
        """`mov (%esp),REGISTER; ret`, by which i386 code learns where it is."""
        return self._is_32 and raw[:1] == b"\x8b" and raw[2:] == b"\x24\xc3"

    def lift(self, code: bytes, base: int, parts: list[tuple[int, int]]) -> list[Op]:
        ops: list[Op] = []
        wide: list[tuple[Op, _Template]] = []
        for start, end in parts:
            self._lift_range(code[start - base : end - base] + bytes(_WINDOW), start, ops, wide)
        if self.around.fixups:
            self._apply_fixups(ops, wide)
        holders = self._got_holders(ops) if self._is_32 else set()
        if wide and not self.around.fixups:
            self._sure = _sure_holders(ops) if holders else {}
            is_threaded = self.around.thread_size > 0 and any(_reads_thread(op) for op in ops)
            indexes = self.around.thread_indexes
            self._asks_for_block = len(indexes) > 0 and any(_uses(op, indexes) for op in ops)
            for op, template in wide:
                self._resolve_fields(op, template, holders, is_threaded)
                self._asks_for_block = self._asks_for_block or _uses(op, indexes)
        return ops

    def _lift_range(
        self, code: bytes, base: int, ops: list[Op], wide: list[tuple[Op, _Template]]
    ) -> None:
        fields, operands = self._decoder.fields, self._decoder.operands
        keeps_wide = self._has_fields or len(self.around.fixups) > 0
        mask = self.around.mask
        offset: i64 = 0
        end: i64 = len(code) - _WINDOW
        while offset < end:
            fields.scan(code, offset)
            operands.read(code)
            stop: i64 = max(fields.position, offset + 1)
            address, size = base + int(offset), int(stop - offset)
            if stop > end or size > scanner.MAX_LENGTH or fields.form.flow == "data":
                ops.append(Op(address, 1, f".byte {code[offset]:#x}", lifting.INVALID, NO_REFS))
                offset += 1
                continue
            refs = NO_REFS
            if operands.branch_size:
                key = code[offset : stop - operands.branch_size]
            elif operands.relative:
                key = code[offset : fields.opcode_end + 1] + code[fields.opcode_end + 5 : stop]
            else:
                key = code[offset:stop]
            template = self._templates.get(key)
            if template is None:
                template = self._describe(code, offset, stop)
                if len(self._templates) < _MOST_REMEMBERED:
                    self._templates[key] = template
            if operands.branch_size or operands.relative:
                refs = [Ref(address + size + int(operands.distance) & mask, template.size)]
            op = Op(address, size, template.text, template.flow, refs)
            ops.append(op)
            if keeps_wide and template.fields:
                wide.append((op, template))
            offset = stop

    def _describe(self, code: bytes, offset: i64, stop: i64) -> _Template:
        """Make the template of the instruction that has just been read."""
        fields, operands = self._decoder.fields, self._decoder.operands
        words = self._decoder.printer.text(code, offset).decode().split()
        text = " ".join(words[:-1] if operands.relative else words)
        template = _Template(text, lifting.FLOWS[fields.form.flow])
        if operands.branch_size:
            template.text, template.size = f"{text} {MARK}", CONTROL
            return template
        if template.flow == lifting.JUMP:
            template.flow = lifting.INDIRECT_JUMP
        elif text.startswith(("nop", "data16", "cs", "xchg", "lea")) and self._is_padding(text):
            template.flow = lifting.PADDING
            return template
        if stop - offset > 4:
            self._find_fields(template, code, offset, stop)
        return template

    def _find_fields(self, template: _Template, code: bytes, offset: i64, stop: i64) -> None:
        fields, operands = self._decoder.fields, self._decoder.operands
        after = fields.opcode_end
        if operands.has_memory or fields.form.has_modrm:
            after += scanner.modrm_length(code, after, fields.address_size)
        is_wide = not operands.has_memory or after - fields.opcode_end > 4
        for value in operands.items[: operands.count]:
            number = int(value.number)
            if value.kind == values.IMMEDIATE and stop - after >= 4:
                spelling = hex(number & 0xFFFFFFFFFFFFFFFF)
                template.fields.insert(0, _Field(value, int(after - offset), spelling))
            elif value.kind == values.MEMORY and operands.relative:
                template.text = _mark_last(template.text, f"{number:#x}(%{_pc_name(value)})")
                template.size = 0 if template.text.startswith("lea") else int(value.size)
            elif value.kind == values.MEMORY and value.displaced and is_wide:
                position = after - 4 if operands.has_memory else after
                is_absolute = value.register < 0 and value.index < 0
                spelling = hex(number & 0xFFFFFFFFFFFFFFFF if is_absolute else number)
                template.fields.append(_Field(value, int(position - offset), spelling))

    def _resolve_fields(
        self, op: Op, template: _Template, holders: set[str], is_threaded: bool
    ) -> None:
        for field in template.fields:
            if not field.is_on_stack and (field.is_memory or op.text == template.text):
                ref = self._reference(op, field, holders, is_threaded)
                if ref is not None:
                    _attach(op, field, ref, "")

    def _reference(self, op: Op, field: _Field, holders: set[str], threaded: bool) -> Ref | None:
        around, text = self.around, op.text
        is_lea = text.startswith("lea")
        size = 0 if is_lea else field.size
        if field.is_thread_local:
            return self._thread_reference(text, field, size, True)
        if holders and (not holders.isdisjoint(field.unscaled) or (is_lea and not field.registers)):
            target = around.global_pointer + field.number & around.mask
            if around.is_address(target):
                # A field of a structure seldom lies before it, and a near one takes a single byte.
                is_sure = op in self._sure and not self._sure[op].isdisjoint(field.unscaled)
                literal = (
                    "" if is_sure or (field.number < 0x80 and field.unscaled) else field.spelling
                )
                return Ref(target, size if len(field.registers) == 1 else 0, literal)
        target = field.number & around.mask
        if not around.is_fixed or not around.is_address(target):
            return self._thread_reference(text, field, size, threaded)
        if not field.is_memory:
            is_number = text.startswith(_NOT_FOR_ADDRESSES)
            return None if is_number else Ref(target, 0, field.spelling)
        return Ref(target, 0, field.spelling) if field.registers else Ref(target, size)

    def _thread_reference(self, text: str, field: _Field, size: int, threaded: bool) -> Ref | None:
        """Offsets count back from the end of the block, or from its start in a library."""
        bits = 32 if self._is_32 or not field.is_memory else 64
        number = (field.number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)
        block = self.around.thread_size
        if not block or (not field.is_memory and text.endswith("sp")):
            return None
        if self._is_32 and threaded and not field.is_memory and text.startswith("sub "):
            number = -number
        if number == -self.around.thread_end:  # A weak variable that nothing defines.
            return Ref(lifting.UNDEFINED, 0, field.spelling)
        # Only a relocation makes an assembler spend four bytes on a small displacement.
        is_relocated = field.has_base and -0x80 <= number < 0x80
        if -block <= number < 0 and (field.is_thread_local or threaded):
            is_certain = field.is_thread_local or is_relocated
            return Ref(THREAD_BASE + block + number, size, "" if is_certain else field.spelling)
        is_added = field.has_base or (not field.is_memory and text.startswith("add "))
        if 0 <= number < block and (is_relocated or (is_added and self._asks_for_block)):
            return Ref(THREAD_BASE + number, size, field.spelling)
        return None

    def _got_holders(self, ops: list[Op]) -> set[str]:
        """The registers that may hold the address of the GOT, which i386 finds from the pc."""
        holders: set[str] = set()
        pc_register, pc = "", 0
        for index, op in enumerate(ops):
            if op.flow == lifting.CALL and op.refs:
                register = self._pc_register(op, ops[min(index + 1, len(ops) - 1)])
                if register:
                    # In an object, a relocation has named the GOT already.
                    pc_register, pc = "" if self.around.fixups else register, op.address + op.size
                    if op.destination != pc:
                        op.text, op.refs = f"call get_pc_thunk({register})", NO_REFS
            elif pc_register and op.text.startswith("add $0x") and op.text.endswith(pc_register):
                got = pc + int(op.text[5:].partition(",")[0], 16) & self.around.mask
                self.around.global_pointer = self.around.global_pointer or got
                if got == self.around.global_pointer:
                    op.text = f"add $_GLOBAL_OFFSET_TABLE_,{pc_register}"
                    holders.add(pc_register)
                elif not op.refs:
                    op.text, op.refs = f"add ${MARK}-.,{pc_register}", [Ref(got)]
                pc_register = ""
        if not holders:
            # A PLT stub or a cold part relies on a register that was set elsewhere.
            return {"%ebx"} if self.around.global_pointer and not self.around.is_fixed else holders
        return _with_copies(holders, ops)

    def _pc_register(self, call: Op, following: Op) -> str:
        target = call.destination
        if target == following.address:
            return following.text[4:] if following.text.startswith("pop %") else ""
        for code, base in self._code:
            if 0 <= target - base < len(code):
                thunk = code[target - base : target - base + 4]
                if self.is_glue(thunk):
                    return "%" + registers.NAMES[registers.DWORD + (thunk[1] >> 3 & 7)]
        return ""

    def _apply_fixups(self, ops: list[Op], wide: list[tuple[Op, _Template]]) -> None:
        fixups = self.around.fixups
        for op in ops:
            for position in range(1, op.size - 3 if op.refs else 0):
                fixup = fixups.get(op.address + position)
                if fixup is not None and fixup.kind in _FROM_END + _TLS_FROM_END:
                    op.refs = [Ref(fixup.target + op.size - position, op.refs[0].size)]
                    op.text = op.text.replace(MARK, MARK + _suffix(fixup.kind))
        for op, template in wide:
            for field in template.fields:
                fixup = fixups.get(op.address + field.position)
                if fixup is not None and fixup.kind == "GOTPC":
                    op.text = op.text.replace(field.spelling, "_GLOBAL_OFFSET_TABLE_")
                elif fixup is not None:
                    bases = 1 if fixup.kind == "GOTOFF" else 0
                    is_direct = len(field.registers) == bases and not op.text.startswith("lea")
                    ref = Ref(fixup.target, field.size if is_direct else 0)
                    _attach(op, field, ref, _suffix(fixup.kind))


def _pc_name(value: values.Value) -> str:
    return registers.NAMES[value.register]


def _suffix(kind: str) -> str:
    return "" if kind in _PLAIN_FIXUPS else "@" + kind.lower()


def _mark_last(text: str, spelling: str, mark: str = MARK) -> str:
    before, found, after = text.rpartition(spelling)
    return before + mark + after if found else f"{text} {mark}"


def _attach(op: Op, field: _Field, ref: Ref, suffix: str) -> None:
    if field.is_memory:
        op.text = _mark_last(op.text, field.spelling, MARK + suffix)
        op.refs = [*op.refs, ref]
    elif "$" + field.spelling in op.text:
        op.text = op.text.replace("$" + field.spelling, f"${MARK}{suffix}", 1)
        op.refs = [ref, *op.refs]


def _uses(op: Op, slots: set[int]) -> bool:
    return len(op.refs) > 0 and op.refs[0].target in slots


def _reads_thread(op: Op) -> bool:
    """The stack protector's canary lies at a fixed place, and does not count."""
    return ("%fs:" in op.text or "%gs:" in op.text) and not (
        "%fs:0x28" in op.text or "%gs:0x14" in op.text
    )


def _sure_holders(ops: list[Op]) -> dict[Op, set[str]]:
    """The places that hold the address of the GOT for certain, as each instruction begins."""
    parts = [op.text.rpartition(",") for op in ops]
    writes = Counter([part[2] for part in parts])
    found: dict[Op, set[str]] = {}
    held: set[str] = set()
    for op, (head, _, dest) in zip(ops, parts, strict=True):
        found[op] = held
        if head == "add $_GLOBAL_OFFSET_TABLE_" or (head[4:] in held and head[:4] == "mov "):
            held = held if dest.endswith("(%esp)") else held | {dest}
        elif not head.startswith(_WRITE_ONLY_LAST):
            held = {it for it in held if writes[it] == 1 and it.endswith(_KEPT_OVER_CALLS)}
        elif dest in held:
            held = held - {dest}
    return found


def _with_copies(holders: set[str], ops: list[Op]) -> set[str]:
    """Add the registers that a holder is copied to, directly or through the stack."""
    moves = [op.text[4:].rpartition(",") for op in ops if op.text.startswith("mov ")]
    has_frame = ("%esp", ",", "%ebp") in moves
    stack = ("(%esp)", "(%ebp)") if has_frame else ("(%esp)",)
    is_spilled = False
    for source, _, dest in moves + moves:
        if source in holders or (is_spilled and source.endswith(stack)):
            is_spilled = is_spilled or dest.endswith(stack)
            if dest.startswith("%e"):
                holders.add(dest)
    return holders - {"%ebp"} if has_frame else holders
