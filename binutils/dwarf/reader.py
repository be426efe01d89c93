"""A position in a debug section, and the numbers and strings that DWARF stores there."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import read_i32_le, read_i64_le

_CUT_SHORT: Final = "is cut short"
_EXTENDED_LENGTH: Final = 0xFFFFFFFF
_MASK: Final = (1 << 64) - 1
# Assemblers pad numbers, but not to this many bits.
_LONGEST_NUMBER: Final = 7 * 32


class DwarfError(ValueError):
    """Damage. The message completes a sentence whose subject is what was being read."""


def wrapped(address: int, size: int) -> int:
    """As `size` bytes hold it. Compiled, most addresses are spared the arithmetic of long ones."""
    return address if size >= 4 and 0 <= address <= 0xFFFFFFFF else address % (1 << 8 * size)


@final
class Reader:
    """Reads from `position` up to `end`, and raises `DwarfError` past it."""

    def __init__(self, data: bytes, big_endian: bool, position: int = 0, end: int = -1) -> None:
        self.data = data
        self.big_endian = big_endian
        self.position = position
        self.end = len(data) if end < 0 else min(end, len(data))
        self.offset_size = 4  # 8 in 64-bit DWARF.

    def byte(self) -> int:
        position = self.position
        if position >= self.end:
            raise DwarfError(_CUT_SHORT)
        self.position = position + 1
        return self.data[position]

    def skip(self, size: int) -> int:
        """Returns where the skipped bytes start."""
        start = self.position
        if start + size > self.end:
            raise DwarfError(_CUT_SHORT)
        self.position = start + size
        return start

    def take(self, size: int) -> bytes:
        start = self.skip(size)
        return self.data[start : self.position]

    def fixed(self, size: int) -> int:
        start, data, value = self.skip(size), self.data, 0
        if self.big_endian:
            for position in range(start, start + size):
                value = value << 8 | data[position]
        elif size == 4:
            value = int(read_i32_le(data, start)) & 0xFFFFFFFF
        elif size == 8 and data[start + 7] < 0x80:
            value = int(read_i64_le(data, start))
        else:
            for position in range(start + size - 1, start - 1, -1):
                value = value << 8 | data[position]
        return value

    def signed(self, size: int) -> int:
        value = self.fixed(size)
        return value - (1 << 8 * size) if size and value >> 8 * size - 1 else value

    def offset(self) -> int:
        return self.fixed(self.offset_size)

    def uleb(self) -> int:
        byte = self.byte()
        value, shift = byte & 0x7F, 7
        while byte >= 0x80:
            if shift > _LONGEST_NUMBER:
                raise DwarfError("has a number of more than 64 bits")
            byte = self.byte()
            value |= (byte & 0x7F) << shift
            shift += 7
        return value if shift < 64 else value & _MASK

    def sleb(self) -> int:
        start = self.position
        value = self.uleb()
        bits = min(7 * (self.position - start), 64)
        return value - (1 << bits) if value >> bits - 1 else value

    def skip_string(self) -> int:
        """Returns where the string starts."""
        start = self.position
        while self.byte():
            pass
        return start

    def string(self) -> bytes:
        start = self.skip_string()
        return self.data[start : self.position - 1]

    def length(self) -> int:
        """The length that opens a table, which also sets `offset_size`."""
        length = self.fixed(4)
        self.offset_size = 8 if length == _EXTENDED_LENGTH else 4
        return self.fixed(8) if length == _EXTENDED_LENGTH else length

    def part(self, size: int) -> "Reader":
        """A reader of the next `size` bytes, which this one skips. Positions stay the same."""
        start = self.skip(size)
        part = Reader(self.data, self.big_endian, start, self.position)
        part.offset_size = self.offset_size
        return part
