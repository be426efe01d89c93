"""What one unit says of an address: its row of the line table, and its innermost function."""

from functools import cached_property
from typing import NamedTuple

from binutils.dwarf import constants as d
from binutils.dwarf import lists
from binutils.dwarf.address_maps import RowMap, ScopeMap
from binutils.dwarf.entries import Entry
from binutils.dwarf.line_tables import LineTable
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.scopes import Scope, find_variables, read_scopes
from binutils.dwarf.units import Unit


class Name(NamedTuple):
    text: str | None
    is_linkage: bool  # It is the name that the linker sees.


def entry_name(entry: Entry | None) -> Name:
    """Its linkage name if it has one."""
    plain = None
    for origin in entry.origins() if entry else ():
        if name := origin.text(d.DW_AT_linkage_name) or origin.text(d.DW_AT_MIPS_linkage_name):
            return Name(name, True)
        plain = plain or origin.text(d.DW_AT_name)
    return Name(plain, False)


class UnitCode:
    """`unit` has the line table, and `full` the entries: they differ in split DWARF."""

    address_operations: tuple[int, ...] = (d.DW_OP_addr, d.DW_OP_addrx, d.DW_OP_GNU_addr_index)

    def __init__(self, unit: Unit, full: Unit) -> None:
        self.unit = unit
        self.full = full
        self.table = unit.line_table
        self._paths: dict[int, str | None] = {}
        self._names: dict[int, Name] = {}

    @cached_property
    def _folder(self) -> str | None:
        return self.unit.root.text(d.DW_AT_comp_dir) if self.unit.root else None

    def path(self, file: int) -> str | None:
        if file not in self._paths:
            self._paths[file] = self.table.path(file, self._folder) if self.table else None
        return self._paths[file]

    def first_file(self, table: LineTable) -> int:
        """That of a sequence's rows until it sets another."""
        return 1

    @cached_property
    def rows(self) -> RowMap:
        rows = RowMap()
        if self.table:
            with self.table.running() as machine:
                machine.file = machine.first_file = self.first_file(self.table)
                rows.read(machine)
        return rows

    @cached_property
    def scopes(self) -> ScopeMap:
        found: list[Scope] = []
        self.full.scan(lambda walk: read_scopes(walk, self.full.storages, self.full.offset, found))
        return ScopeMap(found, self.ranges)

    @cached_property
    def variables(self) -> list[int]:
        found: list[int] = []
        self.full.scan(lambda walk: find_variables(walk, self.full.storages, found))
        return found

    def ranges(self, scope: Scope) -> list[tuple[int, int]]:
        if scope.size >= 0:
            return [(scope.start, scope.start + scope.size)]
        if scope.list_form == d.DW_FORM_sec_offset:
            try:
                return [span[:2] for span in lists.spans(self.full, scope.start, False, False)]
            except DwarfError:
                pass  # The entry reports it.
        entry = self.full.entry_at(scope.offset)
        return entry.ranges() if entry else []

    def declarers(self, entry: Entry) -> list[Entry]:
        """The entries that may say where it is declared, the best first."""
        return list(entry.origins())

    def name(self, scope: Scope) -> Name:
        offset = scope.origin or scope.offset
        if offset not in self._names:
            self._names[offset] = entry_name(self.full.entry_at(offset))
        return self._names[offset]
