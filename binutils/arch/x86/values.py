"""The second step of decoding: give each operand of the chosen form its value."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import read_i8, read_i16_le, read_i32_le, read_i64_le
from mypy_extensions import i64

from binutils.arch.x86 import forms, operands, registers, scanner
from binutils.arch.x86.operands import OperandSpec
from binutils.arch.x86.registers import NO_REGISTER
from binutils.arch.x86.scanner import REX, REX_B, REX_R, REX_W, REX_X, Scanner

# The kinds of value.
REGISTER: Final = 0
MEMORY: Final = 1
IMMEDIATE: Final = 2
TARGET: Final = 3
FAR_POINTER: Final = 4
ONE: Final = 5

MAX_OPERANDS: Final = 5
BAD_BROADCAST: Final = -1

# The registers of 16-bit addressing, by ModRM.rm.
_BASES_16: Final = b"\3\3\5\5\6\7\5\3"
_INDEXES_16: Final = b"\6\7\6\7"


@final
class Value:
    """One operand. The same few objects serve every instruction."""

    def __init__(self) -> None:
        self.kind: i64 = REGISTER
        self.register: i64 = NO_REGISTER  # For memory, the base.
        self.number: i64 = 0  # An immediate or a displacement, as a signed 64-bit word.
        self.size: i64 = 0
        self.clashes = False  # It must differ from another operand, and does not.
        self.selector: i64 = 0  # Of a far pointer.
        # The rest is for memory.
        self.segment: i64 = NO_REGISTER
        self.index: i64 = NO_REGISTER
        self.scale: i64 = 0  # 0 in 16-bit addressing, which has none.
        self.displaced = False
        self.broadcast: i64 = 0  # How many copies are made.


@final
class Values:
    """The operands of the instruction last read, in Intel's order."""

    def __init__(self, fields: Scanner) -> None:
        self.fields: Final = fields
        self.items: Final = [Value() for _ in range(MAX_OPERANDS)]
        self.count: i64 = 0
        self.has_memory = False  # By ModRM.
        self.relative = False  # To the instruction pointer.
        self.distance: i64 = 0  # From the instruction's end to what it refers to.
        self.branch_size: i64 = 0  # The bytes of a branch's displacement, else 0.
        self.last_byte: i64 = 0
        self.vvvv_used = False

    def read(self, code: bytes) -> None:
        fields = self.fields
        self.has_memory = self.relative = self.vvvv_used = False
        self.branch_size = 0
        self.count = count = i64(0)
        if fields.form.flags & forms.IMPLICIT and fields.options.intel:
            return
        for spec in fields.form.operands:
            value = self.items[count]
            value.clashes = False
            self._read_operand(code, spec, value)
            count += 1
        self.count = count
        if fields.vex:
            self._check_vex()
        if fields.form.flags & forms.TRAILING:
            fields.position += 1
            if fields.form.flow == "data":
                fields.position = fields.prefixes_end + 1
                self.count = 0
        if fields.rejected:
            fields.looked = max(fields.looked, fields.position)
            fields.give_up(scanner.REJECTED, fields.opcode_end)
            self.count = 0
            self.relative = False

    def _read_operand(self, code: bytes, spec: OperandSpec, value: Value) -> None:
        fields = self.fields
        place = spec.place
        if place == operands.IN_REG:
            number = fields.modrm >> 3 & 7 | fields.high_reg
            self._set_register(spec, value, number, REX_R)
        elif place <= operands.IN_RM_MEMORY:
            self._read_rm(code, spec, value)
        elif place == operands.IMMEDIATE:
            value.kind = IMMEDIATE
            size = fields.size(spec.size)
            value.number = truncate(self._take(code, fields.size(spec.stored_size)), size)
        elif place == operands.RELATIVE:
            value.kind = TARGET
            self.branch_size = min(fields.size(spec.size), 4)
            self.distance = self._take(code, self.branch_size)
        elif place == operands.IN_OPCODE:
            self._set_register(spec, value, fields.opcode & 7, REX_B)
        elif place == operands.IN_VVVV:
            self.vvvv_used = True
            number = fields.vvvv | fields.high_vvvv if fields.long_mode else fields.vvvv & 7
            self._set_register(spec, value, number, 0)
            too_long = spec.bank == operands.GENERAL and fields.vector_size > 16
            if too_long or (fields.high_vvvv and not fields.long_mode):
                value.register = registers.INVALID
        else:
            self._read_rarer_operand(code, spec, value)

    def _read_rarer_operand(self, code: bytes, spec: OperandSpec, value: Value) -> None:
        fields = self.fields
        place = spec.place
        if place == operands.FIXED and spec.size < 0:
            self._set_register(spec, value, spec.number, 0)
        elif place == operands.FIXED:
            value.kind = REGISTER
            value.register = spec.bank + spec.number
        elif place == operands.IN_IMMEDIATE_HIGH:
            length = scanner.modrm_length(code, fields.opcode_end, fields.address_size)
            self.last_byte = code[fields.opcode_end + length]
            number = self.last_byte >> 4 & (15 if fields.long_mode else 7)
            self._set_register(spec, value, number, 0)
        elif place == operands.IMMEDIATE_LOW:
            value.kind = IMMEDIATE
            value.number = self.last_byte & 15
        elif place == operands.ONE:
            value.kind = ONE
            value.number = 1
        elif place == operands.FAR_POINTER:
            value.kind = FAR_POINTER
            size = fields.size(operands.AT_MOST_32)
            value.number = truncate(self._take(code, size), size)
            value.selector = self._take(code, 2) & 0xFFFF
        elif place == operands.OFFSET:
            self._begin_memory(value, fields.size(spec.size))
            value.displaced = True
            size = fields.address_size
            if fields.long_mode:
                size = 4 if fields.seen & scanner.ADDRESS else 8
            value.number = truncate(self._take(code, size), size)
        elif place == operands.STRING:
            self._set_string(spec, value)
        else:
            self._set_invalid(value)

    def _take(self, code: bytes, size: i64) -> i64:
        """Consume a signed number."""
        position = self.fields.position
        self.fields.position = position + size
        if size == 1:
            return i64(read_i8(code, position))
        if size == 4:
            return i64(read_i32_le(code, position))
        if size == 2:
            return i64(read_i16_le(code, position))
        return read_i64_le(code, position)

    def _set_register(self, spec: OperandSpec, value: Value, number: i64, rex_bit: i64) -> None:
        """`rex_bit` is the bit that adds 8 to the number, in the banks that have so many."""
        fields = self.fields
        bank = spec.bank
        value.kind = REGISTER
        if bank == registers.MMX and self._is_mmx_widened():
            bank = operands.VECTOR
        if fields.extension & rex_bit and not _has_only_eight(bank):
            fields.used |= rex_bit | REX
            number += 8
        if bank == operands.GENERAL:
            size = fields.size(spec.size)
            if size > 1:
                bank = general_bank(size)
            elif fields.seen & REX and number >= 4:
                fields.used |= REX
                bank = registers.REX_BYTE
        elif bank == operands.VECTOR:
            bank = _vector_bank(fields.size(spec.size))
        elif bank == registers.CONTROL and fields.seen & scanner.LOCK and not fields.long_mode:
            fields.used |= scanner.LOCK  # AMD's way to reach cr8 without a REX prefix.
            number += 8
        value.register = bank + number

    def _is_mmx_widened(self) -> bool:
        """A 66 prefix that did not select the form turns MMX operands into SSE ones."""
        fields = self.fields
        if not fields.seen & scanner.DATA or "66" in fields.form.conditions:
            return False
        fields.used |= scanner.DATA
        return True

    def _read_rm(self, code: bytes, spec: OperandSpec, value: Value) -> None:
        fields = self.fields
        is_register = fields.modrm >= 0xC0 or fields.form.flags & forms.ANY_MOD_IS_REGISTER != 0
        if spec.place == (operands.IN_RM_MEMORY if is_register else operands.IN_RM_REGISTER):
            self._set_invalid(value)
        elif is_register:
            number = fields.modrm & 7
            if fields.evex and fields.extension & REX_X and spec.bank == operands.VECTOR:
                number += 16
            self._set_register(spec, value, number, REX_B)
        else:
            self._read_memory(code, spec, value)

    def _set_invalid(self, value: Value) -> None:
        """GNU resumes after the first byte of the opcode."""
        self.fields.position = self.fields.prefixes_end + 1
        value.kind = REGISTER
        value.register = registers.INVALID

    def _begin_memory(self, value: Value, size: i64) -> None:
        fields = self.fields
        value.kind = MEMORY
        value.size = size
        value.register = value.index = NO_REGISTER
        value.number = value.scale = value.broadcast = 0
        value.displaced = False
        value.segment = fields.segment
        if fields.segment != NO_REGISTER:
            if fields.is_untracked():
                value.segment = NO_REGISTER
            else:
                fields.used |= scanner.SEGMENT

    def _set_string(self, spec: OperandSpec, value: Value) -> None:
        fields = self.fields
        used = fields.used
        self._begin_memory(value, 0)
        if spec.number == 7:  # The destination's segment cannot be overridden.
            value.segment = registers.ES
            fields.used = used
        else:
            fields.used |= scanner.SEGMENT
            if value.segment == NO_REGISTER:
                value.segment = registers.DS
        value.size = fields.size(spec.size)
        value.register = general_bank(fields.size(operands.ADDRESS_SIZE)) + spec.number

    def _read_memory(self, code: bytes, spec: OperandSpec, value: Value) -> None:
        fields = self.fields
        flags = fields.form.flags
        self.has_memory = True
        # AT&T syntax shows no size here, so a prefix that sets only this one is left over.
        sized = fields.options.intel or fields.evex
        used = fields.used
        size = fields.size(spec.stored_size)
        if not sized:
            fields.used = used
        if spec.bank == registers.MMX and self._is_mmx_widened():
            size = 16
        self._begin_memory(value, size)
        unit = self._apply_broadcast(spec, value) if fields.evex else 1
        if fields.extension & REX_B:
            fields.used |= REX_B | REX
        if flags & forms.WIDE_ADDRESS and fields.long_mode:
            self._read_address(code, spec, value, 8, unit)
        elif fields.address_size > 2:
            self._read_address(code, spec, value, fields.address_size, unit)
        elif spec.index_size or flags & (forms.WIDE_ADDRESS | forms.NEEDS_SIB):
            value.register = registers.INVALID
        else:
            self._read_address_16(code, value, unit)

    def _apply_broadcast(self, spec: OperandSpec, value: Value) -> i64:
        """Return the unit in which EVEX counts a one-byte displacement."""
        fields = self.fields
        form = fields.form
        unit = form.element or value.size
        if not fields.embedded:
            return unit
        wide = fields.extension & REX_W != 0
        if form.broadcast or form.flags & forms.LAX_BROADCAST:
            element: i64 = 2 if form.broadcast == 2 else 8 if wide else 4
            value.broadcast = (fields.vector_size if element == 8 else value.size) // element
            value.size = element
            return 4 if wide and element == 2 else element
        # The form has no broadcast, which AT&T syntax at times fails to say.
        is_scalar_load = (
            operands.VECTOR_SIZE < spec.stored_size < 16
            and not spec.index_size
            and value is not self.items[0]
        )
        overlooked = wide and not is_scalar_load and not fields.options.intel
        value.broadcast = fields.vector_size >> 3 if overlooked else BAD_BROADCAST
        value.size = 0
        return unit

    def _read_address_16(self, code: bytes, value: Value, unit: i64) -> None:
        fields = self.fields
        fields.used |= scanner.ADDRESS
        mod = fields.modrm >> 6
        rm = fields.modrm & 7
        if mod == 0 and rm == 6:
            mod = 2
        else:
            value.register = registers.WORD + _BASES_16[rm]
            if rm < 4:
                value.index = registers.WORD + _INDEXES_16[rm]
        if mod:
            value.displaced = True
            value.number = self._take(code, mod) * (unit if mod == 1 else 1)
        if value.register == NO_REGISTER and fields.options.intel:
            value.number &= 0xFFFF

    def _read_address(
        self, code: bytes, spec: OperandSpec, value: Value, width: i64, unit: i64
    ) -> None:
        fields = self.fields
        flags = fields.form.flags
        bank = general_bank(width)
        mod = fields.modrm >> 6
        base = fields.modrm & 7
        has_sib = base == 4
        if has_sib:
            base = self._read_sib(code, spec, value, bank)
        elif spec.index_size or flags & forms.NEEDS_SIB:
            value.register = registers.INVALID
            return
        if mod or base != 5:
            value.register = bank + base + (8 if fields.extension & REX_B else 0)
        if mod or base == 5:
            value.displaced = True
            value.number = self._take(code, 1) * unit if mod == 1 else self._take(code, 4)
        if value.register == NO_REGISTER:
            self._settle_baseless(value, has_sib, width)
        elif has_sib and value.index == NO_REGISTER and (value.scale > 1 or base != 4):
            value.index = registers.RIZ if width == 8 else registers.EIZ
        if value.register == NO_REGISTER and value.index == NO_REGISTER:
            value.number = truncate(value.number, width)
        elif width == fields.address_size and (
            fields.options.bits > 16 or value.register >= 0 or value.index != registers.EIZ
        ):
            fields.used |= scanner.ADDRESS

    def _read_sib(self, code: bytes, spec: OperandSpec, value: Value, bank: i64) -> i64:
        """Set the index and scale, and return the base field."""
        fields = self.fields
        sib = self._take(code, 1) & 0xFF
        one: i64 = 1
        value.scale = one << (sib >> 6)
        index = sib >> 3 & 7
        if fields.extension & REX_X:
            fields.used |= REX_X | REX
            index += 8
        if spec.index_size:
            value.index = _vector_bank(fields.size(spec.index_size)) + index + fields.high_vvvv
            if fields.high_vvvv and not fields.long_mode:
                value.index = registers.INVALID
        elif index != 4:
            value.index = bank + index
        return sib & 7

    def _settle_baseless(self, value: Value, has_sib: bool, width: i64) -> None:
        """Tell apart the encodings of an address without a base register."""
        fields = self.fields
        if has_sib:
            if value.index != NO_REGISTER:
                return
            if value.scale > 1 or (width == 4 and fields.options.bits > 16):
                value.index = registers.RIZ if width == 8 else registers.EIZ
            if width == 4 and fields.long_mode:
                value.number &= 0xFFFFFFFF
        elif fields.long_mode and fields.form.flags & forms.NOT_RELATIVE:
            value.register = registers.INVALID
        elif fields.long_mode:
            value.register = registers.RIP if width == 8 else registers.EIP
            self.relative = True
            self.distance = value.number

    def _check_vex(self) -> None:
        fields = self.fields
        if (fields.vvvv and not self.vvvv_used) or (fields.zeroing and not fields.mask):
            fields.rejected = True
        elif fields.form.flags & forms.DISTINCT:
            self._mark_clashes()

    def _mark_clashes(self) -> None:
        """Gathers, tile products and complex products may not name a register twice."""
        items = self.items[: self.count]
        numbers = [_number_that_may_clash(value) for value in items]
        if not self.fields.evex:
            for value, number in zip(items, numbers, strict=True):
                value.clashes = number >= 0 and numbers.count(number) > 1
        elif numbers[0] >= 0 and numbers[0] in numbers[1:]:
            if self.count == 2:
                items[1].clashes = not self.fields.options.intel
            else:
                items[0].register = registers.INVALID


def _number_that_may_clash(value: Value) -> int:
    register = value.index if value.kind == MEMORY else value.register
    if register < registers.XMM or register >= registers.SPECIAL:
        return -1
    return -1 if registers.NAMES[register] == registers.BAD else register % registers.BANK_SIZE


def _has_only_eight(bank: i64) -> bool:
    if bank <= operands.VECTOR:
        return False
    return bank in (registers.MMX, registers.SEGMENT, registers.TEST, registers.STACK)


def general_bank(size: i64) -> i64:
    return registers.WORD + (size >> 2) * registers.BANK_SIZE


def _vector_bank(size: i64) -> i64:
    return registers.XMM + (size >> 5) * registers.BANK_SIZE


def truncate(number: i64, size: i64) -> i64:
    """Keep the low `size` bytes."""
    one: i64 = 1
    return number if size == 8 else number & ((one << (size << 3)) - 1)
