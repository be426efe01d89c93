"""The wildcards of scripts. Only `?`, `[` and `\\` cost a regular expression."""

# Compiled by mypyc.

import os
from typing import final

from binutils.link.model import InputFile


@final
class Glob:
    """A shell pattern in which `*` also matches `/`. Every match starts with `prefix`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._is_plain = "?" not in text and "[" not in text and "\\" not in text
        self._parts = text.split("*")
        self.prefix = self._parts[0]
        self.is_literal = self._is_plain and len(self._parts) == 1
        if not self._is_plain:
            for special in "?[\\":
                self.prefix = self.prefix.partition(special)[0]

    def matches(self, name: str) -> bool:
        if self.is_literal:
            return name == self.text
        if not name.startswith(self.prefix):
            return False
        if not self._is_plain:
            from binutils.wildcards import matches

            return name == self.text or matches(self.text, name)
        parts = self._parts
        last = parts[-1]
        position, end = len(self.prefix), len(name) - len(last)
        for index in range(1, len(parts) - 1):
            position = name.find(parts[index], position)
            if position < 0:
                return False
            position += len(parts[index])
        return position <= end and name.endswith(last)


@final
class FilePattern:
    """`file`, `archive:member`, `archive:` for all its members, or `:file` for no member."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.takes_all = text == "*"
        has_drive = text[1:3] in (":/", ":\\") and text[0].isalpha()
        colon = text.find(":", 2 if has_drive else 0)
        self.archive = Glob(text[:colon]) if colon >= 0 else None
        self.name = Glob(text[colon + 1 :] or "*")

    def matches(self, file: InputFile) -> bool:
        if self.takes_all:
            return True
        archive = self.archive
        if archive is None:
            if self.name.is_literal:
                return self._names(file.name) or self._names(file.archive)
        elif bool(archive.text) != bool(file.archive) or not archive.matches(file.archive):
            return False
        return self.name.matches(file.name)

    def _names(self, path: str) -> bool:
        """A plain name also stands for a file that was found in some folder."""
        return path == self.text or path.endswith(("/" + self.text, os.sep + self.text))

    def excludes(self, file: InputFile) -> bool:
        """In EXCLUDE_FILE, a pattern without a colon also names whole archives."""
        if self.archive is not None:
            return self.matches(file)
        return self.name.matches(file.name) or (
            file.archive != "" and self.name.matches(file.archive)
        )
