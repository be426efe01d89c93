"""The lines of Intel hex and S-record files."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter, read_i16_le, write_i16_le
from mypy_extensions import i64

_PAIRS: Final = bytes(range(256)).hex().upper().encode()


def hex_lines(mark: bytes, address: i64, width: i64, data: bytes, length: i64, kind: i64) -> bytes:
    """At least one record, of up to `length` bytes each. Only Intel's have a `kind`; else -1."""
    out, size, is_intel = BytesWriter(), len(data), kind >= 0
    start: i64 = 0
    while start < size or not start:
        end: i64 = min(start + length, size)
        out.write(mark)
        total = _write(out, end - start if is_intel else end - start + width + 1)
        for place in range(width):
            total += _write(out, (address + start) >> 8 * (width - 1 - place) & 0xFF)
        total += _write(out, kind) if is_intel else 1
        for position in range(start, end):
            total += _write(out, data[position])
        _write(out, -total & 0xFF)
        out.write(b"\r\n")
        start += length
    return out.getvalue()


def _write(out: BytesWriter, byte: i64) -> i64:
    write_i16_le(out, read_i16_le(_PAIRS, 2 * byte))
    return byte
