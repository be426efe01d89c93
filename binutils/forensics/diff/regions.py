"""Gives every differing byte an owner.

The regions cover the same offsets in both files: those at which the files differ, and those of
whatever is reported as changed. So what they leave out is equal, byte for byte and in place.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import pairwise, zip_longest

from binutils.elf.image import Buffer
from binutils.forensics import ownership
from binutils.forensics.diff.model import Cause, Region, Span
from binutils.forensics.diff.ranges import differing, ranges_of
from binutils.intervals import Range, merged, without

Parts = list[ownership.Region]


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
