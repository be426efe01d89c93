"""The x86 decoder. It scans for a form, reads the operands' values, and prints them."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.x86 import forms, scanner
from binutils.arch.x86.options import Options
from binutils.arch.x86.prefixes import prefix_name
from binutils.arch.x86.scanner import Scanner, prefix_kind
from binutils.arch.x86.syntax import Printer
from binutils.arch.x86.values import Values

if TYPE_CHECKING:
    from binutils.arch.instruction import Instruction

# More than any instruction makes the scanner read, however many prefixes it has.
_WINDOW: Final = 40
# GNU takes an instruction that is longer than this for one that is cut short.
_LONGEST_READ: Final = 20
_SMALL: Final = 1 << 61


def make_decoder(setup: DecoderSetup) -> Decoder:
    return X86Decoder(Options(setup.machine, setup.options))


@final
class X86Decoder(Decoder):
    def __init__(self, options: Options) -> None:
        super().__init__()
        self.bytes_per_line = 7
        self.fields: Final = Scanner(options)
        self.operands: Final = Values(self.fields)
        self.printer: Final = Printer(self.fields, self.operands)

    def decode(self, code: bytes, offset: i64, end: i64, address: int) -> i64:
        available = end - offset
        if available <= 0:
            self.text = b""
            self.has_target = False
            self.target = address
            return 0
        if offset + _WINDOW > len(code):
            return self.decode(code[offset:end] + bytes(_WINDOW), 0, available, address)
        fields = self.fields
        fields.scan(code, offset)
        self.operands.read(code)
        length = fields.position - offset
        needed = max(length, fields.looked - offset)
        if needed > available or needed > _LONGEST_READ:
            return self._cut_short(code[offset], end)
        self.has_target = False
        if fields.form is scanner.ONLY_PREFIXES:
            self.text = " ".join(self.printer.prefixes(code, offset)).encode()
            return length
        self.text = self.printer.text(code, offset)
        if length > scanner.MAX_LENGTH and not fields.form.flags & forms.BARE:
            self.text = " ".join([*self.printer.prefixes(code, offset), "(bad)"]).encode()
            fields.form = scanner.INVALID
            return scanner.MAX_LENGTH
        if self.operands.branch_size or self.operands.relative:
            self._set_target(address + int(length))
        return length

    def instruction(self, code: bytes, offset: i64, end: i64, address: int) -> "Instruction":
        from binutils.arch.x86.structured import describe

        code = code[offset : min(end, offset + _WINDOW)]
        length = self.decode(code, 0, len(code), address)
        return describe(self, code[:length], address)

    def _cut_short(self, byte: i64, end: i64) -> i64:
        """Show the first byte alone: by name if it is a prefix that no VEX has replaced."""
        fields = self.fields
        fields.form = scanner.INVALID
        self.has_target = False
        kind = prefix_kind(byte, fields.long_mode)
        if kind and not (kind == scanner.REX and fields.vex and fields.opcode_end <= end):
            self.text = prefix_name(byte, fields).encode()
        else:
            self.text = f".byte {byte:#x}".encode()
        return 1

    def _set_target(self, following: int) -> None:
        fields = self.fields
        target = following + int(self.operands.distance)
        if self.operands.branch_size == 2:
            # In 16-bit code a branch stays within its 64 KiB segment.
            segment = 0 if fields.seen & scanner.DATA else following >> 16 << 16
            target = segment | target & 0xFFFF
        if not fields.long_mode or not fields.options.long_addresses:
            target &= 0xFFFFFFFF
        elif target < 0 or target >= _SMALL:
            target &= 0xFFFFFFFFFFFFFFFF
        self.target = target
        self.has_target = True
