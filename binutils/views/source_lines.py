"""The place in the source that GNU's addr2line, objdump and nm give an address, and its JSON."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from binutils.demangling import demangle_name
from binutils.dwarf import constants as d
from binutils.dwarf.address_maps import BEYOND, ScopeMap
from binutils.dwarf.code_symbols import CodeSymbol
from binutils.dwarf.entries import Entry
from binutils.dwarf.line_tables import LineTable
from binutils.dwarf.locating import Locator, SourceLocation, callers
from binutils.dwarf.scopes import Scope
from binutils.dwarf.unit_code import UnitCode
from binutils.dwarf.units import Unit
from binutils.elf.constants import SHF_EXECINSTR, STB_GLOBAL
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import unicode_text

if TYPE_CHECKING:
    from binutils.dwarf.definitions import Definitions

# C, Ada, Cobol, Fortran 77, Pascal, PL/I, UPC and assembly, whose names are not mangled.
_PLAIN_LANGUAGES = frozenset((1, 2, 3, 5, 6, 7, 9, 0xC, 0xD, 0xF, 0x12, 0x1D, 0x8001, 0x8765))


class _GnuCode(UnitCode):
    """GNU misses indexed range lists and variables, and starts DWARF 5's sequences in file 0."""

    address_operations = (d.DW_OP_addr,)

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
        if self._is_behind_types():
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

    def _is_behind_types(self) -> bool:
        """A type unit that shares its rows and comes before it answers in its place."""
        unit = self.unit
        first = unit.info.unit_at(0) if unit.version >= 5 else None
        if first is None or not first.is_type_unit:
            return False
        return unit.info.typed_lines.get(unit.stored(d.DW_AT_stmt_list), BEYOND) < unit.offset

    def ranges(self, scope: Scope) -> list[tuple[int, int]]:
        return [] if scope.list_form == d.DW_FORM_rnglistx else super().ranges(scope)


class GnuLocator(Locator):
    """Where a function has no linkage name, GNU's first answer for it is the nearest symbol.

    Later answers keep that name only if the symbol is at the function's start.
    """

    label_prefixes = ()
    doubts_zero = False

    def __init__(
        self, elf: ElfFile, reads_dynamic_symbols: bool = True, wants_functions: bool = True
    ) -> None:
        super().__init__(elf)
        self.reads_dynamic_symbols = reads_dynamic_symbols
        self._wants_functions = wants_functions
        self._latest: tuple[Section, CodeSymbol] | None = None
        self._names: dict[Scope, str | None] = {}
        self._calls: dict[Scope, list[SourceLocation]] = {}
        self._is_plain: dict[Unit, bool] = {}

    def open_unit(self, unit: Unit) -> UnitCode:
        return _GnuCode(unit, unit)

    def nearest(
        self, section: Section, offset: int, unwinds: bool = False
    ) -> tuple[list[SourceLocation], int]:
        """As `locate`, with the calls only if it `unwinds`; and the offset where it may end."""
        base = self.address_of(section)
        code, position, scope, until = self.hit(base + offset, self._wants_functions)
        until -= base
        file, line, column, discriminator = position or (0, 0, 0, 0)
        path = (code.path(file) or "<unknown>") if code and position else None
        if not section.flags & SHF_EXECINSTR:
            until = offset + 1
            if declared := self._variable(section, offset):
                path, line = declared.file, declared.line
        if path and not self._wants_functions:
            function = None
        elif code and scope and (scope in self._names or self._is_named(code, scope)):
            function = self._names[scope]
        else:
            symbol, change = self._symbol(section, offset)
            function, until = symbol.symbol.name if symbol else None, min(until, change)
            if not (code or symbol or path):
                return [], until
            path = path or (symbol.file if symbol else None)
            if code and scope:
                is_start = symbol and base + symbol.offset == _start(code, scope)
                self._names[scope] = function if is_start else code.name(scope).text
                if is_start and function != code.name(scope).text:
                    self._calls.clear()
                function, until = function if symbol else self._names[scope], offset + 1
        found = [SourceLocation(function, path, line, column, discriminator)]
        if unwinds and code and scope and scope.caller:
            if scope not in self._calls:
                self._calls[scope] = callers(code, scope, self._names)
            found += self._calls[scope]
        return found, until

    def settled(self, address: int, unwinds: bool) -> list[SourceLocation]:
        """What `nearest` gives for code, if that owes nothing to the order of the questions."""
        code, position, scope, _ = self.hit(address, self._wants_functions)
        if code is None or position is None:
            return []
        function = self._sure_name(code, scope) if scope else None
        if self._wants_functions and function is None:
            return []
        file, line, column, discriminator = position
        path = code.path(file) or "<unknown>"
        found = [SourceLocation(function, path, line, column, discriminator)]
        while unwinds and scope and scope.caller:
            if (function := self._sure_name(code, scope.caller)) is None:
                return []
            path_of_call = code.path(scope.call_file)
            found.append(SourceLocation(function, path_of_call, scope.call_line, scope.call_column))
            scope = scope.caller
        return found

    def _symbol(self, section: Section, offset: int) -> tuple[CodeSymbol | None, int]:
        """The latest answer is kept for all that its size covers, even past other labels."""
        if self._latest and self._latest[0] is section:
            latest = self._latest[1]
            if latest.offset <= offset < (end := latest.offset + latest.symbol.size):
                return latest, end
        found, until = self.symbols.before(section, offset)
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
        if name := self._sure_name(code, scope):
            self._names[scope] = name
        return name is not None

    def _sure_name(self, code: UnitCode, scope: Scope) -> str | None:
        """The name that the linker sees, if the entries have it."""
        text, is_linkage, unit = code.name(scope)
        unit = unit or code.unit
        if unit not in self._is_plain:
            self._is_plain[unit] = unit.stored(d.DW_AT_language) in _PLAIN_LANGUAGES
        return text or None if is_linkage or self._is_plain[unit] else None


def _start(code: UnitCode, scope: Scope) -> int | None:
    return next((start for start, _ in code.ranges(scope)), None)


def locations_json(found: list[SourceLocation], demangling_style: str | None) -> list[object]:
    described: list[object] = []
    for location in found:
        function, file = location.function, location.file
        if function and demangling_style:
            function = demangle_name(function, demangling_style)
        names = {
            "function": function and unicode_text(function),
            "file": file and unicode_text(file),
        }
        described.append(location._asdict() | names)
    return described


def json_locator(elf: ElfFile, style: str | None) -> Callable[[Section, int], list[object]]:
    """A function from a section and an offset in it to their `locations`."""
    locator = Locator(elf)
    return lambda section, offset: locations_json(locator.locate(offset, section), style)
