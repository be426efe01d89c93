"""The place in the source that GNU's addr2line, objdump and nm give an address."""

# Compiled by mypyc.

from typing import NamedTuple, final

from binutils.dwarf.code_symbols import CodeSymbol
from binutils.dwarf.locating import Locator, SourceLocation, callers
from binutils.dwarf.scopes import Scope
from binutils.dwarf.unit_code import UnitCode
from binutils.dwarf.units import Unit
from binutils.elf.constants import SHF_EXECINSTR
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.views.source_units import GnuUnits, has_plain_names


class _Run(NamedTuple):
    """Offsets in a section between which only the row changes."""

    section: Section
    start: int
    end: int
    base: int
    code: UnitCode
    function: str | None
    calls: list[SourceLocation]


@final
class GnuLocator(Locator):
    """Where a function has no linkage name, GNU's first answer for it is the nearest symbol.

    Later answers keep that name only if the symbol is at the function's start.
    """

    def __init__(
        self, elf: ElfFile, reads_dynamic_symbols: bool = True, wants_functions: bool = True
    ) -> None:
        super().__init__(elf)
        self.label_prefixes = ()
        self._finder.doubts_zero = False
        self._units = GnuUnits(self)
        self.goes_in_order = False  # A listing asks for one row after another.
        self.reads_dynamic_symbols = reads_dynamic_symbols
        self._wants_functions = wants_functions
        self._latest: tuple[Section, CodeSymbol] | None = None
        self.names: dict[int, str | None] = {}  # By the offset of a function's entry.
        self.has_leaned = False  # An answer has hung on which symbol was the latest.
        self._run: _Run | None = None
        self._calls: dict[Scope, list[SourceLocation]] = {}
        self._is_plain: dict[Unit, bool] = {}

    def open_unit(self, unit: Unit) -> UnitCode:
        return self._units.open(unit)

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
            if declared := self._units.variable(section, offset):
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

    def _is_named(self, code: UnitCode, scope: Scope) -> bool:
        """Whether its entries have the name that the linker sees."""
        text, is_linkage, unit = code.name(scope)
        unit = unit or code.unit
        if unit not in self._is_plain:
            self._is_plain[unit] = has_plain_names(unit)
        if text and (is_linkage or self._is_plain[unit]):
            self.names[scope.offset] = text
        return scope.offset in self.names


def _start(code: UnitCode, scope: Scope) -> int | None:
    return next((start for start, _ in code.ranges(scope)), None)
