"""`readelf -c`: an archive's symbol index."""

from itertools import groupby
from operator import attrgetter

from binutils.elf.archive import Archive, IndexEntry
from binutils.text import display, unicode_text
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.report import member_label
from binutils.views.readelf.spelling import c_hex

_GNU_WORD_SIZES = {"/": 4, "/SYM64/": 8}


def show(archive: Archive, options: ReadelfOptions, out: Output) -> None:
    path = display(archive.path)
    if archive.index_member is None:
        if archive.members:
            out.line(f"{path} has no archive index")
        options.remark(f"{archive.path}: has no index; ranlib adds one")
        return
    entries = archive.index
    word = _GNU_WORD_SIZES.get(archive.index_member.name)
    if word:
        size = max(0, archive.index_member.size - word * (len(entries) + 1))
    else:
        size = sum(len(entry.name) + 1 for entry in entries)
    sizes = f"{len(entries)} entries, {c_hex(size)} bytes in the symbol table"
    out.line(f"Index of archive {path}: ({sizes})")
    for offset, group in groupby(entries, attrgetter("header_offset")):
        if member := archive.member_at(offset):
            label = display(member_label(archive, member))
            out.line(f"Contents of binary {label} at offset {offset:#x}")
        else:
            archive.diagnostics.warn(f"the index points at {offset:#x}, where no member starts")
        out.write("".join(f"\t{display(entry.name)}\n" for entry in group))


def describe(archive: Archive) -> object:
    from binutils.views.json_output import Rows

    def record(entry: IndexEntry) -> object:
        member = archive.member_at(entry.header_offset)
        return {
            "symbol": unicode_text(entry.name),
            "member": unicode_text(member.name) if member else None,
            "offset": entry.header_offset,
        }

    return Rows(map(record, archive.index)) if archive.index_member else None
