"""The last step of decoding: write the instruction in AT&T or Intel syntax, as GNU does."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from binutils.arch.x86 import forms, registers, scanner, values
from binutils.arch.x86.mnemonics import is_length_hidden, write_mnemonic
from binutils.arch.x86.prefixes import shown_prefixes, unused_kinds
from binutils.arch.x86.registers import NO_REGISTER
from binutils.arch.x86.scanner import Scanner
from binutils.arch.x86.values import Value, Values
from binutils.digits import write_hex, write_spaces

_MNEMONIC_WIDTH: Final = 6
_COMMA: Final = ord(",")
_COLON: Final = ord(":")
_ROUNDS: Final = forms.ROUNDING | forms.SAE | forms.EXACT
_MARKED: Final = forms.MARK_VEX | forms.MARK_EVEX
_ROUNDINGS: Final = ("rn", "rd", "ru", "rz")
_SIZE_NAMES: Final = {
    1: b"BYTE",
    2: b"WORD",
    4: b"DWORD",
    6: b"FWORD",
    8: b"QWORD",
    10: b"TBYTE",
    16: b"XMMWORD",
    32: b"YMMWORD",
    64: b"ZMMWORD",
}


def _att_names() -> list[bytes]:
    names = [(name if name == registers.BAD else "%" + name).encode() for name in registers.NAMES]
    for register in range(registers.DEBUG, registers.DEBUG + 16):
        names[register] = names[register].replace(b"dr", b"db")
    names[registers.PORT] = b"(%dx)"
    return names


_ATT_NAMES: Final = _att_names()
_INTEL_NAMES: Final = [name.encode() for name in registers.NAMES]


@final
class Printer:
    """Turns the fields and operands last read into text."""

    def __init__(self, fields: Scanner, operands: Values) -> None:
        self.fields: Final = fields
        self.operands: Final = operands
        self.intel: Final = fields.options.intel
        self.names: Final = _INTEL_NAMES if self.intel else _ATT_NAMES
        self.out: Final = BytesWriter()
        self.mnemonic_length: i64 = 0

    def text(self, code: bytes, start: i64) -> bytes:
        """The text up to where a target address would follow."""
        fields = self.fields
        out = self.out
        out.truncate(0)
        write_mnemonic(out, fields, self.operands)
        self.mnemonic_length = len(out)
        if (fields.seen and unused_kinds(fields)) or fields.form.flags & _MARKED:
            self._insert_prefixes(self.prefixes(code, start))
        if fields.evex:
            self._write_evex_operands()
        elif self.operands.count:
            self._write_operands()
        if self.operands.relative:
            out.write(b"        # ")
        return out.getvalue()

    def prefixes(self, code: bytes, start: i64) -> list[str]:
        fields = self.fields
        if fields.form.flags & forms.BARE:
            return []
        names = shown_prefixes(code, start, fields, self.operands.has_memory)
        if fields.form.flags & forms.MARK_VEX:
            names.append("{vex}")
        elif fields.form.flags & forms.MARK_EVEX and self._fits_vex():
            names.append("{evex}")
        return names

    def rounding(self) -> str:
        """The rounding mode of an EVEX instruction with its braces, or nothing."""
        fields = self.fields
        if not fields.embedded or fields.modrm < 0xC0:
            return ""
        flags = fields.form.flags
        if flags & forms.SAE:
            return "{sae}"
        valid = flags & forms.ROUNDING or (flags & forms.EXACT and self._is_wide())
        return "{" + _ROUNDINGS[fields.rounding] + ("-sae}" if valid else "-bad}")

    def rounding_position(self) -> int:
        """How many operands, counted in Intel's order, come before the rounding mode."""
        count = self.operands.count
        if not self.fields.form.flags & _ROUNDS:
            return count or 1
        last = self.operands.items[count - 1]
        is_general = last.kind == values.REGISTER and last.register < registers.XMM
        return (
            count - 1 if last.kind == values.IMMEDIATE or (is_general and not self.intel) else count
        )

    def _is_wide(self) -> bool:
        return self.fields.long_mode and self.fields.extension & scanner.REX_W != 0

    def _fits_vex(self) -> bool:
        fields = self.fields
        if fields.mask or fields.embedded or fields.high_reg or fields.high_vvvv:
            return False
        high_rm = fields.modrm >= 0xC0 and fields.extension & scanner.REX_X
        return fields.vector_size < 64 and not high_rm

    def _insert_prefixes(self, names: list[str]) -> None:
        if names:
            if self.fields.form.flags & forms.PADDED:
                write_spaces(self.out, _MNEMONIC_WIDTH - len(self.out))
            mnemonic = self.out.getvalue()
            self.out.truncate(0)
            self.out.write(" ".join(names).encode())
            self.out.append(ord(" "))
            self.out.write(mnemonic)

    def _pad_mnemonic(self) -> None:
        write_spaces(self.out, _MNEMONIC_WIDTH - len(self.out))
        self.out.append(ord(" "))

    def _write_operands(self) -> None:
        count = self.operands.count
        items = self.operands.items
        reverse = not self.intel and not self.fields.form.flags & forms.UNREVERSED
        self._pad_mnemonic()
        if reverse and self.fields.form.flags & forms.INDIRECT:
            self.out.append(ord("*"))
        separate = False
        for position in range(count):
            value = items[count - 1 - position if reverse else position]
            if value.kind == values.ONE and reverse:
                continue
            if separate:
                self.out.append(_COMMA)
            separate = True
            self._write_value(value)

    def _write_evex_operands(self) -> None:
        """A mask follows the destination, and a rounding mode goes with the last register."""
        if self.fields.form.flags & forms.BARE:
            return
        out = self.out
        head = out.getvalue()
        items = self.operands.items[: self.operands.count]
        texts = [self._text_of(value) for value in items] or [b""]
        texts[0] += self._mask_text()
        rounding = self.rounding().encode()
        if rounding and self.intel and self.fields.form.flags & _ROUNDS:
            texts[self.rounding_position() - 1] += rounding
        elif rounding:
            texts.insert(self.rounding_position(), rounding)
        if not self.intel:
            texts.reverse()
        out.truncate(0)
        out.write(head)
        listed = b",".join([text for text in texts if text])
        if listed:
            self._pad_mnemonic()
            out.write(listed)

    def _text_of(self, value: Value) -> bytes:
        self.out.truncate(0)
        self._write_value(value)
        return self.out.getvalue()

    def _mask_text(self) -> bytes:
        fields = self.fields
        text = b"{" + self.names[registers.MASK + fields.mask] + b"}" if fields.mask else b""
        if fields.zeroing:
            text += b"{z}"
        if fields.zeroing or not fields.mask:
            for spec in fields.form.operands:
                if spec.index_size:  # A gather or scatter keeps its progress in the mask.
                    return text + b"/(bad)"
        return text

    def _write_value(self, value: Value) -> None:
        out = self.out
        kind = value.kind
        if kind == values.REGISTER:
            out.write(self.names[value.register])
        elif kind == values.MEMORY:
            if self.intel:
                self._write_intel_memory(value)
            else:
                self._write_att_memory(value)
        elif kind == values.IMMEDIATE:
            self._write_immediate(value.number)
        elif kind == values.ONE:
            out.append(ord("1"))
        elif kind == values.FAR_POINTER:
            self._write_immediate(value.selector)
            out.append(_COLON if self.intel else _COMMA)
            self._write_immediate(value.number)
        if value.clashes:
            out.write(b"/(bad)")

    def _write_immediate(self, number: i64) -> None:
        if not self.intel:
            self.out.append(ord("$"))
        _write_unsigned(self.out, number)

    def _write_segment(self, segment: i64) -> None:
        self.out.write(self.names[segment])
        self.out.append(_COLON)

    def _write_att_memory(self, value: Value) -> None:
        out = self.out
        base = value.register
        if value.segment != NO_REGISTER:
            self._write_segment(value.segment)
        if base == registers.INVALID:
            out.write(b"(bad)")
            return
        if base == NO_REGISTER and value.index == NO_REGISTER:
            if self.fields.address_size == 2:
                _write_signed(out, value.number)
            else:
                _write_unsigned(out, value.number)
        else:
            if value.displaced:
                _write_signed(out, value.number)
            out.append(ord("("))
            if base != NO_REGISTER:
                out.write(self.names[base])
            if value.index != NO_REGISTER:
                out.append(_COMMA)
                self._write_index(value, _COMMA)
            out.append(ord(")"))
        if value.broadcast:
            self._write_broadcast(value.broadcast)

    def _write_index(self, value: Value, before_scale: i64) -> None:
        self.out.write(self.names[value.index])
        if value.scale:
            self.out.append(int(before_scale))
            self.out.append(ord("0") + int(value.scale))

    def _write_intel_memory(self, value: Value) -> None:
        out = self.out
        if value.size and (self.fields.options.suffixes or not self._is_offset_form()):
            oword = self.fields.form.flags & forms.OWORD
            out.write(b"OWORD" if oword else _SIZE_NAMES[value.size])
            out.write(b" BCST " if value.broadcast else b" PTR ")
        absolute = value.register == NO_REGISTER and value.index == NO_REGISTER
        if value.segment != NO_REGISTER:
            self._write_segment(value.segment)
        elif absolute:
            self._write_segment(registers.DS)
        if value.register == registers.INVALID:
            out.write(b"(bad)")
            return
        if absolute:
            _write_unsigned(out, value.number)
        else:
            self._write_intel_address(value)
        if value.broadcast < 0 or (value.broadcast and is_length_hidden(self.fields)):
            self._write_broadcast(value.broadcast)

    def _is_offset_form(self) -> bool:
        return self.fields.opcode & 0xFC == 0xA0 and not self.fields.form.has_modrm

    def _write_intel_address(self, value: Value) -> None:
        out = self.out
        out.append(ord("["))
        if value.register != NO_REGISTER:
            out.write(self.names[value.register])
        if value.index != NO_REGISTER:
            if value.register != NO_REGISTER:
                out.append(ord("+"))
            self._write_index(value, ord("*"))
        if value.number < 0 and not self.operands.relative:
            _write_signed(out, value.number)
        elif value.displaced:
            out.append(ord("+"))
            _write_unsigned(out, value.number)
        out.append(ord("]"))

    def _write_broadcast(self, copies: i64) -> None:
        self.out.write(b"{bad}" if copies < 0 else f"{{1to{copies}}}".encode())


def _write_unsigned(out: BytesWriter, word: i64) -> None:
    out.append(ord("0"))
    out.append(ord("x"))
    if word >> 32:
        write_hex(out, word >> 32 & 0xFFFFFFFF)
        write_hex(out, word & 0xFFFFFFFF, 8)
    else:
        write_hex(out, word)


def _write_signed(out: BytesWriter, number: i64) -> None:
    if number < 0:
        out.append(ord("-"))
        number = -number
    _write_unsigned(out, number)
