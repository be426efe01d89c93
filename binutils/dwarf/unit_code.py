"""What one unit says of an address: its row of the line table, and its innermost function."""

from functools import cached_property
from typing import NamedTuple

from binutils.dwarf import constants as d
from binutils.dwarf import forms, lists
from binutils.dwarf.abbreviations import Abbreviations
from binutils.dwarf.address_maps import BEYOND, RowMap, ScopeMap
from binutils.dwarf.entries import Entry
from binutils.dwarf.line_tables import LineTable
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.scopes import Scope, find_name, find_variables, read_scopes
from binutils.dwarf.units import Unit
from binutils.text import decode


class Name(NamedTuple):
    text: str | None
    is_linkage: bool  # It is the name that the linker sees.
    unit: Unit | None = None  # Where a plain name was found, if that may be another unit.


def entry_name(entry: Entry | None) -> Name:
    """Its linkage name if it has one."""
    plain = Name(None, False)
    for origin in entry.origins() if entry else ():
        if name := origin.text(d.DW_AT_linkage_name) or origin.text(d.DW_AT_MIPS_linkage_name):
            return Name(name, True)
        if not plain.text:
            plain = Name(origin.text(d.DW_AT_name), False, origin.unit)
    return plain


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

    def rank(self, start: int, end: int) -> int:
        """Of overlapping rows the lowest count. Linkers put at 0 the code that they discard."""
        return start or BEYOND + end

    @cached_property
    def rows(self) -> RowMap:
        rows = RowMap(self.rank)
        if self.table:
            with self.table.running() as machine:
                machine.file = machine.first_file = self.first_file(self.table)
                rows.read(machine)
        return rows

    @cached_property
    def functions(self) -> list[Scope]:
        found: list[Scope] = []
        self.full.scan(lambda walk: read_scopes(walk, self.full.storages, self.full.offset, found))
        return found

    @cached_property
    def scopes(self) -> ScopeMap:
        return self.map_scopes(self.functions)

    def map_scopes(self, outermost: list[Scope]) -> ScopeMap:
        return ScopeMap(outermost, self.ranges, doubts_zero=True)

    @cached_property
    def variables(self) -> list[int]:
        found: list[int] = []
        self.full.scan(lambda walk: find_variables(walk, self.full.storages, found))
        return found

    @cached_property
    def assembled(self) -> set[str | None]:
        """The names of an assembler's functions, of which several may share their code."""
        is_assembled = self.unit.stored(d.DW_AT_language) == d.DW_LANG_Mips_Assembler
        return (
            {it.name for it in self.full.entries([d.DW_TAG_subprogram])} if is_assembled else set()
        )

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

    def variable_name(self, entry: Entry) -> str | None:
        return entry_name(entry).text

    def name(self, scope: Scope) -> Name:
        offset = scope.origin or scope.offset
        if offset not in self._names:
            self._names[offset] = self._read_name(offset)
        return self._names[offset]

    @cached_property
    def _abbreviations(self) -> Abbreviations:
        return self.full.abbreviations

    def _read_name(self, offset: int) -> Name:
        """The slower `entry_name` is left the rare cases, and the reporting of damage."""
        unit = self.full
        try:
            reader, table = unit.reader(offset), self._abbreviations
            form, number, is_linkage = find_name(reader, table, unit.storages, unit.offset)
            if form == d.DW_FORM_strp or form in forms.STRING_INDEXES:
                return Name(decode(unit.string(form, number)), is_linkage)
        except DwarfError:
            pass
        return entry_name(unit.entry_at(offset))
