"""An ELF file. Opening reads the file header; all else is read when first asked for."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Literal

from binutils.diagnostics import Diagnostics
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.address_space import AddressSpace
from binutils.elf.headers import FileHeader, Section, Segment, read_sections, read_segments
from binutils.elf.identify import identify
from binutils.elf.image import Buffer, Image
from binutils.elf.relocations import Relocation, read_relocations
from binutils.elf.symbols import Symbol, attach_versions, read_symbols
from binutils.text import c_string

if TYPE_CHECKING:
    from binutils.elf.dynamic import Dynamic
    from binutils.elf.versions import Versions


class ElfFile:
    def __init__(self, data: Buffer, diagnostics: Diagnostics) -> None:
        self.path = diagnostics.path
        self.diagnostics = diagnostics
        self.layout = identify(data, diagnostics)
        self.bits = self.layout.bits
        self.big_endian = self.layout.big_endian
        self.byte_order: Literal["big", "little"] = "big" if self.big_endian else "little"
        self.image = Image(data, self.layout, diagnostics)
        self.header = FileHeader(self.image)
        self.machine = self.header.e_machine
        self.raw_format = ""  # Or "binary", "ihex" or "srec", for an image that only poses as ELF.
        self._written_sections: list[Section] | None = None
        self._sections: list[Section] | None = None
        self._is_corrected = False
        self._is_rebuilt = False  # Nothing of the written sections is left.
        self._address_space: AddressSpace | None = None
        self._segments: list[Segment] | None = None
        self._symbols: dict[Section, list[Symbol]] = {}
        self._joined_symbols: list[Symbol] = []
        self._versions: Versions | None = None
        self._dynamic: Dynamic | None = None
        self._expanded: dict[Section, Section] = {}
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
    def is_program(self) -> bool:
        """Whether it is meant to be started, as opposed to a library, an object or a core."""
        if self.header.e_type != c.ET_DYN:
            return self.header.e_type == c.ET_EXEC
        flags = (self.dynamic.get(c.DT_FLAGS_1) or 0) if self.dynamic else 0
        return flags & c.DF_1_PIE != 0 or self.segment_of_type(c.PT_INTERP) is not None

    @property
    def written_sections(self) -> list[Section]:
        """The section header table, true or not."""
        if self._written_sections is None:
            self._written_sections = read_sections(self.image, self.header)
        return self._written_sections

    @property
    def sections(self) -> list[Section]:
        """The sections as the loader's view corrects them; for a sound file, as written."""
        return self.check_sections() if self._sections is None else self._sections

    def check_sections(self) -> list[Section]:
        """Hold the section headers against the segments now, and report what disagrees."""
        if self._sections is None:
            self._sections = self._reconcile() if self._is_loaded() else self.written_sections
        return self._sections

    def release(self) -> None:
        """Let go of the sections and symbols read so far. A linker holds thousands of files."""
        for section in self._written_sections or []:
            section.linked = None
        self._written_sections = self._sections = None
        self._symbols = {}
        self._expanded.clear()

    def with_sections(self, sections: list[Section]) -> "ElfFile":
        """The same bytes as if these were their section headers. Its warnings are its own."""
        twin = ElfFile(self.image.data, Diagnostics(self.path))
        twin._written_sections = [section.copy() for section in sections]
        for section in twin._written_sections:
            section.image = twin.image
        return twin

    @property
    def disagreements(self) -> list[str]:
        """Where the file's description of itself differs from what the loader would use."""
        self.check_sections()
        return self.diagnostics.disagreements

    @property
    def has_corrected_sections(self) -> bool:
        self.check_sections()
        return self._is_corrected

    def _is_loaded(self) -> bool:
        is_linked = self.header.e_type == c.ET_EXEC or self.header.e_type == c.ET_DYN
        return is_linked and len(self.address_space.loads) > 0 and not self.is_debug_only

    def _reconcile(self) -> list[Section]:
        from binutils.elf.loader.view import reconcile

        draft = reconcile(self)
        for cause in draft.disagreements:
            self.diagnostics.disagree(cause)
        self._is_corrected = len(draft.disagreements) > 0
        self._is_rebuilt = draft.from_scratch
        return draft.sections

    @property
    def is_debug_only(self) -> bool:
        """Whether it keeps the headers of a program whose contents were left out."""
        for section in self.written_sections:
            if section.type == c.SHT_NOBITS and section.flags & c.SHF_WRITE == 0:
                from binutils.elf.loader.debug_only import is_debug_only

                return is_debug_only(self)
        return False

    @property
    def address_space(self) -> AddressSpace:
        if self._address_space is None:
            self._address_space = AddressSpace(self.segments, self.image.size, self.machine)
        return self._address_space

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
        place = self.address_space.locate(address)
        return None if place is None else place.offset

    @property
    def symbols(self) -> list[Symbol]:
        """The entries of `.symtab`, the null one included."""
        return self._joined_symbols or self.symbols_in(self.section_of_type(c.SHT_SYMTAB))

    def adopt_symbols(self, debug_file: "ElfFile") -> None:
        """Add to `symbols` copies of another file's, in this one's sections of the same names."""
        sections, theirs = {it.name: it for it in self.sections}, debug_file.symbols
        joined = list(self.symbols or theirs[:1])
        for it in theirs[1:]:
            info = it.binding << 4 | it.type
            copy = Symbol(len(joined), it.name, it.value, it.size, info, it.other, it.shndx)
            if it.section is not None:
                copy.section = sections.get(it.section.name, it.section)
                copy.section_index = copy.section.index
            joined.append(copy)
        self._joined_symbols = joined

    @property
    def dynamic_symbols(self) -> list[Symbol]:
        """The entries of `.dynsym`, the null one included, with their versions."""
        return self.symbols_in(self.section_of_type(c.SHT_DYNSYM))

    def symbols_in(self, table: Section | None) -> list[Symbol]:
        if table is None or (table.type != c.SHT_SYMTAB and table.type != c.SHT_DYNSYM):
            return []
        symbols = self._symbols.get(table)
        if symbols is None:
            extended = self._extended_indexes(table)
            symbols = read_symbols(table, [] if self._is_rebuilt else self.sections, extended)
            if self._is_corrected:
                from binutils.elf.loader.symbols import find_sections_by_address

                find_sections_by_address(symbols, self.sections)
            if table.type == c.SHT_DYNSYM:
                attach_versions(table, symbols, self._versions_for(table))
                if self.dynamic is not None:
                    from binutils.elf.loader.symbols import unmask_imports

                    unmask_imports(table, symbols, self.dynamic)
            self._symbols[table] = symbols
        return symbols

    def symbols_in_use(self, indexes: set[int]) -> list[Symbol]:
        """An object's `symbols`, with the null one for each temporary label not in `indexes`."""
        table = self.section_of_type(c.SHT_SYMTAB)
        if table is None:
            return []
        return read_symbols(table, self.sections, self._extended_indexes(table), indexes)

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
        """The REL, RELA and expanded CREL sections. `relocations.read_relr` reads RELR."""
        types = (c.SHT_RELA, c.SHT_REL, c.SHT_CREL)
        return [self.expanded(s) for s in self.sections if s.type in types]

    def expanded(self, table: Section) -> Section:
        """A CREL section as a REL or RELA one, and any other as it is."""
        if table.type != c.SHT_CREL:
            return table
        if table not in self._expanded:
            from binutils.elf.compact_relocations import expand

            self._expanded[table] = expand(table)
        return self._expanded[table]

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
            segment = self._dynamic_segment()
            if segment is not None:
                from binutils.elf.dynamic import Dynamic

                space, written = self.address_space, self.written_sections
                self._dynamic = Dynamic(self.image, self.machine, space, segment, written)
        return self._dynamic

    def _dynamic_segment(self) -> Segment | None:
        # Of several, the loader keeps the last.
        for segment in reversed(self.segments):
            if segment.type == c.PT_DYNAMIC:
                is_held = segment.file_size > 0 or self.offset_of(segment.address) is not None
                return segment if is_held and not self.is_debug_only else None
        return None

    @property
    def needed_libraries(self) -> list[str]:
        dynamic = self.dynamic
        if dynamic is None:
            return []
        return [dynamic.strings.get(value) for tag, value in dynamic.entries if tag == c.DT_NEEDED]

    @property
    def interpreter(self) -> str | None:
        segment = self.segment_of_type(c.PT_INTERP)
        if segment is None or self.is_debug_only:
            return None
        longest = min(segment.file_size, 4096)  # Linux takes no longer path.
        return c_string(self.image.read(segment.offset, longest, segment.label))
