"""`-r` and `-R`."""

# Compiled by mypyc.

from collections.abc import Callable, Iterator
from typing import Final

from librt.strings import BytesWriter

from binutils.arch.relocation_names import objdump_relocation_names
from binutils.demangling import demangle_name, demangle_names
from binutils.diagnostics import BinutilsError
from binutils.digits import write_hex
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.relocations import Relocation, read_relocations
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import display, encode
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.sections import listed_sections, static_relocation_tables, stored_size
from binutils.views.objdump.target import is_known_target
from binutils.views.output import Output
from binutils.views.section_traits import SectionTraits
from binutils.views.symbol_names import version_suffix

_BATCH: Final = 1024


def relocation_target(relocation: Relocation, style: str | None) -> str:
    """The "sym+0x10" of a listing, ready to print."""
    symbol = relocation.symbol
    name = "*ABS*" if symbol is None else _symbol_text(symbol, style)
    return f"{name}{relocation.addend:+#x}" if relocation.addend else name


def _symbol_text(symbol: Symbol, style: str | None) -> str:
    name = symbol_name(symbol)
    return display((demangle_name(name, style) if style else name) + version_suffix(symbol))


class Group:
    """The relocations under one heading, read in batches to keep them in the cache."""

    def __init__(self, elf: ElfFile, section: Section | None, tables: list[Section]) -> None:
        self.section = section  # None for the dynamic relocations.
        self.tables = tables
        self.base = 0  # Offsets are shown from here.
        self._elf = elf

    def count(self) -> int:
        return sum([self._count(table) for table in self.tables])

    def _count(self, table: Section) -> int:
        record = self._elf.layout.record(schemas.rela if table.type == c.SHT_RELA else schemas.rel)
        return stored_size(table) // record.size

    def batches(self) -> Iterator[list[Relocation]]:
        elf = self._elf
        for table in self.tables:
            symbols = elf.symbols_in(table.linked)
            for first in range(0, self._count(table), _BATCH):
                batch = read_relocations(table, elf.machine, symbols, first, _BATCH)
                for relocation in batch if self.base else []:
                    relocation.offset = (relocation.offset - self.base) % (1 << elf.bits)
                yield batch


def static_groups(elf: ElfFile, options: DumpOptions) -> list[Group]:
    """One for each chosen section that has relocations."""
    tables, traits = static_relocation_tables(elf), SectionTraits(elf)
    groups: list[Group] = []
    for section in listed_sections(elf):
        if options.wants_section(section.name) and section in tables:
            own = tables[section]
            if len(own) > 1:
                own.sort(key=lambda table: table.type != c.SHT_REL)
            groups.append(Group(elf, section, own))
            if elf.header.e_type == c.ET_EXEC or elf.header.e_type == c.ET_DYN:
                groups[-1].base = section.address + traits.shift(section, options.adjust_vma)
    return groups


def dynamic_group(elf: ElfFile) -> Group:
    symbols = elf.section_of_type(c.SHT_DYNSYM)
    if symbols is None:
        # As in GNU, this ends the run and not only the file.
        raise BinutilsError(f"{elf.path}: not a dynamic object, so it has no dynamic relocations")
    return Group(elf, None, [table for table in elf.relocation_tables if table.linked is symbols])


def in_range(relocations: list[Relocation], options: DumpOptions) -> list[Relocation]:
    """Unlike other views, these include the stop address itself."""
    start, stop = options.start_address, options.stop_address
    if start is None and stop is None:
        return relocations
    lowest, highest = start or 0, 1 << 64 if stop is None else stop
    return [relocation for relocation in relocations if lowest <= relocation.offset <= highest]


def show_relocations(elf: ElfFile, options: DumpOptions, out: Output) -> None:
    groups = static_groups(elf, options)
    if not groups:
        return
    tables = _Tables(elf, options, out)
    if options.source is not None and options.source.numbers:
        from binutils.views.objdump.source_notes import RelocationNotes

        tables.notes = RelocationNotes(elf).before
    tables.show(groups)


