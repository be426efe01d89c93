"""From an address to its file, line and function, and the calls that it is inlined into."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from binutils.diagnostics import Diagnostics
from binutils.dwarf.address_maps import BEYOND, Cover, Position
from binutils.dwarf.aranges import address_tables
from binutils.dwarf.code_symbols import CodeSymbols
from binutils.dwarf.constants import DW_TAG_partial_unit
from binutils.dwarf.info import find_debug_info
from binutils.dwarf.scopes import Scope
from binutils.dwarf.unit_code import UnitCode
from binutils.dwarf.units import Unit
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section


class SourceLocation(NamedTuple):
    """What is not known is None or 0. `function` is the linkage name, if there is one."""

    function: str | None
    file: str | None
    line: int = 0
    column: int = 0
    discriminator: int = 0


# What a unit says of an address, where its row may next change, and where all else may.
Hit = tuple[UnitCode | None, Position | None, Scope | None, int, int]

_CACHED_TABLES = 4096  # Addresses lead back to a unit again and again.


class Locator:
    """Reads a unit when an address first leads to it."""

    label_prefixes: tuple[str, ...] = (".L",)
    doubts_zero = True  # Linkers put at address 0 the code that they discard.

    def __init__(self, elf: ElfFile) -> None:
        self.elf = elf
        self._places = _place_sections(elf) if elf.is_relocatable else {}
        self.info = find_debug_info(elf, self._places)
        self.info.cached_tables = _CACHED_TABLES
        self._codes: dict[int, UnitCode | None] = {}
        self._has_searched = self._is_prepared = False
        self.reads_dynamic_symbols = True

    def locate(self, address: int, section: Section | None = None) -> list[SourceLocation]:
        """The innermost function first, then each call that it is inlined into; or nothing.

        With `section`, the address is an offset in it.
        """
        places = [(section, address)] if section else self.sections_at(address)
        return next(filter(None, (self._locate(*place) for place in places)), [])

    def prepare(self) -> None:
        """Read now what many addresses will need, so that forked workers share it."""
        sections = self.info.sections
        with sections.unpacking("info"):
            for kind in "abbrev", "line", "line_str", "str", "rnglists", "ranges":
                if section := sections.get(kind):
                    section.reader()
            self._listed[0].find(0)
        self._has_searched = self._is_prepared = True

    def sections_at(self, address: int) -> list[tuple[Section, int]]:
        """Each with the offset in it. Those of an object all start at zero."""
        if self._places:
            holders = [it for it in self._loaded if 0 <= address - it.address < it.size]
            return [(section, address - section.address) for section in holders]
        number = self._by_address.find(address)[0]
        return (
            [(self._loaded[number], address - self._loaded[number].address)] if number >= 0 else []
        )

    @cached_property
    def _loaded(self) -> list[Section]:
        return [section for section in self.elf.sections if section.flags & c.SHF_ALLOC]

    @cached_property
    def _by_address(self) -> Cover:
        """`.tbss` takes no room, and so gives way to what follows it."""
        return Cover(
            [
                (it.flags & c.SHF_TLS, it.address, it.address + it.size, number)
                for number, it in enumerate(self._loaded)
            ]
        )

    def address_of(self, section: Section) -> int:
        """Where the debug information takes it to be."""
        return self._places.get(section.index, section.address)

    @cached_property
    def symbols(self) -> CodeSymbols:
        elf = self.info.elf if self.info.elf.symbols else self.elf
        symbols = elf.symbols or (elf.dynamic_symbols if self.reads_dynamic_symbols else [])
        return CodeSymbols(elf, symbols, self.label_prefixes)

    def _locate(self, section: Section, offset: int) -> list[SourceLocation]:
        if not (0 <= offset < section.size and section.flags & c.SHF_ALLOC):
            return []
        code, position, scope, _, _ = self.hit(self.address_of(section) + offset)
        function = code.name(scope).text if code and scope else None
        nearest = None if function else self.symbols.before(section, offset)[0]
        if nearest:
            function = nearest.symbol.name
        if code and position:
            found = SourceLocation(function, code.path(position[0]), *position[1:])
        else:
            found = SourceLocation(function, nearest.file or None if nearest else None)
        if code:
            return [found, *callers(code, scope, {})]
        return [found] if nearest else []

    def unit_of(self, address: int) -> tuple[int, int]:
        """Its offset, or -1, and the address at which that may next change."""
        offset, until = self._listed[0].find(address)
        if offset >= 0:
            return offset, until
        offset, change = self._search(address)
        if offset < 0:
            # A unit's rows may go on through the padding between its ranges.
            offset = self._listed[0].before_gap(address)
            offset = offset if self._is_prepared or offset in self._codes else -1
        return offset, min(until, change)

    def hit(self, address: int, wants_scope: bool = True) -> Hit:
        """Without `wants_scope`, the unit's entries are read only if it has no row there."""
        offset, until = self.unit_of(address)
        code = self._codes.get(offset) or (self.code_at(offset) if offset >= 0 else None)
        if code is None:
            return None, None, None, until, until
        position, row_end = code.rows.find(address)
        scope = None
        if wants_scope or not position:
            scope, scope_end = code.scopes.find(address)
            until = min(until, scope_end)
        return code if position or scope else None, position, scope, row_end, until

    def code_at(self, offset: int) -> UnitCode | None:
        """Of the unit that starts there."""
        if offset not in self._codes:
            unit = self.info.unit_at(offset)
            self._codes[offset] = self.open_unit(unit) if unit else None
        return self._codes[offset]

    def open_unit(self, unit: Unit) -> UnitCode:
        return UnitCode(unit, unit.full)

    def codes(self) -> Iterator[UnitCode]:
        """Those of all units."""
        section = self.info.main_section
        units = self.info.units_in(section) if section else []
        return filter(None, (self.code_at(it.offset) for it in units if not it.is_type_unit))

    def _rank(self, unit: int, start: int) -> int:
        return unit if start or not self.doubts_zero else BEYOND + unit

    @cached_property
    def _listed(self) -> tuple[Cover, set[int]]:
        """The units that `.debug_aranges` has, by address and as a set."""
        section = self.info.sections.get("aranges")
        spans = [
            (self._rank(table.unit_offset, start), start, start + size, table.unit_offset)
            for table in (address_tables(section) if section else ())
            for start, size in table.ranges
            if size and (start or self._may_start_at_zero(table.unit_offset, size))
        ]
        return Cover(spans), {span[3] for span in spans}

    @cached_property
    def _first_code(self) -> int:
        """Below this, it does not matter what discarded code seems to cover."""
        code = [it.address for it in self._loaded if it.flags & c.SHF_EXECINSTR and it.size]
        return BEYOND if self._places else min(code, default=BEYOND)

    def _may_start_at_zero(self, offset: int, size: int) -> bool:
        """Linkers strike discarded code from a unit's own ranges, but not from `.debug_aranges`."""
        unit = self.info.unit_at(offset) if size > self._first_code else None
        ranges = unit.root.ranges() if unit and unit.root else []
        return not ranges or any(not start and size <= end for start, end in ranges)

    def _unlisted_spans(self) -> Iterator[tuple[int, int, int]]:
        """Only a unit's first entry is read, unless that leaves its addresses out."""
        section, listed = self.info.main_section, self._listed[1]
        for offset in section.table_offsets() if section else ():
            unit = None if offset in listed else self.info.unit_at(offset)
            if unit is None or unit.is_type_unit or unit.root is None:
                continue
            ranges = unit.root.ranges()
            is_in_doubt = unit.version >= 5 and any(
                not at and to > self._first_code for at, to in ranges
            )
            is_silent = not ranges and unit.root.tag != DW_TAG_partial_unit
            if (is_silent or is_in_doubt) and (code := self.code_at(unit.offset)):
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

    def _search(self, address: int) -> tuple[int, int]:
        """The first address may be the only one, so its search stops at its unit."""
        if self._has_searched:
            return self._unlisted.find(address)
        self._has_searched = True
        spans = (it for it in self._unlisted_spans() if it[0] or not self.doubts_zero)
        unit = next((unit for start, end, unit in spans if start <= address < end), -1)
        return (unit, address + 1) if unit >= 0 else self._unlisted.find(address)


def quiet_locator(elf: ElfFile) -> Locator:
    """For work that lines only adorn, and that damaged debug information must not disturb."""
    return Locator(ElfFile(elf.image.data, Diagnostics(elf.path)))


def callers(
    code: UnitCode, scope: Scope | None, names: Mapping[int, str | None]
) -> list[SourceLocation]:
    """`names`, by offset, overrule those of the entries."""
    found = []
    while scope and scope.caller:
        path, function = (
            code.path(scope.call_file),
            names.get(scope.caller.offset) or code.name(scope.caller).text,
        )
        found.append(SourceLocation(function, path, scope.call_line, scope.call_column))
        scope = scope.caller
    return found


def _place_sections(elf: ElfFile) -> dict[int, int]:
    """One after another, so that an address tells the sections of an object apart."""
    places, address = {}, 0
    for section in elf.sections:
        if section.flags & c.SHF_ALLOC:
            address = places[section.index] = address + -address % (section.alignment or 1)
            address = (address + section.size) % BEYOND
    return places
