"""`ar` archives in the GNU, thin and BSD forms."""

# Compiled by mypyc.

import os
from typing import Final

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.image import Buffer, Image, map_file
from binutils.elf.layout import layout_for
from binutils.elf.strings import StringTable
from binutils.text import decode

ARCHIVE_MAGIC: Final = b"!<arch>\n"
THIN_MAGIC: Final = b"!<thin>\n"

_GNU_INDEX_BITS: Final = {"/": 32, "/SYM64/": 64}
_BSD_INDEX_BITS: Final = {
    "__.SYMDEF": 32,
    "__.SYMDEF SORTED": 32,
    "__.SYMDEF_64": 64,
    "__.SYMDEF_64 SORTED": 64,
}
_LONG_NAMES: Final = "//"
_MAX_NAME: Final = 4096


class Member:
    def __init__(self, image: Image, header_offset: int, header: bytes) -> None:
        record = image.layout.record(schemas.archive_member_header)
        name, date, uid, gid, mode, size, terminator = record.row(header)
        if terminator != b"`\n" or not size.strip().isdigit():
            raise ValueError("is not a member header")
        self._image = image
        self.header_offset = header_offset
        self.name = decode(name).rstrip(" ")
        self.fills_name_field: bool = name.endswith(b"/")
        self.offset = header_offset + record.size
        self.size = int(size)
        self.date = _number(date, 10)
        self.uid = _number(uid, 10)
        self.gid = _number(gid, 10)
        self.mode = _number(mode, 8)
        # A thin archive holds paths instead of contents, and may point into another archive.
        self.external_path: str | None = None
        self.nested_offset: int | None = None

    def __repr__(self) -> str:
        return f"<Member {self.name!r}, {self.size} bytes>"

    def stored_data(self) -> bytes:
        return self._image.read(self.offset, self.size, f"member '{self.name}'")

    def stored_view(self) -> memoryview:
        return memoryview(self._image.data)[self.offset : self.offset + self.size]


def _number(field: bytes, base: int) -> int:
    try:
        return int(field, base)
    except ValueError:
        return 0


class IndexEntry:
    """A symbol of the archive's index, and the header offset of the member defining it."""

    def __init__(self, name: str, header_offset: int) -> None:
        self.name = name
        self.header_offset = header_offset


