"""The DATA_SEGMENT_ functions: where the data starts, so that RELRO ends on a page."""

from binutils.elf import constants as c
from binutils.elf.writer import align_up
from binutils.link.layout.kinds import extent
from binutils.link.state import Link


def page_sizes(link: Link) -> tuple[int, int]:
    """The largest size of page that the output allows for, and the usual one."""
    options, usual = link.options, link.machine.page_size
    largest = options.max_page_size or max(usual, options.common_page_size)
    return largest, min(largest, options.common_page_size or usual)


class DataSegment:
    """The sections are first laid out with no gap in the file; `adjust` then picks a start."""

    def __init__(self, link: Link) -> None:
        self.has_relro = False
        self.start = 0
        self.relro_end = 0
        self._link = link
        self._end = 0
        self._overhang = 0  # RELRO ends this far after the counter.
        self._pages = (1, 1)
        self._shift = 0
        self._saves_page = False

    def evaluate(self, function: str, dot: int, arguments: list[int]) -> int:
        if function == "DATA_SEGMENT_ALIGN":
            largest, usual = self._pages = max(arguments[0], 1), max(arguments[1], 1)
            offset = dot + usual - 1 & largest - usual if self._saves_page else dot & largest - 1
            self.start = align_up(dot, largest) + offset + self._shift
            return self.start
        if function == "DATA_SEGMENT_END":
            self._end = arguments[0]
            return self._end
        self._overhang = arguments[0]
        self.relro_end = sum(arguments)
        if self.has_relro:
            self.relro_end = align_up(self.relro_end, self._pages[0])
        return self.relro_end - self._overhang

    def adjust(self) -> bool:
        """Whether the sections must be laid out again."""
        limit = self.relro_end - self._overhang
        headers = [o.header for o in self._link.outputs if o.header.flags & c.SHF_ALLOC]
        guarded = [header for header in headers if self.start <= header.address < limit]
        if self._link.options.relro and self.start and any(map(extent, guarded)):
            start = align_up(self.relro_end, self._pages[0]) - self._overhang
            for header in reversed(guarded):
                start = start - extent(header) & -header.alignment
            self.has_relro, self._shift = True, max(start - self.start, 0)
            return True
        page = self._pages[1]
        head, tail = -self.start % page, self._end % page
        spans_pages = self.start // page != self._end // page
        self._saves_page = head > 0 and tail > 0 and spans_pages and head + tail <= page
        return self._saves_page
