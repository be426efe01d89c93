"""The inputs' relocations, restated for the output: those of -r and of --emit-relocs."""

from binutils.elf import constants as c
from binutils.elf.table_writers import RelocationWriter
from binutils.elf.writer import ElfWriter, NewSection
from binutils.link.model import DROPPED, InputSection, OutputSection, Relocation, Symbol
from binutils.link.relocations.apply import tombstone, twin_of
from binutils.link.report import place
from binutils.link.state import Link


def named_symbols(link: Link) -> set[Symbol]:
    """Those that the symbol table must hold, whatever the options discard."""
    return {r.symbol for section in link.live_sections() for r in section.relocations()}


def add_relocation_tables(link: Link, writer: ElfWriter) -> dict[OutputSection, NewSection]:
    """A table for each output that needs one. The symbols must have their `output_index`."""
    tables = {}
    for output in link.outputs:
        entries = RelocationWriter(link.layout, link.machine.has_addends)
        for section in output.inputs if output.header.type != c.SHT_NOBITS else []:
            if section.relocation_table is not None or link.options.relocatable:
                _copy(link, section, output.header, entries)
        if len(entries):
            header = output.header
            flags = c.SHF_INFO_LINK | header.flags & c.SHF_GROUP
            table = NewSection(entries.prefix + header.name, entries.section_type, flags)
            table.data, table.info = entries.build(), header.index
            table.alignment, table.entry_size = link.layout.bits // 8, entries.entry_size
            tables[output] = writer.add(table)
    return tables


def _copy(link: Link, section: InputSection, header: NewSection, entries: RelocationWriter) -> None:
    is_partial, offsets = link.options.relocatable, section.offsets
    stores_addends = is_partial and not link.machine.has_addends
    for relocation in section.relocations():
        offset = relocation.offset if offsets is None else offsets.translate(relocation.offset)
        if offset == DROPPED or not (relocation.type or is_partial):
            continue
        offset += section.address
        symbol = relocation.symbol
        home = symbol.section
        if home is None or (home.is_live and symbol.type != c.STT_SECTION):
            entries.add(offset, relocation.type, symbol.output_index, relocation.addend)
            continue
        if not home.is_live:
            # An offset into code would not follow the bytes through a later relaxation.
            may_shrink = is_partial and link.machine.shrinks_code and home.flags & c.SHF_EXECINSTR
            home = None if section.flags & c.SHF_ALLOC or may_shrink else twin_of(home)
        output = None if home is None else home.output
        if home is None or output is None or not output.header.index:
            if is_partial:
                _bury(link, section, relocation, header, offset)
            continue
        # The symbol of an output section has the section's own index.
        addend = home.address_of(symbol.value + relocation.addend) - output.header.address
        entries.add(offset, relocation.type, output.header.index, addend)
        if stores_addends and addend != relocation.addend:
            _store_addend(link, section, relocation, header, offset, addend)


def _bury(
    link: Link, section: InputSection, relocation: Relocation, header: NewSection, offset: int
) -> None:
    """Settle a reference to discarded bytes now, since the later link cannot."""
    kind = link.machine.kinds.get(relocation.type)
    if kind and relocation.offset + kind.size <= section.data_size:
        assert isinstance(header.data, bytearray)
        if kind.size and not section.flags & c.SHF_ALLOC:
            kind.write(header.data, offset, tombstone(section))


def _store_addend(
    link: Link,
    section: InputSection,
    relocation: Relocation,
    header: NewSection,
    offset: int,
    addend: int,
) -> None:
    from binutils.link.machines.i386_addends import field_size

    bits = 8 * field_size(relocation.type)
    if 0 < bits < 32 and not -(1 << bits - 1) <= addend < 1 << bits:
        where = place(section, relocation.offset)
        link.report.error(f"{where}: the addend {addend:#x} no longer fits in {bits} bits")
    assert isinstance(header.data, bytearray)
    header.data[offset : offset + bits // 8] = (addend % (1 << bits)).to_bytes(bits // 8, "little")
