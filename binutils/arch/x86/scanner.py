"""The first step of decoding: read prefixes, opcode and ModRM, and choose the form."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from binutils.arch.x86 import forms, operands, registers, tables
from binutils.arch.x86.forms import Form
from binutils.arch.x86.options import Options

# The kinds of prefix, as bits of `seen` and `used`. The low ones are those of a REX byte.
REX_B: Final = 1
REX_X: Final = 2
REX_R: Final = 4
REX_W: Final = 8
REX: Final = 0x40
DATA: Final = 1 << 8
ADDRESS: Final = 1 << 9
SEGMENT: Final = 1 << 10
REPZ: Final = 1 << 11
REPNZ: Final = 1 << 12
LOCK: Final = 1 << 13
WAIT: Final = 1 << 14
# Never used up: a kind occurs twice, or a REX byte stands where it has no effect.
SURPLUS: Final = 1 << 15

CS_HINT: Final = 1
DS_HINT: Final = 2

MAX_PREFIXES: Final = 14
MAX_LENGTH: Final = 15

_SEGMENTS: Final = b"\x26\x2e\x36\x3e\x64\x65"
# Each prefix byte's bit in the high half of `seen`.
_KINDS: Final = bytes(
    [
        {0x66: DATA, 0x67: ADDRESS, 0xF3: REPZ, 0xF2: REPNZ, 0xF0: LOCK, 0x9B: WAIT}.get(
            byte, SEGMENT if byte in _SEGMENTS else 0
        )
        >> 8
        for byte in range(256)
    ]
)

# What stands in for a form where the tables have none.
INVALID: Final = Form("", "- - (bad) - data")
# The same, where GNU shows nothing else: neither prefixes nor a mask.
REJECTED: Final = Form("", "- - (bad) - data bare")
ONLY_PREFIXES: Final = Form("", "- - - - data")
_FWAIT: Final = Form("x87", "9B - fwait")


def prefix_kind(byte: i64, long_mode: bool) -> i64:
    if long_mode and byte & 0xF0 == 0x40:
        return REX
    kind: i64 = _KINDS[byte]
    return kind << 8


@final
class Scanner:
    """The fields of the instruction last scanned.

    A prefix that has no effect is shown by name. So whatever consults a prefix notes that
    in `used`, and the prefixes to show are those left over when the operands are done.
    """

    def __init__(self, options: Options) -> None:
        self.options: Final = options
        self.long_mode: Final = options.bits == 64
        self.mode_facts: i64 = forms.LONG_MODE if self.long_mode else forms.LEGACY_MODE
        self.mode_facts |= forms.INTEL64 if options.intel64 else forms.AMD64
        self.form = INVALID
        self.rejected = False  # GNU reads the form's operands, and then shows a bare "(bad)".
        # Positions in the code.
        self.position: i64 = 0
        self.prefixes_end: i64 = 0
        self.opcode_end: i64 = 0
        self.looked: i64 = 0  # The end of what was read to choose the form.
        self.seen: i64 = 0
        self.used: i64 = 0
        self.segment: i64 = registers.NO_REGISTER
        self.selector: i64 = 0  # The prefix that selects among forms: DATA, REPZ, REPNZ or 0.
        self.hints: i64 = 0  # Which of CS and DS occur, as they double as hints.
        self.extension: i64 = 0  # W, R, X and B, from whichever prefix holds them.
        self.operand_size: i64 = 0
        self.address_size: i64 = 0
        self.opcode: i64 = 0
        self.modrm: i64 = 0
        # VEX, XOP and EVEX.
        self.vex = False
        self.vvvv: i64 = 0
        self.vector_size: i64 = 16
        # EVEX alone.
        self.evex = False
        self.high_reg: i64 = 0  # 16 or 0, to add to a register's number.
        self.high_vvvv: i64 = 0
        self.mask: i64 = 0
        self.zeroing = False
        self.embedded = False  # A broadcast with memory, else a rounding mode.
        self.rounding: i64 = 0

    def scan(self, code: bytes, start: i64) -> None:
        """This may read some way past the instruction's end; the caller sees to room and bounds."""
        self.seen = self.used = self.selector = self.extension = self.hints = 0
        self.rejected = False
        self.segment = registers.NO_REGISTER
        self.operand_size = self.options.operand_size
        self.address_size = self.options.address_size
        if self.vex:
            self._forget_vex()
        self.position = self.prefixes_end = start
        byte: i64 = code[start]
        if prefix_kind(byte, self.long_mode):
            if not self._read_prefixes(code, start):
                return
            byte = code[self.position]
        self.position += 1
        if byte == 0x0F:
            self._read_escaped(code)
        elif (byte & 0xFE == 0xC4 or byte == 0x62 or byte == 0x8F) and self._is_vex(code, byte):
            self._read_vex(code, byte)
        else:
            self._choose(code, tables.ONE_BYTE, byte, self._legacy_facts())

    def size(self, rule: i64) -> i64:
        """The bytes that a size of the operand notation comes to in this instruction."""
        if rule >= 0:
            return rule
        if rule == operands.OPERAND_SIZE:
            if self.extension & REX_W:
                self.used |= REX_W
                return 8
            self.used |= DATA
            return self.operand_size
        if rule <= operands.VECTOR_SIZE:
            return self.vector_size >> (operands.VECTOR_SIZE - rule)
        return self._rarer_size(rule)

    def _rarer_size(self, rule: i64) -> i64:
        wide = self.extension & REX_W != 0
        if rule == operands.BRANCH_SIZE and self.long_mode and self.options.intel64:
            return 8
        if rule in (operands.STACK_SIZE, operands.BRANCH_SIZE):
            if self.long_mode and (wide or self.operand_size == 4):
                return 8
            return self._rarer_size(operands.AT_MOST_32)
        if rule == operands.AT_MOST_32:
            if wide:
                return 4
            self.used |= DATA
            return self.operand_size
        if rule == operands.AT_LEAST_32:
            self.used |= REX_W
            return 8 if wide and self.long_mode else 4
        if rule == operands.MODE_SIZE:
            return 8 if self.long_mode else 4
        if rule == operands.ADDRESS_SIZE:
            self.used |= ADDRESS
            return self.address_size
        self.used |= DATA
        if rule == operands.UNCHANGED_32:
            return 4
        if rule == operands.PREFIXED_SIZE:
            return self.operand_size
        return self.operand_size + (2 if rule == operands.POINTER_SIZE else self.operand_size)

    def is_untracked(self) -> bool:
        """Whether a DS prefix means `notrack` here."""
        if not self.hints & DS_HINT or not self.form.flags & forms.NOTRACK:
            return False
        return not (self.long_mode and self.seen & DATA and not self.options.intel64)

    def give_up(self, form: Form, end: i64) -> None:
        self.form = form
        self.position = end

    def _forget_vex(self) -> None:
        self.vex = self.evex = self.zeroing = self.embedded = False
        self.vvvv = self.high_reg = self.high_vvvv = self.mask = 0
        self.vector_size = 16

    def _read_prefixes(self, code: bytes, start: i64) -> bool:
        """Return whether an opcode follows that these prefixes belong to."""
        position = start
        wait: i64 = -1
        while position - start < MAX_PREFIXES:
            byte: i64 = code[position]
            kind = prefix_kind(byte, self.long_mode)
            if not kind:
                break
            if self.seen & REX:  # It counts only just before the opcode.
                self.looked = position + 1
                return self._only_prefixes(position, wait >= 0)
            earlier = self.seen
            self._note_prefix(byte, kind)
            position += 1
            if kind == WAIT:
                wait = position - 1
                if earlier:
                    break
        else:
            self.looked = position
            return self._only_prefixes(position, wait >= 0)
        self.position = self.prefixes_end = position
        if wait >= 0 and code[position] & 0xF8 != 0xD8:
            self.looked = position + 1
            # Of two waits, the first is the instruction.
            self.prefixes_end = wait
            self.give_up(_FWAIT, wait if wait > start and code[start] == 0x9B else wait + 1)
            return False
        return True

    def _only_prefixes(self, end: i64, waited: bool) -> bool:
        self.prefixes_end = end
        self.give_up(ONLY_PREFIXES, end - 1 if waited else end)
        return False

    def _note_prefix(self, byte: i64, kind: i64) -> None:
        self.seen |= SURPLUS if self.seen & kind else kind
        if kind == REX:
            self.extension = byte & 15
            self.seen |= byte
        elif kind == DATA:
            self.operand_size = 6 - self.options.operand_size
            self.selector = self.selector or DATA
        elif kind & (REPZ | REPNZ):
            self.selector = kind
        elif kind == ADDRESS:
            usual = self.options.address_size
            self.address_size = 12 - usual if self.long_mode else 6 - usual
        elif kind == SEGMENT:
            self.hints |= CS_HINT if byte == 0x2E else DS_HINT if byte == 0x3E else 0
            if byte >= 0x64:
                self.segment = registers.SEGMENT + (byte & 7)
            elif not self.long_mode:
                self.segment = registers.SEGMENT + (byte >> 3 & 3)

    def _legacy_facts(self) -> i64:
        selector = self.selector
        if not selector:
            return forms.NO_PREFIX
        if selector == DATA:
            return forms.PREFIX_66
        return forms.PREFIX_F3 if selector == REPZ else forms.PREFIX_F2

    def _read_escaped(self, code: bytes) -> None:
        byte: i64 = code[self.position]
        self.position += 1
        if byte == 0x0F:
            self._read_3dnow(code)
            return
        opcode_map: i64 = tables.MAP_0F
        if byte == 0x38 or byte == 0x3A:
            opcode_map = tables.MAP_0F38 if byte == 0x38 else tables.MAP_0F3A
            byte = code[self.position]
            self.position += 1
        self._choose(code, opcode_map, byte, self._legacy_facts())

    def _read_3dnow(self, code: bytes) -> None:
        """The opcode comes last, after the operands."""
        last = self.position + modrm_length(code, self.position, self.address_size)
        self._choose(code, tables.MAP_3DNOW, code[last], self._legacy_facts())
        self.looked = last + 1
        if self.form is INVALID:
            self._accept(tables.find_opcode(tables.MAP_0F, 0x0F).forms[0])

    def _is_vex(self, code: bytes, byte: i64) -> bool:
        """Whether this is an escape, and not the older instruction with the same opcode."""
        following: i64 = code[self.position]
        if byte == 0x8F:
            return following & 0x18 == 0x08
        return self.long_mode or following >= 0xC0

    def _read_vex(self, code: bytes, escape: i64) -> None:
        position = self.position
        first: i64 = code[position]
        self.vex = True
        self.selector = 0
        if escape == 0xC5:
            self.extension = ~first >> 5 & REX_R
            self._finish_vex(code, tables.VEX + 1, first & 0x7F, position + 1)
            return
        second: i64 = code[position + 1]
        # Outside long mode R and X are clear by now, except in XOP, where GNU heeds them.
        self.extension = ~first >> 5 & (7 if self.long_mode else 6) | second >> 4 & REX_W
        field = first & 31
        self.looked = position + 3
        if escape == 0x62:
            self._read_evex(code, first, second)
        elif escape == 0xC4 and 1 <= field <= 3:
            self._finish_vex(code, tables.VEX + field, second, position + 2)
        elif escape == 0x8F and field <= 10:
            self._finish_vex(code, tables.XOP + field, second, position + 2)
        else:
            self._give_up_vex(position, 7)

    def _give_up_vex(self, end: i64, bits_read: i64) -> None:
        """GNU takes the bits read so far for the REX prefix's, and hides it if none is set."""
        if not self.extension & bits_read:
            self.seen &= ~(REX | 15)
        self.opcode_end = self.looked
        self.give_up(INVALID, end)

    def _read_evex(self, code: bytes, first: i64, second: i64) -> None:
        position = self.position
        field = first & 15
        self.looked = position + 4
        if field == 0 or field == 4 or field > 6:
            self._give_up_vex(position, 7)
            return
        if not second & 4:
            self._give_up_vex(position + 1, 15)
            return
        third: i64 = code[position + 2]
        self.evex = True
        self.high_reg = ~first & 16 if self.long_mode else 0
        self.high_vvvv = ~third << 1 & 16
        self.mask = third & 7
        self.zeroing = third & 0x80 != 0
        self.embedded = third & 0x10 != 0
        self.rounding = third >> 5 & 3
        self._finish_vex(code, tables.EVEX + field, second, position + 3)

    def _finish_vex(self, code: bytes, opcode_map: i64, fields: i64, position: i64) -> None:
        """`fields` is the byte that holds vvvv, L and pp; the opcode is at `position`."""
        length = fields >> 2 & 1
        if self.evex:
            length = 2 if self.embedded and code[position + 1] >= 0xC0 else self.rounding
        one: i64 = 1
        self.vvvv = ~fields >> 3 & 15
        self.vector_size = one << (4 + length)
        self.position = position + 1
        facts = forms.NO_PREFIX * (one << (fields & 3))
        self._choose(code, opcode_map, code[position], facts)
        if length == 3:
            self.rejected = False
            self.give_up(INVALID, self.opcode_end)

    def _choose(self, code: bytes, opcode_map: i64, byte: i64, facts: i64) -> None:
        opcode = tables.find_opcode(opcode_map, byte)
        position = self.position
        self.opcode = byte
        self.opcode_end = self.looked = position
        if opcode.has_modrm:
            modrm: i64 = code[position]
            self.modrm = modrm
            facts |= forms.modrm_facts(modrm)
            has_sib = modrm & 7 == 4 and modrm < 0xC0 and self.address_size > 2
            self.looked = position + (2 if has_sib else 1)
        facts |= self._size_facts()
        for form in opcode.forms:
            if not facts & form.excluded:
                self._accept(form)
                if form.flags & forms.BARE and form.has_modrm:
                    self.looked = position + modrm_length(code, position, self.address_size)
                return
        self._miss(opcode, facts)

    def _size_facts(self) -> i64:
        # A size of 2, 4 or 8 bytes, halved, is the bit of its fact.
        facts = self.mode_facts | (self.address_size >> 1) * forms.ADDRESS_16
        facts |= (self.vector_size >> 4) * forms.LENGTH_128
        facts |= forms.B1 if self.extension & REX_B else forms.B0
        facts |= forms.WAIT if self.seen & WAIT else forms.NO_WAIT
        facts |= forms.WITH_66 if self.seen & DATA else forms.WITHOUT_66
        facts |= forms.WITH_67 if self.seen & ADDRESS else forms.WITHOUT_67
        if self.extension & REX_W:
            return facts | forms.W1 | 4 * forms.OPERAND_16
        return facts | forms.W0 | (self.operand_size >> 1) * forms.OPERAND_16

    def _accept(self, form: Form) -> None:
        self.form = form
        if form.has_modrm and not form.flags & forms.SHORT:
            self.position += 1
            if form.flags & forms.ANY_MOD_IS_REGISTER:
                self.looked = self.position
        if not self.seen:
            return
        excluded = form.excluded
        self.used = WAIT
        if excluded & forms.ANY_PREFIX and not form.flags & forms.STRAY:
            self.used |= self.selector
        if excluded & forms.WITHOUT_66:
            self.used |= DATA
        if excluded & forms.ANY_W:
            self.used |= REX_W
        if excluded & forms.ANY_OPERAND_SIZE:
            self.size(operands.OPERAND_SIZE)
        if excluded & forms.ANY_ADDRESS_SIZE:
            self.used |= ADDRESS

    def _miss(self, opcode: tables.Opcode, facts: i64) -> None:
        """No form fits. How much GNU says about it depends on how near one came."""
        self.form = INVALID
        selectors: i64 = 0
        near = INVALID
        for form in opcode.forms:
            if form.excluded & forms.ANY_PREFIX and form.flow != "data":
                selectors |= ~form.excluded & forms.ANY_PREFIX
                if not facts & form.excluded & ~forms.ANY_PREFIX:
                    near = form
        if near is INVALID:
            return
        if selectors & (forms.PREFIX_F3 | forms.PREFIX_F2) or (
            self.vex and selectors == forms.NO_PREFIX
        ):
            self.used |= self.selector
        else:
            self._accept(near)
            self.rejected = True


def modrm_length(code: bytes, position: i64, address_size: i64) -> i64:
    """The length of a ModRM byte with the SIB byte and displacement that follow it."""
    modrm: i64 = code[position]
    mod = modrm >> 6
    base = modrm & 7
    if mod == 3:
        return 1
    if address_size == 2:
        return 3 if mod == 0 and base == 6 else 1 + mod
    length: i64 = 1
    if base == 4:
        length = 2
        base = code[position + 1] & 7
    return length + (4 if mod == 2 or (mod == 0 and base == 5) else mod)
