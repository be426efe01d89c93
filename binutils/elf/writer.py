"""The one ELF writer: sections and segments in, the bytes of a file out.

Sections are numbered in the order in which they are added. One that is loaded comes with its
offset; the writer places the others after those.
"""

from typing import Final

from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.layout import Layout
from binutils.elf.table_writers import StringWriter, SymbolWriter

UNPLACED: Final = -1
MAX_FILE_SIZE: Final = 1 << 32  # The file is built in memory.

Part = bytes | bytearray

_NEEDS_SYMBOLS: Final = (c.SHT_REL, c.SHT_RELA, c.SHT_GROUP)
_TABLE_NAMES: Final = (".symtab", ".strtab", ".shstrtab")


class NewSection:
    """`size` counts only where it exceeds the data: in a NOBITS section, or for zeros."""

    def __init__(
        self,
        name: str,
        type: int,
        flags: int = 0,
        data: bytes | bytearray = b"",
        alignment: int = 1,
        entry_size: int = 0,
    ) -> None:
        self.name = name
        self.type = type
        self.flags = flags
        self.data = data
        self.alignment = alignment
        self.entry_size = entry_size
        self.size = 0
        self.address = 0
        self.offset = UNPLACED
        self.link = 0
        self.info = 0
        self.index = 0


class NewSegment:
    def __init__(self, type: int, flags: int, alignment: int) -> None:
        self.type = type
        self.flags = flags
        self.alignment = alignment
        self.offset = 0
        self.address = 0
        self.physical_address = 0
        self.file_size = 0
        self.memory_size = 0
        self.anchor: NewSection | None = None  # It lies wherever this section is placed.


def align_up(value: int, alignment: int) -> int:
    return value + -value % alignment if alignment > 1 else value


def headers_size(layout: Layout, segment_count: int) -> int:
    """The room that the file header and the program headers take at the start of a file."""
    entry = layout.record(schemas.program_header).size
    return layout.record(schemas.file_header).size + segment_count * entry


