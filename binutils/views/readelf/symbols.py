"""`readelf -s` and `--dyn-syms`: the symbol tables."""

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol
from binutils.text import unicode_text
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import counted, section_name
from binutils.views.readelf.symbol_rows import show_rows

_HEADINGS = {
    32: "   Num:    Value  Size Type    Bind   Vis      Ndx Name",
    64: "   Num:    Value          Size Type    Bind   Vis      Ndx Name",
}


def _tables(elf: ElfFile, options: ReadelfOptions) -> list[Section]:
    from_image = options.use_dynamic and options.all_symbols
    if from_image and elf.dynamic and (table := elf.dynamic.symbol_table()):
        # Without section headers, a table that holds only the null entry counts as none.
        return [table] if table.size > table.entry_size or elf.header.section_count else []
    if from_image and not options.dynamic_symbols:
        return []
    kinds = (c.SHT_DYNSYM, c.SHT_SYMTAB) if options.all_symbols else (c.SHT_DYNSYM,)
    return [section for section in elf.sections if section.type in kinds]


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    tables = _tables(elf, options)
    for table in tables:
        symbols = elf.symbols_in(table)
        title = "for image" if table.index < 0 else f"'{section_name(table.name)}'"
        out.line(f"\nSymbol table {title} contains {counted(len(symbols))}:\n{_HEADINGS[elf.bits]}")
        show_rows(elf, symbols, options, out)
    sections_unused = not elf.header.section_count or (
        options.use_dynamic and not options.dynamic_symbols
    )
    if options.all_symbols and sections_unused and not tables:
        out.line("\nDynamic symbol information is not available for displaying symbols.")


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    return (_describe_table(elf, table, options) for table in _tables(elf, options))


def _describe_table(elf: ElfFile, table: Section, options: ReadelfOptions) -> object:
    from binutils.views.json_output import EncodedRows, members
    from binutils.views.symbol_json import SymbolRecords

    symbols, begin = elf.symbols_in(table), SymbolRecords(elf).begin
    rows = (begin(symbol, symbol.size) for symbol in symbols)
    if options.demangling_style:
        readable = _demangled_names(symbols, options.demangling_style)
        rows = (r + members({"demangled": name}) for r, name in zip(rows, readable, strict=True))
    entries = EncodedRows(row + "}" for row in rows)
    return table_json(table) | {"dynamic": table.type == c.SHT_DYNSYM, "entries": entries}


def _demangled_names(symbols: list[Symbol], style: str) -> list[str]:
    from binutils.demangling import demangle_names
    from binutils.elf.symbols import symbol_name

    return [unicode_text(name) for name in demangle_names([*map(symbol_name, symbols)], style)]


def table_json(table: Section) -> dict[str, object]:
    """Where a table is. One that the dynamic entries locate has no section."""
    index = table.index if table.index >= 0 else None
    return {"name": unicode_text(table.name), "section_index": index, "offset": table.offset}
