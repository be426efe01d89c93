"""Where statements come from. A place is one integer, which names a line of some Source."""

# Compiled by mypyc.

from bisect import bisect_left, bisect_right
from typing import Final, final

from binutils.asm.errors import LimitError

MAX_PLACES: Final = 0x7FFFFFFF


@final
class Source:
    """The lines of a file, or of one expansion of a macro or a repetition.

    The reader cuts lines from `text` as it goes. Repetitions, messages and listings use lists.
    """

    def __init__(self, name: str, text: str, origins: list[int] | None = None) -> None:
        self.name = name  # The path; for an expansion the macro's name or the directive.
        self.text = text
        self.line_count = text.count("\n") + 1 if origins is None or len(origins) > 0 else 0
        self.origins = origins  # For an expansion, where each line of its body was written.
        self.written_text = text  # Before C comments were taken out.
        self._lines: list[str] | None = None
        self._written: list[str] | None = None
        self.open_comment = -1  # The index of the line with a `/*` that is never closed.
        self.parent = 0  # The place that included or invoked it, or 0.
        self.first_place = 0
        # Line markers: from each index on, the file and the line number to report.
        self.marks: list[tuple[int, str, int]] | None = None

    @property
    def lines(self) -> list[str]:
        if self._lines is None:
            self._lines = self.text.split("\n")
        return self._lines

    @property
    def written(self) -> list[str]:
        if self._written is None:
            is_same = self.written_text is self.text
            self._written = self.lines if is_same else self.written_text.split("\n")
        return self._written

    def mark(self, index: int, file: str, line: int) -> None:
        if self.marks is None:
            self.marks = []
        self.marks.append((index, file, line))

    def logical(self, index: int) -> tuple[str, int]:
        found = bisect_left(self.marks, (index + 1,)) if self.marks else 0
        if not found or self.marks is None:
            return self.name, index + 1
        start, file, line = self.marks[found - 1]
        return file, line + index - start


@final
class Places:
    def __init__(self) -> None:
        self.sources: list[Source] = []  # In the order in which they were opened.
        self._starts: list[int] = []
        self._next = 1

    def add(self, source: Source, parent: int) -> None:
        source.parent = parent
        source.first_place = self._next
        self.sources.append(source)
        self._starts.append(self._next)
        self._next += source.line_count + 1
        if self._next > MAX_PLACES:
            raise LimitError(f"the source has more than the limit of {MAX_PLACES} lines")

    def find(self, place: int) -> tuple[Source, int]:
        """The source, and the index of the line in it."""
        source = self.sources[bisect_right(self._starts, place) - 1]
        return source, place - source.first_place

    def text(self, place: int) -> str:
        source, index = self.find(place)
        return source.written[index]

    def written_at(self, place: int) -> tuple[str, int]:
        """File and line as line markers give them; in an expansion, those of the body's line."""
        source, index = self.find(place)
        while source.origins is not None:
            source, index = self.find(source.origins[index % len(source.origins)])
        return source.logical(index)

    def invoked_at(self, place: int) -> int:
        """The place in a file whose expansion, through any depth of macros, holds `place`."""
        source = self.find(place)[0]
        while source.origins is not None:
            place = source.parent
            source = self.find(place)[0]
        return place

    def chain(self, place: int) -> list[tuple[str, int, str]]:
        """The invocations and inclusions that led to `place`, innermost first."""
        chain: list[tuple[str, int, str]] = []
        source = self.find(place)[0]
        while source.parent:
            file, line = self.written_at(source.parent)
            how = (
                "included from here" if source.origins is None else f"in '{source.name}', from here"
            )
            chain.append((file, line, how))
            source = self.find(source.parent)[0]
        return chain
