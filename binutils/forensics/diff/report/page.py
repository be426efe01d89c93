"""What the parts of the text report share: its options, colours and limits."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from binutils.forensics.diff.report.wording import counted, shortened
from binutils.views.output import Output

Item = TypeVar("Item")

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"


class TextOptions(NamedTuple):
    color: bool = False
    context: int = 3
    limited: bool = True  # Long lists and listings are cut short.
    summary_only: bool = False
    functions: tuple[str, ...] = ()  # If any: show only the functions whose names hold one.


class Page:
    def __init__(self, out: Output, options: TextOptions) -> None:
        self.options = options
        self.line = out.line
        self.is_cut = False

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.options.color and text and style else text

    def heading(self, title: str, rule: str = "-") -> None:
        self.line()
        self.line(self.paint(f"{rule * 3} {title} ".ljust(80, rule), BOLD))

    def first(self, items: Sequence[Item], limit: int) -> Sequence[Item]:
        return items[:limit] if self.options.limited else items

    def left_out(self, count: int, noun: str, indent: str = "  ") -> None:
        if count > 0:
            self.is_cut = True
            self.line(indent + self.paint(f"... and {counted(count, 'more ' + noun)}", DIM))

    def fitted(self, text: str, width: int) -> str:
        if self.options.limited and len(text) > width:
            self.is_cut = True
            return shortened(text, width)
        return text

    def table(self, rows: Iterable[Sequence[str]], headers: Sequence[str], align: str) -> None:
        """`align` has "l" or "r" for each column."""
        from tabulate import tabulate

        columns = [{"l": "left", "r": "right"}[letter] for letter in align]
        text = tabulate(rows, headers, "simple", colalign=columns, disable_numparse=True)
        for line in text.split("\n"):
            self.line(line.rstrip())
