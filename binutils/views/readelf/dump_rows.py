"""The lines of a hex dump and of a string dump."""

# Compiled by mypyc.

from collections.abc import Iterator
from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64

from binutils.digits import write_hex, write_hex_byte, write_spaces
from binutils.text import decode, encode, escape
from binutils.views.output import Output
from binutils.views.readelf.spelling import flush_if_full

_ADDRESS_MASK: Final = (1 << 64) - 1
_NEWLINE: Final = 0x0A


def show_hex(data: bytes, address: int, out: Output) -> None:
    text = BytesWriter()
    size: i64 = len(data)
    start: i64 = 0
    while start < size:
        text.write(b"  0x")
        write_hex(text, address, 8)
        _write_row(text, data, start, min(size, start + 16))
        start += 16
        address += 16
        if address > _ADDRESS_MASK:
            address &= _ADDRESS_MASK
        flush_if_full(text, out)
    out.write_bytes(text.getvalue())


def _write_row(text: BytesWriter, data: bytes, start: i64, end: i64) -> None:
    for place in range(start, start + 16):
        if place & 3 == 0:
            text.append(0x20)
        if place < end:
            write_hex_byte(text, data[place])
        else:
            write_spaces(text, 2)
    text.append(0x20)
    for place in range(start, end):
        byte: i64 = data[place]
        text.append(int(byte) if 0x20 <= byte < 0x7F else 0x2E)
    text.append(_NEWLINE)


def _next_printable(data: bytes, place: i64) -> i64:
    size: i64 = len(data)
    while place < size and not 0x20 <= data[place] < 0x7F:
        place += 1
    return place


def show_strings(data: bytes, out: Output) -> bool:
    """Whether there were any. A string starts at a printable byte, and a newline breaks it."""
    text = BytesWriter()
    size: i64 = len(data)
    place = _next_printable(data, 0)
    found, continued = place < size, False
    while place < size:
        if continued:
            write_spaces(text, 12)
        else:
            text.write(b"  [")
            write_hex(text, place, 6, 0x20)
            text.write(b"]  ")
        place = _write_line(text, data, place)
        continued = place + 1 < size and data[place] == _NEWLINE and data[place + 1] != 0
        place = _next_printable(data, place)
        flush_if_full(text, out)
    out.write_bytes(text.getvalue())
    return found


def _write_line(text: BytesWriter, data: bytes, place: i64) -> i64:
    """Write up to a NUL or a newline, and return its place."""
    size: i64 = len(data)
    while place < size:
        byte: i64 = data[place]
        if 0x20 <= byte < 0x7F:
            text.append(int(byte))
            place += 1
            continue
        if byte == 0:
            break
        if byte == _NEWLINE:
            text.write(b"\\n")
            break
        if byte < 0x20 or byte == 0x7F:
            text.append(0x5E)
            text.append(int(byte) ^ 0x40)
        elif byte == 0xC2 and place + 1 < size and 0x80 <= data[place + 1] < 0xA0:
            # A C1 control character in UTF-8.
            text.write(encode(escape(decode(data[place : place + 2]))))
            place += 1
        else:
            text.append(int(byte))
        place += 1
    text.append(_NEWLINE)
    return place


def find_strings(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each string whole, with its offset: from a printable byte to the next NUL."""
    start: int = _next_printable(data, 0)
    while start < len(data):
        end = data.find(b"\0", start)
        end = len(data) if end < 0 else end
        yield start, data[start:end]
        start = _next_printable(data, end)
