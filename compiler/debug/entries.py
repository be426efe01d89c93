"""The entries of a DWARF 4 unit, and their bytes as assembly text."""

from typing import NamedTuple

from binutils.dwarf import constants as c
from binutils.dwarf.names import ATTRIBUTES, TAGS
from binutils.leb128 import encode_signed, encode_unsigned
from binutils.text import encode
from compiler.backend.data import NUMBERS
from compiler.backend.names import quoted

_VERSION = 4
_HEADER_SIZE = 11
_NUMBERS = {name: number for table in (TAGS, ATTRIBUTES) for number, name in table.items()}


class Address(NamedTuple):
    expression: str


class Offset(NamedTuple):
    """Into another section."""

    label: str


class Program(NamedTuple):
    """A DWARF expression."""

    parts: list[bytes | Address]


class Entry:
    """Tags and attributes have DWARF's names. One that is None, False or "" is left out."""

    def __init__(self, tag: str, **attributes: "Attribute") -> None:
        self.tag = tag
        self.attributes = attributes
        self.children: list[Entry] = []
        self.offset = 0


Attribute = Entry | Address | Offset | Program | str | int | None
_Piece = bytes | Address | Offset | Entry


class UnitWriter:
    def __init__(self, word: int) -> None:
        self.word = word
        self.pointer = NUMBERS[word][0]
        self._abbreviations: dict[tuple[str, bool, tuple[tuple[str, int], ...]], int] = {}
        self._encoded: list[tuple[str, list[_Piece]]] = []
        self._size = _HEADER_SIZE

    def lines(self, root: Entry) -> list[str]:
        self._place(root)
        lines = [*section(".debug_info"), f"\t.long\t{self._size - 4}", f"\t.short\t{_VERSION}"]
        lines += ["\t.long\t.Ldebug_abbrev", f"\t.byte\t{self.word}"]
        for tag, pieces in self._encoded:
            first = len(lines)
            lines += self._text(pieces)
            lines[first] += f"\t# {tag}" * bool(tag)
        return [*lines, *section(".debug_abbrev"), *self._abbreviation_lines(), "\t.byte\t0"]

    def _place(self, entry: Entry) -> None:
        entry.offset = self._size
        forms: list[tuple[str, int]] = []
        pieces: list[_Piece] = []
        for name, value in entry.attributes.items():
            if value is not None and value is not False and value != "":
                form, encoded = self._encode(value)
                forms.append((name, form))
                pieces += encoded
        key = (entry.tag, bool(entry.children), tuple(forms))
        code = self._abbreviations.setdefault(key, len(self._abbreviations) + 1)
        self._add(entry.tag, [encode_unsigned(code), *pieces])
        for child in entry.children:
            self._place(child)
        if entry.children:
            self._add("", [b"\0"])

    def _add(self, tag: str, pieces: list[_Piece]) -> None:
        self._encoded.append((tag, pieces))
        self._size += sum(map(self._size_of, pieces))

    def _size_of(self, piece: _Piece) -> int:
        if isinstance(piece, bytes):
            return len(piece)
        return self.word if isinstance(piece, Address) else 4

    def _encode(
        self, value: Entry | Address | Offset | Program | str | int
    ) -> tuple[int, list[_Piece]]:
        if value is True:
            return c.DW_FORM_flag_present, []
        if isinstance(value, int):
            if value < 0:
                return c.DW_FORM_sdata, [encode_signed(value)]
            return c.DW_FORM_udata, [encode_unsigned(value)]
        if isinstance(value, str):
            return c.DW_FORM_string, [encode(value) + b"\0"]
        if isinstance(value, Program):
            size = sum(map(self._size_of, value.parts))
            return c.DW_FORM_exprloc, [encode_unsigned(size), *value.parts]
        if isinstance(value, Entry):
            return c.DW_FORM_ref4, [value]
        return c.DW_FORM_addr if isinstance(value, Address) else c.DW_FORM_sec_offset, [value]

    def _text(self, pieces: list[_Piece]) -> list[str]:
        lines, run = [], b""
        for piece in pieces:
            if isinstance(piece, Entry):
                run += piece.offset.to_bytes(4, "little")
            elif isinstance(piece, bytes):
                run += piece
            else:
                directive = self.pointer if isinstance(piece, Address) else ".long"
                lines += [*_ascii(run), f"\t{directive}\t{piece[0]}"]
                run = b""
        return lines + _ascii(run)

    def _abbreviation_lines(self) -> list[str]:
        lines = []
        for (tag, has_children, forms), code in self._abbreviations.items():
            numbers = [code, _NUMBERS[f"DW_TAG_{tag}"], int(has_children)]
            for name, form in forms:
                numbers += [_NUMBERS[f"DW_AT_{name}"], form]
            data = b"".join(map(encode_unsigned, numbers))
            lines.append(f"\t.byte\t{', '.join(map(str, data))}, 0, 0")
        return lines


def section(name: str) -> list[str]:
    """Its start has the label `.Ldebug_...`."""
    return ["", f'\t.section\t{name},"",@progbits', f".L{name[1:]}:"]


def _ascii(data: bytes) -> list[str]:
    return [f"\t.ascii\t{quoted(data)}"] if data else []
