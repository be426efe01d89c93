"""Which sections lie in which segment."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from binutils.elf import constants as c
from binutils.elf.headers import Section, Segment
from binutils.elf.names import MBIND_SEGMENT_TYPES

_HOLD_THREAD_DATA = {c.PT_TLS, c.PT_LOAD, c.PT_GNU_RELRO}
_HOLD_ONLY_LOADED = {
    c.PT_LOAD,
    c.PT_DYNAMIC,
    c.PT_GNU_EH_FRAME,
    c.PT_GNU_STACK,
    c.PT_GNU_RELRO,
    c.PT_GNU_SFRAME,
}
_offset, _address, _index = attrgetter("offset"), attrgetter("address"), attrgetter("index")


class SectionMap:
    """Sorted for look-up, since a core file has as many segments as sections."""

    def __init__(self, sections: list[Section]) -> None:
        blank = [section for section in sections[1:] if section.type == c.SHT_NOBITS]
        self._stored = sorted((s for s in sections[1:] if s.type != c.SHT_NOBITS), key=_offset)
        self._zeroed = sorted((s for s in blank if s.flags & c.SHF_ALLOC), key=_address)
        self._nowhere = [section for section in blank if not section.flags & c.SHF_ALLOC]

    def sections_in(self, segment: Segment) -> list[Section]:
        nearby = [
            *_between(self._stored, _offset, segment.offset, segment.file_size),
            *_between(self._zeroed, _address, segment.address, segment.memory_size),
            *self._nowhere,
        ]
        return sorted(
            (s for s in nearby if _may_hold(segment, s) and _covers(segment, s)), key=_index
        )


def _between(
    sections: list[Section], key: "attrgetter[int]", start: int, size: int
) -> list[Section]:
    first = bisect_left(sections, start, key=key)
    return sections[first : bisect_right(sections, start + size, key=key)]


def _may_hold(segment: Segment, section: Section) -> bool:
    kind = segment.type
    if not section.flags & c.SHF_ALLOC and (
        kind in _HOLD_ONLY_LOADED or kind in MBIND_SEGMENT_TYPES
    ):
        return False
    if not section.flags & c.SHF_TLS:
        return kind not in (c.PT_TLS, c.PT_PHDR)
    # `.tbss` takes room only in each thread's block.
    return kind == c.PT_TLS if section.type == c.SHT_NOBITS else kind in _HOLD_THREAD_DATA


def _covers(segment: Segment, section: Section) -> bool:
    spans = []
    if section.type != c.SHT_NOBITS:
        spans.append((section.offset - segment.offset, segment.file_size))
    if section.flags & c.SHF_ALLOC:
        spans.append((section.address - segment.address, segment.memory_size))
    # An empty section on the edge of a table is a neighbour, not a part of it.
    if segment.type in (c.PT_DYNAMIC, c.PT_NOTE) and segment.memory_size and not section.size:
        return all(0 < start < room for start, room in spans)
    return all(0 <= start < max(room, 1) and start + section.size <= room for start, room in spans)