def show_dynamic_relocations(elf: ElfFile, options: DumpOptions, out: Output) -> None:
    _Tables(elf, options, out).show([dynamic_group(elf)])


class _Tables:
    def __init__(self, elf: ElfFile, options: DumpOptions, out: Output) -> None:
        self._elf = elf
        self._options = options
        self._out = out
        self._digits = elf.bits // 4
        self._type_names: dict[int, str] = {}
        if is_known_target(elf):
            self._type_names = objdump_relocation_names(elf.machine, elf.bits)
        self.notes: Callable[[Section, int], bytes] | None = None
        self._types: dict[int, bytes] = {}
        self._names: dict[Symbol, bytes] = {}

    def show(self, groups: list[Group]) -> None:
        if style := self._options.demangling_style:
            _demangle_ahead(groups, style)
        for group in groups:
            title = "DYNAMIC RELOCATION RECORDS"
            if group.section is not None:
                title = f"RELOCATION RECORDS FOR [{display(group.section.name)}]:"
            if group.count() == 0:
                self._out.line(f"{title} (none)\n")
                continue
            self._out.line(f"{title}\n{'OFFSET'.ljust(self._digits)} TYPE              VALUE")
            self._show_rows(group)
            self._out.write_bytes(b"\n\n")

    def _show_rows(self, group: Group) -> None:
        # Of dynamic relocations, GNU prints only as many lines as there are entries.
        lines_left = group.count() * (1 if group.section is None else 3)
        for batch in group.batches():
            if self._elf.machine == c.EM_MIPS and self._elf.bits == 64:
                batch = mips_operations(batch)[:lines_left]
                lines_left -= len(batch)
            batch = in_range(batch, self._options)
            if self.notes is None or group.section is None:
                self._out.write_bytes(self._rows(batch))
                continue
            for relocation in batch:
                note = self.notes(group.section, relocation.offset)
                self._out.write_bytes(note + self._rows([relocation]))

    def _rows(self, relocations: list[Relocation]) -> bytes:
        rows, digits = BytesWriter(), self._digits
        kind, column = -1, b""
        for relocation in relocations:
            if relocation.type != kind:
                kind = relocation.type
                column = self._type_column(kind)
            write_hex(rows, relocation.offset, digits)
            rows.write(column)
            rows.write(b"*ABS*" if relocation.symbol is None else self._name(relocation.symbol))
            addend = relocation.addend
            if addend is not None and addend != 0:
                rows.write(b"-0x" if addend < 0 else b"+0x")
                write_hex(rows, -addend if addend < 0 else addend, digits)
            rows.append(0x0A)
        return rows.getvalue()

    def _name(self, symbol: Symbol) -> bytes:
        name = self._names.get(symbol)
        if name is None:
            name = self._names[symbol] = encode(
                _symbol_text(symbol, self._options.demangling_style)
            )
        return name

    def _type_column(self, kind: int) -> bytes:
        column = self._types.get(kind)
        if column is None:
            name = self._type_names.get(kind, "UNKNOWN")
            column = self._types[kind] = encode(f" {name.ljust(16)}  ")
        return column


def _demangle_ahead(groups: list[Group], style: str) -> None:
    """Names demangled together are shared out among the cores, and then remembered."""
    symbols = {entry.symbol for group in groups for batch in group.batches() for entry in batch}
    demangle_names([symbol.name for symbol in symbols if symbol is not None], style)


def mips_operations(relocations: list[Relocation]) -> list[Relocation]:
    """An entry of 64-bit MIPS holds three. Its symbol goes to the first that does something."""
    operations: list[Relocation] = []
    for entry in relocations:
        symbol = entry.symbol
        for shift in 0, 8, 16:
            kind = entry.type >> shift & 0xFF
            operations.append(Relocation(entry.offset, entry.info, kind, 0, entry.addend))
            if kind:
                operations[-1].symbol, symbol = symbol, None
    return operations
