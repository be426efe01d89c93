"""From an address to its file, line and function, and the calls that it is inlined into."""

# Compiled by mypyc.

from collections.abc import Iterator
from typing import Final, NamedTuple

from binutils.diagnostics import Diagnostics
from binutils.dwarf.address_maps import BEYOND, Cover, Position
from binutils.dwarf.code_symbols import CodeSymbols
from binutils.dwarf.info import find_debug_info
from binutils.dwarf.scopes import Scope
from binutils.dwarf.unit_code import UnitCode
from binutils.dwarf.unit_finder import UnitFinder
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

_CACHED_TABLES: Final = 4096  # Addresses lead back to a unit again and again.


class Locator:
    """Reads a unit when an address first leads to it."""

    def __init__(self, elf: ElfFile) -> None:
        self.elf = elf
        self._places = _place_sections(elf) if elf.is_relocatable else {}
        self.info = find_debug_info(elf, self._places)
        self.info.cached_tables = _CACHED_TABLES
        self._codes: dict[int, UnitCode | None] = {}
        self._finder = UnitFinder(elf, self.info, self.code_at)
        self._loaded = [section for section in elf.sections if section.flags & c.SHF_ALLOC]
        self._by_address: Cover | None = None
        self._listed: Cover | None = None
        self._symbols: CodeSymbols | None = None
        self._is_prepared = False
        self.label_prefixes: tuple[str, ...] = (".L",)
        self.reads_dynamic_symbols = True

    def locate(self, address: int, section: Section | None = None) -> list[SourceLocation]:
        """The innermost function first, then each call that it is inlined into; or nothing.

        With `section`, the address is an offset in it.
        """
        for holder, offset in [(section, address)] if section else self.sections_at(address):
            if found := self._locate(holder, offset):
                return found
        return []

    def prepare(self) -> None:
        """Read now what many addresses will need, so that forked workers share it."""
        self._finder.prepare()
        self._is_prepared = True

    def sections_at(self, address: int) -> list[tuple[Section, int]]:
        """Each with the offset in it. Those of an object all start at zero."""
        if self._places:
            holders = [it for it in self._loaded if 0 <= address - it.address < it.size]
            return [(section, address - section.address) for section in holders]
        if self._by_address is None:
            self._by_address = _cover_of(self._loaded)
        number = self._by_address.find(address)[0]
        return (
            [(self._loaded[number], address - self._loaded[number].address)] if number >= 0 else []
        )

    def address_of(self, section: Section) -> int:
        """Where the debug information takes it to be."""
        return self._places.get(section.index, section.address)

    @property
    def symbols(self) -> CodeSymbols:
        if self._symbols is None:
            elf = self.info.elf if self.info.elf.symbols else self.elf
            symbols = elf.symbols or (elf.dynamic_symbols if self.reads_dynamic_symbols else [])
            self._symbols = CodeSymbols(elf, symbols, self.label_prefixes)
        return self._symbols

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
        if self._listed is None:
            self._listed = self._finder.listed
        offset, until = self._listed.find(address)
        if offset >= 0:
            return offset, until
        offset, change = self._finder.search(address)
        if offset < 0:
            # A unit's rows may go on through the padding between its ranges.
            offset = self._listed.before_gap(address)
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
        return filter(None, map(self.code_at, [it.offset for it in units if not it.is_type_unit]))


def quiet_locator(elf: ElfFile) -> Locator:
    """For work that lines only adorn, and that damaged debug information must not disturb."""
    return Locator(ElfFile(elf.image.data, Diagnostics(elf.path)))


def callers(
    code: UnitCode, scope: Scope | None, names: dict[int, str | None]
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


def _cover_of(sections: list[Section]) -> Cover:
    """`.tbss` takes no room, and so gives way to what follows it."""
    return Cover(
        [(s.flags & c.SHF_TLS, s.address, s.address + s.size, n) for n, s in enumerate(sections)]
    )


def _place_sections(elf: ElfFile) -> dict[int, int]:
    """One after another, so that an address tells the sections of an object apart."""
    places, address = {}, 0
    for section in elf.sections:
        if section.flags & c.SHF_ALLOC:
            address = places[section.index] = address + -address % (section.alignment or 1)
            address = (address + section.size) % BEYOND
    return places
