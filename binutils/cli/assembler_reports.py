"""What pyas prints about a source that it has assembled: the listing and the cross-check."""

from binutils.asm.assembler import Assembler
from binutils.asm.listing import Listing
from binutils.asm.listing_pages import Style
from binutils.cli.command import Console
from binutils.cli.options import Arguments
from binutils.diagnostics import UsageError
from binutils.files import replace_file
from binutils.text import encode

_WIDEST = 10_000


def _number(arguments: Arguments, name: str, default: int, lowest: int = 1) -> int:
    text = arguments.last(f"listing-{name}") or str(default)
    if not (text.isascii() and text.isdigit() and len(text) < 9 and lowest <= int(text) <= _WIDEST):
        raise UsageError(f"--listing-{name} takes a number from {lowest} to {_WIDEST}")
    return int(text)


class Reports:
    def __init__(self, asm: Assembler, arguments: Arguments) -> None:
        self._listing = self._checker = None
        self._path = ""
        if "a" in arguments:
            self._listing = Listing(self._style(arguments))
            asm.line_observers.append(self._listing)
        if "cross-check" in arguments:
            from binutils.asm.cross_check.source import Checker

            self._checker = Checker()
            asm.statement_observers.append(self._checker)

    def _style(self, arguments: Arguments) -> Style:
        letters = ""
        for value in arguments.values("a"):
            more, _, path = value.partition("=")
            letters, self._path = letters + more, path or self._path
        style = Style(letters)
        style.first_words = _number(arguments, "lhs-width", 1)
        style.later_words = max(style.first_words, _number(arguments, "lhs-width2", 1))
        style.later_lines = _number(arguments, "cont-lines", style.later_lines, 0)
        style.text_width = _number(arguments, "rhs-width", style.text_width)
        return style

    def show(self, console: Console) -> bool:
        """Whether the object is fit to be written."""
        if self._listing and self._path:
            replace_file(self._path, [encode(self._listing.text)])
        elif self._listing:
            console.out.write(self._listing.text)
        if self._checker is None:
            return True
        for line in self._checker.result.errors():
            console.report(line)
        for line in self._checker.result.summary():
            console.out.line(line)
        return not self._checker.result.disagreements
