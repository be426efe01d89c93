"""Telling a separate debug file from a program that is dressed up as one."""

from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.headers import Segment

if TYPE_CHECKING:
    from binutils.elf.file import ElfFile

_ENTRIES_LOOKED_AT = 1024


def is_debug_only(elf: "ElfFile") -> bool:
    """Some tools leave a debug file's segments as they were, pointing at bytes that are gone."""
    sections = elf.written_sections
    held = [s for s in sections if s.size and s.type not in (c.SHT_NULL, c.SHT_NOBITS, c.SHT_NOTE)]
    if any(section.flags & c.SHF_ALLOC for section in held):
        return False
    if any(_holds_dynamic_entries(elf, segment) for segment in elf.segments):
        return False
    entry = elf.offset_of(elf.header.e_entry) if elf.header.e_entry else None
    if entry is None or any(0 <= entry - s.offset < s.size + s.alignment for s in held):
        return True
    return any(
        load.offset + load.file_size > elf.header.e_shoff for load in elf.address_space.loads
    )


def _holds_dynamic_entries(elf: "ElfFile", segment: Segment) -> bool:
    place = elf.address_space.locate(segment.address) if segment.type == c.PT_DYNAMIC else None
    if place is None:
        return False
    record = elf.layout.record(schemas.dynamic_entry)
    data = elf.image.read(place.offset, min(place.room, _ENTRIES_LOOKED_AT * record.size), "")
    values: dict[int, int] = {}
    for tag, value in record.rows(data):
        if tag == c.DT_NULL:
            break
        values[tag] = value
    tables = (c.DT_STRTAB, c.DT_SYMTAB)
    return all(tag in values and elf.offset_of(values[tag]) is not None for tag in tables)
