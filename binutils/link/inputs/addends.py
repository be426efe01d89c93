"""CREL tables hold their addends even on i386, whose outputs need them in the relocated bytes."""

from binutils.elf.file import ElfFile
from binutils.elf.relocations import read_relocations
from binutils.link.machines.i386_addends import field_size
from binutils.link.model import InputSection


def store_addends(elf: ElfFile, sections: list[InputSection]) -> None:
    symbols = elf.symbols
    for table in elf.relocation_tables:
        section = sections[table.info] if table.info < len(sections) else None
        if section is None or not section.is_live or section.relocation_table is None:
            continue
        data = bytearray(section.data)
        for entry in read_relocations(table, elf.machine, symbols):
            start, size = entry.offset, field_size(entry.type)
            # The scan reports those that lie outside.
            if entry.addend is not None and start + size <= len(data):
                data[start : start + size] = (entry.addend % 256**size).to_bytes(size, "little")
        section.data = bytes(data)
