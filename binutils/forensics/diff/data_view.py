"""One file's data, cut into pieces and set apart from its code, tables and strings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

from binutils.arch.lifting import CONTROL, Ref
from binutils.disasm.program import TEXT
from binutils.forensics.diff.matching import Side, stem
from binutils.forensics.diff.model import Span

_SHOWN_BYTES = 32
_MOST_USERS = 5
_LONGEST_TEXT = 4096
_TEXTS = re.compile(rb"(?:" + TEXT + rb"{4,}+\0++)*+" + TEXT + rb"{4,}+\0*+")
_TEXT_BYTES = bytes([9, 10, 13, *range(32, 127)])


class Piece(NamedTuple):
    address: int
    size: int


class DataView:
    """One file's data. `_images` have zeros for all that is compared elsewhere."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.program = program = side.program
        self.memory = memory = program.memory
        self._images = {a: bytearray(a.data) for a in memory.areas if not a.is_derived}
        self.strings: dict[bytes, int] = {}
        self.blanked = set(program.tables)
        self.cuts = set(program.anchors)
        self._blank_code()
        for address in program.anchors:
            text = program.string_at(address)
            if text and not program.variable_at(address):
                self.strings.setdefault(text, address)
                self.blanked.add(address)
                self._put(address, bytes(len(text)))
        self._cuts = sorted(self.cuts)

    def _put(self, start: int, raw: bytes) -> None:
        area = self.memory.area_at(start)
        if area in self._images and area.data:
            raw = raw[: area.end - start]
            self._images[area][start - area.start : start - area.start + len(raw)] = raw

    def _blank_code(self) -> None:
        program = self.program
        for area, image in self._images.items():
            if area.is_code:
                image[:] = bytes(len(image))
        for start, end in program.data_among_code():
            self._put(start, self.memory.read(start, end - start))
            self.blanked.update({start} - self.cuts)
            self.cuts.add(start)
        tables = [(start, start + size) for start, size in program.tables.items()]
        for start, end in tables + program.recovery.derived:
            self._put(start, bytes(end - start))

    def image(self, address: int, size: int) -> bytes:
        area = self.memory.area_at(address)
        if area not in self._images:
            return b""
        return bytes(self._images[area][address - area.start : address - area.start + size])

    def stretches(self, starts: set[int]) -> dict[int, int]:
        """The distance from each of these addresses, and each section's start, to the next."""
        ordered = sorted(starts.union(area.start for area in self._images))
        sizes = {}
        for start, following in zip_longest(ordered, ordered[1:]):
            area = self.memory.area_at(start)
            if area in self._images:
                sizes[start] = min(following or area.end, area.end) - start
        return sizes

    def pieces(self, address: int, size: int) -> list[Piece]:
        """Cut at all that is referred to, without the zeros that may be padding."""
        inner = self._cuts[
            bisect_right(self._cuts, address) : bisect_left(self._cuts, address + size)
        ]
        pieces = (self.trimmed(a, b - a) for a, b in pairwise([address, *inner, address + size]))
        return [part for piece in pieces if piece.size for part in self._texts_apart(piece)]

    def trimmed(self, address: int, size: int) -> Piece:
        image = self.image(address, size).rstrip(b"\0")
        ends = [
            at - address + self.memory.pointers[at].size
            for at in self.program.pointers_in(address, size)
        ]
        size = max([len(image), *ends[-1:]])
        lead = len(image) - len(image.lstrip(b"\0")) if address in self.blanked and not ends else 0
        return Piece(address + lead, size - lead)

    def _texts_apart(self, piece: Piece) -> list[Piece]:
        image = self.image(*piece)
        if not _TEXTS.fullmatch(image) or self.program.variable_at(piece.address):
            return [piece]
        return [
            Piece(piece.address + it.start(), len(it[0])) for it in re.finditer(rb"[^\0]+", image)
        ]

    def key(self, piece: Piece) -> Hashable:
        image = bytearray(self.image(*piece))
        targets = []
        for address in self.program.pointers_in(*piece):
            pointer, offset = self.memory.pointers[address], address - piece.address
            image[offset : offset + pointer.size] = bytes(pointer.size)
            targets.append((offset, self.side.token(pointer)))
        return bytes(image), tuple(targets)

    @cached_property
    def endings(self) -> list[bytes]:
        """Every string backwards, since the linker may store one as the end of another."""
        areas = [area for area in self._images if area.is_constant and not area.is_code]
        texts = {text for area in areas for text in area.data.split(b"\0")}
        return sorted(text[::-1] for text in texts.union(self.strings))

    def has_string(self, text: bytes) -> bool:
        if text in self.strings:
            return True
        index = bisect_left(self.endings, text[::-1])
        return index < len(self.endings) and self.endings[index].startswith(text[::-1])

    def text_around(self, piece: Piece) -> Piece | None:
        """The string that holds these bytes, if one does."""
        area = self.memory.area_at(piece.address)
        if area is None or self.program.pointers_in(*piece):
            return None
        start = piece.address - area.start
        first = self._cuts[bisect_right(self._cuts, piece.address) - 1] - area.start
        before = area.data[max(first, start - _LONGEST_TEXT) : start]
        lead = len(before) - len(before.rstrip(_TEXT_BYTES))
        text = area.data[start - lead : start + _LONGEST_TEXT].partition(b"\0")[0]
        rest = area.data[start - lead + len(text) : start + piece.size]
        is_text = _TEXTS.fullmatch(text) and not any(rest)
        return Piece(piece.address - lead, len(text)) if is_text else None

    def span(self, piece: Piece) -> Span:
        area = self.memory.area_at(piece.address)
        if area is None or not area.data:
            return Span(0, 0, self.program.shown_address(piece.address))
        size = min(piece.size, area.end - piece.address)
        return Span(area.offset_of(piece.address), size, piece.address - area.shown)

    def shown(self, piece: Piece) -> str:
        """In hex, with pointers as their targets."""
        words: list[str] = []
        address, end = piece.address, piece.address + piece.size
        while address < end and len(words) < _SHOWN_BYTES:
            pointer = self.memory.pointers.get(address)
            if pointer:
                words.append("&" + self.program.describe(Ref(pointer.target, 0, pointer.literal)))
            else:
                words.append(self.memory.read(address, 1).hex() or "00")
            address += pointer.size if pointer else 1
        return " ".join(words) + (f" ... ({piece.size} bytes)" if address < end else "")

    @cached_property
    def _users(self) -> dict[int, list[str]]:
        users: dict[int, list[str]] = {}
        for function in self.program.functions:
            for target in {ref.target for ref in function.refs if ref.size != CONTROL}:
                users.setdefault(target, []).append(self.program.label(function))
        return users

    def users(self, address: int) -> tuple[str, ...]:
        variable = self.program.variable_at(address)
        anchor = self._cuts[bisect_right(self._cuts, address) - 1]
        found = self._users.get(anchor, []) + self._users.get(
            variable.address if variable else -1, []
        )
        return tuple(dict.fromkeys(found))[:_MOST_USERS]

    def zeroed_only_here(self, other: "DataView", paired: set[int]) -> list[Piece]:
        names = {stem(variable.name) for variable in other.program.variables}
        return [
            Piece(it.address, it.size)
            for it in (self.program.variables if other.program.elf.symbols else [])
            if it.size and it.address not in paired and stem(it.name) not in names
            if not self.memory.read(it.address, 1)
        ]

    def name(self, address: int) -> str | None:
        return self.program.describe(Ref(address)) if self.program.variable_at(address) else None
