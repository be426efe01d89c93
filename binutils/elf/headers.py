"""The file header, and the section and program header tables as they are written."""

# Compiled by mypyc.

from functools import partial
from typing import Any, Final

from binutils.elf import schemas
from binutils.elf.constants import (
    PN_XNUM,
    SHF_COMPRESSED,
    SHN_XINDEX,
    SHT_DYNSYM,
    SHT_NOBITS,
    SHT_STRTAB,
)
from binutils.elf.image import Image
from binutils.elf.strings import StringTable

NO_STRINGS: Final = "<no-strings>"

_SEGMENT_FIELDS: Final = (
    "p_type",
    "p_flags",
    "p_offset",
    "p_vaddr",
    "p_paddr",
    "p_filesz",
    "p_memsz",
    "p_align",
)


class FileHeader:
    """The `e_` fields are raw; the three counts after them have extended numbering applied."""

    def __init__(self, image: Image) -> None:
        record = image.layout.record(schemas.file_header)
        raw = image.data[: record.size].ljust(record.size, b"\0")
        self.size = record.size
        self.segment_entry_size = image.layout.record(schemas.program_header).size
        fields = record.unpack(raw)
        self.ident = raw[:16]
        self.ident_version: int = fields["ei_version"]
        self.os_abi: int = fields["ei_osabi"]
        self.abi_version: int = fields["ei_abiversion"]
        self.e_type: int = fields["e_type"]
        self.e_machine: int = fields["e_machine"]
        self.e_version: int = fields["e_version"]
        self.e_entry: int = fields["e_entry"]
        self.e_phoff: int = fields["e_phoff"]
        self.e_shoff: int = fields["e_shoff"]
        self.e_flags: int = fields["e_flags"]
        self.e_ehsize: int = fields["e_ehsize"]
        self.e_phentsize: int = fields["e_phentsize"]
        self.e_phnum: int = fields["e_phnum"]
        self.e_shentsize: int = fields["e_shentsize"]
        self.e_shnum: int = fields["e_shnum"]
        self.e_shstrndx: int = fields["e_shstrndx"]
        self.segment_count = self.e_phnum
        self.section_count = self.e_shnum
        self.section_names_index = self.e_shstrndx
        extended = self.e_phnum == PN_XNUM or self.e_shnum == 0 or self.e_shstrndx == SHN_XINDEX
        if extended and self.e_shoff:
            self._read_extended_numbers(image)

    def _read_extended_numbers(self, image: Image) -> None:
        record = image.layout.record(schemas.section_header)
        raw = image.read(self.e_shoff, record.size, "the first section header")
        if len(raw) < record.size:
            return
        first = record.unpack(raw)
        if self.e_phnum == PN_XNUM and first["sh_info"]:
            self.segment_count = first["sh_info"]
        if self.e_shnum == 0:
            self.section_count = first["sh_size"]
        if self.e_shstrndx == SHN_XINDEX:
            self.section_names_index = first["sh_link"]


