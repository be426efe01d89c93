"""The indexes of names that debuggers use: `.gdb_index` and DWARF 5's `.debug_names`.

Damage raises `DwarfError`.
"""

from collections.abc import Iterator

from binutils.dwarf import forms
from binutils.dwarf.abbreviations import MAX_ATTRIBUTES, Field
from binutils.dwarf.constants import DW_FORM_flag_present
from binutils.dwarf.reader import DwarfError, Reader
from binutils.dwarf.sections import DebugSection

# An abbreviation's code, its tag, and the fields with their values.
Listed = tuple[int, int, list[tuple[Field, int]]]


class GdbIndex:
    """It is little-endian on every machine."""

    def __init__(self, section: DebugSection) -> None:
        self._data = section.data
        reader = Reader(self._data, False)
        self.version = reader.fixed(4)
        if not 4 <= self.version <= 8:
            raise DwarfError(f"has version {self.version}; 4 to 8 are supported")
        starts = [reader.fixed(4) for _ in range(5)]
        if starts != sorted(starts) or starts[-1] > reader.end:
            raise DwarfError("places its tables wrongly")
        self.units = self._rows(starts[0], starts[1], (8, 8))  # Offset and size.
        self.type_units = self._rows(starts[1], starts[2], (8, 8, 8))  # Also type and signature.
        self.addresses = self._rows(starts[2], starts[3], (8, 8, 4))  # Start, end and unit.
        self._slots = self._rows(starts[3], starts[4], (4, 4))
        self._pool = starts[4]

    def _rows(self, start: int, end: int, sizes: tuple[int, ...]) -> list[list[int]]:
        reader = Reader(self._data, False, start)
        return [[reader.fixed(size) for size in sizes] for _ in range((end - start) // sum(sizes))]

    def symbols(self) -> Iterator[tuple[int, bytes, list[int]]]:
        """Each slot, its name, and words that hold a unit's number below eight bits of flags."""
        for slot, (name, vector) in enumerate(self._slots):
            if name or vector:
                reader = Reader(self._data, False, self._pool + vector)
                words = [reader.fixed(4) for _ in range(reader.fixed(4))]
                yield slot, Reader(self._data, False, self._pool + name).string(), words


class NameIndex:
    """One table of `.debug_names`, read from `section`, which is left at the next."""

    def __init__(self, section: Reader) -> None:
        reader = self._reader = section.part(section.length())
        self.version, _ = reader.fixed(2), reader.fixed(2)
        if self.version != 5:
            raise DwarfError(f"has version {self.version}; only 5 is supported")
        units, types, foreign, buckets, names, abbreviations = (reader.fixed(4) for _ in range(6))
        self.augmentation = reader.take(reader.fixed(4) + 3 & ~3)
        self.units = [reader.offset() for _ in range(units)]
        self.type_units = [reader.offset() for _ in range(types)]
        self.foreign_units = [reader.fixed(8) for _ in range(foreign)]
        self.buckets = [reader.fixed(4) for _ in range(buckets)]
        self.hashes = [reader.fixed(4) for _ in range(names if buckets else 0)]
        self.strings = [reader.offset() for _ in range(names)]
        self._places = [reader.offset() for _ in range(names)]
        self._abbreviations: dict[int, tuple[int, list[Field]]] = {}
        self._read_abbreviations(reader.part(abbreviations))
        self._pool = reader.position

    def _read_abbreviations(self, reader: Reader) -> None:
        storages = forms.storages(5, 8, reader.offset_size)
        while code := reader.uleb():
            tag, fields = reader.uleb(), list[Field]()
            while any(pair := (reader.uleb(), reader.uleb())):
                if len(fields) == MAX_ATTRIBUTES:
                    raise DwarfError(f"has an abbreviation of over {MAX_ATTRIBUTES} attributes")
                storage = storages.get(pair[1], forms.UNKNOWN)
                fields.append(Field(*pair, storage, int(pair[1] == DW_FORM_flag_present)))
            self._abbreviations[code] = tag, fields

    def entries(self, name: int) -> list[Listed]:
        """Those of the name with this number."""
        reader, found = self._reader, []
        reader.position = self._pool + self._places[name]
        while code := reader.uleb():
            if code not in self._abbreviations:
                raise DwarfError(f"uses abbreviation {code}, which is not defined")
            tag, fields = self._abbreviations[code]
            found.append((code, tag, [(field, field.number(reader)) for field in fields]))
        return found


def name_indexes(section: DebugSection) -> Iterator[NameIndex]:
    reader = section.reader()
    while reader.position < reader.end:
        yield NameIndex(reader)
