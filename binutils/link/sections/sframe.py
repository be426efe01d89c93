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

    @property
    def row_count(self) -> int:
        """From version 3 on, it opens the rows."""
        return int(self.fields.get("row_count", int.from_bytes(self.rows[:2], "little")))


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
        record, data, start = self._link.layout.record(schemas.sframe_header), section.data, 0
        starts = {relocation.offset: relocation for relocation in section.relocations()}
        while start < len(data):
            if start + record.size > len(data):
                raise _UnusableError("is cut short")
            header = record.unpack(data, start)
            self._take_header(header)
            body = start + record.size + header["extra_size"]
            self._functions += self._functions_in(data, body, header, starts)
            start = align_up(body + header["rows"] + header["rows_size"], section.alignment)

    def _take_header(self, header: dict[str, Any]) -> None:
        if header["magic"] != _MAGIC or header["version"] not in _FUNCTIONS:
            raise _UnusableError("is not of version 1, 2 or 3")
        first = self._header = self._header or dict(header)
        if any(header[field] != first[field] for field in ("version", "abi")):
            raise _UnusableError(f"differs in version or ABI from {self._holder.file.label}'s")
        first["flags"] &= header["flags"] & _HAS_FRAME_POINTERS | _FROM_FIELD

    def _functions_in(
        self, data: bytes, body: int, header: dict[str, Any], starts: dict[int, Relocation]
    ) -> Iterator[_Function]:
        record = self._link.layout.record(_FUNCTIONS[header["version"]])
        first, rows, size = body + header["functions"], body + header["rows"], header["rows_size"]
        places = range(first, first + header["function_count"] * record.size, record.size)
        if max(places.stop, rows + size) > len(data):
            raise _UnusableError("is cut short")
        entries = {place: record.unpack(data, place) for place in places}
        ends = dict(pairwise(sorted({size, *(fields["rows"] for fields in entries.values())})))
        for place, fields in entries.items():
            begin = fields["rows"]
            end = ends.get(begin, begin) if fields.get("row_count", True) else begin
            if max(begin, end) > size:
                raise _UnusableError("has rows outside it")
            # A partial link may have removed the relocation with the code.
            if place in starts and starts[place].type:
                yield _Function(fields, data[rows + begin : rows + end], starts[place])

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
        self._header.update(row_count=sum(function.row_count for function in functions))
        self._header.update(rows=len(index), rows_size=len(rows))
        self._holder.set_data(head.pack(**self._header) + index + rows)
        self._holder.set_relocations([function.start for function in functions])