class Section:
    """A section header, or a stand-in (index -1) for a table that the dynamic entries locate."""

    def __init__(self, image: Image, index: int, row: tuple[Any, ...]) -> None:
        self.image = image
        self.index = index
        self.name = ""
        self.name_offset: int = row[0]
        self.type: int = row[1]
        self.flags: int = row[2]
        self.address: int = row[3]
        self.offset: int = row[4]
        self.size: int = row[5]
        self.link: int = row[6]
        self.info: int = row[7]
        self.alignment: int = row[8]
        self.entry_size: int = row[9]
        self.linked: Section | None = None
        self.is_stand_in = False  # No header describes it.
        self.room = self.size  # How far a loader, which is told no size, could read.
        self._strings: StringTable | None = None

    def __repr__(self) -> str:
        return f"<Section {self.index} {self.name!r} at {self.address:#x}, {self.size} bytes>"

    def copy(self) -> "Section":
        head = (self.name_offset, self.type, self.flags, self.address, self.offset, self.size)
        tail = (self.link, self.info, self.alignment, self.entry_size)
        twin = Section(self.image, self.index, head + tail)
        twin.name, twin.linked = self.name, self.linked
        return twin

    @property
    def label(self) -> str:
        """How messages refer to it."""
        if self.index < 0 or self.is_stand_in:
            return f"table {self.name}"
        return f"section {self.index} '{self.name}'"

    @property
    def is_compressed(self) -> bool:
        return self.flags & SHF_COMPRESSED != 0 or self.name.startswith(".zdebug")

    def raw(self) -> bytes:
        """The bytes as they lie in the file."""
        if self.type == SHT_NOBITS:
            return b""
        if self.offset + self.size <= self.image.size:
            return self.image.data[self.offset : self.offset + self.size]
        return self.image.read(self.offset, self.size, self.label)

    def data(self) -> bytes:
        """The contents, decompressed if need be."""
        if not self.is_compressed:
            return self.raw()
        from binutils.elf.compression import decompress

        return decompress(self)

    def table(self, entry_size: int, first: int = 0, count: int = -1) -> bytes:
        """The contents as an array of entries of this size, with a warning if they are not."""
        if self.size and self.entry_size != entry_size:
            self.image.warn(f"{self.label} has entry size {self.entry_size}, not {entry_size}")
        if self.size % entry_size:
            self.image.warn(f"{self.label} ends in the middle of an entry")
        if count < 0:
            return self.raw()
        start = min(self.size, first * entry_size)
        size = min(self.size - start, count * entry_size)
        return self.image.read(self.offset + start, size, self.label)

    def strings(self) -> StringTable:
        """The contents as a string table."""
        if self._strings is None:
            beyond = partial(self.image.read, self.offset, self.room, self.label)
            self._strings = StringTable(
                self.raw(),
                self.label,
                self.image.diagnostics,
                beyond if self.room > self.size else None,
            )
        return self._strings

    def linked_strings(self) -> StringTable:
        """The string table that `sh_link` names; an empty one, with a warning, if it is none."""
        if self.linked is not None and self.linked.type == SHT_STRTAB:
            return self.linked.strings()
        # U-Boot discards the strings of a table that holds the null symbol alone.
        is_idle = self.type == SHT_DYNSYM and self.size == self.entry_size and self.link == 0
        if not is_idle:
            self.image.warn(f"{self.label} links to section {self.link}, which is no string table")
        data = b"\0" if is_idle else b""
        return StringTable(data, f"the strings of {self.label}", self.image.diagnostics)


class Segment:
    def __init__(self, image: Image, index: int, row: tuple[Any, ...]) -> None:
        self.image = image
        self.index = index
        self.type: int = row[0]
        self.flags: int = row[1]
        self.offset: int = row[2]
        self.address: int = row[3]
        self.physical_address: int = row[4]
        self.file_size: int = row[5]
        self.memory_size: int = row[6]
        self.alignment: int = row[7]

    def __repr__(self) -> str:
        return f"<Segment {self.index} type {self.type:#x} at {self.address:#x}>"

    @property
    def label(self) -> str:
        return f"segment {self.index}"

    def data(self) -> bytes:
        """The bytes that the file holds for it."""
        return self.image.read(self.offset, self.file_size, self.label)

    def part(self, address: int, offset: int, file_size: int, memory_size: int) -> "Segment":
        place = (offset, address, address, file_size, memory_size)
        return Segment(self.image, self.index, (self.type, self.flags, *place, self.alignment))


def _read_table(image: Image, what: str, offset: int, count: int, stated: int, size: int) -> bytes:
    if count == 0:
        return b""
    if offset == 0:
        image.warn(f"the file header counts {count} {what}s but gives no offset for them")
        return b""
    if stated != size:
        image.warn(f"the file header says a {what} has {stated} bytes, not {size}")
    return image.read(offset, count * size, f"the {what} table")


def read_segments(image: Image, header: FileHeader) -> list[Segment]:
    record = image.layout.record(schemas.program_header)
    count, stated = header.segment_count, header.e_phentsize
    table = _read_table(image, "program header", header.e_phoff, count, stated, record.size)
    return [Segment(image, i, row) for i, row in enumerate(record.rows(table, _SEGMENT_FIELDS))]


def read_sections(image: Image, header: FileHeader) -> list[Section]:
    record = image.layout.record(schemas.section_header)
    count, stated = header.section_count, header.e_shentsize
    table = _read_table(image, "section header", header.e_shoff, count, stated, record.size)
    sections = [Section(image, i, row) for i, row in enumerate(record.rows(table))]
    names: StringTable | None = None
    if 0 < header.section_names_index < len(sections):
        holder = sections[header.section_names_index]
        what = "the section name table"
        names = StringTable(image.read(holder.offset, holder.size, what), what, image.diagnostics)
    elif sections and header.section_names_index:
        image.warn(f"section names are said to be in missing section {header.section_names_index}")
    for section in sections:
        section.name = NO_STRINGS if names is None else names.get(section.name_offset)
        if 0 < section.link < len(sections):
            section.linked = sections[section.link]
    return sections
