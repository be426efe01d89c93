"""A process's address space: its areas, their permissions and their bytes."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from binutils.run.linux.errors import Failure
from binutils.run.machines import PAGE, Machine

if TYPE_CHECKING:
    from binutils.run.cpu.paging import Pages

READ: Final = 1
WRITE: Final = 2
EXECUTE: Final = 4
STACK: Final = "[stack]"
HEAP: Final = "[heap]"
LOWEST_MAPPING: Final = 0x10000
_MAX_AREAS: Final = 65530


class Area(NamedTuple):
    start: int
    end: int
    access: int
    name: str
    is_backed: bool  # Addresses that were only reserved have no pages.

    @property
    def permissions(self) -> str:
        return "".join(sign if self.access >> bit & 1 else "-" for bit, sign in enumerate("rwx"))


class Memory:
    """Ranges are whole pages. What the program may not do raises `Failure`."""

    def __init__(self, machine: Machine, pages: "Pages", limit: int) -> None:
        self.machine = machine
        self.limit = limit
        self.areas: list[Area] = []
        self.ceiling = machine.top  # Free room is sought downwards from here.
        self.code_has_changed = False
        self.on_new_code: Callable[[int, bytes], None] | None = None
        self.has_met_limit = False
        self._pages = pages

    def area_at(self, address: int) -> Area | None:
        return next(iter(self.areas_in(address, address + 1)), None)

    def areas_in(self, start: int, end: int) -> list[Area]:
        return self.areas[self._span(start, end)]

    def allows(self, start: int, size: int, access: int) -> bool:
        return self.reach(start, size, access) == size

    def reach(self, start: int, size: int, access: int) -> int:
        """How many bytes in a row are mapped, each with one of the permissions if any is given."""
        end, areas = start, self.areas
        for index in range(self._first_after(start), len(areas)):
            area = areas[index]
            if end >= start + size or area.start > end or (access and not area.access & access):
                break
            end = area.end
        return min(end - start, size)

    def find_room(self, size: int, alignment: int = PAGE, below: int | None = None) -> int:
        end = below or self.ceiling
        for area in reversed(self.areas):
            if (end - size) & -alignment >= area.end:
                break
            end = min(end, area.start)
        if (end - size) & -alignment < LOWEST_MAPPING:
            raise Failure("ENOMEM")
        return (end - size) & -alignment

    def map(self, start: int, end: int, access: int, name: str = "") -> None:
        """Fresh zeros, in the place of whatever was there."""
        if end > self.machine.top:
            raise Failure("ENOMEM")
        self._check_room(self._unbacked(start, end) if access else 0)
        self.unmap(start, end)
        if access:
            self._pages.allow(start, end, access)
        self._insert(Area(start, end, access, name, access != 0))

    def unmap(self, start: int, end: int) -> None:
        for area in self._take(start, end):
            if area.is_backed:
                self._pages.release(area.start, area.end)

    def protect(self, start: int, end: int, access: int) -> None:
        if not self.allows(start, end - start, 0):
            raise Failure("ENOMEM")
        self._check_room(self._unbacked(start, end) if access else 0)
        for area in self._take(start, end):
            is_backed = area.is_backed or access != 0
            if is_backed:
                self._pages.allow(area.start, area.end, access)
            self._insert(area._replace(access=access, is_backed=is_backed))
            if self.on_new_code and area.is_backed and access & ~area.access & EXECUTE:
                self.on_new_code(area.start, self.read(area.start, area.end - area.start))

    def move(self, start: int, end: int, target: int) -> None:
        """The range lies in one area, and the target is free."""
        (area,) = self._take(start, end)
        if area.is_backed:
            self._pages.move(start, end, target, area.access)
        self._insert(area._replace(start=target, end=target + end - start))

    def read(self, address: int, size: int) -> bytes:
        self.require(address, size, READ | WRITE | EXECUTE)
        return self._bytes(address, size)

    def write(self, address: int, data: bytes) -> None:
        self.require(address, len(data), WRITE)
        self.fill(address, data)

    def fill(self, address: int, data: bytes) -> None:
        """Write to pages that exist, whatever their permissions."""
        self._note_change(self.areas_in(address, address + len(data)))
        done = 0
        for piece in self._pieces(address, len(data)):
            piece[:] = data[done : done + len(piece)]
            done += len(piece)

    def require(self, address: int, size: int, access: int) -> None:
        if not self.allows(address, size, access):
            raise Failure("EFAULT")

    def read_some(self, address: int, most: int) -> bytes:
        """As many bytes as can be read."""
        return self._bytes(address, self.reach(address, most, READ | WRITE | EXECUTE))

    def read_string(self, address: int) -> bytes:
        data = self.read_some(address, PAGE)
        if b"\0" not in data:
            raise Failure("ENAMETOOLONG" if len(data) == PAGE else "EFAULT")
        return data.partition(b"\0")[0]

    def read_words(self, address: int, count: int, size: int = 0) -> list[int]:
        size = size or self.machine.word
        data = self.read(address, count * size)
        return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]

    def write_words(self, address: int, values: Iterable[int], size: int = 0) -> None:
        self.write(address, self.pack(values, size))

    def pack(self, values: Iterable[int], size: int = 0) -> bytes:
        size = size or self.machine.word
        return b"".join((value % (1 << 8 * size)).to_bytes(size, "little") for value in values)

    def _bytes(self, address: int, size: int) -> bytes:
        offset = address % PAGE
        if 0 < size <= PAGE - offset:
            return self._pages.view(address - offset)[offset : offset + size].tobytes()
        return b"".join(self._pieces(address, size))

    def _pieces(self, address: int, size: int) -> Iterator[memoryview]:
        end = address + size
        for page in range(address - address % PAGE, end, PAGE) if size else ():
            yield self._pages.view(page)[max(address - page, 0) : end - page]

    def _unbacked(self, start: int, end: int) -> int:
        backed = [area for area in self.areas_in(start, end) if area.is_backed]
        return end - start - sum(min(end, area.end) - max(start, area.start) for area in backed)

    def _check_room(self, size: int) -> None:
        if len(self.areas) >= _MAX_AREAS:
            raise Failure("ENOMEM")
        if size and self._pages.bytes_in_use + size > self.limit:
            self.has_met_limit = True
            raise Failure("ENOMEM")

    def _first_after(self, address: int) -> int:
        """The index of the first area that ends after an address."""
        index = bisect_left(self.areas, (address,))
        return index - (index > 0 and self.areas[index - 1].end > address)

    def _span(self, start: int, end: int) -> slice:
        first = self._first_after(start)
        return slice(first, bisect_left(self.areas, (end,)) if start < end else first)

    def _take(self, start: int, end: int) -> list[Area]:
        """Cut a range out of the list of areas, and return the pieces."""
        span = self._span(start, end)
        taken = self.areas[span]
        if taken:
            rests = taken[0]._replace(end=start), taken[-1]._replace(start=end)
            self.areas[span] = [rest for rest in rests if rest.start < rest.end]
        self._note_change(taken)
        return [a._replace(start=max(a.start, start), end=min(a.end, end)) for a in taken]

    def _insert(self, area: Area) -> None:
        for neighbour in self.areas_in(area.start - 1, area.end + 1):
            if neighbour[2:] == area[2:]:
                start, end = min(area.start, neighbour.start), max(area.end, neighbour.end)
                area = area._replace(start=start, end=end)
        self.areas[self._span(area.start, area.end)] = [area]

    def _note_change(self, areas: list[Area]) -> None:
        self.code_has_changed |= any(area.access & EXECUTE for area in areas)