class Archive:
    def __init__(self, data: Buffer, diagnostics: Diagnostics) -> None:
        self.path = diagnostics.path
        self.diagnostics = diagnostics
        self.is_thin = data[: len(THIN_MAGIC)] == THIN_MAGIC
        self.members: list[Member] = []
        self.index_member: Member | None = None
        self._image = Image(data, layout_for(32, True), diagnostics)
        self._long_names = b""
        self._by_offset: dict[int, Member] = {}
        self._nested: dict[str, Archive] = {}
        self._read_members()

    def __repr__(self) -> str:
        return f"<Archive {self.path!r}, {len(self.members)} members>"

    @property
    def warnings(self) -> list[str]:
        return self.diagnostics.messages

    def member_at(self, header_offset: int) -> Member | None:
        return self._by_offset.get(header_offset)

    def open(self, member: Member) -> ElfFile:
        """The member as an ELF file; `FormatError` if it is none."""
        diagnostics = self.diagnostics.for_part(f"{self.path}({member.name})")
        return ElfFile(self.member_data(member), diagnostics)

    def member_data(self, member: Member) -> Buffer:
        if member.external_path is None:
            return member.stored_data()
        if member.nested_offset is None:
            return map_file(member.external_path)
        return self.nested_member(member).stored_data()

    def nested_member(self, member: Member) -> Member:
        """What a thin archive's member stands for in the ordinary archive that it points into."""
        path = member.external_path or ""
        if path not in self._nested:
            data = map_file(path)
            if data[: len(ARCHIVE_MAGIC)] != ARCHIVE_MAGIC:
                raise FormatError(path, f"is not the archive that {self.path} takes it for")
            self._nested[path] = Archive(data, self.diagnostics.for_part(path))
        inner = self._nested[path].member_at(member.nested_offset or 0)
        if inner is None:
            raise FormatError(path, f"has no member at offset {member.nested_offset}")
        return inner

    def _read_members(self) -> None:
        image = self._image
        header_size = image.layout.record(schemas.archive_member_header).size
        offset = len(ARCHIVE_MAGIC)
        while offset < image.size:
            header = image.read(offset, header_size, "a member header")
            if len(header) < header_size:
                return
            try:
                member = Member(image, offset, header)
                self._take(member)
            except ValueError as error:
                image.warn(f"what lies at offset {offset:#x} {error}")
                return
            offset = member.offset + (member.size if member.external_path is None else 0)
            offset += offset & 1

    def _take(self, member: Member) -> None:
        if member.name == _LONG_NAMES:
            self._long_names = member.stored_data()
            return
        if member.name not in _GNU_INDEX_BITS:
            self._resolve_name(member)
        if member.name in _GNU_INDEX_BITS or member.name in _BSD_INDEX_BITS:
            self.index_member = self.index_member or member
            return
        if self.is_thin:
            member.external_path = os.path.join(os.path.dirname(self.path), member.name)
        self.members.append(member)
        self._by_offset[member.header_offset] = member

    def _resolve_name(self, member: Member) -> None:
        name = member.name
        if name.startswith("#1/") and name[3:].isdecimal():
            length = int(name[3:])
            if length > min(member.size, _MAX_NAME):
                raise ValueError(f"is a member with an impossible name length of {length}")
            name = decode(self._image.read(member.offset, length, "a member's name"))
            member.offset += length
            member.size -= length
        elif name.startswith("/") and name[1:2].isdecimal():
            start, _, nested = name[1:].removesuffix("/").rstrip().partition(":")
            if not start.isdecimal() or int(start) >= len(self._long_names):
                raise ValueError(f"is a member named '{name}', which the name table does not hold")
            line = self._long_names[int(start) : int(start) + _MAX_NAME].partition(b"\n")[0]
            name = decode(line).removesuffix("/")
            member.nested_offset = int(nested) if nested.isdecimal() else None
        else:
            name = name.removesuffix("/")
        member.name = name.partition("\0")[0]

    @property
    def index(self) -> list[IndexEntry]:
        """The symbol index that `ranlib` writes; empty if there is none."""
        member = self.index_member
        if member is None:
            return []
        if member.name in _GNU_INDEX_BITS:
            return self._gnu_index(member.stored_data(), _GNU_INDEX_BITS[member.name])
        return self._bsd_index(member.stored_data(), _BSD_INDEX_BITS[member.name])

    def _gnu_index(self, data: bytes, bits: int) -> list[IndexEntry]:
        record = layout_for(bits, True).record(schemas.wide)
        count = int.from_bytes(data[: record.size], "big")
        names_start = record.size * (count + 1)
        names = data[names_start:].split(b"\0")[:-1]
        if len(names) < count:
            self._image.warn(f"the archive index is too small for its {count} symbols")
        offsets = record.values(data[record.size : names_start])
        return [IndexEntry(decode(name), at) for name, at in zip(names, offsets, strict=False)]

    def _bsd_index(self, data: bytes, bits: int) -> list[IndexEntry]:
        # The byte order is the target's and is not recorded; the wrong one gives a larger size.
        step = bits // 8
        little, big = int.from_bytes(data[:step], "little"), int.from_bytes(data[:step], "big")
        size = min(little, big)
        if size + 2 * step > len(data):
            self._image.warn(f"the archive index is too small for its {size} bytes of entries")
            return []
        words = layout_for(bits, big < little).record(schemas.wide).values(data[step : step + size])
        names = StringTable(data[size + 2 * step :], "the archive index", self.diagnostics)
        return [IndexEntry(names.get(words[i]), words[i + 1]) for i in range(0, len(words) - 1, 2)]
