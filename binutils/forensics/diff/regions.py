"""Gives every differing byte an owner.

The regions cover the same offsets in both files: those at which the files differ, and those of
whatever is reported as changed. So what they leave out is equal, byte for byte and in place.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, zip_longest

from binutils.elf.image import Buffer
from binutils.forensics import ownership
from binutils.forensics.diff.model import Cause, Region, Span

Range = tuple[int, int]
Parts = list[ownership.Region]

_BLOCK = 1 << 16
_RUN = re.compile(rb"[^\0]++(?:\0{1,3}+[^\0]++)*+")
_MOST_RUNS = 64  # In one block, or one part of a file. More are taken as one.


def differing(old: Buffer, new: Buffer, start: int, end: int) -> list[Range]:
    """The runs of offsets at which two files differ; all offsets beyond the end of either do."""
    common = max(start, min(end, len(old), len(new)))
    runs: list[Range] = []
    for block in range(start, common, _BLOCK):
        stop = min(common, block + _BLOCK)
        if (first := old[block:stop]) != (second := new[block:stop]):
            unequal = (int.from_bytes(first) ^ int.from_bytes(second)).to_bytes(len(first))
            runs += [(block + a, block + b) for a, b in _runs(unequal)]
    return merged([*runs, (common, end)])


def _runs(unequal: bytes) -> list[Range]:
    runs = []
    for run in _RUN.finditer(unequal):
        runs.append(run.span())
        if len(runs) > _MOST_RUNS:
            return [(runs[0][0], len(unequal.rstrip(b"\0")))]
    return runs


def merged(ranges: Iterable[Range]) -> list[Range]:
    result: list[Range] = []
    for start, end in sorted(ranges):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        elif end > start:
            result.append((start, end))
    return result


def without(start: int, end: int, holes: list[Range]) -> Iterator[Range]:
    """What `merged` holes leave of a range."""
    for index in range(bisect_right(holes, start, key=lambda hole: hole[1]), len(holes)):
        if holes[index][0] >= end:
            break
        if holes[index][0] > start:
            yield start, holes[index][0]
        start = holes[index][1]
    if start < end:
        yield start, end


def overlaps(span: Span | None, ranges: list[Range]) -> bool:
    if span is None:
        return False
    index = bisect_right(ranges, span.offset, key=lambda it: it[1])
    return index < len(ranges) and ranges[index][0] < span.offset + span.size


def ranges_of(spans: Iterable[Span | None]) -> list[Range]:
    return merged((span.offset, span.offset + span.size) for span in spans if span)


def span_in(part: ownership.Region, start: int, end: int) -> Span:
    address = None if part.address is None else part.address + start - part.offset
    return Span(start, end - start, address)


def owner_name(part: ownership.Region) -> str:
    return f"section {part.name}" if part.kind == "section" else part.name


def narrowed(region: Region, old: Buffer, new: Buffer) -> list[Region]:
    """What has stayed in its place needs regions only for the bytes that differ."""
    first, second = region.old, region.new
    if not first or not second or first[:2] != second[:2]:
        return [region]
    return [
        region._replace(old=_part(first, *run), new=_part(second, *run))
        for run in differing(old, new, first.offset, first.offset + first.size)
    ]


def _part(span: Span, start: int, end: int) -> Span:
    return Span(
        start, end - start, None if span.address is None else span.address + start - span.offset
    )


def complete(
    content: list[Region],
    data: tuple[Buffer, Buffer],
    parts: tuple[Parts, Parts],
    is_metadata: Callable[[str], bool],
) -> tuple[Region, ...]:
    """Add regions for the differing bytes that those of the reported changes leave out."""
    regions = [
        part for region in content if region.old or region.new for part in narrowed(region, *data)
    ]
    reported = ranges_of(it.old for it in regions), ranges_of(it.new for it in regions)
    edges = sorted({0, *(part.end for side in parts for part in side)})
    runs = [run for pair in pairwise(edges) for run in differing(*data, *pair)]
    covered = merged(runs + reported[0] + reported[1])
    olds, news = (_by_owner(covered, *side) for side in zip(parts, reported, strict=True))
    for owner in olds | news:
        pairs = zip_longest(olds.get(owner, []), news.get(owner, []))
        cause: Cause = "metadata" if is_metadata(owner) else "layout"
        regions += [Region(owner, old, new, cause) for old, new in pairs]
    return tuple(sorted(regions, key=lambda it: (it.new or it.old or Span(0, 0)).offset))


def _by_owner(covered: list[Range], parts: Parts, reported: list[Range]) -> dict[str, list[Span]]:
    spans: dict[str, list[Span]] = {}
    starts, ends = [start for start, _ in covered], [end for _, end in covered]
    for part in parts:
        for start, end in covered[bisect_right(ends, part.offset) : bisect_left(starts, part.end)]:
            for run in without(max(start, part.offset), min(end, part.end), reported):
                spans.setdefault(owner_name(part), []).append(span_in(part, *run))
    return spans
