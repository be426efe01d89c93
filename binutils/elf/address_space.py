"""From addresses to file offsets, as the loadable segments map them."""

# Compiled by mypyc.

from bisect import bisect_right
from heapq import heappop, heappush
from itertools import pairwise
from typing import Final

from binutils.elf import constants as c
from binutils.elf.headers import Segment

PAGE_SIZE: Final = 4096

Span = tuple[int, int, Segment]  # From one address up to another, and what maps them.


class Place:
    """Where an address lies in the file, and how many bytes of its segment follow it there.

    `reach` also counts the rest of the segment's last page.
    """

    def __init__(self, segment: Segment, offset: int, room: int, reach: int) -> None:
        self.segment = segment
        self.offset = offset
        self.room = room
        self.reach = reach


class AddressSpace:
    """Where Linux would map one segment over another, `loads` are the pieces left in sight."""

    def __init__(self, segments: list[Segment], file_size: int, machine: int) -> None:
        self.loads = [segment for segment in segments if segment.type == c.PT_LOAD]
        self._file_size = file_size
        self.clash = _find_clash(self.loads) if _is_paged(segments, self.loads, machine) else None
        if self.clash is not None:
            pages = _uppermost([_pages(load) for load in self.loads if load.file_size])
            self.loads = [_piece(span, file_size) for span in pages]
        self._spans: list[Span] | None = None
        self._starts: list[int] = []
        self._stored: list[Span] | None = None  # These span offsets.

    def locate(self, address: int) -> Place | None:
        spans = self._map() if self._spans is None else self._spans
        following = bisect_right(self._starts, address)
        if following == 0 or address >= spans[following - 1][1]:
            return None
        load = spans[following - 1][2]
        distance = address - load.address
        offset = load.offset + distance
        end = _pages(load)[1] if _skew(load) % PAGE_SIZE == 0 else load.address + load.file_size
        reach = min(end - address, self._file_size - offset)
        room = min(reach, load.file_size - distance) if 0 <= distance < load.file_size else reach
        return Place(load, offset, room, reach) if room > 0 else None

    def loads_offset(self, offset: int) -> bool:
        """Whether any segment holds this byte of the file."""
        if self._stored is None:
            self._stored = _uppermost([(s.offset, s.offset + s.file_size, s) for s in self.loads])
        following = bisect_right(self._stored, offset, key=_start)
        return following > 0 and offset < self._stored[following - 1][1]

    def _map(self) -> list[Span]:
        held = [load for load in self.loads if load.file_size]
        around = [_pages(load) for load in held if _skew(load) % PAGE_SIZE == 0]
        stated = [(load.address, load.address + load.file_size, load) for load in held]
        spans = self._spans = _uppermost(around + stated)
        self._starts = [span[0] for span in spans]
        return spans


def _skew(load: Segment) -> int:
    return load.address - load.offset


def _pages(load: Segment) -> Span:
    """Whole pages are mapped, so the bytes around a segment are there too, unless zeroed."""
    end = load.address + load.file_size
    if load.memory_size <= load.file_size:
        end += -end % PAGE_SIZE
    return load.address - load.address % PAGE_SIZE, end, load


def _is_paged(segments: list[Segment], loads: list[Segment], machine: int) -> bool:
    """Firmware is copied and not mapped, so its segments may share pages, or even addresses."""
    if any(_skew(load) % PAGE_SIZE for load in loads if load.file_size):
        return False
    kinds = {segment.type for segment in segments}
    is_hosted = c.PT_DYNAMIC in kinds or machine == c.EM_386 or machine == c.EM_X86_64
    runs_in_place = all(load.physical_address == load.address for load in loads)
    return c.PT_INTERP in kinds or (is_hosted and runs_in_place)


def _find_clash(loads: list[Segment]) -> int | None:
    """A page that two segments fill from different parts of the file."""
    reached, skew = 0, 0
    for start, end, load in sorted((_pages(s) for s in loads if s.file_size), key=_start):
        if start < reached and _skew(load) != skew:
            return start
        reached, skew = max(reached, end), _skew(load)
    return None


def _start(span: Span) -> int:
    return span[0]


def _uppermost(layers: list[Span]) -> list[Span]:
    """What is left in sight, in order of address, when each span is laid over those before."""
    waiting = sorted([(span[0], index) for index, span in enumerate(layers)], reverse=True)
    edges = sorted({span[0] for span in layers} | {span[1] for span in layers})
    covering: list[int] = []  # A heap of negated indexes.
    visible: list[Span] = []
    for start, end in pairwise(edges):
        while waiting and waiting[-1][0] <= start:
            heappush(covering, -waiting.pop()[1])
        while covering and layers[-covering[0]][1] <= start:
            heappop(covering)
        if covering:
            load = layers[-covering[0]][2]
            goes_on = len(visible) > 0 and visible[-1][2] is load and visible[-1][1] == start
            visible.append((visible.pop()[0] if goes_on else start, end, load))
    return visible


def _piece(span: Span, file_size: int) -> Segment:
    start, end, load = span
    offset = start - _skew(load)
    size = max(0, min(end - start, file_size - offset))
    is_last = end == load.address + load.file_size
    zeroes = max(0, load.memory_size - load.file_size) if is_last else 0
    return load.part(start, offset, size, size + zeroes)
