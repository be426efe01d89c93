"""Units and variables as GNU's look-up of addresses reads them."""

from functools import cached_property
from typing import TYPE_CHECKING

from binutils.dwarf import constants as d
from binutils.dwarf.address_maps import BEYOND, ScopeMap
from binutils.dwarf.entries import Entry
from binutils.dwarf.info import DebugInfo
from binutils.dwarf.line_tables import LineTable
from binutils.dwarf.locating import Locator, SourceLocation
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.scopes import Scope
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.unit_code import UnitCode
from binutils.dwarf.units import Unit
from binutils.elf.constants import STB_GLOBAL
from binutils.elf.headers import Section

if TYPE_CHECKING:
    from binutils.dwarf.definitions import Definitions

# C, Ada, Cobol, Fortran 77, Pascal, PL/I, UPC and assembly, whose names are not mangled.
_PLAIN_LANGUAGES = frozenset((1, 2, 3, 5, 6, 7, 9, 0xC, 0xD, 0xF, 0x12, 0x1D, 0x8001, 0x8765))


class _GnuCode(UnitCode):
    """GNU misses indexed range lists and variables, and starts DWARF 5's sequences in file 0."""

    address_operations = (d.DW_OP_addr,)
    is_behind_types = False

    def first_file(self, table: LineTable) -> int:
        """Of Go's DWARF 5 it reads no rows at all, and file 0 there is a placeholder."""
        is_go = self.unit.stored(d.DW_AT_language) == d.DW_LANG_Go
        return 1 if is_go else table.first_number

    def declarers(self, entry: Entry) -> list[Entry]:
        """Of two values it takes the one that it reads last, which for Clang is the origin's."""
        found: list[Entry] = []
        for origin in reversed(super().declarers(entry)):
            order = [it for it in origin.stored if it in (d.DW_AT_decl_line, d.DW_AT_specification)]
            found.insert(len(found) if order[1:] == [d.DW_AT_specification] else 0, origin)
        return found

    def variable_name(self, entry: Entry) -> str | None:
        """It does not follow a variable to its abstract origin, where LTO keeps the name."""
        return None if d.DW_AT_abstract_origin in entry.stored else super().variable_name(entry)

    def rank(self, start: int, end: int) -> int:
        """The earliest rows count, and of those the longest."""
        return start * BEYOND - end

    def map_scopes(self, outermost: list[Scope]) -> ScopeMap:
        """The shortest range of all counts, even if that of its caller is unread or outranked."""
        if self.is_behind_types:
            return ScopeMap([], self.ranges)
        has_discarded = len(outermost) > 1 and any(not it.start for it in outermost)
        if not has_discarded and self.unit.stored(d.DW_AT_rnglists_base) is None:
            return ScopeMap(outermost, self.ranges)
        scopes, waiting = [], outermost[::-1]
        while waiting:
            scopes.append(scope := waiting.pop())
            waiting += reversed(scope.inlined)
            scope.inlined = []
        return ScopeMap(scopes, self.ranges)

    def ranges(self, scope: Scope) -> list[tuple[int, int]]:
        return [] if scope.list_form == d.DW_FORM_rnglistx else super().ranges(scope)


class GnuUnits:
    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._elf = locator.elf
        self._info = locator.info

    def open(self, unit: Unit) -> UnitCode:
        code = _GnuCode(unit, unit)
        first = self._first_users.get(unit.stored(d.DW_AT_stmt_list)) if self._first_users else None
        code.is_behind_types = first is not None and first.is_type_unit
        return code

    @cached_property
    def _first_users(self) -> dict[int | None, Unit]:
        """Of each line table, if type units lead. GNU asks only that unit for a function."""
        sections = self._info.sections.every("info")
        if not sections or not _starts_with_type(self._info, sections[0]):
            return {}
        units = [unit for section in sections for unit in self._info.units_in(section)]
        return {unit.stored(d.DW_AT_stmt_list): unit for unit in reversed(units)}

    def variable(self, section: Section, offset: int) -> SourceLocation | None:
        value = offset + (0 if self._elf.is_relocatable else section.address)
        name = self._data_names.get((section, value))
        address = self._locator.address_of(section) + offset
        return self._definitions.variable(name, address) if name else None

    @cached_property
    def _data_names(self) -> dict[tuple[Section | None, int], str]:
        """By place: the first global symbol there, or else the last."""
        symbols = self._elf.symbols or self._elf.dynamic_symbols
        ranked = [*symbols, *(it for it in reversed(symbols) if it.binding == STB_GLOBAL)]
        return {(symbol.section, symbol.value): symbol.name for symbol in ranked}

    @cached_property
    def _definitions(self) -> "Definitions":
        from binutils.dwarf.definitions import Definitions

        return Definitions(self._locator)


def has_plain_names(unit: Unit) -> bool:
    return unit.stored(d.DW_AT_language) in _PLAIN_LANGUAGES


def _starts_with_type(info: DebugInfo, section: DebugSection) -> bool:
    try:
        return Unit(info, section, section.reader()).is_type_unit
    except DwarfError:
        return False  # It is reported if an address leads there.
