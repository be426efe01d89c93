"""Two `ar` archives, member by member.

Each archive is cut into named pieces: index, headers, members and what lies between. A piece is
compared with its namesake, and one that lies elsewhere is a layout region, so that the regions
cover every byte that differs between the two files.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import TypeVar

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import constants as c
from binutils.elf.archive import ARCHIVE_MAGIC, Archive, Member
from binutils.elf.file import ElfFile
from binutils.elf.image import Buffer
from binutils.forensics.diff.comparison import NO_DETAILS, Comparison, gravest
from binutils.forensics.diff.contents import compare_contents, kind_of
from binutils.forensics.diff.model import (
    Change,
    DataChange,
    ElfDiff,
    FileInfo,
    Finding,
    FunctionChange,
    FunctionInfo,
    Region,
    Span,
    Status,
    Verdict,
)
from binutils.forensics.diff.plain import byte_regions, preview, span
from binutils.forensics.diff.ranges import ranges_of
from binutils.intervals import without

Located = TypeVar("Located", FunctionChange, DataChange, Finding, Region)
_MemberPair = tuple[Member | None, Member | None]
# What a piece is, and the number of its member's pair (-1 if it belongs to no member).
_Key = tuple[str, int]
_MEMBER, _HEADER, _STRAY = "member", "header of member", "data after member"


class _Side:
    def __init__(self, data: Buffer, path: str) -> None:
        self.data = data
        self.archive = Archive(data, Diagnostics(path))
        self.pieces: dict[_Key, Span] = {}

    def cut(self, numbers: dict[Member, int]) -> None:
        members, index = self.archive.members, self.archive.index_member
        edges = [(0, ("archive signature", -1))]
        front = len(ARCHIVE_MAGIC)
        if index is not None and index.header_offset == front:
            edges.append((front, ("archive index", -1)))
            front = index.offset + index.size + (index.size & 1)
        has_names = self.data[front : front + 2] == b"//"
        edges.append((front, ("table of long names" if has_names else "unread data", -1)))
        for member in members:
            number = numbers[member]
            stop = member.offset + (0 if self.archive.is_thin else member.size)
            edges += [
                (member.header_offset, (_HEADER, number)),
                (member.offset, (_MEMBER, number)),
                (stop, ("padding of member", number)),
                (stop + (stop & 1), (_STRAY, number)),
            ]
        stops = [start for start, _ in edges[1:]] + [len(self.data)]
        for (start, key), stop in zip(edges, stops, strict=True):
            if place := span(start, min(stop, len(self.data))):
                self.pieces[key] = place

    def read(self, place: Span | None) -> bytes:
        return self.data[place.offset : place.offset + place.size] if place else b""

    def path_of(self, member: Member) -> str:
        return f"{self.archive.path}({member.name})"

    def index_entries(self) -> set[str]:
        archive = self.archive
        found = ((entry.name, archive.member_at(entry.header_offset)) for entry in archive.index)
        return {f"{name} in {member.name if member else 'no member'}" for name, member in found}


def compare_archives(old: Buffer, new: Buffer, paths: tuple[str, str]) -> Comparison:
    return _Archives(_Side(old, paths[0]), _Side(new, paths[1])).compare()


class _Archives:
    def __init__(self, old: _Side, new: _Side) -> None:
        self._old, self._new = old, new
        self._pairs = _pair_members(old, new)
        for place, side in enumerate((old, new)):
            side.cut({m: n for n, pair in enumerate(self._pairs) if (m := pair[place])})
        self._names = [next(member.name for member in pair if member) for pair in self._pairs]

    def compare(self) -> Comparison:
        members = [self._member(number) for number in range(len(self._pairs))]
        regions = tuple(self._own_regions())
        findings = tuple(self._stray_data())
        index = tuple(self._index_changes(members))
        differs = len(self._old.data) != len(self._new.data) or bool(regions)
        own: Verdict = "data" if findings or index else "metadata" if differs else "identical"
        details = ElfDiff(
            own,
            self._info(self._old),
            self._info(self._new),
            loader=index,
            findings=findings,
            metadata=tuple(self._metadata()),
            regions=regions,
            warnings=tuple(
                f"{side.archive.path}: {warning}"
                for side in (self._old, self._new)
                for warning in side.archive.warnings
            ),
        )
        verdict = gravest(members, own)
        return Comparison("archive", verdict, details.old, details.new, details, tuple(members))

    def _owner(self, key: _Key) -> str:
        return key[0] if key[1] < 0 else f"{key[0]} {self._names[key[1]]}"

    def _info(self, side: _Side) -> FileInfo:
        parts = tuple((self._owner(key), *place[:2]) for key, place in side.pieces.items())
        return FileInfo(side.archive.path, len(side.data), parts=parts)

    def _places(self, key: _Key) -> tuple[Span | None, Span | None]:
        return self._old.pieces.get(key), self._new.pieces.get(key)

    def _member(self, number: int) -> Comparison:
        before, after = self._pairs[number]
        try:
            found = self._contents(before, after)
        except Exception as error:  # One bad member must not cost the others.
            found = self._failure(number, error)
        details = found.details
        # The members of thin archives are files of their own, and keep their own offsets.
        if not (self._old.archive.is_thin and self._new.archive.is_thin):
            key = _MEMBER, number
            details = _in_archive(details, self._owner(key), *self._places(key))
        return found._replace(member=self._names[number], details=details)

    def _failure(self, number: int, error: Exception) -> Comparison:
        if isinstance(error, OSError):
            cause = f"{error.filename}: {error.strerror}"
        elif isinstance(error, FormatError):
            cause = str(error)
        else:
            cause = f"{self._new.archive.path}({self._names[number]}): internal error: {error!r}"
        key = _MEMBER, number
        regions = tuple(self._byte_regions(key))
        return Comparison(
            "bytes", "error", None, None, NO_DETAILS._replace(regions=regions), error=cause
        )

    def _contents(self, before: Member | None, after: Member | None) -> Comparison:
        old, new = self._old, self._new
        if before is None or after is None:
            lone = before or after
            assert lone is not None
            return (
                _lone_member(old, lone, "removed") if before else _lone_member(new, lone, "added")
            )
        contents = old.archive.member_data(before), new.archive.member_data(after)
        found = compare_contents(*contents, (old.path_of(before), new.path_of(after)))
        return found.with_attributes(
            Change(what, format(getattr(before, field), form), format(getattr(after, field), form))
            for what, field, form in (
                ("timestamp", "date", "d"),
                ("owner", "uid", "d"),
                ("group", "gid", "d"),
                ("mode", "mode", "o"),
            )
        )

    def _byte_regions(self, key: _Key) -> Iterator[Region]:
        before, after = self._places(key)
        return byte_regions(self._old.read(before), self._new.read(after), self._owner(key))

    def _own_regions(self) -> Iterator[Region]:
        for key in self._old.pieces | self._new.pieces:
            if key[0] == _MEMBER:
                continue
            owner, (before, after) = self._owner(key), self._places(key)
            member = self._names[key[1]] if key[1] >= 0 else None
            for region in _placed(owner, before, after, self._byte_regions(key)):
                is_metadata = region.cause == "content" and not _is_stray(key)
                yield region._replace(
                    cause="metadata" if is_metadata else region.cause, member=member
                )

    def _stray_data(self) -> Iterator[Finding]:
        for key in filter(_is_stray, self._old.pieces | self._new.pieces):
            before, after = self._places(key)
            if (held := self._new.read(after)) != (former := self._old.read(before)):
                shown = held or former
                yield Finding(self._owner(key), before, after, preview(shown, Span(0, len(shown))))

    def _index_changes(self, members: list[Comparison]) -> Iterator[Change]:
        """A linker trusts the index, so an entry that no change of a member explains counts."""
        if not (self._old.archive.index_member and self._new.archive.index_member):
            return
        explained = tuple(
            f" in {member.member}"
            for member in members
            if member.verdict not in ("identical", "metadata")
        )
        before, after = self._old.index_entries(), self._new.index_entries()
        for entry in sorted(before ^ after):
            if not entry.endswith(explained):
                yield Change("index entry", *((entry, None) if entry in before else (None, entry)))

    def _metadata(self) -> Iterator[Change]:
        archives = self._old.archive, self._new.archive
        forms = ["thin" if archive.is_thin else "ordinary" for archive in archives]
        if forms[0] != forms[1]:
            yield Change("archive format", forms[0], forms[1])
        indexes = ["present" if archive.index_member else None for archive in archives]
        if indexes[0] != indexes[1]:
            yield Change("archive index", indexes[0], indexes[1])
        common = [(a.header_offset, b.header_offset, a.name) for a, b in self._pairs if a and b]
        for before, after in zip(sorted(common), sorted(common, key=lambda m: m[1]), strict=True):
            if before != after:
                yield Change("member order, first difference", before[2], after[2])
                break


def _is_stray(key: _Key) -> bool:
    return key[0] in (_STRAY, "unread data")


def _pair_members(old: _Side, new: _Side) -> list[_MemberPair]:
    """By name. Among namesakes those with equal contents pair first, and the others in order."""
    partners: dict[Member, Member] = {}
    for by_content in (True, False):
        taken = set(partners.values())
        waiting: defaultdict[object, deque[Member]] = defaultdict(deque)
        for member in old.archive.members:
            if member not in taken:
                waiting[_identity(member, by_content)].append(member)
        for member in new.archive.members:
            if member not in partners and (namesakes := waiting[_identity(member, by_content)]):
                partners[member] = namesakes.popleft()
    taken = set(partners.values())
    pairs: list[_MemberPair] = [(partners.get(member), member) for member in new.archive.members]
    return pairs + [(member, None) for member in old.archive.members if member not in taken]


def _identity(member: Member, by_content: bool) -> object:
    if by_content and member.external_path is None:
        return member.name, hash(member.stored_data())
    return member.name


def _lone_member(side: _Side, member: Member, status: Status) -> Comparison:
    data, path = side.archive.member_data(member), side.path_of(member)
    info = FileInfo(path, len(data))
    functions = tuple(
        FunctionChange(status, "logic", *((None, it) if status == "added" else (it, None)))
        for it in _named_functions(data, path)
    )
    details = ElfDiff("code" if functions else "data", info, info, functions)
    if status == "added":
        return Comparison(kind_of(data), "added", None, info, details)
    return Comparison(kind_of(data), "removed", info, None, details)


def _named_functions(data: Buffer, path: str) -> list[FunctionInfo]:
    try:
        symbols = ElfFile(data, Diagnostics(path)).symbols
    except FormatError:
        return []
    return [
        FunctionInfo(s.name, s.value, s.size, home.offset + s.value - home.address, home.name)
        for s in symbols
        if s.type == c.STT_FUNC and (home := s.section)
    ]


def _in_archive(details: ElfDiff, owner: str, old: Span | None, new: Span | None) -> ElfDiff:
    """A member's changes, with offsets that count from the start of the archive."""
    before, after = (piece.offset if piece else 0 for piece in (old, new))
    return details._replace(
        old=_with_shifted_parts(details.old, before),
        new=_with_shifted_parts(details.new, after),
        functions=tuple(_shifted(it, before, after) for it in details.functions),
        data=tuple(_shifted(it, before, after) for it in details.data),
        findings=tuple(_shifted(it, before, after) for it in details.findings),
        regions=tuple(_placed(owner, old, new, details.regions)),
    )


def _with_shifted_parts(info: FileInfo, distance: int) -> FileInfo:
    return info._replace(parts=tuple((name, at + distance, size) for name, at, size in info.parts))


def _placed(
    owner: str, old: Span | None, new: Span | None, inner: Iterable[Region]
) -> list[Region]:
    """The regions found inside a piece, at their offsets in the archives."""
    if old is None or new is None:
        return [Region(owner, old, new)] if old or new else []
    regions = [_shifted(region, old.offset, new.offset) for region in inner]
    if old.offset != new.offset:
        rests = _rest(old, (it.old for it in regions)), _rest(new, (it.new for it in regions))
        regions += [Region(owner, *moved, "layout") for moved in zip_longest(*rests)]
    return regions


def _shifted(item: Located, old: int, new: int) -> Located:
    return item._replace(
        old=item.old and item.old._replace(offset=item.old.offset + old),
        new=item.new and item.new._replace(offset=item.new.offset + new),
    )


def _rest(piece: Span, covered: Iterable[Span | None]) -> list[Span | None]:
    return [
        span(*run) for run in without(piece.offset, piece.offset + piece.size, ranges_of(covered))
    ]
