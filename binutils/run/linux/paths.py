"""The files that a program can name: the folders it was given, and nothing else of the host's.

Every path is walked here, a name at a time, from the program's own root. `..` and symbolic links
are followed in that tree and never by the host, so they can lead only to what is in it.
"""

import os
import posixpath
import stat
from collections.abc import Sequence
from typing import Final, NamedTuple

from binutils.diagnostics import UsageError
from binutils.run.linux.errors import Failure

STANDARD_STREAMS: Final = ("/dev/stdin", "/dev/stdout", "/dev/stderr")
DEVICES: Final = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", *STANDARD_STREAMS)
_MAX_LINKS: Final = 40


class Place(NamedTuple):
    """`path` is the program's, without links. `host` is None outside the given folders."""

    path: str
    host: str | None


class Tree:
    def __init__(self) -> None:
        self.folders: dict[str, str] = {}  # The host's paths, by the program's.
        self.served: dict[str, bytes] = {}  # Read-only files that are held in memory.
        self.current = "/"

    def give(self, folders: Sequence[str]) -> None:
        """Start in the host's current folder if it is among these, or else in the first."""
        for folder in folders:
            self._give(folder)
        if folders:
            self.current = self.seen(os.curdir) or next(iter(self.folders))

    def _give(self, folder: str) -> None:
        given, _, path = folder.partition("::")
        host = os.path.realpath(given)
        if not given or not os.path.isdir(host):
            raise UsageError(f"cannot give the program '{given}': it is no folder")
        if path and not path.startswith("/"):
            raise UsageError(f"cannot show '{given}' at '{path}': that is no absolute path")
        path = _normal(path or os.path.splitdrive(os.path.abspath(given))[1].replace(os.sep, "/"))
        for other_path, other in self.folders.items():
            # From the outer one, the program could put a link on the host's way to the inner one.
            if _names_below(other, host) or _names_below(host, other):
                raise UsageError(f"of the folders '{other}' and '{host}', one holds the other")
            if other_path == path and other != host:
                raise UsageError(f"the folders '{other}' and '{host}' would both be at '{path}'")
        self.folders[path] = host

    def serve(self, path: str, data: bytes) -> str:
        path = _normal(posixpath.join(self.current, path))
        self.served[path] = data
        return path

    def seen(self, host: str) -> str | None:
        """The program's path for one of the host's, if that lies in a given folder."""
        for path, folder in self.folders.items():
            if (names := _names_below(folder, os.path.realpath(host))) is not None:
                return posixpath.join(path, *names)
        return None

    def resolve(self, path: str, start: str | None = None, follow: bool = True) -> Place:
        """All but the last name must exist. That is followed, if it is a link, when asked."""
        if not path:
            raise Failure("ENOENT")
        path = posixpath.join(start or self.current, path)
        if _normal(path) in self.served:
            return Place(_normal(path), None)
        pending, here, links = path.split("/")[::-1], "/", 0
        while pending:
            name = pending.pop()
            if name in ("", ".", ".."):
                here = posixpath.dirname(here) if name == ".." else here
                continue
            place = self._place(posixpath.join(here, name))
            kind = self.kind(place)
            if kind == stat.S_IFLNK and (pending or follow) and place.host:
                if (links := links + 1) > _MAX_LINKS:
                    raise Failure("ELOOP")
                target = os.readlink(place.host).replace(os.sep, "/")
                here = "/" if target.startswith("/") else here
                pending += reversed(target.split("/"))
                continue
            if kind is None and any(pending):
                raise Failure("ENOENT")
            if kind not in (None, stat.S_IFDIR) and pending:
                raise Failure("ENOTDIR")
            here = place.path
        return self._place(here)

    def kind(self, place: Place) -> int | None:
        """The S_IF type of what is there, or None."""
        if place.host is None:
            if place.path in DEVICES or place.path in self.served:
                return stat.S_IFCHR if place.path in DEVICES else stat.S_IFREG
            return stat.S_IFDIR if self.own_names(place.path) else None
        try:
            status = os.lstat(place.host)
        except FileNotFoundError:
            return None
        if getattr(status, "st_reparse_tag", 0) and not stat.S_ISLNK(status.st_mode):
            raise Failure("EACCES")  # A junction, which Windows would follow.
        return stat.S_IFMT(status.st_mode)

    def own_names(self, folder: str) -> set[str]:
        """The entries of a folder that lead to a given folder, a served file or a device."""
        prefix = folder.rstrip("/") + "/"
        paths = [
            path for path in (*self.folders, *self.served, *DEVICES) if path.startswith(prefix)
        ]
        return {path[len(prefix) :].partition("/")[0] for path in paths} - {""}

    def changeable(self, place: Place) -> str:
        """The host's path of an entry that may be made, renamed or removed."""
        if place.path in self.folders:
            raise Failure("EBUSY")
        return self.writable(place)

    def writable(self, place: Place) -> str:
        if place.host is None:
            raise Failure("EROFS")
        return place.host

    def _place(self, path: str) -> Place:
        folder, names = path, list[str]()
        while folder not in self.folders and folder != "/":
            folder, name = posixpath.split(folder)
            names.insert(0, name)
        if folder not in self.folders or path in DEVICES:
            return Place(path, None)
        host = os.path.join(self.folders[folder], *names)
        # Windows reads drives, streams, devices and further folders into some names.
        is_special = os.name == "nt" and any(":" in name or "\\" in name for name in names)
        if is_special or os.path.abspath(host) != host:
            raise Failure("EINVAL")
        is_only_a_way = names and self.own_names(path) and not os.path.lexists(host)
        return Place(path, None if is_only_a_way else host)


def _normal(path: str) -> str:
    return posixpath.normpath("/" + path.lstrip("/"))


def _names_below(folder: str, path: str) -> list[str] | None:
    """The names that lead from a host's folder down to `path`, if it lies there."""
    outer, inner = (whole.rstrip(os.sep).split(os.sep) for whole in (folder, path))
    return inner[len(outer) :] if inner[: len(outer)] == outer else None
