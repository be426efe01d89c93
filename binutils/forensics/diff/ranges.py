"""Ranges of offsets: those at which two files differ, and those that changes cover."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from binutils.elf.image import Buffer
from binutils.forensics.diff.model import Span
from binutils.intervals import Range, merged

_BLOCK = 1 << 16
_RUN = re.compile(rb"[^\0]++(?:\0{1,3}+[^\0]++)*+")
_MOST_RUNS = 64  # In one block, or one part of a file. More are taken as one.


def same_bytes(old: Buffer, new: Buffer) -> bool:
    return len(old) == len(new) and common_prefix(old, new) == len(old)


def _difference(old: bytes, new: bytes) -> bytes:
    """Zero where two blocks of one size are equal."""
    return (int.from_bytes(old) ^ int.from_bytes(new)).to_bytes(len(old))


def common_prefix(old: Buffer, new: Buffer) -> int:
    size = min(len(old), len(new))
    for start in range(0, size, _BLOCK):
        stop = min(size, start + _BLOCK)
        if (before := old[start:stop]) != (after := new[start:stop]):
            return stop - len(_difference(before, after).lstrip(b"\0"))
    return size


def common_suffix(old: Buffer, new: Buffer, limit: int) -> int:
    for near in range(0, limit, _BLOCK):
        far = min(limit, near + _BLOCK)
        before, after = (data[len(data) - far : len(data) - near] for data in (old, new))
        if before != after:
            return far - len(_difference(before, after).rstrip(b"\0"))
    return limit


def differing(old: Buffer, new: Buffer, start: int, end: int) -> list[Range]:
    """The runs of offsets at which two files differ; all offsets beyond the end of either do."""
    common = max(start, min(end, len(old), len(new)))
    runs: list[Range] = []
    for block in range(start, common, _BLOCK):
        stop = min(common, block + _BLOCK)
        if (first := old[block:stop]) != (second := new[block:stop]):
            runs += [(block + a, block + b) for a, b in _runs(_difference(first, second))]
    return merged([*runs, (common, end)])


def _runs(unequal: bytes) -> list[Range]:
    runs = []
    for run in _RUN.finditer(unequal):
        runs.append(run.span())
        if len(runs) > _MOST_RUNS:
            return [(runs[0][0], len(unequal.rstrip(b"\0")))]
    return runs


def overlaps(span: Span | None, ranges: list[Range]) -> bool:
    if span is None:
        return False
    index = bisect_right(ranges, span.offset, key=lambda it: it[1])
    return index < len(ranges) and ranges[index][0] < span.offset + span.size


def ranges_of(spans: Iterable[Span | None]) -> list[Range]:
    return merged((span.offset, span.offset + span.size) for span in spans if span)
