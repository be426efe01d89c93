"""The dynamic entries, and the tables they locate without any help from section headers."""

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.hashes import GnuHash, SysvHash
from binutils.elf.headers import Section, Segment
from binutils.elf.image import Image
from binutils.elf.strings import StringTable


class Dynamic:
    """Each table comes as a stand-in `Section`, so that the readers of sections serve it too."""

    def __init__(
        self, image: Image, machine: int, segments: list[Segment], offset: int, data: bytes
    ) -> None:
        self.offset = offset
        self.entries: list[tuple[int, int]] = []  # (tag, value), with the closing DT_NULL.
        for tag, value in image.layout.record(schemas.dynamic_entry).rows(data):
            self.entries.append((tag, value))
            if tag == c.DT_NULL:
                break
        else:
            image.warn(f"the dynamic entries at offset {offset:#x} do not end with DT_NULL")
        self._image = image
        self._machine = machine
        self._loads = [segment for segment in segments if segment.type == c.PT_LOAD]
        self._values = dict(self.entries)  # As in the loader, the last of a tag counts.
        self._tables: dict[str, Section | None] = {}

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

    def mips_hash_table(self) -> Section | None:
        """It starts as a GNU hash table does."""
        if self._machine != c.EM_MIPS:
            return None
        return self._table("DT_MIPS_XHASH", c.DT_MIPS_XHASH, c.SHT_GNU_HASH)

    def symbol_table(self) -> Section | None:
        if "DT_SYMTAB" not in self._tables:
            entry = self._image.layout.record(schemas.symbol).size
            size = self._symbol_count() * entry
            if table := self._table("DT_SYMTAB", c.DT_SYMTAB, c.SHT_DYNSYM, size, entry):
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
        tables = self._unlinked_relocation_tables()
        for table in tables:
            table.linked = self.symbol_table()
        return tables

    def _unlinked_relocation_tables(self) -> list[Section]:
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

    def _symbol_count(self) -> int:
        """No entry states the size of the symbol table, but the hash tables cover it."""
        if (table := self.hash_table()) and (count := SysvHash(table, self._machine).symbol_count):
            return count
        if self._machine == c.EM_MIPS:
            return self.get(c.DT_MIPS_SYMTABNO) or 0
        if (table := self.gnu_hash_table()) and (hashed := GnuHash(table)).chains:
            return hashed.symbol_count
        return self._count_of_relocated_symbols()

    def _count_of_relocated_symbols(self) -> int:
        """Where nothing is exported, the symbols that count are those that relocations use."""
        layout = self._image.layout
        highest = 0
        for table in self._unlinked_relocation_tables():
            if table.type != c.SHT_RELR:
                record = layout.record(schemas.rela if table.type == c.SHT_RELA else schemas.rel)
                highest = max([highest, *(row[1] for row in record.rows(table.raw()))])
        return (highest >> (32 if layout.bits == 64 else 8)) + 1

    def _table(
        self, name: str, tag: int, kind: int, size: int | None = None, entry_size: int = 0
    ) -> Section | None:
        """With no `size`, the table is taken to reach the end of its segment."""
        if name not in self._tables:
            self._tables[name] = None
            address = self.get(tag)
            if address is not None and (place := self._locate(name, address)):
                offset, room = place
                extent = room if size is None else size
                row = (0, kind, c.SHF_ALLOC, address, offset, extent, 0, 0, 1, entry_size)
                table = self._tables[name] = Section(self._image, -1, row)
                table.name = name
        return self._tables[name]

    def _locate(self, name: str, address: int) -> tuple[int, int] | None:
        # A later segment is mapped over an earlier one.
        for load in reversed(self._loads):
            if 0 <= (distance := address - load.address) < load.file_size:
                offset = load.offset + distance
                return offset, max(0, min(load.file_size - distance, self._image.size - offset))
        self._image.warn(f"{name} points at {address:#x}, which no segment loads from the file")
        return None
