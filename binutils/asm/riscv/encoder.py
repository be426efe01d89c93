"""Turns a statement into an `Encoded`, expanding pseudo-instructions."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.operands import VECTOR_REGISTER, field_named
from binutils.arch.riscv.spellings import Spelling, fixed_bits
from binutils.asm.arithmetic import wrap
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fixup
from binutils.asm.riscv.branches import Branch
from binutils.asm.riscv.emitting import Encoded, Mapping
from binutils.asm.riscv.matching import Matcher
from binutils.asm.riscv.operand import (
    REGISTERS,
    Operand,
    number_operand,
    register_operand,
)

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

_RD: Final = field_named("rd")
_RS1: Final = field_named("rs1")
_BRANCHES: Final = (r.R_RISCV_BRANCH, r.R_RISCV_JAL, r.R_RISCV_RVC_BRANCH, r.R_RISCV_RVC_JUMP)
_EXTENDED_BITS: Final = {"b": 8, "h": 16, "w": 32}
# The relocation of each expansion's `auipc`, and whether its second instruction loads an address.
_HIGH_PARTS: Final = {
    "pcrel": (r.R_RISCV_PCREL_HI20, False),
    "pcrel_store": (r.R_RISCV_PCREL_HI20, False),
    "got": (r.R_RISCV_GOT_HI20, True),
    "tls_gd": (r.R_RISCV_TLS_GD_HI20, False),
    "tls_ie": (r.R_RISCV_TLS_GOT_HI20, True),
}


@final
class Encoder:
    """For one state of `.option`."""

    def __init__(
        self, asm: Assembler, matcher: Matcher, mapping: Mapping, relaxes: bool, is_pic: bool
    ) -> None:
        self.asm = asm
        self.matcher = matcher
        self.mapping = mapping
        self.relaxes = relaxes
        self.is_pic = is_pic
        self._auipc = fixed_bits("auipc")
        self._load_address = fixed_bits("lw" if matcher.bits == 32 else "ld")

    def encode(self, mnemonic: str, text: str) -> Encoded:
        matcher = self.matcher
        operands = matcher.reader.read_all(text)
        spelling = matcher.find(mnemonic, operands)
        if spelling is None:
            from binutils.asm.riscv.refusals import refusal

            raise refusal(matcher, mnemonic, operands)
        if spelling.expansion:
            return self._expand(spelling, operands)
        word, relocation = int(matcher.word), matcher.relocation
        encoded = Encoded(self.mapping, word.to_bytes(int(spelling.form.length), "little"))
        if relocation in _BRANCHES:
            encoded.tail = Branch(word, relocation, matcher.value)
        elif relocation:
            encoded.fixup = self._fixup(4, matcher.value, relocation)
        return encoded

    def _fixup(self, size: int, value: Expr, relocation: int) -> Fixup:
        fixup = Fixup(0, size, value, relocation)
        fixup.extra = int(self.relaxes)
        return fixup

    def _expand(self, spelling: Spelling, operands: list[Operand]) -> Encoded:
        expansion = spelling.expansion
        word, value = int(self.matcher.word), self.matcher.value
        if expansion == "call":
            return self._call(spelling.form.mnemonic, word, value)
        if expansion == "la":
            expansion = "got" if self.is_pic else "pcrel"
        if expansion in _HIGH_PARTS:
            return self._pair(expansion, word, value)
        if expansion == "extension":
            data = self._extension(spelling.form.mnemonic, operands[0], operands[1])
        elif expansion == "at_least":
            data = self._at_least(spelling.form.mnemonic.replace("ge", "lt"), operands)
        else:
            data = self._constant(operands[0], self._checked(value.number, expansion))
        return Encoded(self.mapping, data)

    def _call(self, mnemonic: str, jump: int, callee: Expr) -> Encoded:
        if mnemonic != "jump":
            # A plain `call` forms the address where it will leave the return address.
            is_plain = mnemonic == "call" and self.matcher.at == 1
            jump |= _RS1.insert(REGISTERS["ra" if is_plain else "t1"])
        words = self._auipc | _RD.insert(_RS1.extract(jump)) | jump << 32
        encoded = Encoded(self.mapping, words.to_bytes(8, "little"))
        encoded.fixup = self._fixup(8, callee, r.R_RISCV_CALL_PLT)
        return encoded

    def _pair(self, expansion: str, second: int, value: Expr) -> Encoded:
        relocation, loads = _HIGH_PARTS[expansion]
        if loads:
            second = self._load_address | second & int(_RD.mask | _RS1.mask)
        first = self._auipc | _RD.insert(_RS1.extract(second))
        encoded = Encoded(self.mapping, first.to_bytes(4, "little"))
        encoded.fixup = self._fixup(4, value, relocation)
        is_store = expansion == "pcrel_store"
        encoded.low = r.R_RISCV_PCREL_LO12_S if is_store else r.R_RISCV_PCREL_LO12_I
        encoded.low_data = second.to_bytes(4, "little")
        return encoded

    def _step(self, mnemonic: str, operands: list[Operand]) -> bytes:
        """One instruction of an expansion."""
        spelling = self.matcher.find(mnemonic, operands)
        assert spelling is not None
        return int(self.matcher.word).to_bytes(spelling.form.length, "little")

    def _checked(self, number: int, expansion: str) -> int:
        number = self.matcher.narrowed(number)
        if not _is_word(number):
            if expansion == "address":
                raise SourceError(f"the address {number:#x} does not fit in 32 bits: use 'li'")
            if self.matcher.bits == 32:
                self.asm.warn(f"{number:#x} does not fit in 32 bits, and is cut")
        return number

    def _constant(self, register: Operand, number: int) -> bytes:
        """Loads the upper bits, then adds the low 12."""
        low = (number + 0x800 & 0xFFF) - 0x800
        high = wrap(number - low)
        if self.matcher.bits == 64 and not _is_word(number):
            shift = (high & -high).bit_length() - 1
            data = self._constant(register, high >> shift)
            data += self._step("slli", [register, register, number_operand(shift)])
            if low:
                data += self._step("addi", [register, register, number_operand(low)])
            return data
        data, source = b"", register_operand(0)
        if high:
            data = self._step("lui", [register, number_operand(high >> 12 & 0xFFFFF)])
            source = register
        if low or source.register == 0:
            add = "addi" if self.matcher.bits == 32 else "addiw"
            data += self._step(add, [register, source, number_operand(low)])
        return data

    def _extension(self, mnemonic: str, target: Operand, source: Operand) -> bytes:
        shift = number_operand(self.matcher.bits - _EXTENDED_BITS[mnemonic[-1]])
        back = "srai" if mnemonic.startswith("sext") else "srli"
        data = self._step("slli", [target, source, shift])
        return data + self._step(back, [target, target, shift])

    def _at_least(self, less: str, operands: list[Operand]) -> bytes:
        """Vectors can only be tested for "less than" a scalar, so the result is negated."""
        target, mask = operands[0], register_operand(VECTOR_REGISTER << 5)
        is_mask = target.register == mask.register
        if len(operands) == 3:
            return self._step(less, operands) + self._step("vmnot.m", [target, target])
        if len(operands) == 4:
            if is_mask:
                raise SourceError("a masked result in v0 needs a temporary register as operand 5")
            return self._step(less, operands) + self._step("vmxor.mm", [target, target, mask])
        spare = operands[4]
        data = self._step(less, [spare, *operands[1:4]])
        if is_mask:
            return data + self._step("vmandn.mm", [target, target, spare])
        data += self._step("vmandn.mm", [spare, mask, spare])
        data += self._step("vmandn.mm", [target, target, mask])
        return data + self._step("vmor.mm", [target, spare, target])


def _is_word(number: int) -> bool:
    return -0x80000000 <= number < 0x80000000
