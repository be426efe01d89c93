"""Which sections objdump counts as sections, in its order, and where they are loaded."""

# Compiled by mypyc.

from bisect import bisect_right
from operator import attrgetter
from typing import Final

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.views.section_traits import SectionTraits

_FEW_SEGMENTS: Final = 64


def listed_sections(elf: ElfFile) -> list[Section]:
    """For a core file, the stand-ins (index -1) for its segments and notes."""
    if elf.header.e_type == c.ET_CORE:
        from binutils.views.objdump.core import core_sections

        return core_sections(elf)
    traits = SectionTraits(elf)
    dynamic_symbols = elf.section_of_type(c.SHT_DYNSYM)
    listed: dict[Section, None] = {}
    groups = [section for section in elf.sections if section.type == c.SHT_GROUP]
    for section in elf.sections:
        # A table's turn pulls forward the one that it cannot be understood without.
        if target := traits.target_of(section):
            listed[target] = None
        elif dynamic_symbols and _needs_dynamic_symbols(section, dynamic_symbols):
            listed[dynamic_symbols] = None
        listed[section] = None
        # The first member of any group pulls forward all the groups.
        if groups and (target or section).flags & c.SHF_GROUP:
            listed.update(dict.fromkeys(groups))
            groups = []
    return [section for section in listed if traits.is_listed(section)]


def allocated_sections(elf: ElfFile) -> list[Section]:
    """Those of `listed_sections` that take memory, in any order."""
    if elf.header.e_type == c.ET_CORE:
        return [section for section in listed_sections(elf) if section.flags & c.SHF_ALLOC]
    traits = SectionTraits(elf)
    return [it for it in elf.sections if it.flags & c.SHF_ALLOC and traits.is_listed(it)]


def _needs_dynamic_symbols(section: Section, symbols: Section) -> bool:
    if section.type in (c.SHT_REL, c.SHT_RELA):
        return section.linked is symbols
    return symbols.linked is section


def static_relocation_tables(elf: ElfFile) -> dict[Section, list[Section]]:
    """The tables that apply to each section that has any."""
    traits = SectionTraits(elf)
    tables: dict[Section, list[Section]] = {}
    for table in elf.relocation_tables:
        if target := traits.target_of(table):
            tables.setdefault(target, []).append(table)
    return tables


def stored_size(section: Section) -> int:
    """As much of its size as the file holds."""
    if section.offset + section.size <= section.image.size:
        return section.size
    return len(section.raw())  # Which reports what is missing.


class LoadAddresses:
    """Where sections lie in physical memory, which only the program headers tell."""

    def __init__(self, elf: ElfFile) -> None:
        self._loads = [segment for segment in elf.segments if segment.type == c.PT_LOAD]
        self._tls = [segment for segment in elf.segments if segment.type == c.PT_TLS]
        # Some linkers leave every physical address zero.
        is_unset = not any(segment.physical_address for segment in elf.segments)
        if is_unset and sum(segment.memory_size > 0 for segment in self._loads) > 1:
            self._loads = self._tls = []
        for segments in self._loads, self._tls:
            if len(segments) > _FEW_SEGMENTS:
                segments.sort(key=attrgetter("address"))

    def of(self, section: Section) -> int:
        if section.index < 0:
            return section.info
        if section.flags & c.SHF_ALLOC:
            segments = self._tls if section.flags & c.SHF_TLS else self._loads
            for segment in _near(segments, section.address):
                if _holds(segment, section):
                    return segment.physical_address + _distance(segment, section)
        return section.address


def _near(segments: list[Segment], address: int) -> list[Segment]:
    """Many segments are sorted, so that not every section has to try them all."""
    if len(segments) <= _FEW_SEGMENTS:
        return segments
    end = bisect_right(segments, address, key=attrgetter("address"))
    return segments[max(0, end - _FEW_SEGMENTS) : end]


def _distance(segment: Segment, section: Section) -> int:
    if section.type == c.SHT_NOBITS:
        return section.address - segment.address
    return section.offset - segment.offset


def _holds(segment: Segment, section: Section) -> bool:
    if not 0 <= section.address - segment.address <= segment.memory_size - section.size:
        return False
    room = segment.file_size - section.size
    return section.type == c.SHT_NOBITS or 0 <= section.offset - segment.offset <= room
