"""From the laid-out sections to the bytes of the output."""

# Compiled by mypyc.

from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.elf.writer import MAX_FILE_SIZE, ElfWriter
from binutils.link.model import DEFINED, InputSection, OutputSection
from binutils.link.symbol_table import SymbolTableBuilder

if TYPE_CHECKING:
    from binutils.link.state import Link


def number_sections(link: "Link") -> ElfWriter:
    options = link.options
    file_type = c.ET_DYN if options.is_position_independent else c.ET_EXEC
    file_type = c.ET_REL if options.relocatable else file_type
    writer = ElfWriter(link.layout, link.machine.elf_machine, file_type, link.flags)
    writer.segments = link.segments
    for output in link.outputs:
        writer.add(output.header)
    for output in link.outputs:
        _describe_table(output)
    return writer


def _describe_table(output: OutputSection) -> None:
    header = output.header
    entry_size = -1
    for section in output.inputs:
        if section.size or section.holder is not None:
            entry_size = section.entry_size if entry_size in (-1, section.entry_size) else 0
        header.link = header.link or _index_of(section.link)
        header.info = header.info or _index_of(section.info_link) or section.info
    header.entry_size = max(entry_size, 0)
    if not header.entry_size:
        header.flags &= ~(c.SHF_MERGE | c.SHF_STRINGS)


def _index_of(section: InputSection | None) -> int:
    output = None if section is None else section.output
    return 0 if output is None else output.header.index


def gather_contents(link: "Link") -> None:
    outputs = [output for output in link.outputs if output.header.type != c.SHT_NOBITS]
    if sum([output.header.size for output in outputs]) >= MAX_FILE_SIZE:
        largest = max(outputs, key=_size).header
        raise link.report.fatal(
            f"the output would be over the limit of 4 GiB: {largest.name} has {largest.size} bytes"
        )
    for output in outputs:
        header = output.header
        data = header.data = bytearray(header.size)
        nops, end = link.machine.nops if header.flags & c.SHF_EXECINSTR else [], 0
        for section in output.inputs:
            start = section.address - header.address
            if nops and start > end:
                count, rest = divmod(start - end, len(nops))
                data[end:start] = nops[-1] * count + (nops[rest - 1] if rest else b"")
            if section.size:
                data[start : start + len(section.data)] = section.data
            end = start + section.size


def _size(output: OutputSection) -> int:
    return output.header.size


def finish(link: "Link", writer: ElfWriter) -> bytearray:
    writer.entry = _entry_address(link)
    writer.os_abi = os_abi(link)
    if link.options.emit_relocations:
        from binutils.link.relocations.copying import add_relocation_tables, named_symbols

        symbols = SymbolTableBuilder(link, named_symbols(link)).build()
        add_relocation_tables(link, writer)
        writer.add_symbols(symbols)
    elif link.options.strip != "all":
        writer.add_symbols(SymbolTableBuilder(link).build())
    compress_debug_sections(link)
    return writer.build()


def compress_debug_sections(link: "Link") -> None:
    if method := link.options.compress_debug:
        from binutils.elf.compression_writer import compress

        for output in link.outputs:
            if output.header.name.startswith(".debug_"):
                compress(output.header, link.layout, method)


def os_abi(link: "Link") -> int:
    """Only GNU's ABI has indirect functions and unique symbols."""
    for file in link.objects:
        for symbol in file.symbols:
            is_special = symbol.type == c.STT_GNU_IFUNC or symbol.binding == c.STB_GNU_UNIQUE
            if is_special and symbol.kind == DEFINED and not symbol.is_discarded:
                return c.ELFOSABI_GNU
    return 0


def _entry_address(link: "Link") -> int:
    name = link.entry_name()
    symbol = link.symbols.get(name)
    if symbol is not None and symbol.kind == DEFINED and not symbol.is_discarded:
        return symbol.address & (1 << link.layout.bits) - 1
    if name[0].isdigit():
        try:
            address = int(name, 8 if name[0] == "0" and name.isdigit() else 0)
        except ValueError:
            address = -1
        if not 0 <= address < 1 << link.layout.bits:
            link.report.error(f"the entry point {name} is not an address on this machine")
        return address % (1 << link.layout.bits)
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