class ElfWriter:
    def __init__(self, layout: Layout, machine: int, file_type: int, flags: int = 0) -> None:
        self.layout = layout
        self.machine = machine
        self.file_type = file_type
        self.flags = flags
        self.os_abi = 0
        self.abi_version = 0
        self.entry = 0
        self.sections = [NewSection("", c.SHT_NULL, alignment=0)]
        self.segments: list[NewSegment] = []
        self.unlisted: list[NewSection] = []  # Placed bytes that get no section header.
        self.name_order: list[str] = []  # Names that are to come first in `.shstrtab`.
        # If set, the program headers lie there already, among the unlisted bytes.
        self.segments_offset = 0

    def add(self, section: NewSection) -> NewSection:
        section.index = len(self.sections)
        self.sections.append(section)
        return section

    def add_symbols(self, symbols: SymbolWriter) -> None:
        """Add `.symtab` and its companions, and link the sections so far that need it."""
        word = self.layout.bits // 8
        size = self.layout.record(schemas.symbol).size
        table = self.add(NewSection(".symtab", c.SHT_SYMTAB, 0, symbols.build(), word, size))
        table.info = symbols.local_count
        for section in self.sections:
            if section.type in _NEEDS_SYMBOLS and not section.link:
                section.link = table.index
        if indexes := symbols.extended_indexes():
            extended = NewSection(".symtab_shndx", c.SHT_SYMTAB_SHNDX, 0, indexes, 4, 4)
            self.add(extended).link = table.index
        table.link = self.add(NewSection(".strtab", c.SHT_STRTAB, 0, symbols.strings.build())).index

    def build(self) -> bytearray:
        return bytearray().join(self.parts())

    def parts(self) -> list[Part]:
        """The file in pieces, each section's `data` among them. It can be called only once."""
        name_offsets = self._add_section_names()
        table_offset = align_up(self._place_sections(), self.layout.bits // 8)
        if table_offset >= MAX_FILE_SIZE:
            raise BinutilsError(f"the output would have {table_offset} bytes; the limit is 4 GiB")
        segments = b"" if self.segments_offset else self._program_headers()
        parts: list[Part] = [self._file_header(table_offset) + segments]
        end = len(parts[0])
        stored = [s for s in self.unlisted + self.sections if s.data and s.type != c.SHT_NOBITS]
        for section in sorted(stored, key=lambda section: section.offset):
            gap = section.offset - end
            # Sections overlap only where the user has turned the check off.
            parts += [bytes(gap), section.data] if gap >= 0 else [section.data[-gap:]]
            end = max(end, section.offset + len(section.data))
        return [*parts, bytes(table_offset - end), self._section_headers(name_offsets)]

    def _add_section_names(self) -> list[int]:
        table = self.add(NewSection(".shstrtab", c.SHT_STRTAB))
        names = StringWriter(share_endings=True)
        tables_first = [s.name for s in self.sections[-4:] if s.name in _TABLE_NAMES]
        names.add_all(tables_first + self.name_order)
        names.add_all([s.name for s in self.sections if s.type != c.SHT_GROUP])
        numbers = names.add_all([section.name for section in self.sections])
        table.data = names.build()
        return names.offsets(numbers)

    def _place_sections(self) -> int:
        """Give each section its size and offset, and return where the last one ends."""
        end = headers_size(self.layout, len(self.segments))
        for segment in self.segments:
            end = max(end, segment.offset + segment.file_size if segment.file_size else 0)
        end = max([end, *[part.offset + len(part.data) for part in self.unlisted]])
        contents: list[NewSection] = []
        relocations: list[NewSection] = []
        for section in self.sections[1:]:
            section.size = max(section.size, len(section.data))
            if section.offset == UNPLACED:
                is_relocation = section.type == c.SHT_REL or section.type == c.SHT_RELA
                (relocations if is_relocation else contents).append(section)
            elif section.type != c.SHT_NOBITS:
                end = max(end, section.offset + section.size)
        # This is GNU's order, so that equal objects are equal files.
        for section in contents[:-1] + relocations + contents[-1:]:
            section.offset = end = align_up(end, section.alignment)
            end += 0 if section.type == c.SHT_NOBITS else section.size
        self.sections[0].offset = 0
        for segment in self.segments:
            if segment.anchor is not None:
                segment.offset = segment.anchor.offset
        return end

    def _file_header(self, table_offset: int) -> bytes:
        """Counts that are too big for this header move to the first section header."""
        layout, first, count = self.layout, self.sections[0], len(self.sections)
        first.size = count if count >= c.SHN_LORESERVE else 0
        first.link = count - 1 if count > c.SHN_LORESERVE else 0
        first.info = len(self.segments) if len(self.segments) >= c.PN_XNUM else 0
        record = layout.record(schemas.file_header)
        return record.pack(
            ei_magic=c.ELF_MAGIC,
            ei_class=layout.bits // 32,
            ei_data=2 if layout.big_endian else 1,
            ei_version=1,
            ei_osabi=self.os_abi,
            ei_abiversion=self.abi_version,
            ei_pad=bytes(7),
            e_type=self.file_type,
            e_machine=self.machine,
            e_version=1,
            e_entry=self.entry,
            e_phoff=self.segments_offset or (record.size if self.segments else 0),
            e_shoff=table_offset,
            e_flags=self.flags,
            e_ehsize=record.size,
            e_phentsize=layout.record(schemas.program_header).size if self.segments else 0,
            e_phnum=min(len(self.segments), c.PN_XNUM),
            e_shentsize=layout.record(schemas.section_header).size,
            e_shnum=0 if first.size else count,
            e_shstrndx=c.SHN_XINDEX if first.link else count - 1,
        )

    def _program_headers(self) -> bytes:
        segments = self.segments
        return self.layout.record(schemas.program_header).build_table(
            p_type=[s.type for s in segments],
            p_flags=[s.flags for s in segments],
            p_offset=[s.offset for s in segments],
            p_vaddr=[s.address for s in segments],
            p_paddr=[s.physical_address for s in segments],
            p_filesz=[s.file_size for s in segments],
            p_memsz=[s.memory_size for s in segments],
            p_align=[s.alignment for s in segments],
        )

    def _section_headers(self, name_offsets: list[int]) -> bytes:
        sections = self.sections
        return self.layout.record(schemas.section_header).build_table(
            sh_name=name_offsets,
            sh_type=[s.type for s in sections],
            sh_flags=[s.flags for s in sections],
            sh_addr=[s.address for s in sections],
            sh_offset=[s.offset for s in sections],
            sh_size=[s.size for s in sections],
            sh_link=[s.link for s in sections],
            sh_info=[s.info for s in sections],
            sh_addralign=[s.alignment for s in sections],
            sh_entsize=[s.entry_size for s in sections],
        )
