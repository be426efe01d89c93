"""GNU's text for an instruction word."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from binutils.arch.riscv import operands, registers
from binutils.arch.riscv.forms import Form
from binutils.arch.riscv.options import Options
from binutils.digits import write_hex

_ROUNDING_MODES: Final = (b"rne", b"rtz", b"rdn", b"rup", b"rmm", b"unknown", b"unknown", b"dyn")
_DYNAMIC_ROUNDING: Final = 7
_GROUPINGS: Final = (b"m1", b"m2", b"m4", b"m8", b"", b"mf8", b"mf4", b"mf2")


def is_left_out(kind: i64, value: i64) -> bool:
    """Whether an operand has the value that goes without saying."""
    if kind == operands.ROUNDING:
        return value == _DYNAMIC_ROUNDING
    return kind == operands.VECTOR_MASK and value == 1


def unknown_text(raw: bytes) -> bytes:
    if len(raw) in (2, 4, 8):
        return b".%dbyte\t0x%x" % (len(raw), int.from_bytes(raw, "little"))
    return b".byte\t" + b", ".join([b"0x%02x" % byte for byte in raw])


@final
class Printer:
    def __init__(self, options: Options, floats_in_integers: bool) -> None:
        numeric = options.numeric
        integers = registers.series("x") if numeric else registers.integer_names()
        floats = registers.series("f") if numeric else registers.float_names()
        banks = integers + (integers if floats_in_integers else floats) + registers.series("v")
        self._registers = [name.encode() for name in banks]
        self._aliases = options.aliases
        self._privileged_version = options.privileged_version
        self._csr_names: dict[int, str] = {}
        self._out = BytesWriter()

    def text(self, form: Form, word: i64) -> bytes:
        """It stops where a branch's target would stand."""
        out = self._out
        out.truncate(0)
        out.write(form.shown if self._aliases else form.encoded_mnemonic)
        if form.slots:
            out.append(0x09)
        for slot in form.slots:
            kind = slot.field.kind
            value = slot.field.extract(word)
            if is_left_out(kind, value):
                continue
            if slot.after_comma:
                out.append(0x2C)
            if slot.is_base:
                out.append(0x28)
            self._write(kind, value)
            if slot.is_base:
                out.append(0x29)
        return out.getvalue()

    def operand(self, kind: i64, value: i64) -> str:
        self._out.truncate(0)
        self._write(kind, value)
        return self._out.getvalue().decode()

    def _write(self, kind: i64, value: i64) -> None:
        out = self._out
        if kind <= operands.VECTOR_REGISTER:
            out.write(self._registers[kind << 5 | value])
        elif kind <= operands.UNSIGNED:
            _write_decimal(out, value)
        elif kind <= operands.UPPER:
            out.write(b"0x")
            write_hex(out, value & 0xFFFFF)
        elif kind != operands.RELATIVE:
            out.write(self._keyword(kind, value))

    def _keyword(self, kind: i64, value: i64) -> bytes:
        if kind == operands.CSR:
            if not self._csr_names:
                self._csr_names = registers.csr_names(self._privileged_version)
            return (self._csr_names.get(value) or hex(value)).encode()
        if kind == operands.ROUNDING or kind == operands.STATED_ROUNDING:
            return _ROUNDING_MODES[value]
        if kind == operands.FENCE_SET:
            return bytes([b"iorw"[n] for n in range(4) if value & 8 >> n]) or b"unknown"
        return _vector_type(value) if kind == operands.VECTOR_TYPE else b"v0.t"


def _write_decimal(out: BytesWriter, value: i64) -> None:
    if value < 0:
        out.append(0x2D)
        value = -value
    if value >= 10:
        _write_decimal(out, value // 10)
    out.append(0x30 + int(value % 10))


def _vector_type(value: int) -> bytes:
    grouping = _GROUPINGS[value & 7]
    if value & ~0xDF or not grouping:
        return b"%d" % value
    tail = b"ta" if value & 0x40 else b"tu"
    mask = b"ma" if value & 0x80 else b"mu"
    return b"e%d,%b,%b,%b" % (8 << (value >> 3 & 3), grouping, tail, mask)
