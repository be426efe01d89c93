"""The limits on what macros, repetitions and includes may expand to, enforced early."""

from __future__ import annotations

from typing import TYPE_CHECKING

from binutils.asm.errors import LimitError
from binutils.asm.places import Source
from binutils.asm.statements import BRANCH_DIRECTIVES, head_end

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler
    from binutils.asm.reader import Frame

MAX_DEPTH = 1000  # Of macros, repetitions and includes together.
# Exponential expansion stays deep, and so is caught long before the limit on lines.
DEEP = 12
MAX_DEEP_OPENINGS = 20_000  # Without coming up again.

# Expansion is counted in lines. A source may expand to so many, and more for each of its own.
EXPANSION_LIMIT = 10_000_000
EXPANSION_PER_LINE = 200
CHARACTERS_PER_LINE = 16  # Long lines count as several.
OPENING_COST = 25  # Of each expansion or inclusion.
_SAMPLE = 50_000  # After so much, a repetition's whole cost is estimated.
_SLACK = 50  # An estimate across several levels may be so many times too high.


class Budget:
    """`frames` is the reader's own stack of open sources."""

    def __init__(self, asm: Assembler, frames: list[Frame]) -> None:
        self.spent = 0
        self.included_bytes = 0  # By `.incbin`.
        self._asm = asm
        self._frames = frames
        self._allowed = EXPANSION_LIMIT
        self._deep_openings = 0

    def allow_for(self, source: Source) -> None:
        self._allowed += EXPANSION_PER_LINE * source.line_count

    def open(self, source: Source, size: int, rounds: int) -> None:
        depth = len(self._frames)
        self._deep_openings = self._deep_openings + 1 if depth > DEEP else 0
        if depth >= MAX_DEPTH:
            raise LimitError(
                f"macros, repetitions and includes are nested over {MAX_DEPTH} levels deep;"
                f" does '{source.name}' use itself without end?"
            )
        if self._deep_openings > MAX_DEEP_OPENINGS:
            raise LimitError(
                f"the expansion runs away: over {MAX_DEEP_OPENINGS} macros, repetitions and"
                f" includes in a row are nested more than {DEEP} levels deep"
            )
        self.spend(OPENING_COST + rounds * (source.line_count + size // CHARACTERS_PER_LINE))

    def spend(self, lines: int) -> None:
        self.spent += lines
        self.afford(0)

    def spend_text(self, characters: int) -> None:
        self.spend(1 + characters // CHARACTERS_PER_LINE)

    def afford(self, lines: int) -> None:
        if self.spent + lines > self._allowed:
            raise LimitError(f"the source expands to more than the limit of {self._allowed} lines")

    def check_rounds(self, frame: Frame) -> None:
        """Stop if the rounds of a repetition so far show that the rest are far too much."""
        cost = self.spent - frame.spent
        if cost > _SAMPLE:
            self._asm.place = frame.source.parent
            self.afford(cost // frame.round * (frame.rounds - frame.round) // 4)

    def look_ahead(self, ended: Frame) -> None:
        """Stop if the like of this expansion, still to come at each level, is far too much."""
        cost, inner = self.spent - ended.spent, ended
        if cost > _SAMPLE and 1 < len(self._frames) <= DEEP:
            for outer in self._frames[:0:-1]:
                cost *= 1 + _openings_to_come(outer, inner)
                inner = outer
            self._asm.place = inner.source.parent
            self.afford(cost // _SLACK)


def _openings_to_come(outer: Frame, inner: Frame) -> int:
    """How often `outer` will yet open what `inner` reads, as far as its text shows."""
    origins, count = outer.source.origins, 0
    if not origins:
        return 0
    if not outer.is_macro:
        return outer.rounds - outer.round + (outer.source.line_count - outer.index) // len(origins)
    name = inner.source.name.lower()
    for line in outer.source.lines[outer.index :] if inner.is_macro else []:
        head = line[: head_end(line, 0)].lower()
        if head in BRANCH_DIRECTIVES or head == ".exitm" or head.startswith(".if"):
            break
        count += head == name
    return count
