"""A unit: its header, and the tables that the attributes of its entries refer to."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from binutils.dwarf import constants as d
from binutils.dwarf import forms
from binutils.dwarf.abbreviations import Abbreviations
from binutils.dwarf.entries import Entry
from binutils.dwarf.reader import DwarfError, Reader
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.walking import Walk

if TYPE_CHECKING:
    from binutils.dwarf.info import DebugInfo
    from binutils.dwarf.line_tables import LineTable

_TYPE_UNITS = (d.DW_UT_type, d.DW_UT_split_type)
_SPLIT_UNITS = (d.DW_UT_skeleton, d.DW_UT_split_compile)


class Unit:
    """Reads its header from `reader`, and leaves that at the next unit.

    Offsets count from the start of the section.
    """

    def __init__(self, info: "DebugInfo", section: DebugSection, reader: Reader) -> None:
        self.info = info
        self.section = section
        self.offset = reader.position
        self.length = reader.length()
        self.offset_size = reader.offset_size
        if self.length > reader.end - reader.position:
            section.warn("unit", self.offset, "runs past the end of the section")
        header = reader.part(min(self.length, reader.end - reader.position))
        self.end = header.end
        self.version = header.fixed(2)
        if not 2 <= self.version <= 5:
            raise DwarfError(f"has version {self.version}; 2 to 5 are supported")
        if self.version == 5:
            self.type, self.address_size = header.byte(), header.byte()
            self.abbreviations_offset = header.offset()
        else:
            self.type = d.DW_UT_type if section.kind == "types" else d.DW_UT_compile
            self.abbreviations_offset, self.address_size = header.offset(), header.byte()
        if not 1 <= self.address_size <= 8:
            raise DwarfError(f"has addresses of {self.address_size} bytes")
        self.is_type_unit = self.type in _TYPE_UNITS
        # Of a type, or the ID that joins a skeleton to its split unit.
        has_signature = self.is_type_unit or self.type in _SPLIT_UNITS
        self.signature = header.fixed(8) if has_signature else None
        self.type_offset = header.offset() if self.is_type_unit else 0
        self.first_entry = header.position
        self.storages = forms.storages(self.version, self.address_size, self.offset_size)
        self.reference_size = self.storages[d.DW_FORM_ref_addr]
        self.skeleton: Unit | None = None  # Of a split unit that was reached through it.
        self._beside: dict[str, DebugSection] = {}

    def __repr__(self) -> str:
        return f"<Unit at {self.offset:#x} in {self.section.name}>"

    def beside(self, kind: str) -> DebugSection:
        """The section of this kind that the unit refers to."""
        if kind not in self._beside:
            section = self.section.owner.beside(self.section, kind)
            if section is None:
                raise DwarfError(f"needs .debug_{kind}{self.section.suffix}, which is missing")
            self._beside[kind] = section
        return self._beside[kind]

    def share(self, kind: str) -> int:
        """Where its part of a section starts, which is 0 except in a package of split units."""
        return self.info.share(self, kind) if self.section.suffix else 0

    @property
    def abbreviations(self) -> Abbreviations:
        offset = self.abbreviations_offset + self.share("abbrev")
        return self.info.abbreviations(self.beside("abbrev"), offset, self.storages)

    def reader(self, position: int) -> Reader:
        reader = self.section.reader(position, self.end)
        reader.offset_size = self.offset_size
        return reader

    def entries(self, tags: Iterable[int] | None = None, start: int = 0) -> Iterator[Entry]:
        """In the file's order: all, or those with one of `tags`. Damage ends it with a warning.

        From the entry at `start`, depths count from that entry.
        """
        wanted, walk = None if tags is None else frozenset(tags), None
        try:
            walk = Walk(self.reader(start or self.first_entry), self.abbreviations, self.storages)
            while found := walk.next(wanted):
                yield Entry(self, walk.offset, walk.depth, found, walk.read(found.fields))
        except DwarfError as error:
            self.section.warn("entry", walk.offset if walk else self.first_entry, error)

    def numbers(self, attributes: frozenset[int]) -> list[tuple[int, int, int]]:
        """The rows of `Walk.numbers`, which is quicker than `entries`."""
        found: list[tuple[int, int, int]] = []
        self.scan(lambda walk: walk.numbers(attributes, found))
        return found

    def scan(self, read: Callable[[Walk], None]) -> None:
        """Hand `read` a walk through all entries. Damage ends it with a warning."""
        try:
            read(Walk(self.reader(self.first_entry), self.abbreviations, self.storages))
        except DwarfError as error:
            self.section.warn("unit", self.offset, f"has an entry that {error}")

    def entry_at(self, offset: int) -> Entry | None:
        if not self.first_entry <= offset < self.end:
            return None
        try:
            walk = Walk(self.reader(offset), self.abbreviations, self.storages)
            found = walk.next()
            if found is None:
                return None
            return Entry(self, walk.offset, walk.depth, found, walk.read(found.fields))
        except DwarfError as error:
            self.section.warn("entry", offset, error)
            return None

    @cached_property
    def root(self) -> Entry | None:
        """The entry that describes the unit itself."""
        return self.entry_at(self.first_entry)

    def stored(self, *attributes: int) -> int | None:
        """The first of these numbers that the root has."""
        for attribute in attributes:
            if self.root and isinstance(value := self.root.stored.get(attribute, (0, b""))[1], int):
                return value % (1 << 64)
        return None

    @cached_property
    def base_address(self) -> int:
        """What the offsets in its range and location lists count from."""
        if self.skeleton:
            return self.skeleton.base_address
        return (self.root.number(d.DW_AT_low_pc) if self.root else 0) or 0

    @cached_property
    def address_base(self) -> int:
        return self.stored(d.DW_AT_addr_base, d.DW_AT_GNU_addr_base) or 0

    @cached_property
    def string_base(self) -> int:
        base = self.stored(d.DW_AT_str_offsets_base)
        if base is None:
            base = 2 * self.offset_size if self.version >= 5 else 0
        return base + self.share("str_offsets")

    def address(self, index: int) -> int:
        """An entry of its table in `.debug_addr`."""
        if self.skeleton:
            return self.skeleton.address(index)
        position = self.address_base + index * self.address_size
        return self._look_up("addr", position, self.address_size)

    def list_base(self, kind: str) -> int:
        """Where its table of offsets lies in "rnglists" or "loclists"."""
        base = self.stored(d.DW_AT_rnglists_base if kind == "rnglists" else d.DW_AT_loclists_base)
        return self.share(kind) + 2 * self.offset_size + 4 if base is None else base

    def list_offset(self, kind: str, index: int) -> int:
        base = self.list_base(kind)
        return base + self._look_up(kind, base + index * self.offset_size, self.offset_size)

    def _look_up(self, kind: str, position: int, size: int) -> int:
        table = self.beside(kind)
        if not 0 <= position <= len(table.data) - size:
            raise DwarfError(f"has an index that lies outside {table.name}")
        return table.reader(position).fixed(size)

    def string(self, form: int, number: int) -> bytes:
        """The string that an offset or an index of this form stands for."""
        if form in forms.STRING_INDEXES:
            position = self.string_base + number * self.offset_size
            number = self._look_up("str_offsets", position, self.offset_size)
        if form in forms.SUPPLEMENT_STRINGS:
            supplement = self.info.supplement
            table = supplement.sections.get("str") if supplement else None
            if table is None:
                raise DwarfError("needs a supplementary file, which was not found")
        else:
            table = self.beside("line_str" if form == d.DW_FORM_line_strp else "str")
        found = table.string(number)
        if found is None:
            raise DwarfError(f"has a string that lies outside {table.name}")
        return found

    @cached_property
    def line_table(self) -> "LineTable | None":
        from binutils.dwarf.line_tables import line_table_at

        if self.skeleton:
            return self.skeleton.line_table
        offset = self.stored(d.DW_AT_stmt_list)
        section = self.section.owner.beside(self.section, "line")
        return line_table_at(self.info, section, offset) if section and offset is not None else None

    @property
    def may_be_skeleton(self) -> bool:
        """What the header alone can tell."""
        return self.type == d.DW_UT_skeleton or (self.version < 5 and not self.is_type_unit)

    @property
    def has_addresses(self) -> bool:
        """Those of a split unit lie in the program, and are known only through its skeleton."""
        return not self.section.suffix or self.skeleton is not None

    @property
    def split_id(self) -> int | None:
        return self.signature if self.version >= 5 else self.stored(d.DW_AT_GNU_dwo_id)

    @cached_property
    def full(self) -> "Unit":
        """For a skeleton, the split unit that holds its entries, if it is found; else itself."""
        return self.info.split_unit(self) or self
