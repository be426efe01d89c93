"""Raw bytes, such as a firmware image, dressed as an ELF file so that every view can show them."""

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.image import Buffer, Image
from binutils.elf.layout import layout_for


def wrap_raw(data: Buffer, diagnostics: Diagnostics, big_endian: bool) -> ElfFile:
    """A file of no machine whose one section, `.data`, is all of `data`."""
    if not len(data):
        raise FormatError(diagnostics.path, "the file is empty")
    record = layout_for(64, big_endian).record(schemas.file_header)
    fields: dict[str, object] = dict.fromkeys(record.fields, 0)
    fields |= {"ei_magic": c.ELF_MAGIC, "ei_class": 2, "ei_data": 1 + big_endian, "ei_pad": 0}
    elf = ElfFile(record.build(**fields), diagnostics)
    elf.image = Image(data, elf.layout, elf.diagnostics)
    flags = c.SHF_ALLOC | c.SHF_WRITE
    section = Section(elf.image, 0, (0, c.SHT_PROGBITS, flags, 0, 0, len(data), 0, 0, 1, 0))
    section.name = ".data"
    elf.sections.append(section)
    return elf
