"""From raw bytes, Intel hex or S-records to a draft."""

import re
from collections.abc import Iterator

from binutils.diagnostics import Diagnostics
from binutils.elf import constants as c
from binutils.elf.layout import layout_for
from binutils.rewrite.model import Draft, Name, Piece
from binutils.text import encode

_DATA_FLAGS = c.SHF_ALLOC | c.SHF_WRITE
_S_ADDRESS_SIZES = {"0": 2, "1": 2, "2": 3, "3": 4, "5": 2, "6": 3, "7": 4, "8": 3, "9": 2}
_INTEL_SIZES = {1: (0,), 2: (2,), 3: (4,), 4: (2,), 5: (2, 4)}


def text_format_of(start: bytes) -> str:
    """The format that a file's first bytes show, or ""."""
    found = re.match(rb"(?:\xef\xbb\xbf)?\s*(?:(:)[0-9A-Fa-f]{8}|S[0-9][0-9A-Fa-f]{6})", start)
    return "" if not found else "ihex" if found[1] else "srec"


def read_flat(data: bytes, form: str, diagnostics: Diagnostics) -> Draft:
    draft = Draft(layout_for(64, False), diagnostics)
    if not data:
        raise draft.error("the file is empty")
    if form == "binary":
        _wrap(draft, data)
    else:
        text = data.decode("utf-8-sig", "replace").rstrip("\x1a")
        lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1)]
        (_read_intel if form == "ihex" else _read_s)(_Gatherer(draft, lines))
    return draft


def _wrap(draft: Draft, data: bytes) -> None:
    piece = Piece(".data", c.SHT_PROGBITS, _DATA_FLAGS, data)
    stem = re.sub(rb"[^0-9A-Za-z]", b"_", encode(draft.diagnostics.path)).decode()
    draft.pieces = [piece]
    draft.symbols = [
        Name(f"_binary_{stem}_{word}", value, c.STT_NOTYPE, c.STB_GLOBAL, home)
        for word, value, home in (
            ("start", 0, piece),
            ("end", len(data), piece),
            ("size", len(data), None),
        )
    ]


class _Gatherer:
    """Makes a section of each run of records that follow one another in memory."""

    def __init__(self, draft: Draft, lines: list[tuple[int, str]]) -> None:
        self.draft = draft
        self._lines = lines
        self._number = 0
        self._open: bytearray | None = None

    def records(
        self, mark: str, skipped: int, total: int, uncounted: int
    ) -> Iterator[tuple[str, bytes]]:
        """Each line, and its bytes between the count and the checksum."""
        for number, line in self._lines:
            self._number = number
            if not line:
                continue
            self.expect(line[0] == mark, f"a record must start with '{mark}'")
            digits = line[skipped:]
            self.expect(bool(re.fullmatch("(?:[0-9A-Fa-f]{2})+", digits)), "bad hexadecimal digits")
            raw = bytes.fromhex(digits)
            self.expect(len(raw) == raw[0] + uncounted, "the record's length is not that stated")
            self.expect(sum(raw) & 0xFF == total, "bad checksum")
            yield line, raw[1:-1]

    def expect(self, holds: bool, cause: str) -> None:
        if not holds:
            raise self.draft.error(f"line {self._number}: {cause}")

    def interrupt(self) -> None:
        self._open = None

    def add(self, address: int, data: bytes) -> None:
        pieces = self.draft.pieces
        if self._open is None or pieces[-1].chunk.end != address:
            self._open = bytearray()
            pieces.append(Piece(f".sec{len(pieces) + 1}", c.SHT_PROGBITS, _DATA_FLAGS, self._open))
            pieces[-1].place(address, address)
        self._open += data
        pieces[-1].size = len(self._open)


def _read_intel(gatherer: _Gatherer) -> None:
    segment = linear = 0
    for _, record in gatherer.records(":", 1, 0, 5):
        offset, kind, data = int.from_bytes(record[:2]), record[2], record[3:]
        if kind == 0:
            gatherer.add(linear + segment + offset, data)
            continue
        gatherer.expect(len(data) in _INTEL_SIZES.get(kind, ()), f"bad record of type {kind}")
        gatherer.interrupt()
        value = int.from_bytes(data)
        if kind == 1:
            gatherer.draft.entry = gatherer.draft.entry or offset
            return
        if kind == 2:
            segment = value << 4
        elif kind == 4:
            linear = value << 16
        elif kind == 3:
            gatherer.draft.entry = (value >> 16 << 4) + (value & 0xFFFF)
        else:
            gatherer.draft.entry = value << 16 if len(data) == 2 else value


def _read_s(gatherer: _Gatherer) -> None:
    for line, record in gatherer.records("S", 2, 0xFF, 1):
        kind = line[1]
        size = _S_ADDRESS_SIZES.get(kind, 0)
        gatherer.expect(0 < size <= len(record), f"bad record of type S{kind}")
        address = int.from_bytes(record[:size])
        if kind in "123":
            gatherer.add(address, record[size:])
        elif kind in "789":
            gatherer.draft.entry = address
            return
        else:
            gatherer.interrupt()
