"""The walk through a unit's entries, which reads the attributes of only those that are wanted."""

# Compiled by mypyc.

from typing import final

from binutils.dwarf.abbreviations import Abbreviation, Abbreviations, Field
from binutils.dwarf.constants import DW_TAG_entry_point, DW_TAG_subprogram
from binutils.dwarf.reader import Reader

# Each attribute's form, and its number, string or block as stored.
Stored = dict[int, tuple[int, int | bytes]]


@final
class Walk:
    """`offset` and `depth` are those of the entry that `next` last returned."""

    def __init__(self, reader: Reader, table: Abbreviations, storages: dict[int, int]) -> None:
        self.reader = reader
        self.offset = reader.position
        self.depth = 0
        self._table = table
        self._storages = storages
        self._next_depth = 0

    def next(self, tags: frozenset[int] | None = None) -> Abbreviation | None:
        """Go to the next entry that has one of `tags`; `read` must follow. None at the end."""
        reader = self.reader
        while reader.position < reader.end:
            self.offset, self.depth = reader.position, self._next_depth
            code = reader.uleb()
            if not code:
                self._next_depth -= 1
                continue
            abbreviation = self._table.get(code)
            if abbreviation.has_children:
                self._next_depth += 1
            if tags is None or abbreviation.tag in tags:
                return abbreviation
            abbreviation.skip(reader, self._storages)
        return None

    def read(self, fields: list[Field]) -> Stored:
        stored: Stored = {}
        for listed in fields:
            field = listed.direct(self.reader, self._storages)
            stored[field.attribute] = (field.form, field.value(self.reader))
        return stored

    def numbers(self, attributes: frozenset[int], found: list[tuple[int, int, int]]) -> None:
        """Add the attribute, form and number of each of `attributes` in the rest of the unit.

        Entries that point to no list are left out. A row of zeroes starts those of a function.
        """
        is_new_function = False
        while abbreviation := self.next():
            is_new_function |= abbreviation.tag in (DW_TAG_subprogram, DW_TAG_entry_point)
            if not abbreviation.may_point_to_list(attributes):
                abbreviation.skip(self.reader, self._storages)
                continue
            if is_new_function:
                found.append((0, 0, 0))
                is_new_function = False
            for listed in abbreviation.fields:
                field = listed.direct(self.reader, self._storages)
                number = field.number(self.reader)
                if field.attribute in attributes:
                    found.append((field.attribute, field.form, number))
