"""Fast readers derived from the `construct` schemas, which are too slow for big tables."""

# Compiled by mypyc.

import struct
import sys
from array import array
from collections.abc import Iterator
from io import BytesIO
from operator import itemgetter
from typing import Any, Final

from binutils.elf.schemas import Schema, Types

# To `struct` a long has 32 bits; to `array` it is as wide as the host makes it.
_ARRAY_CODES: Final = {"L": "I", "l": "i"}


class Record:
    """One schema of fixed size, for one class and byte order."""

    def __init__(self, schema: Any, big_endian: bool) -> None:
        self.schema = schema
        self.fields: tuple[str, ...] = tuple(field.name for field in schema.subcons)
        self._codes = [_format_code(field.subcon) for field in schema.subcons]
        self._packing = struct.Struct((">" if big_endian else "<") + "".join(self._codes))
        self._offsets = {
            field: struct.calcsize("<" + "".join(self._codes[:position]))
            for position, field in enumerate(self.fields)
        }
        self._is_swapped = big_endian != (sys.byteorder == "big")
        self.size: int = self._packing.size

    def unpack(self, data: bytes, offset: int = 0) -> dict[str, Any]:
        """The fields of the record at `offset`, which the caller has checked to fit."""
        return dict(zip(self.fields, self.row(data, offset), strict=True))

    def row(self, data: bytes, offset: int = 0) -> tuple[Any, ...]:
        """Like `unpack`, as values in the schema's order."""
        return self._packing.unpack_from(data, offset)

    def rows(self, data: bytes, fields: tuple[str, ...] = ()) -> Iterator[tuple[Any, ...]]:
        """Every whole record in `data`, as values in the order of `fields` or of the schema."""
        rows = self._packing.iter_unpack(data[: len(data) - len(data) % self.size])
        if not fields or fields == self.fields:
            return rows
        return map(itemgetter(*[self.fields.index(field) for field in fields]), rows)

    def offset_of(self, field: str) -> int:
        return self._offsets[field]

    def values(self, data: bytes) -> list[int]:
        """The first field of every whole record in `data`."""
        return self.column(data, self.fields[0])

    def column(self, data: bytes, field: str) -> list[int]:
        """One field of every whole record, without unpacking the others."""
        position = self.fields.index(field)
        code = _ARRAY_CODES.get(self._codes[position], self._codes[position])
        words = array(code, data[: len(data) - len(data) % self.size])
        first = self.offset_of(field) // words.itemsize
        words = words[first :: self.size // words.itemsize]
        if self._is_swapped:
            words.byteswap()
        return words.tolist()

    def build(self, **fields: Any) -> bytes:
        built: bytes = self.schema.build(fields)
        return built

    def pack(self, **fields: Any) -> bytes:
        """Many times faster than `build`, but every field must be given."""
        return self._packing.pack(*[fields[field] for field in self.fields])

    def build_table(self, **columns: list[int]) -> bytes:
        """Many records at once, from a list of values for each field."""
        lists = [columns[field] for field in self.fields]
        if len(lists) == 1:  # One call then packs them all.
            return struct.pack(
                f"{self._packing.format[0]}{len(lists[0])}{self._codes[0]}", *lists[0]
            )
        table = BytesIO()  # A join would hold every record, and 80 bytes more for each.
        table.writelines(map(self._packing.pack, *lists))
        return table.getvalue()


def _format_code(field: Any) -> str:
    code: str = field.fmtstr[1:] if hasattr(field, "fmtstr") else f"{field.sizeof()}s"
    return code


class Layout:
    """The records of one class and byte order, each built when first used."""

    def __init__(self, bits: int, big_endian: bool) -> None:
        self.bits = bits
        self.big_endian = big_endian
        self.types = Types(bits, big_endian)
        self._records: dict[Schema, Record] = {}

    def record(self, schema: Schema) -> Record:
        record = self._records.get(schema)
        if record is None:
            record = self._records[schema] = Record(schema(self.types), self.big_endian)
        return record


_LAYOUTS: Final[dict[int, Layout]] = {}


def layout_for(bits: int, big_endian: bool) -> Layout:
    key = -bits if big_endian else bits
    if key not in _LAYOUTS:
        _LAYOUTS[key] = Layout(bits, big_endian)
    return _LAYOUTS[key]
