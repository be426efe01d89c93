"""Merging `.sframe` sections into the one sorted table that a stack tracer searches."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from binutils.elf import schemas
from binutils.elf.writer import align_up
from binutils.link.model import InputSection, Relocation
from binutils.link.state import Link

_MAGIC = 0xDEE2
_SORTED, _HAS_FRAME_POINTERS, _FROM_FIELD = 1, 2, 4
_FUNCTIONS = {1: schemas.sframe_function1, 2: schemas.sframe_function2, 3: schemas.sframe_function3}


class _UnusableError(Exception):
    """The message follows the name of the section."""


class _Function(NamedTuple):
    fields: dict[str, Any]
    rows: bytes
    start: Relocation


class StackTables:
    """The inputs leave the link at once, so they keep no code alive. One returns with the rest."""

    def __init__(self, link: Link, sections: list[InputSection]) -> None:
        self._link = link
        self._holder = sections[0]
        self._header: dict[str, Any] = {}
        self._functions: list[_Function] = []
        for section in sections:
            section.is_live = False
        try:
            for section in [] if link.options.discards_sframe else sections:
                self._read(section)
        except _UnusableError as error:
            link.report.warn(f"{section.file.label}: .sframe {error}; the output will have none")
            self._functions = []

    def merge(self) -> None:
        """Call it once the code that stays is known."""
        self._functions = [it for it in self._functions if not it.start.symbol.is_discarded]
        if self._functions:
            self._holder.is_live = True
            self._write()

    def sort(self) -> None:
        """Call it once the symbols have their addresses."""
        if not self._functions:
            return
        self._functions.sort(key=lambda function: function.start.target())
        self._header["flags"] |= _SORTED
        self._write()
        if not self._header["flags"] & _FROM_FIELD:  # Then from the start of the section.
            for function in self._functions:
                function.start.addend += function.start.offset

    def _read(self, section: InputSection) -> None:
        """A partial link by a linker that does not know them leaves several tables in a row."""
        data, start = section.data, 0
        starts = {relocation.offset: relocation for relocation in section.relocations()}
        while start < len(data):
            start = align_up(self._read_table(data, start, starts), section.alignment)

    def _read_table(self, data: bytes, start: int, starts: dict[int, Relocation]) -> int:
        """Returns where it ends."""
        head = self._link.layout.record(schemas.sframe_header)
        if start + head.size > len(data):
            raise _UnusableError("is cut short")
        header = head.unpack(data, start)
        self._take_header(header)
        record = self._link.layout.record(_FUNCTIONS[header["version"]])
        body = start + head.size + header["extra_size"]
        first, rows, size = body + header["functions"], body + header["rows"], header["rows_size"]
        places = range(first, first + header["function_count"] * record.size, record.size)
        end: int = max(places.stop, rows + size)
        if end > len(data):
            raise _UnusableError("is cut short")
        entries = [record.unpack(data, place) for place in places]
        parts = _rows_of(entries, data[rows : rows + size])
        for place, fields, own in zip(places, entries, parts, strict=True):
            # A partial link may have removed the relocation with the code.
            if place in starts and starts[place].type:
                self._functions.append(_Function(fields, own, starts[place]))
        return end

    def _take_header(self, header: dict[str, Any]) -> None:
        if header["magic"] != _MAGIC or header["version"] not in _FUNCTIONS:
            raise _UnusableError("is not of version 1, 2 or 3")
        first = self._header = self._header or dict(header)
        if any(header[field] != first[field] for field in ("version", "abi")):
            raise _UnusableError(f"differs in version or ABI from {self._holder.file.label}'s")
        first["flags"] &= header["flags"] & _HAS_FRAME_POINTERS | _FROM_FIELD

    def _write(self) -> None:
        layout, functions = self._link.layout, self._functions
        head = layout.record(schemas.sframe_header)
        record = layout.record(_FUNCTIONS[self._header["version"]])
        index, rows = bytearray(), bytearray()
        for function in functions:
            function.start.offset = head.size + len(index)
            index += record.pack(**function.fields | {"rows": len(rows)})
            rows += function.rows
        self._header.update(extra_size=0, function_count=len(functions), functions=0)
        self._header.update(row_count=sum(_row_count(it.fields, it.rows) for it in functions))
        self._header.update(rows=len(index), rows_size=len(rows))
        self._holder.set_data(head.pack(**self._header) + index + rows)
        self._holder.set_relocations([function.start for function in functions])


def _row_count(fields: dict[str, Any], rows: bytes) -> int:
    """From version 3 on, it opens the rows."""
    return int(fields.get("row_count", int.from_bytes(rows[:2], "little")))


def _rows_of(entries: list[dict[str, Any]], rows: bytes) -> Iterator[bytes]:
    """Each function's reach up to the next one's."""
    ends = dict(pairwise(sorted({len(rows), *(fields["rows"] for fields in entries)})))
    for fields in entries:
        begin = fields["rows"]
        # Those that have been taken are gone, or sharing them could fill the memory.
        end = ends.pop(begin, begin) if fields.get("row_count", True) else begin
        if max(begin, end) > len(rows):
            raise _UnusableError("has rows outside it")
        own = rows[begin:end]
        if _row_count(fields, own) > len(own) or not (own or "row_count" in fields):
            raise _UnusableError("lacks the rows of a function")
        yield own
