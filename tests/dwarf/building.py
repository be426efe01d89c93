"""Small objects whose debug sections are spelled out byte by byte."""

import struct

from binutils.elf import constants as c
from binutils.elf.layout import layout_for
from binutils.elf.writer import ElfWriter, NewSection
from binutils.leb128 import encode_unsigned as uleb


def object_of(**sections):
    writer = ElfWriter(layout_for(64, False), c.EM_X86_64, c.ET_REL)
    for kind, data in sections.items():
        writer.add(NewSection(f".debug_{kind}", c.SHT_PROGBITS, 0, data))
    return bytes(writer.build())


def unit_of(*entries):
    """The sections of a DWARF 5 unit. An entry is a tag, then (attribute, form, bytes) rows."""
    table, body = b"", struct.pack("<HBBI", 5, 1, 8, 0)
    for code, (tag, *rows) in enumerate(entries, 1):
        fields = b"".join(uleb(attribute) + uleb(form) for attribute, form, _ in rows)
        table += uleb(code) + uleb(tag) + b"\0" + fields + b"\0\0"
        body += uleb(code) + b"".join(stored for _, _, stored in rows)
    return {"info": struct.pack("<I", len(body)) + body, "abbrev": table + b"\0"}
