"""Finding and reading headers, each once."""

import os

from binutils.files import read_source
from compiler.options import CompileOptions
from compiler.preprocess.characters import join_lines
from compiler.source import Inclusion, Source

BESIDE = -1  # In place of a folder's number: found beside the file that names it.


class Header:
    """A file as found by one path."""

    def __init__(self, path: str, folder: int, is_system: bool) -> None:
        self.path = path
        self.folder = folder  # `#include_next` goes on after it.
        self.is_system = is_system
        self.guard = ""  # While this macro is defined, the file holds nothing.
        self.first_reading: Source | None = None


class Headers:
    def __init__(self, options: CompileOptions) -> None:
        self._has_trigraphs = options.trigraphs and not options.is_preprocessed
        self._is_preprocessed = options.is_preprocessed
        system = _distinct(options.system_folders, [])
        plain = _distinct(options.include_folders, system)
        quoted = _distinct(options.quote_folders, system + plain[:1])
        self.folders = quoted + plain + system
        self._prefixes = [os.path.join(folder, "") for folder in self.folders]
        self.first_bracketed = len(quoted)
        self._first_system = len(quoted) + len(plain)
        self._known: dict[tuple[str, int, bool], Header | None] = {}
        self._only_once: set[str] = set()
        self.read: dict[str, bool] = {}  # Each path, and whether it is a system header's.

    def find(self, name: str, is_quoted: bool, includer: Header, is_next: bool) -> Header | None:
        if os.path.isabs(name):
            return self.at_path(name, BESIDE, includer.is_system)
        start = 0 if is_quoted else self.first_bracketed
        if is_next and includer.folder != BESIDE:
            start = includer.folder + 1
        elif is_quoted and not is_next:
            path = os.path.join(os.path.dirname(includer.path), name)
            if header := self.at_path(path, BESIDE, includer.is_system):
                return header
        for index in range(start, len(self.folders)):
            is_system = includer.is_system or index >= self._first_system
            if header := self.at_path(self._prefixes[index] + name, index, is_system):
                return header
        return None

    def at_path(self, path: str, folder: int, is_system: bool) -> Header | None:
        key = path, folder, is_system
        if key not in self._known:
            # A device or a pipe might never end.
            exists = os.path.isfile(path) or path == os.devnull
            self._known[key] = Header(path, folder, is_system) if exists else None
        return self._known[key]

    def open(self, header: Header, includer: Inclusion) -> Source:
        first = header.first_reading
        if first is None:
            self.read.setdefault(header.path, header.is_system)
            header.first_reading = self.prepare(header, read_source(header.path), includer)
            return header.first_reading
        source = Source(header.path, first.written, header.is_system, includer)
        source.text, source.cuts, source.leads = first.text, first.cuts, first.leads
        return source

    def prepare(self, header: Header, text: str, includer: Inclusion | None) -> Source:
        source = Source(header.path, text, header.is_system, includer)
        if self._is_preprocessed:
            source.text += "\n"
        else:
            join_lines(source, self._has_trigraphs)
        return source

    def allow_once(self, header: Header) -> None:
        self._only_once.add(os.path.realpath(header.path))

    def is_spent(self, header: Header) -> bool:
        """Whether it has had its one reading, by this path or another."""
        return bool(self._only_once) and os.path.realpath(header.path) in self._only_once


def _distinct(folders: list[str], taken: list[str]) -> list[str]:
    """Those that exist, each once. A system folder keeps its place even if -I names it."""
    seen = set(map(os.path.realpath, taken))
    kept = []
    for folder in filter(os.path.isdir, folders):
        if (real := os.path.realpath(folder)) not in seen:
            seen.add(real)
            kept.append(folder)
    return kept
