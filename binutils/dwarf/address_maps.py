"""From an address to the unit, the row of a line table or the function that covers it."""

# Compiled by mypyc.

from bisect import bisect_right
from collections.abc import Callable
from heapq import heappop, heappush
from operator import itemgetter
from typing import Final, final

from librt.strings import BytesWriter, read_i32_le, write_i32_le
from mypy_extensions import i32

from binutils.dwarf.line_machine import END_SEQUENCE, LineMachine
from binutils.dwarf.scopes import Scope

BEYOND: Final = 1 << 64  # Every address.
_ROW_SIZE: Final = 16
_START: Final = itemgetter(1)

# A file's number, a line, a column and a discriminator.
Position = tuple[int, int, int, int]


@final
class Cover:
    """Spans are a rank, a start, an end and a number. Where they overlap, the lowest counts.

    `rank`, which is asked only then, makes ranks of starts and ends.
    """

    def __init__(
        self, spans: list[tuple[int, int, int, int]], rank: Callable[[int, int], int] | None = None
    ) -> None:
        self._edges: list[int] = []
        self._numbers: list[int] = []
        if not self._take_apart(spans):
            if rank is not None:
                spans = [(rank(start, end), start, end, number) for _, start, end, number in spans]
            self._take_overlapping(spans)

    def _take_apart(self, spans: list[tuple[int, int, int, int]]) -> bool:
        """The quick way, if none overlap."""
        edges, numbers = self._edges, self._numbers
        for _, start, end, number in sorted(spans, key=_START):
            if end < start or (edges and start < edges[-1]):
                return False
            if edges and start == edges[-1]:
                numbers[-1] = number
            else:
                edges.append(start)
                numbers.append(number)
            edges.append(end)
            numbers.append(-1)
        return True

    def _take_overlapping(self, spans: list[tuple[int, int, int, int]]) -> None:
        self._edges = sorted({span[1] for span in spans} | {span[2] for span in spans})
        self._numbers = []
        spans.sort()
        waiting = sorted([(spans[index][1], index) for index in range(len(spans))], reverse=True)
        begun: list[int] = []
        for edge in self._edges:
            while waiting and waiting[-1][0] <= edge:
                heappush(begun, waiting.pop()[1])
            while begun and spans[begun[0]][2] <= edge:
                heappop(begun)
            self._numbers.append(spans[begun[0]][3] if begun else -1)

    def find(self, address: int) -> tuple[int, int]:
        """The number, or -1, and the address at which that may next change."""
        place = bisect_right(self._edges, address)
        until = self._edges[place] if place < len(self._edges) else BEYOND
        return self._numbers[place - 1] if place else -1, until

    def before_gap(self, address: int) -> int:
        """The number that holds up to the gap in which the address lies, or -1."""
        place = bisect_right(self._edges, address)
        return self._numbers[place - 2] if place > 1 else -1


def _word(value: int) -> i32:
    return i32(value if -0x80000000 <= value < 0x80000000 else 0)


@final
class RowMap:
    """Of several rows at one address the last counts. `rank` puts overlapping runs in order."""

    def __init__(self, rank: Callable[[int, int], int]) -> None:
        self._rank = rank
        self.runs: list[list[int]] = []  # The addresses of each. The last is where it ends.
        self._firsts: list[int] = []  # The number of each run's first row.
        self._writer = BytesWriter()
        self._rows = b""
        self._cover: Cover | None = None

    def read(self, machine: LineMachine) -> None:
        """After a fault it holds what came before. A step backwards starts a new run."""
        out, last = self._writer, -1
        run: list[int] = []
        while (opcode := machine.next_row()) >= 0:
            if last < 0 or machine.address < last:
                run = []
                self.runs.append(run)
                self._firsts.append(len(out) // _ROW_SIZE)
            if machine.address == last:
                out.truncate(len(out) - _ROW_SIZE)
            else:
                run.append(machine.address)
            write_i32_le(out, _word(machine.file))
            write_i32_le(out, _word(machine.line))
            write_i32_le(out, _word(machine.column))
            write_i32_le(out, _word(machine.discriminator))
            last = -1 if opcode == END_SEQUENCE else machine.address

    def find(self, address: int) -> tuple[Position | None, int]:
        """Also the address at which that may next change."""
        if self._cover is None:
            self._rows, self._writer = self._writer.getvalue(), BytesWriter()
            spans = [(0, run[0], run[-1], number) for number, run in enumerate(self.runs)]
            self._cover = Cover(spans, self._rank)
        number, until = self._cover.find(address)
        if number < 0:
            return None, until
        run, rows = self.runs[number], self._rows
        after = bisect_right(run, address)
        at = (self._firsts[number] + after - 1) * _ROW_SIZE
        file, line = int(read_i32_le(rows, at)), int(read_i32_le(rows, at + 4)) & 0xFFFFFFFF
        found = file, line, int(read_i32_le(rows, at + 8)), int(read_i32_le(rows, at + 12))
        return found, min(until, run[after])


@final
class ScopeMap:
    """Among siblings the shortest range counts, and of equal ones the last.

    With `doubts_zero`, a range from address 0 gives way: linkers put there what they discard.
    """

    def __init__(
        self,
        scopes: list[Scope],
        ranges: Callable[[Scope], list[tuple[int, int]]],
        doubts_zero: bool = False,
    ) -> None:
        self._scopes = scopes
        self._ranges = ranges
        self._inner: dict[int, ScopeMap] = {}
        spans: list[tuple[int, int, int, int]] = []
        for number, scope in enumerate(scopes):
            plain = scope.size >= 0
            for start, end in [(scope.start, scope.start + scope.size)] if plain else ranges(scope):
                size = end - start + (BEYOND if doubts_zero and not start else 0)
                spans.append((size * len(scopes) - number, start, end, number))
        self._cover = Cover(spans)

    def find(self, address: int) -> tuple[Scope | None, int]:
        """The innermost, and the address at which that may next change."""
        level, until = self, BEYOND
        found: Scope | None = None
        while True:
            number, change = level._cover.find(address)
            until = min(until, change)
            if number < 0:
                return found, until
            found = level._scopes[number]
            if not found.inlined:
                return found, until
            if number not in level._inner:
                level._inner[number] = ScopeMap(found.inlined, self._ranges)
            level = level._inner[number]
