"""Files compared as bytes, with the changed lines where they hold text."""

from collections.abc import Iterator
from itertools import accumulate, zip_longest

from binutils.elf.image import Buffer
from binutils.forensics.diff.model import DataChange, ElfDiff, FileInfo, Region, Span, status_of
from binutils.forensics.diff.ranges import common_prefix, common_suffix, differing
from binutils.forensics.diff.sequences import between, common_subsequence
from binutils.text import decode

_PREVIEW = 24
_MAX_TEXT_SIZE = 4 << 20
_MAX_LINES = 50_000


def compare_plain(old: Buffer, new: Buffer, paths: tuple[str, str], reason: str) -> ElfDiff:
    """For contents that differ. `reason` says why nothing better can be done."""
    regions = tuple(byte_regions(old, new, "contents"))
    changes = (
        _line_changes(old, new)
        if _is_text(old) and _is_text(new)
        else (_byte_change(old, new, region) for region in regions if region.cause == "content")
    )
    before, after = (
        FileInfo(path, len(data), parts=(("contents", 0, len(data)),))
        for path, data in zip(paths, (old, new), strict=True)
    )
    return ElfDiff(
        "data",
        before,
        after,
        data=tuple(changes),
        regions=regions,
        compared_as_bytes=(f"compared only as bytes: {reason}",),
    )


def byte_regions(old: Buffer, new: Buffer, owner: str) -> Iterator[Region]:
    """Runs of differing bytes if the sizes are equal, else all between the common ends."""
    if len(old) == len(new):
        for run in differing(old, new, 0, len(old)):
            yield Region(owner, span(*run), span(*run))
        return
    start = common_prefix(old, new)
    tail = common_suffix(old, new, min(len(old), len(new)) - start)
    yield Region(owner, span(start, len(old) - tail), span(start, len(new) - tail))
    if tail:
        moved = span(len(old) - tail, len(old)), span(len(new) - tail, len(new))
        yield Region(owner, *moved, "layout")


def span(start: int, stop: int) -> Span | None:
    return Span(start, stop - start) if stop > start else None


def preview(data: Buffer, place: Span) -> str:
    shown = data[place.offset : place.offset + min(place.size, _PREVIEW)]
    return shown.hex(" ") + " ..." * (place.size > _PREVIEW)


def _byte_change(old: Buffer, new: Buffer, region: Region) -> DataChange:
    before = preview(old, region.old) if region.old else None
    after = preview(new, region.new) if region.new else None
    status = status_of(before, after)
    return DataChange(status, "data", "", None, region.old, region.new, before, after)


class _Text:
    def __init__(self, data: Buffer) -> None:
        self.lines = data[:].splitlines(keepends=True)
        self._starts = [0, *accumulate(map(len, self.lines))]

    def line(self, number: int | None) -> tuple[Span | None, str | None]:
        if number is None:
            return None, None
        return span(*self._starts[number : number + 2]), decode(self.lines[number])


def _is_text(data: Buffer) -> bool:
    if len(data) > _MAX_TEXT_SIZE or b"\0" in (text := data[:]):
        return False
    return text.count(b"\n") + text.count(b"\r") <= _MAX_LINES


def _line_changes(old: Buffer, new: Buffer) -> Iterator[DataChange]:
    before, after = _Text(old), _Text(new)
    equal = common_subsequence(before.lines, after.lines)
    for stretch in between(equal, len(before.lines), len(after.lines)):
        for left, right in zip_longest(*stretch):
            (old_span, old_text), (new_span, new_text) = before.line(left), after.line(right)
            name = f"line {(left if right is None else right) + 1}"
            sides = old_span, new_span, old_text, new_text
            yield DataChange(status_of(left, right), "string", "", name, *sides)
