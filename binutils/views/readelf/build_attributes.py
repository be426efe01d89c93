"""GNU build attribute notes, in which annobin records how each stretch of code was compiled.

The note's name holds an attribute and its value. The descriptor holds the range of addresses it
applies to, or nothing for the same range as the note before.
"""

from typing import NamedTuple

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.names import numbered
from binutils.elf.notes import Note
from binutils.elf.symbols import Symbol
from binutils.text import c_string, display, unicode_text
from binutils.views.readelf.note_contents import Contents
from binutils.views.readelf.note_types import BUILD_ATTRIBUTE_FUNCTION, BUILD_ATTRIBUTE_OPEN
from binutils.views.readelf.spelling import NameColumn, c_hex

_ATTRIBUTES = dict(
    enumerate(
        ("version", "stack prot", "relro", "stack size", "tool", "ABI", "PIC", "short enum"), 1
    )
)
_VALUE_NAMES = {
    "<stack prot>": numbered(0, "off on all strong explicit"),
    "<PIC>": numbered(0, "static pic PIC pie PIE"),
}


def is_build_attribute(note: Note) -> bool:
    return note.type in (BUILD_ATTRIBUTE_OPEN, BUILD_ATTRIBUTE_FUNCTION) and (
        note.raw_name[:2] == b"GA" or note.raw_name[:1] in b"$*+!"
    )


class _Attribute(NamedTuple):
    prefix: str  # Ends with the sign for the type of the value.
    name: str
    value: int | bool | str


def _parse(raw: bytes) -> _Attribute | None:
    start = 3 if raw.startswith(b"GA") else 1
    prefix, rest = raw[:start].decode("latin-1"), raw[start:]
    if not rest or prefix[-1] not in "$*+!":
        return None
    if 0x20 <= rest[0] < 0x7F:
        name, rest = c_string(rest), rest.partition(b"\0")[2]
    else:
        name, rest = f"<{_ATTRIBUTES.get(rest[0]) or f'unknown:_{rest[0]}'}>", rest[1:]
    if prefix[-1] == "$":
        return _Attribute(prefix, name, c_string(rest))
    if prefix[-1] == "*":
        return _Attribute(prefix, name, int.from_bytes(rest[:-1][:8], "little"))
    return _Attribute(prefix, name, prefix[-1] == "+")


def attribute_column(elf: ElfFile, note: Note, column: NameColumn) -> str:
    """What stands in the "Owner" column."""
    attribute = _parse(note.raw_name)
    if attribute is None:
        elf.image.warn("a build attribute note has no attribute in its name")
        return "<corrupt name>".ljust(20)
    prefix, name, value = attribute
    room = (28 if column.wide else 20) - len(prefix)
    if not name.startswith("<"):
        name = (display(name) if column.wide else display(name)[:room]) + ":"
    room -= len(name)
    if isinstance(value, bool):
        value = str(value).lower()
    elif isinstance(value, int):
        value = _VALUE_NAMES.get(name, {}).get(value, value)
    if isinstance(value, str):
        text = column.fit(value, -room) if room > 0 or (room and column.wide) else ""
    elif room <= 0:
        text = f"{value:#x}" if column.wide else ""
    else:
        text = f"0x{value:<{max(0, room - 2)}x}" if column.wide else f"0x{value:0{room}x}"
    return prefix + name + text


class Regions:
    """Follows the ranges through one file's notes."""

    def __init__(self, elf: ElfFile) -> None:
        self._elf = elf
        self._last = {BUILD_ATTRIBUTE_OPEN: (0, 0), BUILD_ATTRIBUTE_FUNCTION: (0, 0)}
        self._symbols: dict[int, list[Symbol]] = {}
        for symbol in elf.symbols:
            if symbol.name and not _is_mapping_symbol(symbol.name):
                self._symbols.setdefault(symbol.value, []).append(symbol)
        self._labels: dict[tuple[int, int], Symbol | None] = {}

    def contents_of(self, note: Note) -> Contents:
        data, name = note.descriptor, ""
        if len(data) not in (0, 4, 8, 16):
            self._elf.image.warn(f"a build attribute note has a range of {len(data)} bytes")
            return Contents("    <invalid descsz>")
        if data:
            order = self._elf.byte_order
            half = max(4, len(data) // 2)
            start, end = int.from_bytes(data[:half], order), int.from_bytes(data[half:], order)
            if label := self._label_at(start, note.type):
                name = label.name
                end = end or (start + label.size if label.size else 0)
            self._last[note.type] = start, end
        start, end = self._last[note.type]
        text = f"    Applies to region from {c_hex(start)}"
        text += f" to {end:#x}" if end > start or (data and end) else ""
        text += f" ({display(name)})" if name else ""
        fields: dict[str, object] = {"start": start, "end": end}
        if attribute := _parse(note.raw_name):
            value = attribute.value
            fields["attribute"] = unicode_text(attribute.name.strip("<>"))
            fields["value"] = unicode_text(value) if isinstance(value, str) else value
        return Contents(text, fields)

    def _label_at(self, address: int, kind: int) -> Symbol | None:
        if (address, kind) not in self._labels:
            if kind == BUILD_ATTRIBUTE_FUNCTION:
                functions = (s for s in self._symbols.get(address, []) if s.type == c.STT_FUNC)
                label = next(functions, None)
            else:
                # A file's label may lie two bytes in, so as not to be taken for its first function.
                label = _file_label(
                    self._symbols.get(address) or self._symbols.get(address + 2, [])
                )
            self._labels[address, kind] = label
        return self._labels[address, kind]


def _is_mapping_symbol(name: str) -> bool:
    return name.startswith("$") and len(name) == 2


def _file_label(symbols: list[Symbol]) -> Symbol | None:
    """An object or a file with a size; failing that, the likeliest mark of the place."""
    label = None
    for symbol in symbols:
        if symbol.type in (c.STT_OBJECT, c.STT_FILE):
            label = symbol
            if symbol.size:
                break
        elif symbol.type != c.STT_FUNC:
            is_object = label is not None and label.type == c.STT_OBJECT
            if symbol.binding == c.STB_GLOBAL and not is_object:
                label = symbol
            elif symbol.binding == c.STB_LOCAL:
                label = label or symbol
    return label
