"""`-r` and `-R`."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.arch.relocation_names import objdump_relocation_names
from binutils.demangling import demangle_name
from binutils.diagnostics import BinutilsError
from binutils.digits import write_hex
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.relocations import Relocation
from binutils.elf.symbols import Symbol
from binutils.text import display, encode
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.sections import listed_sections, static_relocation_tables
from binutils.views.objdump.target import is_known_target
from binutils.views.output import Output
from binutils.views.section_traits import SectionTraits
from binutils.views.symbol_names import printable_names, symbol_name, version_suffix

_NO_SYMBOL: Final = "*ABS*"
_BUFFER_SIZE: Final = 1 << 16


def relocation_target(relocation: Relocation, demangle: bool) -> str:
    """The "sym+0x10" of a listing, ready to print."""
    symbol = relocation.symbol
    name = _NO_SYMBOL
    if symbol is not None:
        name = demangle_name(symbol_name(symbol)) if demangle else symbol_name(symbol)
        name = display(name + version_suffix(symbol))
    return f"{name}{relocation.addend:+#x}" if relocation.addend else name


def static_relocations(
    elf: ElfFile, options: DumpOptions
) -> list[tuple[Section, list[Relocation]]]:
    """Each chosen section that has relocations, with them. Offsets count from its start."""
    tables, traits = static_relocation_tables(elf), SectionTraits(elf)
    found: list[tuple[Section, list[Relocation]]] = []
    for section in listed_sections(elf):
        if not options.wants_section(section.name) or section not in tables:
            continue
        relocations: list[Relocation] = []
        for table in sorted(tables[section], key=lambda table: table.type != c.SHT_REL):
            relocations += elf.relocations_in(table)
        if elf.header.e_type in (c.ET_EXEC, c.ET_DYN):
            base = section.address + traits.shift(section, options.adjust_vma)
            for relocation in relocations:
                relocation.offset = (relocation.offset - base) % (1 << elf.bits)
        found.append((section, relocations))
    return found


def dynamic_relocations(elf: ElfFile) -> list[Relocation]:
    if elf.section_of_type(c.SHT_DYNSYM) is None:
        # As in GNU, this ends the run and not only the file.
        raise BinutilsError(f"{elf.path}: not a dynamic object, so it has no dynamic relocations")
    return elf.dynamic_relocations


def in_range(relocations: list[Relocation], options: DumpOptions) -> list[Relocation]:
    """Unlike other views, these include the stop address itself."""
    start, stop = options.start_address, options.stop_address
    if start is None and stop is None:
        return relocations
    lowest, highest = start or 0, 1 << 64 if stop is None else stop
    return [relocation for relocation in relocations if lowest <= relocation.offset <= highest]


def show_relocations(elf: ElfFile, options: DumpOptions, out: Output) -> None:
    tables = _Tables(elf, options, out)
    found = static_relocations(elf, options)
    tables.learn_names([relocations for _, relocations in found])
    for section, relocations in found:
        tables.show(f"RELOCATION RECORDS FOR [{display(section.name)}]:", relocations)


def show_dynamic_relocations(elf: ElfFile, options: DumpOptions, out: Output) -> None:
    tables = _Tables(elf, options, out)
    relocations = dynamic_relocations(elf)
    tables.learn_names([relocations])
    tables.show("DYNAMIC RELOCATION RECORDS", relocations, dynamic=True)


class _Tables:
    def __init__(self, elf: ElfFile, options: DumpOptions, out: Output) -> None:
        self._elf = elf
        self._options = options
        self._out = out
        self._digits = elf.bits // 4
        self._has_three_types = elf.machine == c.EM_MIPS and elf.bits == 64
        self._types: dict[int, bytes] = {}
        self._names: dict[Symbol | None, bytes] = {None: encode(_NO_SYMBOL)}

    def learn_names(self, tables: list[list[Relocation]]) -> None:
        """All at once, so that demangling can share the work out."""
        symbols = list({r.symbol for table in tables for r in table if r.symbol is not None})
        names = printable_names([symbol_name(s) for s in symbols], self._options.name_style)
        for symbol, name in zip(symbols, names, strict=True):
            self._names[symbol] = encode(name + display(version_suffix(symbol)))

    def show(self, title: str, relocations: list[Relocation], dynamic: bool = False) -> None:
        if not relocations:
            self._out.line(f"{title} (none)\n")
            return
        self._out.line(f"{title}\n{'OFFSET'.ljust(self._digits)} TYPE              VALUE")
        line = BytesWriter()
        if self._has_three_types:
            # Of dynamic relocations, GNU prints only as many lines as there are entries.
            relocations = _mips_operations(relocations)[: len(relocations) if dynamic else None]
        for relocation in in_range(relocations, self._options):
            self._write(line, relocation)
            if len(line) > _BUFFER_SIZE:
                self._out.write_bytes(line.getvalue())
                line = BytesWriter()
        self._out.write_bytes(line.getvalue() + b"\n\n")

    def _write(self, line: BytesWriter, relocation: Relocation) -> None:
        write_hex(line, relocation.offset, self._digits)
        line.write(self._types.get(relocation.type) or self._type_column(relocation.type))
        line.write(self._names[relocation.symbol])
        if addend := relocation.addend:
            line.write(b"-0x" if addend < 0 else b"+0x")
            write_hex(line, -addend if addend < 0 else addend, self._digits)
        line.append(0x0A)

    def _type_column(self, kind: int) -> bytes:
        elf = self._elf
        names = objdump_relocation_names(elf.machine, elf.bits) if is_known_target(elf) else {}
        name = names.get(kind, "UNKNOWN")
        column = self._types[kind] = encode(f" {name.ljust(16)}  ")
        return column


def _mips_operations(relocations: list[Relocation]) -> list[Relocation]:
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
