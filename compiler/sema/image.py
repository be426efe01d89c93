"""An object's first contents, as its initialiser writes and overwrites them."""

# Compiled by mypyc.

from typing import Final, final

from compiler.sema.constants import Known
from compiler.sema.tree import Expression
from compiler.sema.types import CType

_PAGE: Final = 4096


@final
class Place:
    """A subobject."""

    def __init__(self, type: CType, offset: int, bit_offset: int = 0, bit_width: int = -1) -> None:
        self.type = type
        self.offset = offset
        self.bit_offset = bit_offset
        self.bit_width = bit_width


@final
class Late:
    """What the linker, or else the running program, has to put in a place."""

    def __init__(self, place: Place, value: Expression | Known) -> None:
        self.place = place
        self.value = value


@final
class Image:
    """Only pages that are written take room, so a huge array with two elements set is cheap."""

    def __init__(self) -> None:
        self.late: dict[int, Late] = {}  # By position in bits.
        self.end = 0  # No byte from here on has been touched.
        self._pages: dict[int, bytearray] = {}
        self._late_step = 8

    def write(self, offset: int, data: bytes) -> None:
        if offset < self.end and self.late:
            self._drop_late(offset, len(data))
        done = 0
        while done < len(data):
            start = (offset + done) % _PAGE
            count = min(len(data) - done, _PAGE - start)
            page = self._page((offset + done) // _PAGE, start)
            page[start : start + count] = data[done : done + count]
            done += count
        self.end = max(self.end, offset + len(data))

    def write_bits(self, place: Place, number: int) -> None:
        self.late.pop(place.offset * 8 + place.bit_offset, None)
        mask = (1 << place.bit_width) - 1 << place.bit_offset
        number = number << place.bit_offset & mask
        offset = place.offset
        while mask:
            start = offset % _PAGE
            page = self._page(offset // _PAGE, start + 1)
            page[start] = page[start] & ~mask & 255 | number & 255
            mask, number, offset = mask >> 8, number >> 8, offset + 1
        self.end = max(self.end, offset)

    def defer(self, place: Place, value: Expression | Known) -> None:
        if place.bit_width >= 0:
            self._late_step = 1
        else:
            self.clear(place.offset, place.type.size)
        self.late[place.offset * 8 + place.bit_offset] = Late(place, value)
        self.end = max(self.end, place.offset + place.type.size)

    def clear(self, offset: int, size: int) -> None:
        end = min(offset + size, self.end)
        if offset >= end:
            return
        self._drop_late(offset, end - offset)
        for number in range(offset // _PAGE, (end - 1) // _PAGE + 1):
            page = self._pages.get(number)
            if page is not None:
                start = max(offset - number * _PAGE, 0)
                stop = min(end - number * _PAGE, len(page))
                page[start:stop] = bytes(max(stop - start, 0))

    def pieces(self) -> list[tuple[int, bytes]]:
        """Ascending, and with no zeros at either end."""
        runs: list[tuple[int, bytearray]] = []
        for number in sorted(self._pages):
            if runs and runs[-1][0] + len(runs[-1][1]) == number * _PAGE:
                runs[-1][1].extend(self._pages[number])
            else:
                runs.append((number * _PAGE, bytearray(self._pages[number])))
        pieces: list[tuple[int, bytes]] = []
        for offset, run in runs:
            data = bytes(run).lstrip(b"\0")
            if data:
                pieces.append((offset + len(run) - len(data), data.rstrip(b"\0")))
        return pieces

    def _page(self, number: int, length: int) -> bytearray:
        page = self._pages.get(number)
        if page is None:
            page = self._pages[number] = bytearray()
        if len(page) < length:
            page.extend(bytes(length - len(page)))
        return page

    def _drop_late(self, offset: int, size: int) -> None:
        first, end = offset * 8, (offset + size) * 8
        if len(self.late) * self._late_step < size * 8:
            for position in [each for each in self.late if first <= each < end]:
                del self.late[position]
        else:
            for position in range(first, end, self._late_step):
                self.late.pop(position, None)
