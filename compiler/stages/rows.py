"""What every stage is turned into: rows of text that know the source lines they came from."""

import os
from typing import NamedTuple

from binutils.text import escape
from compiler.ir.model import Position
from compiler.tokens import Token

# Kinds of row.
PLAIN, HEADING, FAINT, ADDED, REMOVED = "", "heading", "faint", "added", "removed"
_WIDEST_ALIGNED = 64


class Row(NamedTuple):
    text: str
    lines: tuple[int, ...] = ()  # In the user's file: its own, then those of inlined calls.
    kind: str = PLAIN
    note: str = ""


class OwnFile:
    """Tells what stands in the file being compiled, by whatever name `#line` gives it."""

    def __init__(self, tokens: list[Token]) -> None:
        self._source = tokens[-1].source
        self.tokens = [token for token in tokens[:-1] if self.holds(token)]
        self._lines: dict[tuple[str, int], int] = {}
        for token in self.tokens:
            place = token.place()
            self._lines.setdefault((place.path, place.line), self.lines_of(token)[0])

    def holds(self, token: Token) -> bool:
        site = token.site()
        return site.source is self._source and not site.source.stretch_at(site.offset).includer

    def lines_of(self, token: Token) -> tuple[int, ...]:
        return (self._source.real_line(token.site().offset),) if self.holds(token) else ()

    def written_at(self, token: Token) -> tuple[int, ...]:
        """Where it is spelled, which may be in a macro's definition."""
        return (self._source.real_line(token.offset),) if token.source is self._source else ()

    def lines_at(self, position: Position | None) -> tuple[int, ...]:
        lines = []
        while position is not None:
            if (position.path, position.line) in self._lines:
                lines.append(self._lines[position.path, position.line])
            position = position.call
        return tuple(lines)

    def place_of(self, token: Token) -> str:
        place = token.place()
        return f"{self._file(place.path)}{place.line}:{place.column}"

    def place_at(self, position: Position | None) -> str:
        if position is None:
            return ""
        text = self._line_at(position)
        while position.call is not None and position.call.call is not None:
            position = position.call
        return text if position.call is None else f"{text}, via {self._line_at(position.call)}"

    def _line_at(self, position: Position) -> str:
        return f"{self._file(position.path) or 'line '}{position.line}"

    def _file(self, path: str) -> str:
        return "" if path == self._source.path else f"{os.path.basename(path)}:"


def as_text(rows: list[Row], opener: str = "; ") -> str:
    """The notes stand in a column, each after the `opener`."""
    widths = [len(row.text) for row in rows if row.note and len(row.text) <= _WIDEST_ALIGNED]
    width = max(widths, default=0)
    lines = [f"{row.text:{width}}  {opener}{row.note}" if row.note else row.text for row in rows]
    return "".join(f"{escape(line)}\n" for line in lines)
