"""What one unit says of an address: its row of the line table, and its innermost function."""

from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from binutils.dwarf import constants as d
from binutils.dwarf.entries import Entry
from binutils.dwarf.line_machine import Sequence, read_sequences
from binutils.dwarf.line_tables import LineTable
from binutils.dwarf.scopes import Cover, Scope, find_variables, read_scopes
from binutils.dwarf.units import Unit

# A file's number, a line, a column and a discriminator.
Position = tuple[int, int, int, int]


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
        self._inner: dict[Scope, Cover] = {}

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
    def sequences(self) -> list[Sequence]:
        """By their starts, and the longer first."""
        found: list[Sequence] = []
        if self.table:
            with self.table.running() as machine:
                machine.file = machine.first_file = self.first_file(self.table)
                read_sequences(machine, found)
        for sequence in found:
            if not sequence.is_sorted:
                _sort(sequence)
        return sorted(found, key=lambda it: (it.addresses[0], -it.addresses[-1]))

    @cached_property
    def _runs(self) -> Cover:
        return Cover([(s.addresses[0], s.addresses[-1], n) for n, s in enumerate(self.sequences)])

    def position(self, address: int) -> tuple[Position | None, int]:
        """Also the address at which that may next change."""
        number, until = self._runs.find(address)
        if number < 0:
            return None, until
        run = self.sequences[number]
        row = bisect_right(run.addresses, address) - 1
        found = run.files[row], run.lines[row], run.columns[row], run.discriminators[row]
        return found, min(until, run.addresses[row + 1])

    @cached_property
    def functions(self) -> list[Scope]:
        found: list[Scope] = []
        self.full.scan(lambda walk: read_scopes(walk, self.full.storages, self.full.offset, found))
        return found

    @cached_property
    def variables(self) -> list[int]:
        found: list[int] = []
        self.full.scan(lambda walk: find_variables(walk, self.full.storages, found))
        return found

    def ranges(self, scope: Scope) -> list[tuple[int, int]]:
        if scope.size >= 0:
            return [(scope.start, scope.start + scope.size)]
        entry = self.full.entry_at(scope.offset)
        return self.entry_ranges(entry) if entry else []

    def declarers(self, entry: Entry) -> list[Entry]:
        """The entries that may say where it is declared, the best first."""
        return list(entry.origins())

    def entry_ranges(self, entry: Entry) -> list[tuple[int, int]]:
        return entry.ranges()

    def _cover(self, scopes: list[Scope]) -> Cover:
        """The shortest range counts, and of equal ones the last."""
        spans = [(*span, n) for n, scope in enumerate(scopes) for span in self.ranges(scope)]
        return Cover(sorted(spans, key=lambda span: (span[1] - span[0], -span[2])))

    @cached_property
    def _outer(self) -> Cover:
        return self._cover(self.functions)

    def scope(self, address: int) -> tuple[Scope | None, int]:
        """The innermost, and the address at which that may next change."""
        number, until = self._outer.find(address)
        if number < 0:
            return None, until
        function = self.functions[number]
        if not function.inlined:
            return function, until
        if function not in self._inner:
            self._inner[function] = self._cover(function.inlined)
        number, change = self._inner[function].find(address)
        return function.inlined[number] if number >= 0 else function, min(until, change)

    def name(self, scope: Scope) -> Name:
        offset = scope.origin or scope.offset
        if offset not in self._names:
            self._names[offset] = entry_name(self.full.entry_at(offset))
        return self._names[offset]


def _sort(sequence: Sequence) -> None:
    order = sorted(range(len(sequence.addresses)), key=sequence.addresses.__getitem__)
    places = sequence.addresses, sequence.files, sequence.lines, sequence.columns
    for column in *places, sequence.discriminators:
        column[:] = [column[row] for row in order]
