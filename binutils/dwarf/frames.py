"""The ranges of code that `.eh_frame` describes. Unwinding needs them, so strip leaves them."""

from contextlib import suppress
from typing import Literal

from binutils.dwarf.constants import (
    DW_EH_PE_pcrel,
    DW_EH_PE_signed,
    DW_EH_PE_sleb128,
    DW_EH_PE_uleb128,
)
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.layout import Layout
from binutils.leb128 import decode_unsigned

# The low half of a pointer encoding gives the format, and the high half what it counts from.
_SIZES = {2: 2, 3: 4, 4: 8, 10: 2, 11: 4, 12: 8}
EXTENDED_LENGTH = 0xFFFFFFFF
_LONGEST_NUMBER = 10
_FIRST_ENTRY = b"\0\0\0\0\1zR\0"  # After its length.


class Frames:
    """`ranges` are (address, size). The table itself lies from `start` up to `end`.

    `entries` tell where in it each range is described: from one address up to another.
    """

    def __init__(self, start: int) -> None:
        self.start = self.end = start
        self.ranges: list[tuple[int, int]] = []
        self.entries: list[tuple[int, int]] = []


class Cursor:
    """Raises `ValueError` for what is cut short or of an unknown format."""

    def __init__(self, layout: Layout, data: bytes | bytearray, address: int) -> None:
        self.data = data
        self.address = address
        self.position = 0
        self._word = layout.bits // 8
        self._mask = (1 << layout.bits) - 1
        self._order: Literal["big", "little"] = "big" if layout.big_endian else "little"

    def fixed(self, size: int, signed: bool = False) -> int:
        start = self.position
        self.position += size
        if self.position > len(self.data):
            raise ValueError("is cut short")
        return int.from_bytes(self.data[start : self.position], self._order, signed=signed)

    def leb128(self, signed: bool = False) -> int:
        value, size = decode_unsigned(self.data[self.position : self.position + _LONGEST_NUMBER])
        self.fixed(size or _LONGEST_NUMBER)
        if not size:
            raise ValueError("has a number of more than 64 bits")
        return value - (1 << 7 * size) if signed and value >> 7 * size - 1 else value

    def pointer(self, encoding: int) -> int:
        base = self.address + self.position if encoding & 0x70 == DW_EH_PE_pcrel else 0
        form = encoding & 15
        if form in (DW_EH_PE_uleb128, DW_EH_PE_sleb128):
            return base + self.leb128(form == DW_EH_PE_sleb128) & self._mask
        if form and form not in _SIZES:
            raise ValueError(f"has unknown pointer encoding {encoding:#x}")
        return (
            base + self.fixed(_SIZES.get(form, self._word), form & DW_EH_PE_signed != 0)
            & self._mask
        )


def read_frames(elf: ElfFile) -> Frames:
    """What can be read of a linked file's table; a fault ends it with a warning."""
    frames = Frames(0)
    try:
        address, data = _locate(elf)
        frames = Frames(address)
        _read_entries(Cursor(elf.image.layout, data, address), frames)
    except ValueError as error:
        elf.image.warn(f"the call frame entry at {frames.end:#x} {error}")
    return frames


def _locate(elf: ElfFile) -> tuple[int, bytes]:
    section = elf.section(".eh_frame")
    if section is not None:
        return section.address, section.raw()
    header = elf.segment_of_type(c.PT_GNU_EH_FRAME)
    if header is None or not header.file_size:
        return _search(elf)
    cursor = Cursor(elf.image.layout, header.data(), header.address)
    cursor.position = 1
    encoding = cursor.fixed(1)
    cursor.position = 4
    address = cursor.pointer(encoding)
    holder = elf.section_at(address)
    return address, b"" if holder is None else holder.raw()[address - holder.address :]


def _search(elf: ElfFile) -> tuple[int, bytes]:
    """Nothing points at the table of a static program without section headers."""
    for section in elf.sections:
        data = section.raw() if section.is_stand_in else b""
        start = data.find(_FIRST_ENTRY) - 4
        if start >= 0 and (section.address + start) % 4 == 0:
            frames = Frames(section.address + start)
            with suppress(ValueError):
                _read_entries(Cursor(elf.image.layout, data[start:], frames.start), frames)
                if any(0 <= elf.header.e_entry - at < size for at, size in frames.ranges):
                    return frames.start, data[start:]
    return 0, b""


def _read_entries(cursor: Cursor, frames: Frames) -> None:
    encodings: dict[int, int] = {}
    while cursor.position < len(cursor.data):
        start = cursor.position
        length = cursor.fixed(4)
        if length == 0:
            frames.end += 4
            return
        if length == EXTENDED_LENGTH:
            length = cursor.fixed(8)
        body = cursor.position
        distance = cursor.fixed(4)
        if body + length > len(cursor.data):
            raise ValueError("is cut short")
        if distance == 0:
            encodings[start] = address_encoding(cursor)
        elif body - distance in encodings:
            encoding = encodings[body - distance]
            frames.ranges.append((cursor.pointer(encoding), cursor.pointer(encoding & 15)))
            frames.entries.append((cursor.address + start, cursor.address + body + length))
        else:
            raise ValueError("refers to no common entry")
        cursor.position = body + length
        frames.end = cursor.address + cursor.position


def address_encoding(cursor: Cursor) -> int:
    """Read a common information entry as far as the encoding of its frames' addresses."""
    version = cursor.fixed(1)
    augmentation = cursor.data[cursor.position : cursor.position + 16].partition(b"\0")[0]
    cursor.position += len(augmentation) + 1
    if not augmentation.startswith(b"z"):
        return 0
    cursor.leb128()  # The alignment factors of code and data.
    cursor.leb128()
    if version == 1:  # The return address register.
        cursor.fixed(1)
    else:
        cursor.leb128()
    cursor.leb128()  # The size of what follows.
    for letter in augmentation[1:].decode("latin-1"):
        if letter == "R":
            return cursor.fixed(1)
        if letter == "P":
            cursor.pointer(cursor.fixed(1))
        elif letter == "L":
            cursor.fixed(1)
    return 0
