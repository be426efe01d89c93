"""The ranges of code that `.eh_frame` describes. Unwinding needs them, so strip leaves them."""

from contextlib import suppress

from binutils.dwarf.frame_records import FrameTable, read_pointer
from binutils.dwarf.reader import DwarfError, Reader
from binutils.elf import constants as c
from binutils.elf.file import ElfFile

_FIRST_ENTRY = b"\0\0\0\0\1zR\0"  # After its length.


class Frames:
    """`ranges` are (address, size). The table itself lies from `start` up to `end`.

    `entries` tell where in it each range is described: from one address up to another.
    """

    def __init__(self, elf: ElfFile, start: int = 0, data: bytes = b"") -> None:
        self.table = FrameTable(data, elf.big_endian, elf.bits, start)
        self.start = self.end = start
        self.ranges: list[tuple[int, int]] = []
        self.entries: list[tuple[int, int]] = []

    def read(self) -> None:
        for record in self.table.records():
            self.end = self.start + record.end
            if record.common is None:
                return
            if record.code:
                self.ranges.append(record.code)
                self.entries.append((self.start + record.offset, self.end))


def read_frames(elf: ElfFile) -> Frames:
    """What can be read of a linked file's table; a fault ends it with a warning."""
    frames = Frames(elf)
    try:
        frames = Frames(elf, *_locate(elf))
        frames.read()
    except DwarfError as error:
        elf.image.warn(f"the call frame entry at {frames.end:#x} {error}")
    return frames


def _locate(elf: ElfFile) -> tuple[int, bytes]:
    section = elf.section(".eh_frame")
    if section is not None:
        return section.address, section.raw()
    header = elf.segment_of_type(c.PT_GNU_EH_FRAME)
    if header is None or not header.file_size:
        return _search(elf)
    reader = Reader(header.data(), elf.big_endian)
    address = read_pointer(reader, reader.take(4)[1], elf.bits // 8, header.address)
    holder = elf.section_at(address)
    return address, b"" if holder is None else holder.raw()[address - holder.address :]


def _search(elf: ElfFile) -> tuple[int, bytes]:
    """Nothing points at the table of a static program without section headers."""
    for section in elf.sections:
        data = section.raw() if section.is_stand_in else b""
        start = data.find(_FIRST_ENTRY) - 4
        if start >= 0 and (section.address + start) % 4 == 0:
            frames = Frames(elf, section.address + start, data[start:])
            with suppress(DwarfError):
                frames.read()
                if any(0 <= elf.header.e_entry - at < size for at, size in frames.ranges):
                    return frames.start, data[start:]
    return 0, b""
