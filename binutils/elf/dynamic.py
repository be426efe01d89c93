"""The dynamic entries, and the tables they locate without any help from section headers."""

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.address_space import AddressSpace
from binutils.elf.hashes import GnuHash
from binutils.elf.headers import Section, Segment
from binutils.elf.image import Image
from binutils.elf.strings import StringTable

MAX_ENTRIES = 1 << 16

_READ_SIZE = 1024


class Dynamic:
    """Each table comes as a stand-in `Section`, so that the readers of sections serve it too."""

    def __init__(
        self,
        image: Image,
        machine: int,
        space: AddressSpace,
        segment: Segment,
        written_sections: list[Section],
    ) -> None:
        self.machine = machine
        self.address = segment.address
        self._image = image
        self._space = space
        self._written_sections = written_sections
        # The loader goes by the address, and reads up to DT_NULL whatever the segment's size.
        place = space.locate(segment.address)
        self.offset = place.offset if place else segment.offset
        if self.offset != segment.offset:
            image.diagnostics.disagree(
                f"PT_DYNAMIC is at offset {segment.offset:#x} by its header, "
                f"but its address is loaded from {self.offset:#x}"
            )
        # (tag, value) pairs, with the closing DT_NULL.
        self.entries = self._read_entries(place.reach if place else segment.file_size)
        size = len(self.entries) * image.layout.record(schemas.dynamic_entry).size
        if size > segment.file_size:
            image.diagnostics.disagree("the dynamic entries run past the end of PT_DYNAMIC")
        self._values = dict(self.entries)  # As in the loader, the last of a tag counts.
        self._gnu_hash: GnuHash | None = None
        self._tables: dict[str, Section | None] = {}

    def _read_entries(self, room: int) -> list[tuple[int, int]]:
        record = self._image.layout.record(schemas.dynamic_entry)
        entries = []
        for start in range(0, min(room, MAX_ENTRIES * record.size), _READ_SIZE):
            size = min(_READ_SIZE, room - start)
            for tag, value in record.rows(
                self._image.read(self.offset + start, size, "PT_DYNAMIC")
            ):
                entries.append((tag, value))
                if tag == c.DT_NULL:
                    return entries
        self._image.warn(f"the dynamic entries at offset {self.offset:#x} do not end with DT_NULL")
        return entries

    def get(self, tag: int) -> int | None:
        return self._values.get(tag)

    @property
    def strings(self) -> StringTable:
        table = self.string_table()
        if table is None:
            return StringTable(b"", "the dynamic string table", self._image.diagnostics)
        return table.strings()

    def string_table(self) -> Section | None:
        return self._table("DT_STRTAB", c.DT_STRTAB, c.SHT_STRTAB, self.get(c.DT_STRSZ))

    def hash_table(self) -> Section | None:
        return self._table("DT_HASH", c.DT_HASH, c.SHT_HASH)

    def gnu_hash_table(self) -> Section | None:
        return self._table("DT_GNU_HASH", c.DT_GNU_HASH, c.SHT_GNU_HASH)

    def gnu_hash(self) -> GnuHash | None:
        if self._gnu_hash is None and (table := self.gnu_hash_table()):
            self._gnu_hash = GnuHash(table)
        return self._gnu_hash

    def mips_hash_table(self) -> Section | None:
        """It starts as a GNU hash table does."""
        if self.machine != c.EM_MIPS:
            return None
        return self._table("DT_MIPS_XHASH", c.DT_MIPS_XHASH, c.SHT_GNU_HASH)

    def symbol_table(self) -> Section | None:
        if "DT_SYMTAB" not in self._tables:
            entry = self._image.layout.record(schemas.symbol).size
            if table := self._table("DT_SYMTAB", c.DT_SYMTAB, c.SHT_DYNSYM, None, entry):
                from binutils.elf.symbol_count import count_symbols

                table.size = entry * count_symbols(self, table, self._stated_count(table))
                table.linked = self.string_table()
        return self._tables["DT_SYMTAB"]

    def version_tables(self) -> tuple[Section | None, Section | None, Section | None]:
        """The version of each symbol, the definitions and the needs."""
        symbols = self.symbol_table()
        size = 2 * (symbols.size // symbols.entry_size) if symbols else 0
        indexes = self._table("DT_VERSYM", c.DT_VERSYM, c.SHT_GNU_VERSYM, size, 2)
        definitions = self._table("DT_VERDEF", c.DT_VERDEF, c.SHT_GNU_VERDEF)
        needs = self._table("DT_VERNEED", c.DT_VERNEED, c.SHT_GNU_VERNEED)
        for table, count_tag in (definitions, c.DT_VERDEFNUM), (needs, c.DT_VERNEEDNUM):
            if table:
                table.info = self.get(count_tag) or 0
                table.linked = self.string_table()
        return indexes, definitions, needs

    def relocation_tables(self) -> list[Section]:
        """Those present of DT_REL, DT_RELA, DT_RELR and DT_JMPREL, named so."""
        tables = self.unlinked_relocation_tables()
        for table in tables:
            table.linked = self.symbol_table()
        return tables

    def unlinked_relocation_tables(self) -> list[Section]:
        plt_type = c.SHT_REL if self.get(c.DT_PLTREL) == c.DT_REL else c.SHT_RELA
        entries = {c.SHT_REL: schemas.rel, c.SHT_RELA: schemas.rela, c.SHT_RELR: schemas.wide}
        tables = [
            self._table(name, tag, kind, size, self._image.layout.record(entries[kind]).size)
            for name, tag, kind, size in (
                ("DT_REL", c.DT_REL, c.SHT_REL, self.get(c.DT_RELSZ)),
                ("DT_RELA", c.DT_RELA, c.SHT_RELA, self.get(c.DT_RELASZ)),
                ("DT_RELR", c.DT_RELR, c.SHT_RELR, self.get(c.DT_RELRSZ)),
                ("DT_JMPREL", c.DT_JMPREL, plt_type, self.get(c.DT_PLTRELSZ)),
            )
            if size
        ]
        return [table for table in tables if table]

    def _stated_count(self, table: Section) -> int | None:
        for section in self._written_sections:
            if section.type == c.SHT_DYNSYM and section.address == table.address:
                return section.size // table.entry_size
        return None

    def _table(
        self, name: str, tag: int, kind: int, size: int | None = None, entry_size: int = 0
    ) -> Section | None:
        """With no `size`, the table is taken to reach the end of its segment."""
        if name not in self._tables:
            self._tables[name] = None
            address = self.get(tag)
            place = None if address is None else self._space.locate(address)
            if place is not None:
                if size is not None and size > place.reach:
                    self._image.warn(f"the table at {name} ({size:#x} bytes) runs past its segment")
                extent = place.reach if size is None else min(size, place.reach)
                row = (0, kind, c.SHF_ALLOC, address, place.offset, extent, 0, 0, 1, entry_size)
                table = self._tables[name] = Section(self._image, -1, row)
                table.name, table.room = name, place.reach
            elif address is not None:
                self._image.warn(
                    f"{name} points at {address:#x}, which is not loaded from the file"
                )
        return self._tables[name]
