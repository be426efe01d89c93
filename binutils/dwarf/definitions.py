"""Where the source defines the function or the variable that a symbol stands for."""

from functools import cached_property

from binutils.dwarf import constants as d
from binutils.dwarf.entries import Entry
from binutils.dwarf.expressions import operations
from binutils.dwarf.locating import Locator, SourceLocation
from binutils.dwarf.reader import DwarfError, Reader
from binutils.dwarf.scopes import Scope
from binutils.dwarf.unit_code import UnitCode
from binutils.dwarf.units import Unit


class Definitions:
    """A symbol's name may add to that in the source, as in `f.cold` and `count.0`."""

    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._others: dict[Unit, UnitCode] = {}

    def function(self, name: str, address: int) -> SourceLocation | None:
        """Without a file if an entry of this very name gives none, as an assembler's do not."""
        code, _, scope, _, _ = self._locator.hit(address)
        if code is None:
            return None
        found, is_hidden = None, scope is None and bool(code.functions)
        while scope:
            if (own := code.name(scope).text) and own in name:
                declared = self._declaration(code, code.full.entry_at(scope.offset))
                if own == name:
                    return declared or SourceLocation(None, None)
                found = found or declared
            # Discarded code lies from address 0 on, over whatever is truly there.
            is_hidden = not scope.caller and any(not start for start, _ in code.ranges(scope))
            scope = scope.caller
        if is_hidden and (name, address) in self._functions:
            code, scope = self._functions[name, address]
            return self._declaration(code, code.full.entry_at(scope.offset))
        return SourceLocation(None, None) if name in code.assembled else found

    def variable(self, name: str, address: int) -> SourceLocation | None:
        """Thread-local ones count as lying at zero."""
        for code, entry in reversed(self._variables.get(address, ())):
            # Zig gives a linkage name even to a variable that it exports under its plain one.
            if (own := code.variable_name(entry)) and (own in name or entry.name == name):
                return self._declaration(code, entry)
        return None

    @cached_property
    def _functions(self) -> dict[tuple[str | None, int], tuple[UnitCode, Scope]]:
        return {
            (code.name(scope).text, start): (code, scope)
            for code in self._locator.codes()
            for scope in code.functions
            for start, _ in code.ranges(scope)
        }

    @cached_property
    def _variables(self) -> dict[int, list[tuple[UnitCode, Entry]]]:
        found: dict[int, list[tuple[UnitCode, Entry]]] = {}
        for code in self._locator.codes():
            for entry in filter(None, map(code.full.entry_at, code.variables)):
                if (address := _fixed_address(entry, code.address_operations)) is not None:
                    found.setdefault(address, []).append((code, entry))
        return found

    def _declaration(self, code: UnitCode, entry: Entry | None) -> SourceLocation | None:
        path = line = None
        for origin in code.declarers(entry) if entry else ():
            line = line or origin.number(d.DW_AT_decl_line)
            if path is None and (file := origin.number(d.DW_AT_decl_file)) is not None:
                unit = origin.unit
                if unit is not code.full and unit not in self._others:
                    self._others[unit] = UnitCode(unit, unit)
                path = (code if unit is code.full else self._others[unit]).path(file)
        return SourceLocation(None, path, line or 0) if path else None


def _fixed_address(entry: Entry, understood: tuple[int, ...]) -> int | None:
    unit, location = entry.unit, entry.get(d.DW_AT_location)
    if not isinstance(location, bytes):
        return None
    try:
        steps = list(operations(Reader(location, unit.info.elf.big_endian), unit.address_size, 4))
        code, operands = steps[-1]
        if code in (d.DW_OP_form_tls_address, d.DW_OP_GNU_push_tls_address):
            return 0
        if len(steps) == 1 and code in understood and isinstance(operands[0], int):
            return operands[0] if code == d.DW_OP_addr else unit.address(operands[0])
    except DwarfError as error:
        unit.section.warn("entry", entry.offset, f"has a location that {error}")
    return None
