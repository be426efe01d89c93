"""Which structure owns each byte of a file.

Every structure claims its range. Where claims overlap the more telling one wins: a header over
a section, a section over the segment that holds it. What nothing claims is a gap, or appended.
"""

# Compiled by mypyc.

from bisect import bisect_right
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.elf.names import SEGMENT_TYPES

Kind = Literal[
    "header",  # The ELF header, the program headers or the section headers.
    "section",
    "segment",  # Bytes of a segment that no section header describes.
    "padding",  # Between the sections of a loaded segment.
    "gap",  # Between structures, outside every segment.
    "signature",  # What `sign-file` appends to a Linux kernel module.
    "appended",  # After the last structure.
]
UNOWNED = ("padding", "gap", "appended")

_SIGNATURE_MARK = b"~Module signature appended~\n"


class Region(NamedTuple):
    offset: int
    size: int
    kind: Kind
    name: str  # Such as ".text", "program headers" or "padding after .init". Not escaped.
    address: int | None = None  # Where its first byte is loaded.
    flags: int = 0  # The PF_ permissions of the segment that loads it.
    section: int | None = None  # For a section, its place in `elf.sections`.

    @property
    def end(self) -> int:
        return self.offset + self.size


class _Claim:
    def __init__(
        self, rank: int, size: int, offset: int, kind: Kind, name: str, section: int | None = None
    ) -> None:
        self.rank = rank  # The lowest wins, and then the smallest.
        self.size = size
        self.offset = offset
        self.kind = kind
        self.name = name
        self.section = section


_HEADER, _LOADED_SECTION, _SECTION_TABLE, _SECTION, _TABLE_SEGMENT, _LOAD = range(6)


def regions(elf: ElfFile) -> list[Region]:
    """In order, without gaps or overlaps, from the first byte of the file to the last."""
    size = elf.image.size
    loads = [s for s in elf.segments if s.type == c.PT_LOAD and s.file_size]
    claims = [*_header_claims(elf), *_section_claims(elf), *_segment_claims(elf, loads)]
    claims = [claim for claim in claims if claim.size and claim.offset < size]
    found: list[Region] = []
    previous = ""
    by_offset = sorted(loads, key=lambda load: load.offset)
    starts = [load.offset for load in by_offset]
    for start, stop, claim in _winners(claims, size):
        if claim is None:
            found += _unclaimed(elf, start, stop, previous)
            continue
        if claim.kind != "padding":
            previous = claim.name
        name = f"padding after {previous}" if claim.kind == "padding" else claim.name
        address, flags = _loaded_at(by_offset, bisect_right(starts, start), start)
        found.append(Region(start, stop - start, claim.kind, name, address, flags, claim.section))
    return found


def region_at(ordered: list[Region], offset: int) -> Region:
    """The one of `regions(elf)` that holds the byte at `offset`."""
    return ordered[bisect_right(ordered, offset, key=lambda region: region.offset) - 1]


def has_usable_sections(elf: ElfFile) -> bool:
    """Whether section headers, and not only stand-ins, say what the segments hold."""
    return any(s.flags & c.SHF_ALLOC and not s.is_stand_in for s in elf.sections)


def _header_claims(elf: ElfFile) -> Iterator[_Claim]:
    header, record = elf.header, elf.layout.record
    yield _Claim(_HEADER, record(schemas.file_header).size, 0, "header", "ELF header")
    size = len(elf.segments) * record(schemas.program_header).size
    yield _Claim(_HEADER, size, header.e_phoff, "header", "program headers")
    count = min(len(elf.written_sections), header.section_count if header.e_shoff else 0)
    size = count * record(schemas.section_header).size
    yield _Claim(_SECTION_TABLE, size, header.e_shoff, "header", "section headers")


def _is_stored(section: Section) -> bool:
    return section.type != c.SHT_NOBITS and section.type != c.SHT_NULL


def _section_claims(elf: ElfFile) -> Iterator[_Claim]:
    for place, section in enumerate(elf.sections):
        if _is_stored(section):
            rank = _LOADED_SECTION if section.flags & c.SHF_ALLOC else _SECTION
            name = section.name or f"section {place}"
            yield _Claim(rank, section.size, section.offset, "section", name, place)


def _segment_claims(elf: ElfFile, loads: list[Segment]) -> Iterator[_Claim]:
    is_described = has_usable_sections(elf) and elf.header.e_type != c.ET_CORE
    for load in loads:
        kind: Kind = "padding" if is_described else "segment"
        yield _Claim(_LOAD, load.file_size, load.offset, kind, _segment_name(load))
    for segment in elf.segments:
        if segment.type not in (c.PT_NULL, c.PT_LOAD, c.PT_GNU_RELRO, c.PT_GNU_STACK):
            rank = _LOAD + 1 if is_described else _TABLE_SEGMENT
            yield _Claim(rank, segment.file_size, segment.offset, "segment", _segment_name(segment))


def _segment_name(segment: Segment) -> str:
    return f"{segment.label} ({SEGMENT_TYPES.get(segment.type) or hex(segment.type)})"


def _winners(claims: list[_Claim], size: int) -> list[tuple[int, int, _Claim | None]]:
    """The longest ranges that have one winner each."""
    coming = sorted([(claim.offset, number) for number, claim in enumerate(claims)], reverse=True)
    active: list[tuple[int, int, int]] = []  # A heap of rank, size and number.
    ranges: list[tuple[int, int, _Claim | None]] = []
    start = 0
    while start < size:
        while coming and coming[-1][0] <= start:
            number = coming.pop()[1]
            heappush(active, (claims[number].rank, claims[number].size, number))
        while active and claims[active[0][2]].offset + active[0][1] <= start:
            heappop(active)
        winner = claims[active[0][2]] if active else None
        stop = coming[-1][0] if coming else size
        if winner is not None:
            stop = min(stop, winner.offset + winner.size)
        if ranges and ranges[-1][2] is winner:
            start = ranges.pop()[0]
        ranges.append((start, stop, winner))
        start = stop
    return ranges


def _loaded_at(loads: list[Segment], count: int, offset: int) -> tuple[int | None, int]:
    """Of the first `count` loads, which start by `offset`; one may lie inside the one before."""
    for index in range(count - 1, max(count - 5, -1), -1):
        load = loads[index]
        if offset < load.offset + load.file_size:
            return load.address + offset - load.offset, load.flags & 7
    return None, 0


def _unclaimed(elf: ElfFile, start: int, stop: int, previous: str) -> list[Region]:
    if stop < elf.image.size:
        return [Region(start, stop - start, "gap", f"gap after {previous}")]
    signed = stop - _signature_size(elf, stop - start)
    parts = [
        Region(start, signed - start, "appended", "appended data"),
        Region(signed, stop - signed, "signature", "module signature"),
    ]
    return [part for part in parts if part.size]


def _signature_size(elf: ElfFile, room: int) -> int:
    record = elf.layout.record(schemas.module_signature)
    fixed = record.size + len(_SIGNATURE_MARK)
    trailer = elf.image.data[-fixed:]
    if not elf.is_relocatable or room < fixed or not trailer.endswith(_SIGNATURE_MARK):
        return 0
    fields = record.unpack(trailer)
    size: int = fixed + fields["signer_len"] + fields["key_id_len"]
    size += int.from_bytes(fields["sig_len"], "big")
    return size if size <= room else 0
