"""`-S`: the source files of a listing, and which of their lines to show next."""

import codecs
import os
import re
import stat

from binutils.elf.file import ElfFile
from binutils.text import decode, encode, escape
from binutils.views.objdump.options import SourceOptions

MAX_SOURCE_SIZE = 1 << 28
_LINES_BEFORE = 5
_CONTROLS = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f]")  # All but tabs and form feeds.


class _SourceFile:
    def __init__(self, data: bytes) -> None:
        self.lines = data.removeprefix(codecs.BOM_UTF8).splitlines()
        self.last = 0
        self.highest = 0

    def lines_for(self, line: int, from_start: bool) -> list[bytes]:
        """With those just before it that have not been shown."""
        if line == self.last:
            return []
        first = 1 if from_start and not self.last else max(1, line - _LINES_BEFORE)
        first = min(max(first, self.highest + 1), line)
        self.last, self.highest = line, max(self.highest, line)
        return self.lines[first - 1 : line]


class SourceFiles:
    def __init__(self, elf: ElfFile, options: SourceOptions) -> None:
        self._elf = elf
        self._options = options
        self._comment = encode(options.comment)
        self._files: dict[str, _SourceFile] = {}
        self._contents: dict[tuple[int, int], _SourceFile] = {}

    def text(self, path: str, line: int) -> bytes:
        if path not in self._files:
            self._files[path] = self._open(path)
        lines = self._files[path].lines_for(line, self._options.from_start)
        return b"".join([self._comment + _harmless(text) + b"\n" for text in lines])

    def _open(self, path: str) -> _SourceFile:
        name, found = path.rpartition("/")[2], _SourceFile(b"")
        for candidate in path, *(os.path.join(folder, name) for folder in self._options.folders):
            try:
                found.lines = self._read(candidate).lines
                break
            except (OSError, ValueError):  # As in GNU's listing, it is left out.
                continue
        return found

    def _read(self, path: str) -> _SourceFile:
        """A file is read once, under however many names. Nothing but a regular one is opened."""
        status = os.stat(path)
        key = status.st_dev, status.st_ino
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_SOURCE_SIZE:
            limit = f"a regular file of at most {MAX_SOURCE_SIZE >> 20} MiB"
            self._options.remark(f"source file {path} is left out: it is not {limit}")
            raise OSError
        if key not in self._contents:
            # The kernel's own files claim to be empty, and reading one may wait for ever.
            with open(path, "rb") as file:
                self._contents[key] = _SourceFile(file.read(status.st_size))
            if os.path.isfile(own := self._elf.path) and int(status.st_mtime) > os.path.getmtime(
                own
            ):
                self._options.remark(f"source file {path} is more recent than {own}")
        return self._contents[key]


def _harmless(line: bytes) -> bytes:
    text = decode(line)
    return line if text.isprintable() else encode(_CONTROLS.sub(lambda it: escape(it[0]), text))
