"""Reads Intel hex and S-records."""

import re
from collections.abc import Iterator

from binutils.diagnostics import FormatError
from binutils.elf.flat import Chunk
from binutils.elf.image import Buffer

_S_ADDRESS_SIZES = {"0": 2, "1": 2, "2": 3, "3": 4, "5": 2, "6": 3, "7": 4, "8": 3, "9": 2}
_INTEL_SIZES = {1: (0,), 2: (2,), 3: (4,), 4: (2,), 5: (2, 4)}


def text_format_of(data: Buffer) -> str:
    """The format that a file's first bytes show: "ihex", "srec" or ""."""
    found = re.match(rb"(?:\xef\xbb\xbf)?\s*(?:(:)[0-9A-Fa-f]{8}|S[0-9][0-9A-Fa-f]{6})", data[:64])
    return "" if not found else "ihex" if found[1] else "srec"


class HexFile:
    """Each of `chunks` is a run of records that follow one another in memory."""

    def __init__(self, data: Buffer, form: str, path: str) -> None:
        self.chunks: list[Chunk] = []
        self.offsets: list[int] = []  # Of each chunk's first record in the file.
        self.entry = 0
        self._lines = data[:].rstrip(b"\x1a").splitlines(keepends=True)
        self._path = path
        self._number = self._offset = 0
        self._open: bytearray | None = None
        if not self._lines:
            raise FormatError(path, "the file is empty")
        (self._read_intel if form == "ihex" else self._read_s)()

    def _records(
        self, mark: str, skipped: int, total: int, uncounted: int
    ) -> Iterator[tuple[str, bytes]]:
        """Each line, and its bytes between the count and the checksum."""
        for text in self._lines:
            self._number += 1
            if line := text.decode("utf-8", "replace").removeprefix("\ufeff").strip():
                self._expect(line[0] == mark, f"a record must start with '{mark}'")
                is_hex = re.fullmatch("(?:[0-9A-Fa-f]{2})+", line[skipped:]) is not None
                self._expect(is_hex, "bad hexadecimal digits")
                raw = bytes.fromhex(line[skipped:])
                is_whole = len(raw) == raw[0] + uncounted
                self._expect(is_whole, "the record's length is not that stated")
                self._expect(sum(raw) & 0xFF == total, "bad checksum")
                yield line, raw[1:-1]
            self._offset += len(text)

    def _expect(self, holds: bool, cause: str) -> None:
        if not holds:
            raise FormatError(self._path, f"line {self._number}: {cause}")

    def _add(self, address: int, data: bytes) -> None:
        if self._open is None or self.chunks[-1].end != address:
            self._open = bytearray()
            self.chunks.append(Chunk(address, self._open))
            self.offsets.append(self._offset)
        self._open += data

    def _read_intel(self) -> None:
        segment = linear = 0
        for _, record in self._records(":", 1, 0, 5):
            offset, kind, data = int.from_bytes(record[:2]), record[2], record[3:]
            if kind == 0:
                self._add(linear + segment + offset, data)
                continue
            self._expect(len(data) in _INTEL_SIZES.get(kind, ()), f"bad record of type {kind}")
            self._open = None
            value = int.from_bytes(data)
            if kind == 1:
                self.entry = self.entry or offset
                return
            if kind == 2:
                segment = value << 4
            elif kind == 4:
                linear = value << 16
            elif kind == 3:
                self.entry = (value >> 16 << 4) + (value & 0xFFFF)
            else:
                self.entry = value << 16 if len(data) == 2 else value

    def _read_s(self) -> None:
        for line, record in self._records("S", 2, 0xFF, 1):
            kind = line[1]
            size = _S_ADDRESS_SIZES.get(kind, 0)
            self._expect(0 < size <= len(record), f"bad record of type S{kind}")
            address = int.from_bytes(record[:size])
            if kind in "123":
                self._add(address, record[size:])
            elif kind in "789":
                self.entry = address
                return
            else:
                self._open = None
