"""An ELF file. Opening reads the file header; all else is read when first asked for."""

# Compiled by mypyc.

from typing import TYPE_CHECKING

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.headers import FileHeader, Section, Segment, read_sections, read_segments
from binutils.elf.image import Buffer, Image
from binutils.elf.layout import Layout, layout_for
from binutils.elf.relocations import Relocation, read_relocations
from binutils.elf.symbols import Symbol, attach_versions, read_symbols
from binutils.text import decode

if TYPE_CHECKING:
    from binutils.elf.dynamic import Dynamic
    from binutils.elf.versions import Versions


class ElfFile:
    def __init__(self, data: Buffer, diagnostics: Diagnostics) -> None:
        self.path = diagnostics.path
        self.diagnostics = diagnostics
        self.layout = _identify(data, self.path)
        self.bits = self.layout.bits
        self.big_endian = self.layout.big_endian
        self.image = Image(data, self.layout, diagnostics)
        self.header = FileHeader(self.image)
        self.machine = self.header.e_machine
        self._sections: list[Section] | None = None
        self._segments: list[Segment] | None = None
        self._symbols: dict[Section, list[Symbol]] = {}
        self._versions: Versions | None = None
        self._dynamic: Dynamic | None = None
        self._dynamic_relocations: list[Relocation] | None = None

    def __repr__(self) -> str:
        return f"<ElfFile {self.path!r}>"

    @property
    def warnings(self) -> list[str]:
        """The faults met so far."""
        return self.diagnostics.messages

    @property
    def is_relocatable(self) -> bool:
        return self.header.e_type == c.ET_REL

    @property
    def sections(self) -> list[Section]:
        if self._sections is None:
            self._sections = read_sections(self.image, self.header)
        return self._sections

    @property
    def segments(self) -> list[Segment]:
        if self._segments is None:
            self._segments = read_segments(self.image, self.header)
        return self._segments

    def section(self, name: str) -> Section | None:
        """The first section of this name."""
        for section in self.sections:
            if section.name == name:
                return section
        return None

    def section_of_type(self, section_type: int) -> Section | None:
        for section in self.sections:
            if section.type == section_type:
                return section
        return None

    def section_at(self, address: int) -> Section | None:
        """The section whose bytes are loaded at `address`."""
        for section in self.sections:
            is_loaded = section.flags & c.SHF_ALLOC and section.type != c.SHT_NOBITS
            if is_loaded and 0 <= address - section.address < section.size:
                return section
        return None

    def segment_of_type(self, segment_type: int) -> Segment | None:
        for segment in self.segments:
            if segment.type == segment_type:
                return segment
        return None

    def offset_of(self, address: int) -> int | None:
        """Where in the file the byte loaded at `address` lies."""
        for segment in reversed(self.segments):
            if segment.type == c.PT_LOAD and 0 <= address - segment.address < segment.file_size:
                return segment.offset + address - segment.address
        return None

    @property
    def symbols(self) -> list[Symbol]:
        """The entries of `.symtab`, the null one included."""
        return self.symbols_in(self.section_of_type(c.SHT_SYMTAB))

    @property
    def dynamic_symbols(self) -> list[Symbol]:
        """The entries of `.dynsym`, the null one included, with their versions."""
        return self.symbols_in(self.section_of_type(c.SHT_DYNSYM))

    def symbols_in(self, table: Section | None) -> list[Symbol]:
        if table is None or (table.type != c.SHT_SYMTAB and table.type != c.SHT_DYNSYM):
            return []
        symbols = self._symbols.get(table)
        if symbols is None:
            symbols = read_symbols(table, self.sections, self._extended_indexes(table))
            if table.type == c.SHT_DYNSYM:
                attach_versions(table, symbols, self._versions_for(table))
            self._symbols[table] = symbols
        return symbols

    def _extended_indexes(self, table: Section) -> list[int]:
        for section in self.sections:
            if section.type == c.SHT_SYMTAB_SHNDX and section.linked is table:
                return self.layout.record(schemas.word).values(section.raw())
        return []

    @property
    def versions(self) -> "Versions":
        from binutils.elf.versions import Versions

        if self._versions is None:
            self._versions = Versions(
                self.section_of_type(c.SHT_GNU_VERSYM),
                self.section_of_type(c.SHT_GNU_VERDEF),
                self.section_of_type(c.SHT_GNU_VERNEED),
            )
        return self._versions

    def _versions_for(self, table: Section) -> "Versions":
        from binutils.elf.versions import Versions

        dynamic = self.dynamic if table.index < 0 else None
        return Versions(*dynamic.version_tables()) if dynamic else self.versions

    @property
    def relocation_tables(self) -> list[Section]:
        """The REL and RELA sections. `relocations.read_relr` expands a RELR section."""
        return [s for s in self.sections if s.type == c.SHT_RELA or s.type == c.SHT_REL]

    def relocations_in(self, table: Section) -> list[Relocation]:
        return read_relocations(table, self.machine, self.symbols_in(table.linked))

    @property
    def dynamic_relocations(self) -> list[Relocation]:
        """Those of all the tables that refer to the dynamic symbols."""
        if self._dynamic_relocations is None:
            self._dynamic_relocations = []
            for table in self.relocation_tables:
                if table.linked is not None and table.linked.type == c.SHT_DYNSYM:
                    self._dynamic_relocations += self.relocations_in(table)
        return self._dynamic_relocations

    @property
    def dynamic(self) -> "Dynamic | None":
        if self._dynamic is None:
            offset, data = self._dynamic_entries()
            if data:
                from binutils.elf.dynamic import Dynamic

                self._dynamic = Dynamic(self.image, self.machine, self.segments, offset, data)
        return self._dynamic

    def _dynamic_entries(self) -> tuple[int, bytes]:
        segment = self.segment_of_type(c.PT_DYNAMIC)
        if segment is None:
            return 0, b""
        # A debug-only file keeps the program header of a table that it does not hold.
        for section in self.sections:
            if section.type == c.SHT_NOBITS and section.name == ".dynamic":
                return 0, b""
        return segment.offset, segment.data()

    @property
    def needed_libraries(self) -> list[str]:
        dynamic = self.dynamic
        if dynamic is None:
            return []
        return [dynamic.strings.get(value) for tag, value in dynamic.entries if tag == c.DT_NEEDED]

    @property
    def interpreter(self) -> str | None:
        segment = self.segment_of_type(c.PT_INTERP)
        return None if segment is None else decode(segment.data().partition(b"\0")[0])


def _identify(data: Buffer, path: str) -> Layout:
    ident = data[:6]
    if not ident:
        raise FormatError(path, "the file is empty")
    if not ident.startswith(c.ELF_MAGIC):
        raise FormatError(path, f"file format not recognized: it starts with {ident[:4].hex(' ')}")
    if len(ident) < 6:
        raise FormatError(path, f"the file ends inside its ELF header, after {len(data)} bytes")
    if ident[4] not in (1, 2):
        raise FormatError(path, f"the ELF class at offset 4 is {ident[4]}, neither 1 nor 2")
    if ident[5] not in (1, 2):
        raise FormatError(path, f"the byte order at offset 5 is {ident[5]}, neither 1 nor 2")
    layout = layout_for(32 * ident[4], ident[5] == 2)
    if len(data) < layout.record(schemas.file_header).size:
        raise FormatError(path, f"the file ends inside its ELF header, after {len(data)} bytes")
    return layout
