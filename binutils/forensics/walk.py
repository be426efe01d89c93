"""A walk over a tree that follows no links, opens no files and goes on after errors."""

import os
import stat
from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["file", "directory", "link", "special", "error"]


class Entry(NamedTuple):
    path: str  # Starts with the root as it was given.
    relative: str  # From the root, with "/" between names; "" for the root itself.
    kind: Kind
    size: int = 0
    mode: int = 0  # The permission bits, set-user-ID included.
    error: str = ""  # For the kind "error": why it could not be examined or listed.


def walk(root: str) -> Iterator[Entry]:
    """The root and all below it, depth first and sorted by name. Only the root may be a link."""
    pending = [_examine(root, "")]
    while pending:
        entry = pending.pop()
        if entry.kind == "directory":
            try:
                pending += _children(entry)
            except OSError as error:
                entry = _failed(entry.path, entry.relative, error)
        yield entry


def _children(directory: Entry) -> list[Entry]:
    prefix = directory.relative and directory.relative + "/"
    names = sorted(os.listdir(directory.path), reverse=True)
    return [_examine(os.path.join(directory.path, name), prefix + name) for name in names]


def _examine(path: str, relative: str) -> Entry:
    try:
        status = os.stat(path, follow_symlinks=not relative)
    except OSError as error:
        return _failed(path, relative, error)
    return Entry(path, relative, _kind(status), status.st_size, stat.S_IMODE(status.st_mode))


def _kind(status: os.stat_result) -> Kind:
    if stat.S_ISREG(status.st_mode):
        return "file"
    # A Windows junction is a link that calls itself a directory.
    is_junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
    if stat.S_ISLNK(status.st_mode) or is_junction:
        return "link"
    return "directory" if stat.S_ISDIR(status.st_mode) else "special"


def _failed(path: str, relative: str, error: OSError) -> Entry:
    return Entry(path, relative, "error", error=error.strerror or str(error))
