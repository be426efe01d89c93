"""A comparison in brief: its verdict in a sentence, and its changes counted by importance."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from binutils.forensics.diff.comparison import Comparison, FileVerdict
from binutils.forensics.diff.model import Change, FunctionChange, Region, Row
from binutils.forensics.diff.report import wording
from binutils.forensics.diff.report.wording import counted, some
from binutils.text import visible

LOGIC = "Code logic"
AS_BYTES = "Code compared as bytes"
FINDINGS = "Bytes outside any structure"
DATA = "Data and strings"
LOADER = "What the loader sees"
CONSTANTS = "Only constants"
RECOMPILED = "Recompiled: same calls and strings"
REGISTERS = "Only registers or order"
METADATA = "Metadata"

# The gravest first.
FILE_VERDICTS: dict[FileVerdict, str] = {
    "error": "error",
    "code": "code",
    "added": "added",
    "removed": "removed",
    "data": "data",
    "metadata": "metadata only",
    "identical": "identical",
}
_HEADLINES: dict[FileVerdict, str] = {
    "identical": "identical",
    "error": "incomplete",
    "metadata": "only metadata differs",
    "data": "data changed",
    "code": "code changed",
}
_FUNCTION_GROUPS = {
    "logic": LOGIC,
    "bytes": AS_BYTES,
    "constant": CONSTANTS,
    "recompiled": RECOMPILED,
    "registers": REGISTERS,
}
_SET_ID = {0o4000: "set-user-ID", 0o2000: "set-group-ID"}
_WIDTH = 56


class Group(NamedTuple):
    title: str
    size: int
    examples: str


def headline(result: Comparison) -> str:
    return _HEADLINES.get(result.verdict, result.verdict)


def functions_by_group(functions: Iterable[FunctionChange]) -> dict[str, list[FunctionChange]]:
    groups: dict[str, list[FunctionChange]] = {title: [] for title in _FUNCTION_GROUPS.values()}
    for change in functions:
        groups[_FUNCTION_GROUPS[change.kind]].append(change)
    return groups


def groups(result: Comparison) -> list[Group]:
    """The kinds of change that there are, by importance."""
    functions, loader = functions_by_group(result.functions), result.loader

    def of_functions(title: str) -> Group:
        names = map(wording.function_title, functions[title])
        return Group(title, len(functions[title]), some(names, _WIDTH))

    def tallied(title: str, kinds: list[str]) -> Group:
        names = (visible(it if n == 1 else f"{it} ({n:,})") for it, n in Counter(kinds).items())
        return Group(title, len(kinds), some(names, _WIDTH))

    found = [
        of_functions(LOGIC),
        of_functions(AS_BYTES),
        tallied(FINDINGS, [finding.what for finding in result.findings]),
        tallied(DATA, [f"{change.kind} {change.status}" for change in result.data]),
        Group(LOADER, len(loader), some(map(wording.change_gist, loader), _WIDTH)),
        of_functions(CONSTANTS),
        of_functions(RECOMPILED),
        of_functions(REGISTERS),
        tallied(METADATA, [change.what for change in result.metadata]),
    ]
    return [group for group in found if group.size]


def sentence(result: Comparison) -> str:
    """What differs, such as "3 functions changed, 1 added; 2 data changes"."""
    if result.kind == "directory" and result.file is None:
        return _of_children(result, "file") or counted(len(result.children), "file")
    if result.error:
        return visible(result.error)
    clauses = [_attributes(result), _of_children(result, "member") if result.children else ""]
    if functions := result.functions:
        clauses.append(_tally(Counter(change.status for change in functions), "function"))
    clauses.append(some((visible(finding.what) for finding in result.findings), _WIDTH))
    if data := result.data:
        clauses.append(counted(len(data), "data change"))
    if loader := result.loader:
        clauses.append(counted(len(loader), "loader change"))
    if not any(clauses[1:]):
        details = result.details
        owners = (region.owner for region in details.regions if region.cause == "metadata")
        clauses.append(some(map(visible, [it.what for it in details.metadata] or owners), _WIDTH))
    if warnings := result.warnings:
        clauses.append(counted(len(warnings), "warning"))
    return "; ".join(filter(None, clauses))


def _tally(counts: Counter[str], noun: str) -> str:
    order = ("changed", "added", "removed", "not compared")
    present = [(counts[status], status) for status in order if counts[status]]
    return ", ".join(
        f"{f'{count:,}' if position else counted(count, noun)} {status}"
        for position, (count, status) in enumerate(present)
    )


def _of_children(result: Comparison, noun: str) -> str:
    words = {"added": "added", "removed": "removed", "error": "not compared", "identical": ""}
    return _tally(Counter(words.get(child.verdict, "changed") for child in result.children), noun)


def _attributes(result: Comparison) -> str:
    texts = []
    for change in result.attributes:
        if change.old is None or change.new is None:
            texts.append(visible(change.new or change.old or ""))
        else:
            texts.append(wording.change_text(change) + _gained_privilege(change))
    return ", ".join(texts)


def _gained_privilege(change: Change) -> str:
    if change.what != "mode":
        return ""
    gained = int(change.new or "0", 8) & ~int(change.old or "0", 8)
    return "".join(f" (now {name})" for bit, name in _SET_ID.items() if gained & bit)


def child_name(child: Comparison) -> str:
    if child.file is not None and child.member is not None:
        return visible(f"{child.file}({child.member})")
    return visible(child.file or child.member or "")


def by_gravity(children: Iterable[Comparison]) -> list[Comparison]:
    """Those that differ, the gravest first and else in their order."""
    order = list(FILE_VERDICTS)
    differing = [child for child in children if child.verdict != "identical"]
    return sorted(differing, key=lambda child: order.index(child.verdict))


def verdict_counts(result: Comparison) -> list[tuple[FileVerdict, int]]:
    counts = Counter(child.verdict for child in result.children)
    return [(verdict, counts[verdict]) for verdict in FILE_VERDICTS if counts[verdict]]


def unchanged(result: Comparison) -> tuple[int, int]:
    """How many functions are the same, and how many of those have moved."""
    details = [part.details for part in result.walk()]
    return sum(it.unchanged_functions for it in details), sum(it.moved_functions for it in details)


def hunks(rows: Sequence[Row], context: int) -> list[range]:
    """The rows that differ with `context` rows around them. A single row is never left out."""
    found: list[range] = []
    for number, row in enumerate(rows):
        if row.mark != "same":
            start = max(0, number - context)
            if found and start <= found[-1].stop + bool(context):
                start = found.pop().start
            found.append(range(start, min(len(rows), number + context + 1)))
    return found


def regions_sentence(regions: Iterable[Region]) -> str:
    """The differing bytes by cause, each range counted by its larger side."""
    sizes: Counter[str] = Counter()
    for region in regions:
        sizes[region.cause] += max(span.size if span else 0 for span in (region.old, region.new))
    causes = {
        "content": "in the changes reported",
        "layout": "only because something moved",
        "metadata": "in metadata",
    }
    return ", ".join(f"{counted(sizes[it], 'byte')} {causes[it]}" for it in causes if sizes[it])
