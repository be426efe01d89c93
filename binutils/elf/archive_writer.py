"""The bytes of an archive in GNU's form, ordinary or thin."""

from collections.abc import Iterator
from itertools import accumulate

from binutils.diagnostics import BinutilsError
from binutils.elf import schemas
from binutils.elf.archive import ARCHIVE_MAGIC, THIN_MAGIC
from binutils.elf.layout import layout_for
from binutils.text import encode, escape

MAX_SHORT_NAME = 15
MAX_MEMBER_SIZE = 9_999_999_999
NARROW_INDEX_REACH = 1 << 32

_HEADER = layout_for(32, True).record(schemas.archive_member_header)
_WIDTHS = [field.sizeof() for field in _HEADER.schema.subcons]


class NewMember:
    """A thin archive stores `name`, which is a path from the archive's folder, but no `data`."""

    def __init__(self, name: str, data: bytes, size: int) -> None:
        self.name = name
        self.data = data
        self.size = size
        self.date = self.uid = self.gid = 0
        self.mode = 0o644
        # Where its header lies in the ordinary archive that `name` leads to.
        self.nested_offset: int | None = None
        # GNU's thin headers keep the slash that ends a file name of 15 bytes.
        self.has_final_slash = False
        self.definitions: list[bytes] | None = None  # For the index. None if it is no object.


def archive_parts(members: list[NewMember], is_thin: bool, index_date: int) -> Iterator[bytes]:
    """There is an index if any member has `definitions`."""
    name_fields, long_names = _name_fields(members, is_thin)
    if long_names:
        long_names = _header(b"//", "", "", "", "", len(long_names)) + long_names
    sizes = [_HEADER.size + (0 if is_thin else m.size + m.size % 2) for m in members]
    offsets = list(accumulate(sizes, initial=len(ARCHIVE_MAGIC) + len(long_names)))
    yield THIN_MAGIC if is_thin and members else ARCHIVE_MAGIC
    yield _index(members, offsets, index_date)
    yield long_names
    for member, name in zip(members, name_fields, strict=True):
        if member.size > MAX_MEMBER_SIZE:
            limit = f"a member has at most {MAX_MEMBER_SIZE} bytes"
            raise BinutilsError(f"{escape(member.name)}: is too big; {limit}")
        yield _header(name, member.date, member.uid, member.gid, f"{member.mode:o}", member.size)
        if not is_thin:
            yield member.data
            yield b"\n" * (member.size % 2)


def _header(name: bytes, *numbers: int | str) -> bytes:
    """A number with too many digits, such as a large user ID, loses the last ones."""
    fields = [name, *[str(number).encode() for number in numbers], b"`\n"]
    return b"".join([f.ljust(width)[:width] for f, width in zip(fields, _WIDTHS, strict=True)])


def _name_fields(members: list[NewMember], is_thin: bool) -> tuple[list[bytes], bytes]:
    """What each header holds for a name, and the table of the names that do not fit there."""
    fields, table = [], bytearray()
    latest, start = b"", 0
    for member in members:
        name = encode(member.name)
        if not name or b"\n" in name or b"\0" in name:
            raise BinutilsError(f"an archive cannot hold the name '{escape(member.name)}'")
        if not is_thin and len(name) <= MAX_SHORT_NAME and not name.startswith((b"/", b"#1/")):
            fields.append(name + b"/")
            continue
        if not is_thin or name != latest:
            latest, start = name, len(table)
            table += name + b"/\n"
        field = b"/%d" % start
        if member.nested_offset is not None:
            field += b":%d" % member.nested_offset
        if len(field) > MAX_SHORT_NAME + 1:
            raise BinutilsError(f"{escape(member.name)}: is too big for a thin archive to refer to")
        fields.append(field.ljust(MAX_SHORT_NAME) + (b"/" if member.has_final_slash else b""))
    return fields, bytes(table) + b"\n" * (len(table) % 2)


def _index(members: list[NewMember], offsets: list[int], date: int) -> bytes:
    """`offsets` are those that the members would have without the index."""
    if all(member.definitions is None for member in members):
        return b""
    found = [(m.definitions or [], offset) for m, offset in zip(members, offsets, strict=False)]
    places = [offset for definitions, offset in found for _ in definitions]
    names = b"".join([name + b"\0" for definitions, _ in found for name in definitions])
    narrow_size = _HEADER.size + 4 * (len(places) + 1) + len(names) + len(names) % 2
    bits = 32 if narrow_size + max(places, default=0) < NARROW_INDEX_REACH else 64
    names += bytes(-len(names) % (8 if bits == 64 else 2))
    size = bits // 8 * (len(places) + 1) + len(names)
    words = [len(places), *[place + _HEADER.size + size for place in places]]
    table = layout_for(bits, True).record(schemas.wide).build_table(value=words)
    return _header(b"/SYM64/" if bits == 64 else b"/", date, 0, 0, 0, size) + table + names
