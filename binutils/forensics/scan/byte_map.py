"""The map of a file: which structure owns each range of its bytes."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from binutils.diagnostics import Diagnostics
from binutils.elf.file import ElfFile
from binutils.elf.names import SEGMENT_FLAGS
from binutils.forensics.ownership import UNOWNED, Region, regions
from binutils.forensics.scan.contents import entropy
from binutils.forensics.scan.files import map_whole, open_named
from binutils.forensics.scan.filler import first_foreign_byte
from binutils.forensics.scan.formats import aligned, printable

_BAR_WIDTH = 24


class ByteRange(NamedTuple):
    offset: int
    size: int
    kind: str
    owner: str
    address: int | None
    permissions: str  # Such as "r-x"; empty if it is not loaded.
    entropy: float
    stray: bool  # Nothing owns it, yet it holds more than filler.


def map_bytes(path: str | os.PathLike[str]) -> list[ByteRange]:
    """Every byte of an ELF file is in exactly one of the ranges, which are in order."""
    path = os.fspath(path)
    with open_named(path) as file, map_whole(file) as data:
        elf = ElfFile(data, Diagnostics(path))
        return [_measure(elf, file, region) for region in regions(elf)]


def _measure(elf: ElfFile, file: BinaryIO, region: Region) -> ByteRange:
    letters = [name if region.flags >> bit & 1 else "-" for bit, name in SEGMENT_FLAGS.items()]
    is_inferred = region.section is not None and elf.sections[region.section].is_stand_in
    return ByteRange(
        region.offset,
        region.size,
        region.kind,
        region.name + (" (inferred)" if is_inferred else ""),
        region.address,
        "" if region.address is None else "".join(letters).lower(),
        entropy(file, region.offset, region.size),
        region.kind in UNOWNED and first_foreign_byte(elf, file, region) is not None,
    )


def draw(path: str, ranges: list[ByteRange]) -> Iterator[str]:
    totals: Counter[str] = Counter()
    for part in ranges:
        totals[part.kind] += part.size
    size = totals.total()
    yield f"{printable(path)}: {size} bytes"
    heads = ["OFFSET", "SIZE", "ADDRESS", "PERM", "ENTROPY", "PLACE IN FILE", "OWNER"]
    yield from aligned([heads, *(_row(part, size) for part in ranges)], right={0, 1, 2, 4})
    yield "Total: " + ", ".join(f"{kind} {count}" for kind, count in totals.most_common())


def _row(part: ByteRange, file_size: int) -> list[str]:
    first = part.offset * _BAR_WIDTH // file_size
    last = (part.offset + part.size - 1) * _BAR_WIDTH // file_size
    mark = "!" if part.stray else "." if part.kind in UNOWNED else "#"
    bar = (" " * first + mark * (last - first + 1)).ljust(_BAR_WIDTH)
    return [
        f"{part.offset:#x}",
        str(part.size),
        "" if part.address is None else f"{part.address:#x}",
        part.permissions,
        f"{part.entropy:.2f}",
        f"|{bar}|",
        printable(part.owner) + ("  <- holds data" if part.stray else ""),
    ]
