"""The debug information of one file: its units, and the other files that they lean on."""

from bisect import bisect_right
from collections import deque
from collections.abc import Mapping
from functools import cached_property
from operator import attrgetter

from binutils.dwarf import constants as d
from binutils.dwarf import links
from binutils.dwarf.abbreviations import Abbreviations
from binutils.dwarf.entries import Entry
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection, DebugSections
from binutils.dwarf.units import Unit
from binutils.elf.constants import SHF_GROUP
from binutils.elf.file import ElfFile

_UNIT_KINDS = ("info", "types")
_CACHED_TABLES = 256
_SMALL_TABLE = 1 << 13
_MOST_OVERLAP = 16


def find_debug_info(elf: ElfFile, addresses: Mapping[int, int] | None = None) -> "DebugInfo":
    """That of `elf` or, if it has none, of its separate debug file. It may have no units.

    In an object, `addresses` places sections by index; the others lie at zero.
    """
    info = DebugInfo(DebugSections(elf, addresses))
    if any(info.sections.get(kind) for kind in ("info", "line", "info.dwo")):
        return info
    separate = links.by_build_id(info.sections) or links.by_debug_link(info.sections)
    return info.of_other(separate) if separate else info


class DebugInfo:
    """Without `follow_links` no other file is opened."""

    def __init__(self, sections: DebugSections, follow_links: bool = True) -> None:
        self.sections = sections
        self.elf = sections.elf
        self.follow_links = follow_links
        self.cached_tables = _CACHED_TABLES
        self._units: dict[DebugSection, list[Unit]] = {}
        self._opened: dict[tuple[DebugSection, int], Unit] = {}
        self._tables: dict[tuple[DebugSection, int, int], Abbreviations] = {}
        self._recent: deque[tuple[DebugSection, int, int]] = deque()
        self._overlap = 0  # The bytes read for large tables, which in a sound file are distinct.
        self._split_files: dict[tuple[str, str], DebugInfo | None] = {}

    def of_other(self, elf: ElfFile) -> "DebugInfo":
        """That of a file which this one links to."""
        sections = DebugSections(elf, self.sections.addresses, self.sections.like)
        return DebugInfo(sections, self.follow_links)

    @cached_property
    def units(self) -> list[Unit]:
        """Those of every section. Only their headers are read."""
        holders = [section for section in self.sections.all if section.kind in _UNIT_KINDS]
        final = [section for section in holders if not section.is_for_lto]
        return [unit for section in final or holders for unit in self.units_in(section)]

    def units_in(self, section: DebugSection) -> list[Unit]:
        if section not in self._units:
            units = self._units[section] = []
            reader = section.reader()
            while (offset := reader.position) < reader.end:
                try:
                    unit = Unit(self, section, reader)
                    units.append(self._opened.setdefault((section, offset), unit))
                except DwarfError as error:
                    section.warn("unit", offset, error)
                    # The next unit can be found only if this one had a length.
                    if reader.position <= offset + 12:
                        break
        return self._units[section]

    @cached_property
    def main_section(self) -> DebugSection | None:
        """The `.debug_info` that other sections refer to: those in groups hold only types."""
        found = self.sections.every("info") or self.sections.every("info.dwo")
        return min(found, key=lambda section: section.header.flags & SHF_GROUP, default=None)

    def unit_at(self, offset: int) -> Unit | None:
        """The unit that starts there, as `.debug_aranges` gives it. No other is read."""
        section = self.main_section
        if section is None:
            return None
        if (section, offset) not in self._opened:
            try:
                self._opened[section, offset] = Unit(self, section, section.reader(offset))
            except DwarfError as error:
                section.warn("unit", offset, error)
        return self._opened.get((section, offset))

    def unit_holding(self, offset: int, section: DebugSection | None = None) -> Unit | None:
        section = section if section and section.kind == "info" else self.main_section
        units = self.units_in(section) if section else []
        place = bisect_right(units, offset, key=attrgetter("offset"))
        return units[place - 1] if place and offset < units[place - 1].end else None

    def entry_at(self, offset: int, section: DebugSection | None = None) -> Entry | None:
        unit = self.unit_holding(offset, section)
        return unit.entry_at(offset) if unit else None

    @cached_property
    def _by_signature(self) -> dict[int | None, Unit]:
        return {unit.signature if unit.is_type_unit else unit.split_id: unit for unit in self.units}

    def type_entry(self, signature: int) -> Entry | None:
        unit = self._by_signature.get(signature)
        return unit.entry_at(unit.offset + unit.type_offset) if unit else None

    def abbreviations(
        self, section: DebugSection, offset: int, storages: dict[int, int]
    ) -> Abbreviations:
        """Units may share a table. The latest are kept, and all that were costly to read."""
        key = (section, offset, id(storages))
        if key in self._tables:
            return self._tables[key]
        if self._overlap > _MOST_OVERLAP * len(section.data):
            raise DwarfError("needs abbreviations whose tables overlap again and again")
        latest = self._tables[self._recent[-1]].size_read() if self._recent else 0
        if latest > _SMALL_TABLE:
            self._overlap += latest
            self._recent.pop()
        elif len(self._recent) > self.cached_tables:
            del self._tables[self._recent.popleft()]
        self._recent.append(key)
        table = self._tables[key] = Abbreviations(section.reader(offset), storages)
        return table

    @cached_property
    def supplement(self) -> "DebugInfo | None":
        """The file that holds what dwz has moved out of this one."""
        if not self.follow_links:
            return None
        elf = links.by_alternate_link(self.sections) or links.by_supplement_link(self.sections)
        return self.of_other(elf) if elf else None

    def split_file(self, skeleton: Unit) -> "DebugInfo | None":
        """The `.dwo` file that a unit names."""
        place = split_name(skeleton)
        if place is None or not self.follow_links:
            return None
        if place not in self._split_files:
            elf = links.split_file(self.elf, *place)
            self._split_files[place] = self.of_other(elf) if elf else None
        return self._split_files[place]

    def split_unit(self, skeleton: Unit) -> Unit | None:
        """From the package beside the file, from its `.dwo` file, or from the file itself."""
        if split_name(skeleton) is None:
            return None
        for info in self._package, self.split_file(skeleton), self:
            if info and (unit := info.join(skeleton)):
                return unit
        return None

    def join(self, skeleton: Unit) -> Unit | None:
        """The split unit in this file that belongs to `skeleton`, which it is told of."""
        unit = self._by_signature.get(skeleton.split_id)
        if unit is None or not unit.section.suffix:
            return None
        unit.skeleton = skeleton
        return unit

    @cached_property
    def _package(self) -> "DebugInfo | None":
        elf = links.open_first(self.elf, [self.elf.path + ".dwp"]) if self.follow_links else None
        return self.of_other(elf) if elf else None

    def share(self, unit: Unit, kind: str) -> int:
        return self._shares.get((unit.section.kind, unit.offset), {}).get(kind, 0)

    @cached_property
    def _shares(self) -> dict[tuple[str, int], dict[str, int]]:
        from binutils.dwarf.packages import PackageIndex

        shares = {}
        for section in self.sections.every("cu_index") + self.sections.every("tu_index"):
            try:
                index = PackageIndex(section) if section.data else None
            except DwarfError as error:
                section.warn("index", 0, error)
                continue
            for slot in index.slots if index else ():
                row = dict(zip(index.columns if index else (), slot.offsets, strict=True))
                kind = "types" if "types" in row and section.kind == "tu_index" else "info"
                shares[kind, row.get(kind, 0)] = row
        return shares


def split_name(unit: Unit) -> tuple[str, str] | None:
    """The folder and the name of the `.dwo` file of a skeleton."""
    root = None if unit.section.suffix else unit.root
    name = root and (root.text(d.DW_AT_dwo_name) or root.text(d.DW_AT_GNU_dwo_name))
    return (root.text(d.DW_AT_comp_dir) or "", name) if root and name else None
