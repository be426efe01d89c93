"""The RISC-V decoder. It follows mapping symbols, and the registers in which addresses form."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.regions import Regions, data_text
from binutils.arch.riscv import forms
from binutils.arch.riscv.dialect import Decoded, Dialect, dialect_for
from binutils.arch.riscv.options import Options
from binutils.arch.riscv.syntax import unknown_text

if TYPE_CHECKING:
    from binutils.arch.instruction import Instruction
    from binutils.elf.file import ElfFile
    from binutils.elf.symbols import Symbol

_ZERO: Final = 0
_GP: Final = 3
_TP: Final = 4
_SMALL: Final = 1 << 61


def make_decoder(setup: DecoderSetup) -> Decoder:
    return RiscvDecoder(setup)


def _global_pointer(elf: "ElfFile | None") -> int | None:
    for symbol in reversed([] if elf is None else elf.symbols or elf.dynamic_symbols):
        if symbol.name == "__global_pointer$" and symbol.is_defined:
            return symbol.value
    return None


@final
class RiscvDecoder(Decoder):
    def __init__(self, setup: DecoderSetup) -> None:
        super().__init__()
        self.remembers = True
        self.fault_length = 5
        self._setup = setup
        self._options = Options(setup)
        self._dialect: Dialect | None = None
        self._regions = Regions([], "$x")
        self._in_data = False
        self._gp: int | None = None
        self._gp_sought = False
        # What `lui` or `auipc` last put in each register, and a bit for each that awaits its use.
        self._highs = [0] * 32
        self._pending: i64 = 0
        self._last: Decoded | None = None

    def begin_section(self, symbols: "list[Symbol]", base: int, is_code: bool = True) -> None:
        marks = [
            (symbol.value - base, symbol.name)
            for symbol in symbols
            if symbol.name == "$x" or symbol.name == "$d" or symbol.name.startswith("$xrv")
        ]
        # At one address GNU heeds the name that sorts last.
        self._regions = Regions(sorted(marks), "$x" if is_code else "$d")

    def hides_symbol(self, name: str) -> bool:
        return name.startswith(("$x", "$d")) or name == ".L0 "

    def decode(self, code: bytes, offset: i64, end: i64, address: int) -> i64:
        self.has_target = False
        if not self._regions.holds(offset):
            self._enter_region(offset)
        self._last = None
        if self._in_data:
            return self._decode_data(code, offset, end, address)
        self.bytes_per_chunk = 1
        if offset + 2 > end:
            return self._out_of_bounds(address)
        word: i64 = code[offset]
        word |= i64(code[offset + 1]) << 8
        length = forms.instruction_length(word)
        if offset + length > end:
            return self._out_of_bounds(address)
        self.bytes_per_line = 8
        self.bytes_per_chunk = 2 if length & 2 else 4
        self.chunks_big_endian = False
        if length == 4:
            word |= i64(code[offset + 2]) << 16 | i64(code[offset + 3]) << 24
        elif word & 3 == 3:
            self.text = unknown_text(code[offset : offset + length])
            return length
        decoded = self._last = self.dialect().decode(word)
        self.text = decoded.text
        if decoded.role:
            self._follow_address(decoded, address)
        return length

    def instruction(self, code: bytes, offset: i64, end: i64, address: int) -> "Instruction":
        from binutils.arch.instruction import data_instruction
        from binutils.arch.riscv.structured import describe

        length = self.decode(code, offset, end, address)
        if length == 0:
            raw = code[offset : offset + 1]
            return data_instruction(address, raw, data_text(raw, False))
        return describe(self, self._last, code[offset : offset + length], address)

    def dialect(self) -> Dialect:
        dialect = self._dialect
        if dialect is None:
            dialect = self._dialect = dialect_for(self._options, self._options.isa)
        return dialect

    def _enter_region(self, offset: i64) -> None:
        self._regions.enter(offset)
        kind = self._regions.kind
        self._in_data = kind == "$d" and not self._setup.data_as_code
        # An ISA holds until the next one is named, even in a later section.
        if len(kind) > 2:
            self._dialect = dialect_for(self._options, kind[2:])

    def _decode_data(self, code: bytes, offset: i64, end: i64, address: int) -> i64:
        room = min(self._regions.end, i64(len(code))) - offset
        length: i64 = 4 if room >= 4 else 2 if room >= 2 else 1
        self.bytes_per_line = 6 if length == 1 else 8
        self.bytes_per_chunk = length
        self.chunks_big_endian = self._setup.big_endian
        if offset + length > end:
            return self._out_of_bounds(address)
        self.text = data_text(code[offset : offset + length], False)
        return length

    def _out_of_bounds(self, address: int) -> i64:
        self.text = b""
        self.target = address
        return 0

    def _follow_address(self, decoded: Decoded, address: int) -> None:
        role = decoded.role
        if role == forms.BRANCH:
            self._set_target(address + int(decoded.number), self._options.long_addresses)
        elif role >= forms.LOW:
            self._complete_address(decoded)
            # GNU looks at a jump twice, so that what it knows of gp and tp wins.
            if role == forms.LOW_JUMP:
                self._complete_address(decoded)
        elif decoded.register != _ZERO:
            high = int(decoded.number << 12)
            self._highs[decoded.register] = address + high if role == forms.PC_HIGH else high
            self._pending |= i64(1) << decoded.register

    def _complete_address(self, decoded: Decoded) -> None:
        register = decoded.register
        target = int(decoded.number)
        if self._pending >> register & 1:
            self._pending ^= i64(1) << register
            target += self._highs[register]
        elif register == _GP:
            if not self._gp_sought:
                self._gp, self._gp_sought = _global_pointer(self._setup.elf), True
            if self._gp is None:
                return
            target += self._gp
        elif register != _TP and register != _ZERO:
            return
        if decoded.role == forms.SUM32:
            target = (target + 0x80000000 & 0xFFFFFFFF) - 0x80000000
        self.text = decoded.text + b" # "
        self._set_target(target, self._options.bits == 64)

    def _set_target(self, target: int, is_long: bool) -> None:
        if not is_long:
            target &= 0xFFFFFFFF
        elif target < 0 or target >= _SMALL:
            target &= 0xFFFFFFFFFFFFFFFF
        self.target = target
        self.has_target = True
