"""One reading of a source file, and the way from an offset in it to a file, line and column."""

# Compiled by mypyc.

from bisect import bisect_right
from typing import final


@final
class Place:
    def __init__(self, path: str, line: int, column: int) -> None:
        self.path = path
        self.line = line
        self.column = column  # From 1, in characters.


@final
class Stretch:
    """A part of a source that goes by one name: all of it, or from a `#line` to the next."""

    def __init__(
        self, path: str, shift: int, is_system: bool, includer: "Inclusion | None"
    ) -> None:
        self.path = path
        self.shift = shift  # What is added to the real number of a line.
        self.is_system = is_system
        self.includer = includer


@final
class Inclusion:
    """Where an `#include` stands."""

    def __init__(self, source: "Source", offset: int) -> None:
        self.source = source
        self.offset = offset

    def stretch(self) -> Stretch:
        return self.source.stretch_at(self.offset)


@final
class Source:
    """Offsets count in `text`, which is `written` without its line splices and trigraphs."""

    def __init__(
        self, path: str, written: str, is_system: bool = False, includer: Inclusion | None = None
    ) -> None:
        self.path = path
        self.written = written
        self.text = written
        self.includer = includer
        # From each of `cuts` on, `written` is ahead of `text` by the matching one of `leads`.
        self.cuts: list[int] = [0]
        self.leads: list[int] = [0]
        self._stretch_starts = [0]
        self._stretches = [Stretch(path, 0, is_system, includer)]
        self._line_starts: list[int] = []

    def stretch_at(self, offset: int) -> Stretch:
        if offset >= self._stretch_starts[-1]:
            return self._stretches[-1]
        return self._stretches[bisect_right(self._stretch_starts, offset) - 1]

    def begin_stretch(self, offset: int, stretch: Stretch) -> None:
        self._stretch_starts.append(offset)
        self._stretches.append(stretch)

    def is_system_at(self, offset: int) -> bool:
        return self.stretch_at(offset).is_system

    def written_offset(self, offset: int) -> int:
        return offset + self.leads[bisect_right(self.cuts, offset) - 1]

    def real_line(self, offset: int) -> int:
        if not self._line_starts:
            start = 0
            for line in self.written.split("\n"):
                self._line_starts.append(start)
                start += len(line) + 1
        return bisect_right(self._line_starts, self.written_offset(offset))

    def place(self, offset: int) -> Place:
        line = self.real_line(offset)
        column = self.written_offset(offset) - self._line_starts[line - 1] + 1
        stretch = self.stretch_at(offset)
        return Place(stretch.path, line + stretch.shift, column)

    def line_text(self, offset: int) -> str:
        line = self.real_line(offset)
        start = self._line_starts[line - 1]
        end = self.written.find("\n", start)
        return self.written[start:] if end < 0 else self.written[start:end]

    def order(self, offset: int) -> list[int]:
        """Of two places in a translation unit, the earlier has the lesser list."""
        offsets = [offset]
        includer = self.includer
        while includer is not None:
            offsets.append(includer.offset)
            includer = includer.source.includer
        offsets.reverse()
        return offsets
