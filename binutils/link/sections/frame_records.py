"""An input `.eh_frame` as its records: common entries (CIEs) and those of functions (FDEs)."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import read_u32_le

from binutils.dwarf.constants import DW_EH_PE_pcrel
from binutils.dwarf.frame_records import EXTENDED_LENGTH, Common, read_pointer
from binutils.dwarf.reader import Reader
from binutils.elf.layout import Layout
from binutils.link.model import InputSection, Relocation

# A record starts with its length, and then the distance back to its CIE, or 0 if it is one.
WORD: Final = 4
BODY: Final = 8


@final
class Record:
    def __init__(self, table: "FrameTable", start: int, end: int, common: "Record | None") -> None:
        self.table = table
        self.start = start
        self.end = end
        self.common = common  # An FDE's CIE.
        self.encoding: int = 0 if common is None else common.encoding  # Of FDEs' addresses.
        self.first = self.stop = 0  # Which of the table's relocations are its own.
        self.code: Relocation | None = None  # The one that gives an FDE's first address.
        self.code_address = 0  # Known when the search table is made.
        self.is_needed = False
        self.offset = 0  # In the section as it is written.
        self.padding = 0

    @property
    def relocations(self) -> list[Relocation]:
        return self.table.relocations[self.first : self.stop]

    @property
    def has_relative_pointer(self) -> bool:
        """Whether a CIE's one relocation counts from its place. The byte before says so."""
        relocations = self.relocations
        encoding = self.table.data[relocations[0].offset - 1]
        return len(relocations) == 1 and encoding & 0x70 == DW_EH_PE_pcrel

    @property
    def address(self) -> int:
        return self.table.section.address + self.offset


@final
class FrameTable:
    """Raises `ValueError` if the section is not a series of records."""

    def __init__(self, section: InputSection, layout: Layout, encodings: dict[bytes, int]) -> None:
        self.section = section
        self.data = section.data
        self.records: list[Record] = []
        self.has_terminator = False
        self._split(layout, encodings)
        # Type 0 does nothing. `ld -r` leaves such where it has dropped a record.
        self.relocations = [r for r in section.relocations() if r.type]
        if not _ascend(self.relocations):
            self.relocations.sort(key=_offset)
        self._share_out()

    def _split(self, layout: Layout, encodings: dict[bytes, int]) -> None:
        data, start = self.data, 0
        commons: dict[int, Record] = {}
        while start < len(data):
            length = _word(data, start)
            end = start + WORD + length
            if length == EXTENDED_LENGTH:
                raise ValueError(f"the entry at {start:#x} has a 64-bit length")
            if end > len(data) or 0 < length <= WORD:
                raise ValueError(f"the entry at {start:#x} is cut short")
            if length == 0:
                self.has_terminator = True
            elif distance := _word(data, start + WORD):
                common = commons.get(start + WORD - distance)
                if common is None:
                    raise ValueError(f"the entry at {start:#x} refers to no common entry")
                self.records.append(Record(self, start, end, common))
            else:
                record = commons[start] = Record(self, start, end, None)
                record.encoding = _encoding(data[start + BODY : end], start, layout, encodings)
                self.records.append(record)
            start = end

    def _share_out(self) -> None:
        records, index = self.records, 0
        for number, relocation in enumerate(self.relocations):
            offset = relocation.offset
            while index < len(records) and records[index].end <= offset:
                index += 1
            if index == len(records) or offset < records[index].start + BODY:
                raise ValueError(f"the relocation at {offset:#x} is in no entry's body")
            record = records[index]
            record.first, record.stop = record.first if record.stop else number, number + 1
            # Of a pair that adds one label and subtracts another, the first names the code.
            if offset == record.start + BODY and record.code is None:
                record.code = relocation


def _word(data: bytes, offset: int) -> int:
    if offset + WORD <= len(data):
        return int(read_u32_le(data, offset))
    return int.from_bytes(data[offset:], "little")


def _ascend(relocations: list[Relocation]) -> bool:
    """They nearly always do, and a sort makes a call and a number for each."""
    previous = 0
    for relocation in relocations:
        if relocation.offset < previous:
            return False
        previous = relocation.offset
    return True


def _offset(relocation: Relocation) -> int:
    return relocation.offset


def _encoding(body: bytes, start: int, layout: Layout, encodings: dict[bytes, int]) -> int:
    """`encodings` remembers the answers, as nearly all objects have the same few CIEs."""
    if body not in encodings:
        try:
            size = layout.bits // 8
            encoding = Common(Reader(body, layout.big_endian), size).encoding
            read_pointer(Reader(bytes(BODY), False), encoding, size, 0)
        except ValueError as error:
            raise ValueError(f"the entry at {start:#x} {error}") from error
        encodings[body] = encoding
    return encodings[body]
