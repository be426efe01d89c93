"""Which unit covers an address, by `.debug_aranges` or else by the units themselves."""

from collections.abc import Callable, Iterator
from functools import cached_property

from binutils.dwarf.address_maps import BEYOND, Cover
from binutils.dwarf.aranges import address_tables
from binutils.dwarf.constants import DW_TAG_partial_unit
from binutils.dwarf.info import DebugInfo
from binutils.dwarf.unit_code import UnitCode
from binutils.elf import constants as c
from binutils.elf.file import ElfFile


class UnitFinder:
    """Units are given by their offsets. `info` may be of the debug file of `elf`."""

    def __init__(
        self, elf: ElfFile, info: DebugInfo, code_at: Callable[[int], UnitCode | None]
    ) -> None:
        self.doubts_zero = True  # Linkers put at address 0 the code that they discard.
        self._elf = elf
        self._info = info
        self._code_at = code_at
        self._has_searched = False

    def prepare(self) -> None:
        """Read now what many addresses will need, so that forked workers share it."""
        sections = self._info.sections
        with sections.unpacking("info"):
            for kind in "abbrev", "line", "line_str", "str", "rnglists", "ranges":
                if section := sections.get(kind):
                    section.reader()
            self.listed.find(0)
        self._has_searched = True

    def _rank(self, unit: int, start: int) -> int:
        return unit if start or not self.doubts_zero else BEYOND + unit

    @cached_property
    def _listed_spans(self) -> list[tuple[int, int, int, int]]:
        section = self._info.sections.get("aranges")
        return [
            (unit if start else self._rank(unit, start), start, start + size, unit)
            for _, _, unit, _, _, ranges in (address_tables(section) if section else ())
            for start, size in ranges
            if size and (start or self._may_start_at_zero(unit, size))
        ]

    @cached_property
    def listed(self) -> Cover:
        """The units that `.debug_aranges` has."""
        return Cover(self._listed_spans)

    @cached_property
    def _first_code(self) -> int:
        """Below this, it does not matter what discarded code seems to cover."""
        wanted = c.SHF_ALLOC | c.SHF_EXECINSTR
        code = [it.address for it in self._elf.sections if it.flags & wanted == wanted and it.size]
        return BEYOND if self._elf.is_relocatable else min(code, default=BEYOND)

    def _may_start_at_zero(self, offset: int, size: int) -> bool:
        """Linkers strike discarded code from a unit's own ranges, but not from `.debug_aranges`."""
        unit = self._info.unit_at(offset) if size > self._first_code else None
        ranges = unit.root.ranges() if unit and unit.root else []
        return not ranges or any(not start and size <= end for start, end in ranges)

    def _unlisted_spans(self) -> Iterator[tuple[int, int, int]]:
        """Only a unit's first entry is read, unless that leaves its addresses out."""
        section, listed = self._info.main_section, {span[3] for span in self._listed_spans}
        for offset in section.table_offsets() if section else ():
            unit = None if offset in listed else self._info.unit_at(offset)
            if unit is None or unit.is_type_unit or unit.root is None:
                continue
            ranges = unit.root.ranges()
            is_in_doubt = unit.version >= 5 and any(
                not at and to > self._first_code for at, to in ranges
            )
            is_silent = not ranges and unit.root.tag != DW_TAG_partial_unit
            if (is_silent or is_in_doubt) and (code := self._code_at(unit.offset)):
                ranges = [(run[0], run[-1]) for run in code.rows.runs]
            yield from ((start, end, unit.offset) for start, end in ranges)

    @cached_property
    def _unlisted(self) -> Cover:
        return Cover(
            [
                (self._rank(unit, start), start, end, unit)
                for start, end, unit in self._unlisted_spans()
            ]
        )

    def search(self, address: int) -> tuple[int, int]:
        """As `Cover.find`, for the units that are not `listed`.

        The first address may be the only one, so its search stops at its unit.
        """
        if self._has_searched:
            return self._unlisted.find(address)
        self._has_searched = True
        spans = (it for it in self._unlisted_spans() if it[0] or not self.doubts_zero)
        unit = next((unit for start, end, unit in spans if start <= address < end), -1)
        return (unit, address + 1) if unit >= 0 else self._unlisted.find(address)
