"""Changing an archive: members are added, replaced, moved and deleted, and then it is saved."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from binutils.diagnostics import Diagnostics, FormatError, Listener, UsageError
from binutils.elf.archive import ARCHIVE_MAGIC, THIN_MAGIC, Archive, Member
from binutils.elf.archive_symbols import definitions_in
from binutils.elf.archive_writer import MAX_SHORT_NAME, NewMember, archive_parts
from binutils.elf.image import Buffer, map_file
from binutils.files import replace_file
from binutils.text import decode, encode
from binutils.words import listed

Path = str | os.PathLike[str]
_Item = TypeVar("_Item")


def read_archive(data: Buffer, path: str, on_warning: Listener | None = None) -> Archive:
    if data[: len(ARCHIVE_MAGIC)] not in (ARCHIVE_MAGIC, THIN_MAGIC):
        raise FormatError(path, "file format not recognized: it is no archive")
    archive = Archive(data, Diagnostics(path, on_warning))
    last = archive.members[-1] if archive.members and not archive.is_thin else archive.index_member
    if last is not None and last.offset + last.size > len(data):
        archive.diagnostics.warn(f"member '{last.name}' is cut short")
    return archive


def _read_file(path: str) -> bytes:
    """A copy: a map would hold a descriptor, and on Windows keep the file from being replaced."""
    return map_file(path)[:]


def _sound_archive(data: bytes, path: str) -> Archive:
    archive = read_archive(data, path)
    if archive.warnings:
        raise FormatError(path, f"is damaged, and members could be lost: {archive.warnings[0]}")
    return archive


class Matcher(Generic[_Item]):
    """Finds members by name. Each is found once, so a repeated name finds the next of that name."""

    def __init__(self, named: Iterable[tuple[str, _Item]], key: Callable[[str], str]) -> None:
        self._key = key
        self._waiting: dict[str, deque[_Item]] = {}
        for name, item in named:
            self._waiting.setdefault(key(name), deque()).append(item)

    def take(self, name: str, instance: int = 1) -> _Item | None:
        waiting = self._waiting.get(self._key(name), deque())
        if len(waiting) < instance:
            return None
        item = waiting[instance - 1]
        del waiting[instance - 1]
        return item


def name_key(is_thin: bool, full_paths: bool, truncates: bool = False) -> Callable[[str], str]:
    """What counts of a path when it is compared with the name of a member."""
    if is_thin:
        return os.path.abspath
    whole = str if full_paths else os.path.basename
    return (lambda path: decode(encode(whole(path))[:MAX_SHORT_NAME])) if truncates else whole


class Position(NamedTuple):
    """Beside the member `anchor`; at the end if there is none of that name."""

    anchor: str
    is_after: bool


class Entry:
    """`path` is what a user calls it: a name or, in a thin archive, a path from here."""

    def __init__(self, path: str, member: NewMember) -> None:
        self.path = path
        self.member = member
        self.read: Callable[[], bytes] = lambda: member.data


class ArchiveEditor:
    """The archive at `path`, or with `fresh` or if there is none, an empty one.

    Nothing is written until `save`. `thin` matters only to an archive without members.
    """

    def __init__(
        self,
        path: Path,
        *,
        fresh: bool = False,
        thin: bool = False,
        deterministic: bool = True,
        full_paths: bool = False,
        truncate_names: bool = False,
        on_warning: Listener | None = None,
    ) -> None:
        self.path = os.fspath(path)
        self.is_new = fresh or not os.path.exists(self.path)
        archive = None if self.is_new else _sound_archive(_read_file(self.path), self.path)
        self.is_thin = archive.is_thin if archive and archive.members else thin
        self._deterministic = deterministic
        self._key = name_key(self.is_thin, full_paths, truncate_names)
        self._diagnostics = Diagnostics(self.path, on_warning)
        self._folder = os.path.realpath(os.path.dirname(self.path))
        self.entries = [] if archive is None else [self._kept(archive, m) for m in archive.members]

    @property
    def names(self) -> list[str]:
        return [entry.path for entry in self.entries]

    def add(
        self,
        files: Iterable[Path | tuple[str, bytes]],
        *,
        replace: bool = True,
        only_newer: bool = False,
        position: Position | None = None,
    ) -> list[tuple[str, str]]:
        """Take in files, or (name, contents). Each replaces a member of its name, if any.

        The result has ("a", path) for each that was added and ("r", path) for each replacement.
        """
        matcher, done = self._matcher(self.entries if replace else []), []
        anchor = self._anchor(position)
        placed: list[Entry] = []
        for file in [files] if isinstance(files, str) else files:
            path = file[0] if isinstance(file, tuple) else os.fspath(file)
            entries = self._given(*file) if isinstance(file, tuple) else self._from_file(path)
            old = matcher.take(path) if len(entries) == 1 and entries[0].path == path else None
            if old is None:
                done += [("a", entry.path) for entry in entries]
                placed += entries
            elif not only_newer or int(os.stat(path).st_mtime) > old.member.date:
                done.append(("r", path))
                old.member, old.read = entries[0].member, entries[0].read
                placed += [old] if position and old is not anchor else []
        self._place(placed, position)
        return done

    def add_archive(self, path: Path, names: Iterable[str] | None = None) -> None:
        """Append the members of another archive: all, or those named."""
        source = os.fspath(path)
        entries = self._members_of(_sound_archive(_read_file(source), source))
        self.entries += entries if names is None else self._named(entries, names, source)

    def delete(self, names: Iterable[str], instance: int = 1) -> list[bool]:
        """Whether each was there. `instance` chooses among the members of one name."""
        matcher = self._matcher(self.entries)
        found = [matcher.take(name, instance) for name in listed(names)]
        gone = set(found)
        self.entries = [entry for entry in self.entries if entry not in gone]
        return [entry is not None for entry in found]

    def move(self, names: Iterable[str], position: Position | None = None) -> None:
        self._place(self._named(self.entries, listed(names), self.path), position)

    def save(self, index: bool = True) -> None:
        """Replace the file at once: a reader finds the former archive or the whole new one."""
        for entry in self.entries:
            part = self._diagnostics.for_part(f"{self.path}({entry.path})")
            entry.member.definitions = definitions_in(entry.read(), part) if index else None
        members = [entry.member for entry in self.entries]
        date = 0 if self._deterministic else int(time.time())
        replace_file(self.path, archive_parts(members, self.is_thin, date))

    def _matcher(self, entries: list[Entry]) -> Matcher[Entry]:
        return Matcher([(entry.path, entry) for entry in entries], self._key)

    def _named(self, entries: list[Entry], names: Iterable[str], path: str) -> list[Entry]:
        matcher, found = self._matcher(entries), []
        for name in names:
            entry = matcher.take(name)
            if entry is None:
                raise FormatError(path, f"no entry {name} in archive")
            found.append(entry)
        return found

    def _anchor(self, position: Position | None) -> Entry | None:
        return None if position is None else self._matcher(self.entries).take(position.anchor)

    def _place(self, entries: list[Entry], position: Position | None) -> None:
        moved = set(entries)
        self.entries = [entry for entry in self.entries if entry not in moved]
        anchor = self._anchor(position)
        if position is None or anchor is None:
            self.entries += entries
            return
        # Each in turn goes right after the anchor, so those end in reverse order.
        at = self.entries.index(anchor) + position.is_after
        self.entries[at:at] = entries[::-1] if position.is_after else entries

    def _given(self, name: str, data: bytes) -> list[Entry]:
        if self.is_thin:
            raise UsageError("a thin archive can hold only files")
        return [Entry(name, NewMember(self._key(name), data, len(data)))]

    def _from_file(self, path: str) -> list[Entry]:
        data = _read_file(path)
        if not self.is_thin:
            entry = self._given(path, data)[0]
        elif data.startswith((ARCHIVE_MAGIC, THIN_MAGIC)):
            return self._members_of(_sound_archive(data, path))
        else:
            entry = Entry(path, NewMember(self._route(path), b"", len(data)))
            entry.member.has_final_slash = len(encode(os.path.basename(path))) == MAX_SHORT_NAME
            entry.read = lambda: _read_file(path)
        if not self._deterministic:
            status, member = os.stat(path), entry.member
            member.date, member.mode = int(status.st_mtime), status.st_mode
            member.uid, member.gid = status.st_uid, status.st_gid
        return [entry]

    def _members_of(self, archive: Archive) -> list[Entry]:
        return [self._kept(archive, member) for member in archive.members]

    def _kept(self, archive: Archive, old: Member) -> Entry:
        """A member of this archive or of another, with its header's fields."""
        is_nested = old.nested_offset is not None
        path = archive.nested_member(old).name if is_nested else old.external_path or old.name
        if self.is_thin:
            member = NewMember(self._route(old.external_path or archive.path), b"", old.size)
            member.nested_offset = old.nested_offset if archive.is_thin else old.header_offset
            member.has_final_slash = old.fills_name_field
        else:
            data = archive.member_data(old)[:]
            member = NewMember(os.path.basename(path) if archive.is_thin else path, data, len(data))
        member.date, member.uid, member.gid, member.mode = old.date, old.uid, old.gid, old.mode
        entry = Entry(path, member)
        if self.is_thin:
            entry.read = lambda: archive.member_data(old)[:]
        return entry

    def _route(self, path: str) -> str:
        """How a thin archive names a file."""
        is_beside = os.path.isabs(self.path) and self._folder == os.getcwd()
        if os.path.isabs(path) or is_beside:
            return path
        real = os.path.realpath(path)
        if os.path.splitdrive(real)[0] != os.path.splitdrive(self._folder)[0]:
            return real  # No relative path leads to another drive.
        return os.path.relpath(real, self._folder).replace(os.sep, "/")


def write_archive(
    path: Path, files: Iterable[Path | tuple[str, bytes]], *, thin: bool = False
) -> list[str]:
    """Make an indexed archive of files, or of (name, contents). The result lists the warnings."""
    warnings: list[str] = []
    editor = ArchiveEditor(
        path, fresh=True, thin=thin, on_warning=lambda message, _: warnings.append(message)
    )
    editor.add(files)
    editor.save()
    return warnings
