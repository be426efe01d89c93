"""The numbered files of a line table, and their directories."""

import os
from typing import NamedTuple

from binutils.asm.errors import SourceError
from binutils.asm.options import Options
from binutils.asm.parser import Parser

LARGEST_NUMBER = 1 << 24


class File(NamedTuple):
    name: str
    directory: int
    md5: bytes = b""


def _split(path: str) -> tuple[str, str]:
    """The directory keeps its last slash. A file right under the root keeps all of its path."""
    cut = max(path.rfind("/"), path.rfind(os.sep)) + 1
    return (path[:cut], path[cut:]) if cut > 1 else ("", path)


class FileTable:
    def __init__(self, options: Options) -> None:
        self.version = options.dwarf_version  # `.file 0` raises it to 5.
        self.files: dict[int, File] = {}
        self._prefix_map = options.prefix_map
        self._directories = [""]  # The first is the compilation's own, if `.file 0` named it.
        self._indexes: dict[str, int] = {"": 0}
        self._sources: dict[str, int] = {}

    def mapped(self, path: str) -> str:
        """With `--debug-prefix-map` applied. The last mapping that fits counts."""
        for old, new in reversed(self._prefix_map):
            if path.startswith(old):
                return new + path[len(old) :]
        return path

    def directories(self) -> list[str]:
        return [self.mapped(name or os.getcwd()) for name in self._directories]

    def path(self, number: int) -> str:
        file = self.files[number]
        if not file.directory:
            return file.name
        return f"{self.mapped(self._directories[file.directory])}/{file.name}"

    def clear(self) -> None:
        self.files.clear()

    def source_number(self, path: str) -> int:
        """For `-g`, which numbers files as it meets them."""
        if path not in self._sources:
            self._sources[path] = len(self.files) + 1
            self._define(self._sources[path], None, path, b"")
        return self._sources[path]

    def read(self, parser: Parser) -> None:
        """`NUMBER ["DIRECTORY"] "NAME" [md5 VALUE]`."""
        number = parser.constant()
        if not 0 <= number <= LARGEST_NUMBER:
            raise SourceError(f"a file's number must be from 0 to {LARGEST_NUMBER}")
        if number == 0:
            self.version = 5
        directory, name, md5 = None, parser.string(), b""
        if self.version < 5 and not parser.at_end():
            raise SourceError("a directory or a checksum needs --gdwarf-5, or a '.file 0' before")
        if parser.peek() == ord('"'):
            directory, name = name, parser.string()
        if not parser.at_end():
            md5 = _read_md5(parser)
        parser.finish()
        if "\0" in f"{directory}{name}":
            raise SourceError("a file's name cannot hold a NUL")
        self._define(number, directory, name, md5)

    def _define(self, number: int, directory: str | None, path: str, md5: bytes) -> None:
        folder, name = _split(path)
        if directory is not None and (number or not folder):
            folder, name = directory, path
        folder = folder[:-1] if folder.endswith(("/", os.sep)) else folder
        if old := self.files.get(number):
            old_folder = self._directories[old.directory]
            if name != old.name or old_folder not in ("", folder) or md5 not in (b"", old.md5):
                raise SourceError(f"file number {number} already stands for '{self.path(number)}'")
            return
        index = self._indexes.get(folder)
        if index is None:
            if number == 0:
                self._set_first(os.getcwd() if directory is None else directory.removesuffix("/"))
            is_first = number == 0 and name == path
            index = 0 if is_first else len(self._directories)
            self._directories += [] if is_first else [folder]
            self._indexes.setdefault(folder, index)
        self.files[number] = File(name, index, md5)

    def _set_first(self, folder: str) -> None:
        if self._indexes.setdefault(folder, 0) == 0:
            self._directories[0] = folder


def _read_md5(parser: Parser) -> bytes:
    if parser.word() != "md5":
        raise SourceError("only 'md5' and a checksum may follow the file's name")
    parser.is_wide = True
    value = parser.constant()
    if not 0 <= value < 1 << 128:
        raise SourceError("an MD5 checksum has 128 bits")
    return value.to_bytes(16, "little")
