"""Changed functions in the text report: a heading each, and the instructions that differ."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from binutils.forensics.diff.model import FunctionChange, Line, Row
from binutils.forensics.diff.report import wording
from binutils.forensics.diff.report.page import BOLD, CYAN, DIM, GREEN, RED, Page
from binutils.forensics.diff.report.summary import hunks

_MAX_ROWS = 80
_MAX_MINOR_ROWS = 24  # Of a function that was added or removed, or keeps its logic.
_MAX_NAMED = 60
_MAX_TELLING = 12
# A string, or a callee with a name: the label of an unnamed one changes with its address.
_REFERENCE = re.compile(r'(".*")|^(?:call|jal|bl|tail)\s+(?!sub_)([A-Za-z_][\w.@]*)$')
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
        name = wording.shortened(wording.function_title(change), 70)
        gist = wording.shortened(wording.function_gist(change), 80)
        page.line(f"  {page.paint(name, BOLD)}: {gist}")
    page.left_out(len(others) - _MAX_NAMED, "function")


def _show_function(page: Page, change: FunctionChange, context: int) -> None:
    page.line()
    name = page.paint(wording.function_title(change), f"{BOLD};{CYAN}")
    page.line(f"{name}: {wording.function_gist(change)}")
    for note in (wording.function_place(change), *wording.function_notes(change)):
        page.line("  " + page.paint(note, DIM))
    _show_rows(page, change, context)


def _show_rows(page: Page, change: FunctionChange, context: int) -> None:
    rows = change.rows
    room = _MAX_ROWS if (change.status, change.kind) == ("changed", "logic") else _MAX_MINOR_ROWS
    room = room if page.options.limited else len(rows)
    columns = _Columns(rows)
    for part in hunks(rows, context):
        if part.start:
            page.line(page.paint("    ...", DIM))
        shown = rows[part.start : min(part.stop, part.start + room)]
        for sign, line in _unified(shown):
            columns.show(page, sign, line)
        room -= len(shown)
        if room <= 0:
            rest = rows[part.start + len(shown) :]
            page.left_out(sum(row.mark != "same" for row in rest), "differing instruction", "    ")
            if telling := _telling(rows, rest):
                page.line(page.paint("    Among them, strings and calls of one side only:", DIM))
            for sign, line in telling[:_MAX_TELLING]:
                columns.show(page, sign, line)
            page.left_out(len(telling) - _MAX_TELLING, "such reference", "    ")
            break


def _telling(rows: Sequence[Row], among: Sequence[Row]) -> list[tuple[str, Line]]:
    """The lines that a reader would look for in a listing too long to show."""
    seen = {
        "-": {_reference(row.new) for row in rows if row.new} | {""},
        "+": {_reference(row.old) for row in rows if row.old} | {""},
    }
    found = []
    for sign, line in _unified([row for row in among if row.mark != "same"]):
        if (reference := _reference(line)) not in seen[sign]:
            seen[sign].add(reference)
            found.append((sign, line))
    return found


def _reference(line: Line) -> str:
    found = _REFERENCE.search(line.text)
    return (found[1] or found[2]) if found else ""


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

    def show(self, page: Page, sign: str, line: Line) -> None:
        label = (line.label and line.label + ":").ljust(self._label)
        text = f"  {sign} {line.address:{self._address}x}  {label}{wording.instruction(line)}"
        page.line(page.paint(text, _STYLES[sign]))
