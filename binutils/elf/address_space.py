"""From addresses to file offsets, as the loadable segments map them."""

# Compiled by mypyc.

from typing import Final

from binutils.elf.constants import PT_LOAD
from binutils.elf.headers import Segment

PAGE_SIZE: Final = 4096


class Place:
    """Where an address lies in the file, and how many mapped bytes follow it there."""

    def __init__(self, segment: Segment, offset: int, room: int) -> None:
        self.segment = segment
        self.offset = offset
        self.room = room


class AddressSpace:
    def __init__(self, segments: list[Segment], file_size: int) -> None:
        self.loads = [segment for segment in segments if segment.type == PT_LOAD]
        self._file_size = file_size

    def locate(self, address: int) -> Place | None:
        # A later segment is mapped over an earlier one.
        for load in reversed(self.loads):
            if 0 <= address - load.address < load.file_size:
                return self._place(load, address, load.address + load.file_size)
        # Whole pages are mapped, so the bytes around a segment are there too, unless zeroed.
        for load in reversed(self.loads):
            if load.file_size and (load.address - load.offset) % PAGE_SIZE == 0:
                end = load.address + load.file_size
                if load.memory_size <= load.file_size:
                    end += -end % PAGE_SIZE
                if load.address - load.address % PAGE_SIZE <= address < end:
                    return self._place(load, address, end)
        return None

    def _place(self, load: Segment, address: int, end: int) -> Place | None:
        offset = load.offset + address - load.address
        room = min(end - address, self._file_size - offset)
        return Place(load, offset, room) if room > 0 else None
