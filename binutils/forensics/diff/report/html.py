"""The report as one self-contained web page.

The page holds its contents as JSON, and its script draws only what is in view, so that thousands
of functions stay quick. Text from the files never becomes markup, and a content security policy
lets nothing run or load but the page's own script and styles.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from binutils.files import replace_file
from binutils.forensics.diff.comparison import Comparison
from binutils.forensics.diff.model import (
    Change,
    FileInfo,
    FunctionChange,
    FunctionInfo,
    Line,
    Region,
    Row,
    Span,
)
from binutils.forensics.diff.plain import span
from binutils.forensics.diff.report import summary, wording
from binutils.text import visible
from binutils.webpage import render_page

Fields = dict[str, Any]

# Once this many rows are on the page, further functions keep only the rows near their changes.
_WHOLE_ROWS = 100_000
_CONTEXT = 8
# Likewise, past this many, the ranges that hold no reported change are joined by owner.
_EXACT_REGIONS = 20_000
_MARKS = {"same": "=", "changed": "~", "added": "+", "removed": "-"}


def save(path: str, result: Comparison) -> None:
    replace_file(path, [render(result).encode()])


def render(result: Comparison) -> str:
    same, moved = summary.unchanged(result)
    return render_page(
        "binutils.forensics.diff.report",
        "report",
        ["map.js", "report.js"],
        result=result,
        headline=summary.headline(result),
        sentence=summary.sentence(result),
        sides=[_side(info) for info in (result.old, result.new) if info],
        groups=summary.groups(result),
        unchanged=same,
        moved=moved,
        counts=[(it, summary.FILE_VERDICTS[it], n) for it, n in summary.verdict_counts(result)],
        units=_Units().of(result),
    )


def _side(info: FileInfo) -> Fields:
    return {"path": visible(info.path), "facts": wording.file_facts(info)}


def _range(place: Span | FunctionInfo | None) -> list[int] | None:
    return [place.offset, place.size] if place else None


def _parts(info: FileInfo) -> list[tuple[str, int, int]]:
    return [(visible(name), offset, size) for name, offset, size in info.parts]


def _properties(changes: Sequence[Change]) -> list[list[str | None]]:
    return [[text and visible(text) for text in change] for change in changes]


class _Units:
    """What the script shows: a unit for each file or member that differs."""

    def __init__(self) -> None:
        self._rows_left = _WHOLE_ROWS
        self._regions_left = _EXACT_REGIONS

    def of(self, result: Comparison) -> list[Fields]:
        if result.verdict == "identical":
            return []
        below = [unit for child in summary.by_gravity(result.children) for unit in self.of(child)]
        if result.kind == "directory" and result.file is None:
            return below
        return [self._unit(result), *below] if result.file else [*below, self._unit(result)]

    def _unit(self, part: Comparison) -> Fields:
        details = part.details
        groups = summary.functions_by_group(details.functions)
        return {
            "name": summary.child_name(part) or "(the whole archive)",
            "verdict": part.verdict,
            "verdictText": summary.FILE_VERDICTS[part.verdict],
            "sentence": summary.sentence(part),
            "notes": [
                *(wording.limit(note) for note in details.compared_as_bytes),
                *(f"Warning: {visible(it)}" for it in details.warnings),
            ],
            "parts": [_parts(details.old), _parts(details.new)],
            "functions": [self._function(it, title) for title in groups for it in groups[title]],
            "findings": [
                [
                    visible(it.what),
                    wording.extent(it.old) or None,
                    wording.extent(it.new) or None,
                    wording.preview(it),
                ]
                for it in details.findings
            ],
            "data": [
                [
                    wording.data_place(it),
                    wording.data_text(it, it.old_text),
                    wording.data_text(it, it.new_text),
                    wording.data_users(it),
                ]
                for it in details.data
            ],
            "loader": _properties(details.loader),
            "metadata": _properties(details.metadata),
            "attributes": _properties(part.attributes),
            "regions": [
                [visible(it.owner), _range(it.old), _range(it.new), it.cause]
                for it in self._regions(part)
            ],
        }

    def _regions(self, part: Comparison) -> list[Region]:
        """An archive's members have units of their own, and are only outlined in its map."""
        regions = list(part.details.regions)
        self._regions_left -= len(regions)
        if self._regions_left < 0:
            content = [region for region in regions if region.cause == "content"]
            regions = content + _outlines(it for it in regions if it.cause != "content")
        for child in part.children:
            owner = f"member {child.member}"
            regions += _outlines(it._replace(owner=owner) for it in child.details.regions)
        return regions

    def _function(self, change: FunctionChange, group: str) -> Fields:
        self._rows_left -= len(change.rows)
        return {
            "name": wording.function_title(change),
            "status": change.status,
            "group": group,
            "summary": wording.function_gist(change),
            "hints": wording.function_hints(change),
            "notes": [wording.function_place(change), *wording.function_notes(change)],
            "ranges": [_range(change.old), _range(change.new)],
            "rows": _listing(change.rows, whole=self._rows_left >= 0),
        }


def _outlines(regions: Iterable[Region]) -> list[Region]:
    """For each owner and cause, one region from the first differing byte to the last."""
    groups: dict[tuple[str, str], list[Region]] = {}
    for region in regions:
        groups.setdefault((region.owner, region.cause), []).append(region)
    return [
        group[0]._replace(
            owner=owner + f" (outline of {len(group):,} ranges)" * (len(group) > 1),
            old=_hull([region.old for region in group if region.old]),
            new=_hull([region.new for region in group if region.new]),
        )
        for (owner, _), group in groups.items()
    ]


def _hull(spans: list[Span]) -> Span | None:
    start = min((it.offset for it in spans), default=0)
    return span(start, max((it.offset + it.size for it in spans), default=0))


def _listing(rows: Sequence[Row], whole: bool) -> str:
    """A line for each row, with tabs between its fields; a bare number counts rows left out."""
    lines, position = [], 0
    for part in [range(len(rows))] if whole else summary.hunks(rows, _CONTEXT):
        lines += [str(part.start - position)] * (part.start > position)
        lines += map(_row, rows[part.start : part.stop])
        position = part.stop
    lines += [str(len(rows) - position)] * (len(rows) > position)
    return "\n".join(lines)


def _row(row: Row) -> str:
    old, new = _fields(row.old), _fields(row.new)
    # Most rows have one text on both sides, which is stored once.
    return "\t".join([_MARKS[row.mark], *old, *(new[:2] if old[2] == new[2] else new)])


def _fields(line: Line | None) -> tuple[str, str, str]:
    if line is None:
        return "", "", ""
    return f"{line.address:x}", visible(line.label), wording.instruction(line)
