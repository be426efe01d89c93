"""A firmware image, raw or in hex records, dressed as an ELF file so that the views can show it."""

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.hex_records import HexFile
from binutils.elf.image import Buffer, Image
from binutils.elf.layout import layout_for


def wrap_raw(data: Buffer, form: str, diagnostics: Diagnostics, big_endian: bool) -> ElfFile:
    """A file of no machine. A section's `info` is where in the file its hex records start."""
    if not len(data):
        raise FormatError(diagnostics.path, "the file is empty")
    record = layout_for(64, big_endian).record(schemas.file_header)
    fields: dict[str, object] = dict.fromkeys(record.fields, 0)
    fields |= {"ei_magic": c.ELF_MAGIC, "ei_class": 2, "ei_data": 1 + big_endian, "ei_pad": 0}
    elf = ElfFile(record.build(**fields), diagnostics)
    elf.raw_format = form
    if form == "binary":
        _add_section(elf, ".data", 0, data)
        return elf
    records = HexFile(data, form, diagnostics.path)
    elf.header.e_entry = records.entry
    for number, chunk in enumerate(records.chunks):
        _add_section(elf, f".sec{number + 1}", chunk.address, bytes(chunk.data))
        elf.sections[-1].info = records.offsets[number]
    return elf


def _add_section(elf: ElfFile, name: str, address: int, data: Buffer) -> None:
    elf.image = Image(data, elf.layout, elf.diagnostics)
    row = 0, c.SHT_PROGBITS, c.SHF_ALLOC | c.SHF_WRITE, address, 0, len(data), 0, 0, 1, 0
    elf.sections.append(Section(elf.image, len(elf.sections), row))
    elf.sections[-1].name = name
