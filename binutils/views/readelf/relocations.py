"""`readelf -r`: the relocation tables."""

from collections.abc import Iterator
from functools import lru_cache

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import NO_STRINGS, Section
from binutils.elf.relocations import read_relocations, read_relr
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.relocation_rows import BATCH, RelocationRows, entry_size, show_addresses
from binutils.views.readelf.spelling import counted, section_name

_KINDS = {c.SHT_REL: "REL", c.SHT_RELA: "RELA", c.SHT_RELR: "RELR", c.SHT_CREL: "CREL"}
_SIZE_TAGS = c.DT_RELSZ, c.DT_RELASZ, c.DT_RELRSZ, c.DT_PLTRELSZ
# By class and `-W`.
_HEADINGS = {
    (32, False): " Offset     Info    Type            Sym.Value  Sym. Name",
    (32, True): " Offset     Info    Type                Sym. Value  Symbol's Name",
    (64, False): "  Offset          Info           Type           Sym. Value    Sym. Name",
    (64, True): "    Offset             Info             Type               "
    "Symbol's Value  Symbol's Name",
}


def _tables(elf: ElfFile, options: ReadelfOptions) -> list[Section]:
    if options.use_dynamic:
        return elf.dynamic.relocation_tables() if elf.dynamic else []
    return [section for section in elf.sections if section.type in _KINDS and section.size]


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    tables = _tables(elf, options)
    if not tables:
        out.line(_absence(elf, options))
        return
    rows, heading = RelocationRows(elf, options, out), _HEADINGS[elf.bits, options.wide]
    for table in tables:
        if table.type == c.SHT_RELR:
            addresses = read_relr(table)
            out.line(f"{_title(elf, table)}\n  {counted(len(addresses), 'offset', 'offsets')}")
            show_addresses(addresses, elf.bits // 4, out)
            continue
        _check_link(table)
        addend = " + Addend" if elf.expanded(table).type == c.SHT_RELA else ""
        out.line(f"{_title(elf, table)}\n{heading}{addend}")
        rows.show(elf.expanded(table))


def _check_link(table: Section) -> None:
    if table.link and (not table.linked or table.linked.type not in (c.SHT_SYMTAB, c.SHT_DYNSYM)):
        table.image.warn(f"{table.label} links to section {table.link}, which is no symbol table")


def _title(elf: ElfFile, table: Section) -> str:
    # What GNU calls the offset of a dynamic table is its address.
    place = f"at offset {table.address if table.index < 0 else table.offset:#x} contains"
    if table.index < 0:
        kind = "PLT" if table.name == "DT_JMPREL" else _KINDS[table.type]
        return f"\n'{kind}' relocation section {place} {table.size} bytes:"
    name = table.name_offset if table.name == NO_STRINGS else f"'{section_name(table.name)}'"
    table = elf.expanded(table)
    return f"\nRelocation section {name} {place} {counted(table.size // entry_size(table))}:"


def _absence(elf: ElfFile, options: ReadelfOptions) -> str:
    if options.use_dynamic:
        return "\nThere are no dynamic relocations in this file."
    if elf.dynamic and any(map(elf.dynamic.get, _SIZE_TAGS)):
        return (
            "\nThere are no static relocations in this file.\n"
            "To see the dynamic relocations add --use-dynamic to the command line."
        )
    return "\nThere are no relocations in this file."


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    return (_describe_table(elf, table, options) for table in _tables(elf, options))


def _describe_table(elf: ElfFile, table: Section, options: ReadelfOptions) -> object:
    from binutils.views.json_output import EncodedRows, Rows
    from binutils.views.readelf.symbols import table_json

    record = table_json(table) | {"kind": _KINDS[table.type]}
    if table.type == c.SHT_RELR:
        return record | {"addresses": Rows(iter(read_relr(table)))}
    _check_link(table)
    entries = EncodedRows(_entries(elf, elf.expanded(table), options.demangling_style))
    return record | {"target_section_index": table.info or None, "entries": entries}


def _entries(elf: ElfFile, table: Section, style: str | None) -> Iterator[str]:
    from binutils.views.json_output import members
    from binutils.views.json_records import relocation_json

    symbols = elf.symbols_in(table.linked)
    shared: dict[int, str] = {}  # All but the offset and the addend follows from `r_info`.
    first = 0
    while relocations := read_relocations(table, elf.machine, symbols, first, BATCH):
        first += BATCH
        if len(shared) > BATCH:
            shared.clear()
        for relocation in relocations:
            if relocation.info not in shared:
                record = relocation_json(elf, relocation)
                del record["offset"], record["addend"]
                if style:
                    record["symbol_demangled"] = _demangled(record["symbol"], style)
                shared[relocation.info] = members(record)
            addend = "null" if relocation.addend is None else relocation.addend
            yield f'{{"offset":{relocation.offset}{shared[relocation.info]},"addend":{addend}}}'


@lru_cache(maxsize=1 << 16)
def _demangled(name: str | None, style: str) -> str | None:
    from binutils.demangling import demangle_name

    return name and demangle_name(name, style)
