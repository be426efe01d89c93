"""Unions and remainders of ranges of offsets or addresses."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

Range = tuple[int, int]  # From a start up to an end.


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
