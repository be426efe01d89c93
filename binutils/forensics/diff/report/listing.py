"""Changed functions in the text report: a heading each, and the instructions that differ."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from binutils.forensics.diff.model import FunctionChange, Line, Row
from binutils.forensics.diff.report import wording
from binutils.forensics.diff.report.page import BOLD, CYAN, DIM, GREEN, RED, Page
from binutils.forensics.diff.report.summary import hunks

_MAX_ROWS = 80
_MAX_ROWS_OF_ONE_SIDE = 24  # Of a function that was added or removed.
_MAX_NAMED = 60
_STYLES = {"-": RED, "+": GREEN, " ": ""}


def show_functions(
    page: Page, changes: Sequence[FunctionChange], listed: int, context: int
) -> None:
    """The first `listed` with their instructions, and the others in a line each."""
    detailed = page.first(changes, listed)
    for change in detailed:
        _show_function(page, change, context)
    others = changes[len(detailed) :]
    if not others:
        return
    page.is_cut = True
    page.line()
    if detailed:
        page.line("Also, without their instructions:")
    for change in others[:_MAX_NAMED]:
        hints = wording.function_hints(change)
        name = wording.shortened(wording.function_name(change), 70)
        hint = f" ({wording.shortened(hints, 40)})" if hints else ""
        gist = wording.shortened(wording.function_gist(change), 80)
        page.line(f"  {page.paint(name, BOLD)}{hint}: {gist}")
    page.left_out(len(others) - _MAX_NAMED, "function")


def _show_function(page: Page, change: FunctionChange, context: int) -> None:
    page.line()
    name = page.paint(wording.function_name(change), f"{BOLD};{CYAN}")
    page.line(f"{name}: {wording.function_gist(change)}")
    for note in (wording.function_place(change), *wording.function_notes(change)):
        page.line("  " + page.paint(note, DIM))
    rows = change.rows
    parts = hunks(rows, context)
    room = _MAX_ROWS if change.status == "changed" else _MAX_ROWS_OF_ONE_SIDE
    room = room if page.options.limited else len(rows)
    columns = _Columns(rows)
    for part in parts:
        if part.start:
            page.line(page.paint("    ...", DIM))
        shown = rows[part.start : min(part.stop, part.start + room)]
        for sign, line in _unified(shown):
            page.line(page.paint(columns.format(sign, line), _STYLES[sign]))
        room -= len(shown)
        if room <= 0:
            rest = rows[part.start + len(shown) :]
            page.left_out(sum(row.mark != "same" for row in rest), "differing instruction", "    ")
            break


def _unified(rows: Sequence[Row]) -> Iterator[tuple[str, Line]]:
    """In each run of changes, the old instructions come before the new."""
    for is_same, group in groupby(rows, lambda row: row.mark == "same"):
        run = list(group)
        if not is_same:
            yield from (("-", row.old) for row in run if row.old)
        yield from ((" " if is_same else "+", row.new) for row in run if row.new)


class _Columns:
    def __init__(self, rows: Sequence[Row]) -> None:
        lines = [line for row in rows for line in (row.old, row.new) if line]
        self._address = len(f"{max((line.address for line in lines), default=0):x}")
        self._label = max((len(line.label) + 2 for line in lines if line.label), default=0)

    def format(self, sign: str, line: Line) -> str:
        label = (line.label and line.label + ":").ljust(self._label)
        return f"  {sign} {line.address:{self._address}x}  {label}{wording.instruction(line)}"
