"""The page of --explain. It holds its rows as JSON, and its script draws those that are in view."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from binutils import open_elf
from binutils.diagnostics import FormatError
from binutils.text import visible
from binutils.webpage import render_page
from compiler.ir.model import Function
from compiler.stages import binaries, passes
from compiler.stages.assembly import Assembly, Marks
from compiler.stages.changes import difference
from compiler.stages.continuations import continuations
from compiler.stages.journey import Journey, Step
from compiler.stages.outline import tree_rows
from compiler.stages.rows import FAINT, HEADING, REMOVED, Row
from compiler.stages.words import preprocessed_rows

MOST_LINES = 10_000
MOST_TOKENS = 200_000
MOST_ROWS = 200_000
_LONGEST_ROW = 1000


class Linked(NamedTuple):
    program: bytes  # Empty if there is none.
    messages: list[str]


class View(NamedTuple):
    name: str
    hint: str
    rows: list[Row]


def explain(
    journey: Journey,
    text: str,
    flags: list[str],
    assemble: Callable[[str], bytes],
    link: Callable[[bytes], Linked],
) -> str:
    source = text.removesuffix("\n").split("\n")
    _check_size(journey, len(source))
    numbered = [Row(line.rstrip().expandtabs(), (n,)) for n, line in enumerate(source, 1)]
    panes = {"Source": [View("", "Select a line to mark what comes of it", numbered)]}
    panes |= _front_end(journey) | _middle(journey) | _back_end(journey, assemble, link)
    with_code = {line for row in panes["IR before"][0].rows for line in row.lines}
    target = journey.options.target
    return render_page(
        "compiler.stages",
        "page",
        ["page.js"],
        path=visible(journey.path),
        facts=f"{target.name} {target.abi}".strip() + f", -O{journey.options.optimisation}",
        command=visible(" ".join(["pycc", *flags, journey.path])),
        messages=[
            visible(line) for each in journey.reporter.messages for line in str(each).split("\n")
        ],
        owners=continuations(journey.syntax_twigs(), journey.own, with_code),
        titles=list(panes),
        panes=[list(map(_plain, views)) for views in panes.values()],
    )


def _check_size(journey: Journey, lines: int) -> None:
    sizes = [(lines, MOST_LINES, "lines"), (len(journey.own.tokens), MOST_TOKENS, "tokens")]
    for count, most, unit in sizes:
        if count > most:
            cause = f"a page explains up to {most:,} {unit}, and this file has {count:,}"
            raise FormatError(journey.path, f"{cause}; --emit and --print-after have no limit")


def _front_end(journey: Journey) -> dict[str, list[View]]:
    own = journey.own
    text = preprocessed_rows(journey.tokens, own)
    journey.unit  # noqa: B018 (errors of meaning are reported along with those of syntax)
    syntax, typed = tree_rows(journey.syntax_twigs(), own), tree_rows(journey.typed_twigs(), own)
    return {
        "Preprocessed": [View("", "Macros replaced, comments gone, headers read in", text)],
        "Tree": [
            View("Syntax", "What was written, with precedence made plain", syntax),
            View("Typed", "Each expression has a type, and conversions are written out", typed),
        ],
    }


def _middle(journey: Journey) -> dict[str, list[View]]:
    changes: dict[tuple[int, str, int], list[Row]] = {}
    counts: Counter[Function] = Counter()  # All functions go through the same passes.

    def note(step: Step) -> None:
        counts[step.function] += 1
        if step.after is not step.before:
            rows = changes.setdefault((counts[step.function], step.name, step.run), [])
            rows += [Row("")] * bool(rows) + difference(step.before, step.after)

    before = journey.ir_rows()
    journey.on_step = note
    journey.optimise()
    journey.on_step = None
    steps = [
        View(f"{name}, run {run}" if run > 1 else name, passes.DESCRIPTIONS.get(name, ""), rows)
        for (_, name, run), rows in sorted(changes.items())
    ]
    advice = " Give -O2 to see the optimiser at work." * (journey.options.optimisation == "0")
    nothing = View("", "", [Row(f"No pass changed anything.{advice}", kind=FAINT)])
    return {
        "IR before": [
            View("", "Simple steps in blocks; each variable has a $slot in memory", before)
        ],
        "IR after": [View("", "What the passes left for the back end", journey.ir_rows())],
        "Passes": steps or [nothing],
    }


def _back_end(
    journey: Journey, assemble: Callable[[str], bytes], link: Callable[[bytes], Linked]
) -> dict[str, list[View]]:
    assembly = Assembly(journey)
    data = assemble(assembly.marked_text())
    own, (program, messages) = open_elf(data), link(data)
    contents = binaries.object_rows(own, Marks(own, assembly.marks))
    linked = [Row(line, kind=REMOVED) for each in messages for line in each.split("\n")]
    if program:
        elf = open_elf(program)
        linked += [Row("")] * bool(linked)
        linked += binaries.program_rows(elf, Marks(elf, assembly.marks), own)
    else:
        linked.insert(0, Row("It does not link.", kind=HEADING))
    return {
        "Assembly": [View("", "The machine's instructions, on its registers", assembly.rows)],
        "Object": [
            View("", "Bytes, with a relocation (↳) where the linker must fill in", contents)
        ],
        "Linked": [View("", "The segments that are loaded, with final addresses", linked)],
    }


def _plain(view: View) -> dict[str, object]:
    rows = view.rows[:MOST_ROWS] or [Row("Nothing of this file is here.", kind=FAINT)]
    if len(view.rows) > MOST_ROWS:
        rows.append(Row(f"… {len(view.rows) - MOST_ROWS:,} more rows are left out", kind=FAINT))
    cells = [[_cut(row.text), row.lines, row.kind, _cut(row.note)] for row in rows]
    return {"name": view.name, "hint": view.hint, "rows": cells}


def _cut(text: str) -> str:
    return visible(text[:_LONGEST_ROW]) + "…" * (len(text) > _LONGEST_ROW)
