"""The place in the source that GNU's addr2line, objdump and nm give an address."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from binutils.dwarf import constants as d
from binutils.dwarf.address_maps import BEYOND, ScopeMap
from binutils.dwarf.code_symbols import CodeSymbol
from binutils.dwarf.entries import Entry
from binutils.dwarf.info import DebugInfo
from binutils.dwarf.line_tables import LineTable
from binutils.dwarf.locating import Locator, SourceLocation, callers
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.scopes import Scope
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.unit_code import UnitCode
from binutils.dwarf.units import Unit
from binutils.elf.constants import SHF_EXECINSTR, STB_GLOBAL
from binutils.elf.file import ElfFile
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
        return table.first_number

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


class _Run(NamedTuple):
    """Offsets in a section between which only the row changes."""

    section: Section
    start: int
    end: int
    base: int
    code: UnitCode
    function: str | None
    calls: list[SourceLocation]


class GnuLocator(Locator):
    """Where a function has no linkage name, GNU's first answer for it is the nearest symbol.

    Later answers keep that name only if the symbol is at the function's start.
    """

    label_prefixes = ()
    doubts_zero = False
    goes_in_order = False  # A listing asks for one row after another.

    def __init__(
        self, elf: ElfFile, reads_dynamic_symbols: bool = True, wants_functions: bool = True
    ) -> None:
        super().__init__(elf)
        self.reads_dynamic_symbols = reads_dynamic_symbols
        self._wants_functions = wants_functions
        self._latest: tuple[Section, CodeSymbol] | None = None
        self.names: dict[int, str | None] = {}  # By the offset of a function's entry.
        self.has_leaned = False  # An answer has hung on which symbol was the latest.
        self._run: _Run | None = None
        self._calls: dict[Scope, list[SourceLocation]] = {}
        self._is_plain: dict[Unit, bool] = {}

    def open_unit(self, unit: Unit) -> UnitCode:
        code = _GnuCode(unit, unit)
        first = self._first_users.get(unit.stored(d.DW_AT_stmt_list)) if self._first_users else None
        code.is_behind_types = first is not None and first.is_type_unit
        return code

    @cached_property
    def _first_users(self) -> dict[int | None, Unit]:
        """Of each line table, if type units lead. GNU asks only that unit for a function."""
        sections = self.info.sections.every("info")
        if not sections or not _starts_with_type(self.info, sections[0]):
            return {}
        units = [unit for section in sections for unit in self.info.units_in(section)]
        return {unit.stored(d.DW_AT_stmt_list): unit for unit in reversed(units)}

    def nearest(
        self, section: Section, offset: int, unwinds: bool = False
    ) -> tuple[list[SourceLocation], int]:
        """As `locate`, with the calls only if it `unwinds`; and the offset where it may end."""
        run = self._run
        if run and run.start <= offset < run.end and run.section is section:
            _, _, end, base, code, function, calls = run
            position, row_end = code.rows.find(base + offset)
            if position:
                file, line, column, discriminator = position
                path = code.path(file) or "<unknown>"
                place = SourceLocation(function, path, line, column, discriminator)
                return [place, *calls] if unwinds else [place], min(end, row_end - base)
        return self._look_up(section, offset, unwinds)

    def _look_up(
        self, section: Section, offset: int, unwinds: bool
    ) -> tuple[list[SourceLocation], int]:
        base, is_code = self.address_of(section), section.flags & SHF_EXECINSTR
        code, position, scope, row_end, end = self.hit(base + offset, self._wants_functions)
        until, self._run = min(row_end, end) - base, None
        file, line, column, discriminator = position or (0, 0, 0, 0)
        path = (code.path(file) or "<unknown>") if code and position else None
        if not is_code:
            until = offset + 1
            if declared := self._variable(section, offset):
                path, line = declared.file, declared.line
        is_steady = bool(path and not self._wants_functions)
        if is_steady:
            function = None
        elif code and scope and (scope.offset in self.names or self._is_named(code, scope)):
            function, is_steady = self.names[scope.offset], True
        else:
            symbol, change = self._symbol(section, offset)
            if not (code or symbol or path):
                return [], min(until, change)
            function, until = symbol.symbol.name if symbol else None, min(until, change)
            path = path or (symbol.file if symbol else None)
            if code and scope:
                kept = self._name_by_symbol(code, scope, symbol, base)
                function, until = function if symbol else kept, offset + 1
        calls = self._calls_of(code, scope) if unwinds and code and scope and scope.caller else []
        if is_steady and is_code and code and self.goes_in_order:
            self._run = _Run(section, offset, end - base, base, code, function, calls)
        return [SourceLocation(function, path, line, column, discriminator), *calls], until

    def _name_by_symbol(
        self, code: UnitCode, scope: Scope, symbol: CodeSymbol | None, base: int
    ) -> str | None:
        """The name that it has from now on."""
        name = code.name(scope).text
        if symbol and base + symbol.offset == _start(code, scope) and symbol.symbol.name != name:
            name = symbol.symbol.name
            self._calls.clear()
        self.names[scope.offset] = name
        return name

    def _calls_of(self, code: UnitCode, scope: Scope) -> list[SourceLocation]:
        if scope not in self._calls:
            self._calls[scope] = callers(code, scope, self.names)
        return self._calls[scope]

    def resume(self, names: dict[int, str | None]) -> None:
        """Go on with the names that another process, or an earlier state, has."""
        self.names, self._calls, self._latest = names, {}, None

    def _symbol(self, section: Section, offset: int) -> tuple[CodeSymbol | None, int]:
        """The latest answer is kept for all that its size covers, even past other labels."""
        found, until = self.symbols.before(section, offset)
        if self._latest and self._latest[0] is section:
            latest = self._latest[1]
            if latest.offset <= offset < (end := latest.offset + latest.symbol.size):
                self.has_leaned |= latest != found
                return latest, end
        self._latest = (section, found) if found else None
        return found, until

    def _variable(self, section: Section, offset: int) -> SourceLocation | None:
        value = offset + (0 if self.elf.is_relocatable else section.address)
        name = self._data_names.get((section, value))
        return self._definitions.variable(name, self.address_of(section) + offset) if name else None

    @cached_property
    def _data_names(self) -> dict[tuple[Section | None, int], str]:
        """By place: the first global symbol there, or else the last."""
        symbols = self.elf.symbols or self.elf.dynamic_symbols
        ranked = [*symbols, *(it for it in reversed(symbols) if it.binding == STB_GLOBAL)]
        return {(symbol.section, symbol.value): symbol.name for symbol in ranked}

    @cached_property
    def _definitions(self) -> "Definitions":
        from binutils.dwarf.definitions import Definitions

        return Definitions(self)

    def _is_named(self, code: UnitCode, scope: Scope) -> bool:
        """Whether its entries have the name that the linker sees."""
        text, is_linkage, unit = code.name(scope)
        unit = unit or code.unit
        if unit not in self._is_plain:
            self._is_plain[unit] = unit.stored(d.DW_AT_language) in _PLAIN_LANGUAGES
        if text and (is_linkage or self._is_plain[unit]):
            self.names[scope.offset] = text
        return scope.offset in self.names


def _starts_with_type(info: DebugInfo, section: DebugSection) -> bool:
    try:
        return Unit(info, section, section.reader()).is_type_unit
    except DwarfError:
        return False  # It is reported if an address leads there.


def _start(code: UnitCode, scope: Scope) -> int | None:
    return next((start for start, _ in code.ranges(scope)), None)
