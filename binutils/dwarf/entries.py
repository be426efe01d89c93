"""A debugging entry, and what its attributes mean."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from binutils.dwarf import constants as d
from binutils.dwarf import forms, lists
from binutils.dwarf.abbreviations import Abbreviation
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.scopes import LONGEST_CHAIN
from binutils.dwarf.walking import Stored
from binutils.text import decode

if TYPE_CHECKING:
    from binutils.dwarf.units import Unit

Value = int | str | bytes | None

_STRINGS = forms.STRING_OFFSETS | forms.STRING_INDEXES
_FLAGS = (d.DW_FORM_flag, d.DW_FORM_flag_present)


class Entry:
    """Attributes are asked for by number. What cannot be read is None or empty, with a warning."""

    __slots__ = ("depth", "has_children", "offset", "stored", "tag", "unit")

    def __init__(
        self, unit: "Unit", offset: int, depth: int, abbreviation: Abbreviation, stored: Stored
    ) -> None:
        self.unit = unit
        self.offset = offset
        self.depth = depth
        self.tag = abbreviation.tag
        self.has_children = abbreviation.has_children
        self.stored = stored

    def __repr__(self) -> str:
        return f"<Entry at {self.offset:#x}, tag {self.tag:#x}>"

    @property
    def tag_name(self) -> str:
        from binutils.dwarf.names import TAGS

        return TAGS.get(self.tag) or hex(self.tag)

    @property
    def attributes(self) -> dict[str, Value]:
        """All of them, by name."""
        from binutils.dwarf.names import ATTRIBUTES

        return {ATTRIBUTES.get(code) or hex(code): self.get(code) for code in self.stored}

    def get(self, attribute: int) -> Value:
        """Indexes are looked up, and a reference is an offset in its section."""
        if attribute not in self.stored:
            return None
        form, value = self.stored[attribute]
        if isinstance(value, bytes):
            return decode(value) if form == d.DW_FORM_string else value
        try:
            if form in _STRINGS:
                return decode(self.unit.string(form, value))
            if form in forms.ADDRESS_INDEXES:
                return self.unit.address(value) if self.unit.has_addresses else None
            if form in forms.LIST_INDEXES:
                return self.unit.list_offset(forms.LIST_INDEXES[form], value)
        except DwarfError as error:
            self._warn(error)
            return None
        if form in _FLAGS:
            return value != 0
        return value + self.unit.offset if form in forms.UNIT_REFERENCES else value

    def number(self, attribute: int) -> int | None:
        value = self.get(attribute)
        return value if isinstance(value, int) else None

    def text(self, attribute: int) -> str | None:
        value = self.get(attribute)
        return value if isinstance(value, str) else None

    def follow(self, attribute: int) -> "Entry | None":
        """The entry that an attribute refers to, in whatever unit or file."""
        if attribute not in self.stored:
            return None
        form, offset, info = self.stored[attribute][0], self.number(attribute), self.unit.info
        if offset is None:
            return None
        if form in forms.UNIT_REFERENCES:
            return self.unit.entry_at(offset)
        if form == d.DW_FORM_ref_sig8:
            return info.type_entry(offset)
        if form in forms.SUPPLEMENT_REFERENCES:
            return info.supplement.entry_at(offset) if info.supplement else None
        return info.entry_at(offset, self.unit.section) if form == d.DW_FORM_ref_addr else None

    def origins(self) -> Iterator["Entry"]:
        """Itself, then the abstract instance and the declaration whose attributes it shares."""
        entry: Entry | None = self
        for _ in range(LONGEST_CHAIN):
            if entry is None:
                return
            yield entry
            entry = entry.follow(d.DW_AT_abstract_origin) or entry.follow(d.DW_AT_specification)

    @property
    def name(self) -> str | None:
        """Its own, or that of one of its `origins`."""
        return next(filter(None, (entry.text(d.DW_AT_name) for entry in self.origins())), None)

    def children(self) -> Iterator["Entry"]:
        if not self.has_children:
            return
        below = self.unit.entries(start=self.offset)
        next(below, None)
        for entry in below:
            if entry.depth < 1:
                return
            if entry.depth == 1:
                entry.depth = self.depth + 1
                yield entry

    def ranges(self) -> list[tuple[int, int]]:
        """The code that it covers, each range from one address up to another."""
        if d.DW_AT_ranges in self.stored:
            return [(start, end) for start, end, _ in self._list(d.DW_AT_ranges, False)]
        low, high = self.number(d.DW_AT_low_pc), self.number(d.DW_AT_high_pc)
        if low is None or high is None:
            return []
        form = self.stored[d.DW_AT_high_pc][0]
        is_address = form == d.DW_FORM_addr or form in forms.ADDRESS_INDEXES
        return [(low, high if is_address else low + high)]

    def locations(self, attribute: int = d.DW_AT_location) -> list[tuple[int, int, bytes]]:
        """Ranges of code, each with an expression. One that always holds has every address."""
        if attribute not in self.stored:
            return []
        form, value = self.stored[attribute]
        if isinstance(value, bytes):
            return [(0, 1 << 8 * self.unit.address_size, value)]
        return self._list(attribute, True) if lists.is_pointer(form, self.unit.version) else []

    def _list(self, attribute: int, has_expressions: bool) -> list[tuple[int, int, bytes]]:
        found: list[tuple[int, int, bytes]] = []
        offset = self.number(attribute)
        if offset is not None and self.unit.has_addresses:
            is_indexed = self.stored[attribute][0] in forms.LIST_INDEXES
            try:
                found.extend(lists.spans(self.unit, offset, has_expressions, is_indexed))
            except DwarfError as error:
                self._warn(f"has a list that {error}")
        return found

    def _warn(self, fault: object) -> None:
        self.unit.section.warn("entry", self.offset, fault)
