"""Finds the first form of a mnemonic that holds the operands, and fills in its fields."""

# Compiled by mypyc.

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from binutils.arch.riscv import operands as kinds
from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.forms import Form, Slot
from binutils.arch.riscv.operands import Field
from binutils.arch.riscv.spellings import Spelling, is_optional, spellings_of
from binutils.asm.model import Expr
from binutils.asm.riscv import keywords
from binutils.asm.riscv.operand import NO_REGISTER, Operand, OperandReader, number_operand
from binutils.asm.riscv.operators import BRANCHES, OPERATORS

_MISFIT: Final = -1 << 40
_ZERO: Final = number_operand(0)
_NOTHING: Final = Expr(0)
_LAST_ROUND: Final = 10  # Of AES.
_SP: Final = 2
_STACK_STEP: Final = kinds.field_named("c.stack")


def is_nonzero(slot: Slot) -> bool:
    """The tables let the disassembler show `c.addi16sp sp, 0`, which is reserved."""
    return slot.nonzero or slot.field is _STACK_STEP


@final
class Matcher:
    """For one set of extensions. The attributes describe the form that was tried last."""

    def __init__(self, reader: OperandReader, extensions: frozenset[str]) -> None:
        self.reader = reader
        self.extensions = extensions
        self.bits = 32 if "rv32" in extensions else 64
        self.integer_registers: i64 = 16 if "e" in extensions else 32
        self.float_bank: i64 = 0 if "zfinx" in extensions else kinds.FLOAT_REGISTER
        self._has_floats = "f" in extensions
        self._offered: dict[str, list[Spelling]] = {}

        self.word: i64 = 0
        self.value = _NOTHING  # The operand that no field holds.
        self.relocation = r.R_RISCV_NONE
        self.csr = ""  # As written.
        # Where it failed: at which operand, and at which slot unless all of them were filled.
        self.at = 0
        self.slot: Slot | None = None

    def offered(self, mnemonic: str) -> list[Spelling]:
        found = self._offered.get(mnemonic)
        if found is None:
            found = [each for each in spellings_of(mnemonic) if each.is_offered(self.extensions)]
            self._offered[mnemonic] = found
        return found

    def find(self, mnemonic: str, operands: list[Operand]) -> Spelling | None:
        count = len(operands)
        for spelling in self.offered(mnemonic):
            if spelling.fewest <= count <= spelling.most and self.fits(spelling.form, operands):
                return spelling
        return None

    def fits(self, form: Form, operands: list[Operand]) -> bool:
        self.word, self.relocation, self.csr, self.at = form.match, r.R_RISCV_NONE, "", 0
        slots = form.slots
        filled: i64 = 0
        last: i64 = 0
        for index in range(len(slots)):
            slot = self.slot = slots[index]
            field = slot.field
            is_offset = index + 1 < len(slots) and not slots[index + 1].after_comma
            value = self._take(slot, operands, is_offset, index == 0, form.length == 2)
            if value == _MISFIT or (value == 0 and is_nonzero(slot)):
                return False
            if filled & field.mask:
                if field.extract(self.word) != value:
                    return False
            elif field.mask:
                self.word |= field.insert(value)
                filled |= field.mask
            if field.kind <= kinds.VECTOR_REGISTER:
                last = value
            if not is_offset:
                self.at += 1
        self.slot = None
        for copy in form.copies:
            self.word |= copy.insert(last)
        return self.at >= len(operands) and (not form.distinct or form.allows(self.word))

    def _take(
        self, slot: Slot, operands: list[Operand], is_offset: bool, is_first: bool, is_short: bool
    ) -> i64:
        """The value for one slot, or _MISFIT."""
        field = slot.field
        kind = field.kind
        if self.at >= len(operands):
            return field.highest if is_optional(field) else _MISFIT
        operand = operands[self.at]
        if slot.is_base:
            offset = operand.offset
            if offset is not None and (is_first or slot.after_comma) and not self._is_zero(offset):
                return _MISFIT
            return self._register(field, operand.base)
        if kind <= kinds.VECTOR_REGISTER or kind == kinds.ANY_REGISTER:
            return self._register(field, operand.register)
        if is_offset:
            if operand.base == NO_REGISTER:
                return _MISFIT
            return self._number(field, operand.offset or _ZERO, is_short)
        if kind <= kinds.UPPER:
            return self._number(field, operand, is_short)
        if kind == kinds.RELATIVE or kind >= kinds.CONSTANT:
            return 0 if self._keep_value(field, operand) else _MISFIT
        return self._keyword(field, operands)

    def _register(self, field: Field, register: i64) -> i64:
        bank = register >> 5
        wanted = field.kind
        if wanted == kinds.FLOAT_REGISTER:
            wanted = self.float_bank
        elif wanted == kinds.ANY_REGISTER:
            wanted = bank if bank == kinds.FLOAT_REGISTER and self._has_floats else 0
        number = register & 31
        if bank != wanted or (bank == 0 and number >= self.integer_registers):
            return _MISFIT
        return number if field.lowest <= number <= field.highest else _MISFIT

    def _is_zero(self, operand: Operand) -> bool:
        if operand.register != NO_REGISTER:
            return False
        value = self.reader.value(operand)
        return value.is_constant and not value.modifier and not value.number

    def _number(self, field: Field, operand: Operand, is_short: bool) -> i64:
        if operand.register != NO_REGISTER or operand.base != NO_REGISTER:
            return _MISFIT
        value = self.reader.value(operand)
        if value.modifier:
            return 0 if self._keep_operator(field, value) else _MISFIT
        if not value.is_constant:
            return _MISFIT
        number = value.number
        if field.kind == kinds.UPPER:
            if not 0 <= number <= 0xFFFFF or (is_short and self.word >> 7 & 31 == _SP):
                return _MISFIT
            number = (number ^ 0x80000) - 0x80000
        elif field.kind == kinds.SIGNED and not is_short:
            number = self.narrowed(number)
        if number < field.lowest or number > self.highest(field) or number & field.step - 1:
            return _MISFIT
        return number

    def highest(self, field: Field) -> int:
        """The largest number that the assembler puts in a field."""
        if field.kind != kinds.HEXADECIMAL:
            return field.highest
        return _LAST_ROUND if field.name == "rnum" else min(int(field.highest), self.bits - 1)

    def narrowed(self, number: int) -> int:
        """On RV32, 0xffffffff is -1."""
        if self.bits == 32 and -0x100000000 <= number < 0x100000000:
            return (number + 0x80000000 & 0xFFFFFFFF) - 0x80000000
        return number

    def _keep_operator(self, field: Field, value: Expr) -> bool:
        relocations = OPERATORS.get(field.name)
        if relocations is None or value.modifier not in relocations:
            return False
        self.value, self.relocation = value, relocations[value.modifier]
        return True

    def _keep_value(self, field: Field, operand: Operand) -> bool:
        if operand.offset is not None:
            return False
        if field.name == "callee" and operand.text.endswith("@plt"):
            value = self.reader.parse(operand.text[:-4])
        else:
            value = self.reader.value(operand)
        if value.modifier or field.name == "tprel":
            return self._keep_operator(field, value)
        self.value = value
        if field.kind == kinds.CONSTANT:
            return value.is_constant
        if value.minus is not None:
            return False
        if field.kind == kinds.RELATIVE:
            self.relocation = BRANCHES[field.name]
        return value.symbol is not None or field.name != "symbol"

    def _keyword(self, field: Field, operands: list[Operand]) -> i64:
        kind = field.kind
        operand = operands[self.at]
        word = operand.text.lower()
        if kind == kinds.VECTOR_MASK:
            return 0 if word == "v0.t" else _MISFIT
        if kind == kinds.FENCE_SET:
            return keywords.FENCE_SETS.get(word, _MISFIT)
        if kind == kinds.ROUNDING or kind == kinds.STATED_ROUNDING:
            return keywords.ROUNDING_MODES.get(word, _MISFIT)
        if kind == kinds.VECTOR_TYPE:
            found = keywords.vector_type([each.text for each in operands[self.at :]])
            if found is not None:
                self.at = len(operands) - 1
        elif kind == kinds.OPCODE:
            found = keywords.OPCODES.get(operand.text)
        else:
            self.csr = operand.text
            is_symbol = word != operand.text and self.reader.is_equated(operand.text)
            found = None if is_symbol else keywords.csr_numbers().get(word)
        number = self._number(field, operand, False) if found is None else i64(found)
        if kind == kinds.OPCODE and (
            number > field.highest or (number & 3 == 3) != (field.mask > 3)
        ):
            return _MISFIT
        return number
