"""Physical memory and page tables.

The program runs in user mode behind real page tables. Unicorn's own permissions would be simpler,
but with them every store takes its slow path, which is ten times as long, and the number of
mappings is limited.
"""

import ctypes
import mmap
from collections.abc import Callable
from typing import Final, NamedTuple

from unicorn import UC_PROT_ALL
from unicorn.unicorn_py3.unicorn import Uc

from binutils.run.machines import PAGE

_BANK_SIZE: Final = 64 << 20
_ZEROS: Final = bytes(PAGE)


class TableFormat(NamedTuple):
    """An entry is a physical address, shifted right by `shift`, and flags."""

    levels: int
    entry_size: int
    shift: int
    branch_flags: int
    leaf_flags: Callable[[int], int]  # From PROT_ bits.


class Pages:
    """Pages go by their virtual addresses, and frames by their physical ones."""

    def __init__(self, engine: Uc, table_format: TableFormat) -> None:
        self._engine = engine
        self._format = table_format
        self._entries = PAGE // table_format.entry_size  # In one table.
        self._banks: list[memoryview] = []
        self._free: list[int] = []
        self._end = 0
        self._frames: dict[int, int] = {}
        self._tables: dict[tuple[int, int], int] = {}
        self.root = self._allocate()
        self.have_changed = False  # The processor may remember a former entry.

    @property
    def bytes_in_use(self) -> int:
        return self._end - PAGE * len(self._free)

    def view(self, page: int) -> memoryview:
        return self.frame_view(self._frames[page])

    def frame_of(self, page: int) -> int:
        return self._frames[page]

    def frame_view(self, frame: int) -> memoryview:
        bank, offset = divmod(frame, _BANK_SIZE)
        return self._banks[bank][offset : offset + PAGE]

    def allow(self, start: int, end: int, access: int) -> None:
        """Set the permissions of pages. Those that are new hold zeros."""
        self.enter(start, end, self._format.leaf_flags(access) if access else 0)

    def enter(self, start: int, end: int, flags: int) -> None:
        frames, shift = self._frames, self._format.shift
        reach = self._entries * PAGE
        for base in range(start - start % reach, end, reach):
            table = self._table(0, base)
            for page in range(max(start, base), min(end, base + reach), PAGE):
                frame = frames.get(page)
                if frame is None:
                    frame = frames[page] = self._allocate()
                else:
                    self.have_changed = True
                table[(page - base) // PAGE] = frame >> shift | flags

    def release(self, start: int, end: int) -> None:
        self.enter(start, end, 0)
        for page in reversed(range(start, end, PAGE)):
            frame = self._frames.pop(page)
            view = self.frame_view(frame)
            # Writing would make the host find memory for a page that was never used.
            if view.tobytes() != _ZEROS:
                view[:] = _ZEROS
            self._free.append(frame)

    def move(self, start: int, end: int, target: int, access: int) -> None:
        self.enter(start, end, 0)
        for page in range(start, end, PAGE):
            self._frames[page - start + target] = self._frames.pop(page)
        self.allow(target, target + end - start, access)

    def _table(self, level: int, address: int) -> memoryview:
        """The entries of the table that leads to `address`. Level 0 holds the leaves."""
        number = address // (PAGE * self._entries ** (level + 1))
        frame = self.root if level == self._format.levels - 1 else self._tables.get((level, number))
        if frame is None:
            frame = self._tables[level, number] = self._allocate()
            entry = frame >> self._format.shift | self._format.branch_flags
            self._table(level + 1, address)[number % self._entries] = entry
        view = self.frame_view(frame)
        return view.cast("Q") if self._format.entry_size == 8 else view.cast("I")

    def _allocate(self) -> int:
        if self._free:
            return self._free.pop()
        if self._end % _BANK_SIZE == 0:
            bank = mmap.mmap(-1, _BANK_SIZE, access=mmap.ACCESS_COPY)
            place = ctypes.addressof(ctypes.c_char.from_buffer(bank))
            self._engine.mem_map_ptr(self._end, _BANK_SIZE, UC_PROT_ALL, place)
            self._banks.append(memoryview(bank))
        self._end += PAGE
        return self._end - PAGE
