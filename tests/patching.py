"""Copies of fixtures with chosen fields changed."""

import binutils
from binutils.elf import constants as c
from binutils.elf import schemas
from tests.support import FIXTURES


class Patch:
    """Methods change `data` and return the patch. `elf` stays the file as it was."""

    def __init__(self, source):
        self.data = bytearray((FIXTURES / "bin" / source).read_bytes())
        self.elf = binutils.open_elf(self.data)

    def put(self, offset, raw):
        self.data[offset : offset + len(raw)] = raw
        return self

    def record(self, schema, offset, **fields):
        record = self.elf.layout.record(schema)
        return self.put(offset, record.build(**record.unpack(bytes(self.data), offset) | fields))

    def header(self, **fields):
        return self.record(schemas.file_header, 0, **fields)

    def section(self, name, **fields):
        header = self.elf.header
        offset = header.e_shoff + self.elf.section(name).index * header.e_shentsize
        return self.record(schemas.section_header, offset, **fields)

    def segment(self, kind, **fields):
        header = self.elf.header
        offset = header.e_phoff + self.elf.segment_of_type(kind).index * header.e_phentsize
        return self.record(schemas.program_header, offset, **fields)

    def dynamic(self, tag, **fields):
        position = [entry[0] for entry in self.elf.dynamic.entries].index(tag)
        offset = self.elf.dynamic.offset + position * self.elf.bits // 4
        return self.record(schemas.dynamic_entry, offset, **fields)

    def symbol(self, name, table=".dynsym", **fields):
        section = self.elf.section(table)
        index = next(s.index for s in self.elf.symbols_in(section) if s.name == name)
        return self.record(schemas.symbol, section.offset + index * section.entry_size, **fields)

    def move(self, name, contents, **fields):
        """Append new contents, and point a section's header at them."""
        offset = len(self.data)
        self.data += contents
        return self.section(name, sh_offset=offset, sh_size=len(contents), **fields)

    def cut(self, size):
        del self.data[size:]
        return self

    def without_section_headers(self):
        loads = [s for s in self.elf.segments if s.type == c.PT_LOAD]
        self.header(e_shoff=0, e_shnum=0, e_shstrndx=0)
        return self.cut(max(load.offset + load.file_size for load in loads))

    def open(self):
        return binutils.open_elf(self.data)

    def save(self, folder):
        path = folder / "patched"
        path.write_bytes(self.data)
        return path
