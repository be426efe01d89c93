"""Putting the output file together: its header, its sections and its symbol table."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from binutils.elf import constants as c
from binutils.elf.writer import MAX_FILE_SIZE, ElfWriter, Part
from binutils.link import background
from binutils.link.contents import describe_table, os_abi
from binutils.link.model import DEFINED
from binutils.link.output_symbols import SymbolTableBuilder
from binutils.link.state import Link
from binutils.numerals import c_number


def number_sections(link: Link) -> ElfWriter:
    options = link.options
    file_type = c.ET_DYN if options.is_position_independent else c.ET_EXEC
    file_type = c.ET_REL if options.relocatable else file_type
    writer = ElfWriter(link.layout, link.machine.elf_machine, file_type, link.flags)
    writer.segments = link.segments
    for output in link.outputs:
        writer.add(output.header)
    for output in link.outputs:
        describe_table(output)
    return writer


@contextmanager
def making_room(link: Link) -> Iterator[None]:
    """Afterwards each output holds zeros. The system is slow to hand out so much fresh memory."""
    headers = [output.header for output in link.outputs if output.header.type != c.SHT_NOBITS]
    if sum(header.size for header in headers) >= MAX_FILE_SIZE:
        largest = max(headers, key=lambda header: header.size)
        raise link.report.fatal(
            f"the output would be over the limit of 4 GiB: {largest.name} has {largest.size} bytes"
        )
    large = [header for header in headers if header.size >= background.LARGE]
    large.sort(key=lambda header: -header.size)
    finish_clearing = background.begin([partial(_zeros, header.size) for header in large])
    yield
    cleared = dict(zip(large, finish_clearing(), strict=True))
    for header in headers:
        header.data = cleared[header] if header in cleared else bytearray(header.size)


def _zeros(size: int) -> bytearray:
    """Unlike `bytearray(size)`, a large join lets other threads run."""
    block = bytes(1 << 16)
    count, rest = divmod(size, len(block))
    return bytearray().join([block] * count + [block[:rest]])


def add_symbol_table(link: Link, writer: ElfWriter) -> None:
    """One that relocations refer to waits for `finish`, since applying them may change them."""
    writer.os_abi = os_abi(link)
    if not link.options.emit_relocations and link.options.strip != "all":
        writer.add_symbols(SymbolTableBuilder(link).build())


def finish(link: Link, writer: ElfWriter) -> list[Part]:
    writer.entry = _entry_address(link)
    if link.options.emit_relocations:
        from binutils.link.relocations.copying import add_relocation_tables, named_symbols

        symbols = SymbolTableBuilder(link, named_symbols(link)).build()
        add_relocation_tables(link, writer)
        writer.add_symbols(symbols)
    compress_debug_sections(link)
    return writer.parts()


def compress_debug_sections(link: Link) -> None:
    if method := link.options.compress_debug:
        from binutils.elf.compression_writer import compress

        for output in link.outputs:
            if output.header.name.startswith(".debug_"):
                compress(output.header, link.layout, method)


def _entry_address(link: Link) -> int:
    name = link.entry_name()
    symbol = link.symbols.get(name)
    if symbol is not None and symbol.kind == DEFINED and not symbol.is_discarded:
        return symbol.address & (1 << link.layout.bits) - 1
    if name[0].isdigit():
        address = c_number(name)
        if address is None or address >> link.layout.bits:
            link.report.error(f"the entry point {name} is not an address on this machine")
            return 0
        return address
    if link.options.shared and not link.options.entry:
        return 0
    from binutils.link.hints import not_global

    if note := not_global(link, name):
        link.report.warn(f"{name}: {note}")
    for output in link.outputs:
        if output.header.name == ".text":
            address = output.header.address
            digits = f"{address:x}".zfill(link.layout.bits // 4)
            link.report.warn(f"cannot find entry symbol {name}; defaulting to {digits}")
            return address
    link.report.warn(f"cannot find entry symbol {name}; not setting start address")
    return 0
