"""The difference between two listings of one function, in a time that is nearly linear."""

from bisect import bisect_left
from collections import Counter

from compiler.stages.rows import ADDED, FAINT, REMOVED, Row

_CONTEXT = 3
_LONGEST_WHOLE = 40
_SIGNS = {ADDED: "+", REMOVED: "-"}


def difference(old: list[Row], new: list[Row]) -> list[Row]:
    """Each row starts with `+`, `-` or a space. A long function is cut down to what changed."""
    rows: list[Row] = []
    left = right = 0
    for before, after in [*_matches(old, new), (len(old), len(new))]:
        rows += [row._replace(kind=REMOVED) for row in old[left:before]]
        rows += [row._replace(kind=ADDED) for row in new[right:after]]
        rows += new[after : after + 1]
        left, right = before + 1, after + 1
    rows = rows if len(rows) <= _LONGEST_WHOLE else _near_changes(rows)
    return [row._replace(text=f"{_SIGNS.get(row.kind, ' ')} {row.text}") for row in rows]


def _keys(rows: list[Row]) -> list[tuple[str, int]]:
    seen: Counter[str] = Counter()
    keys = []
    for row in rows:
        seen[row.text] += 1
        keys.append((row.text, seen[row.text]))
    return keys


def _matches(old: list[Row], new: list[Row]) -> list[tuple[int, int]]:
    """The longest series of equal rows that is in the same order in both."""
    places = {key: place for place, key in enumerate(_keys(old))}
    pairs = [(places[key], place) for place, key in enumerate(_keys(new)) if key in places]
    ends: list[int] = []  # The least old place at which a series of each length can end.
    lengths = []
    for before, _ in pairs:
        length = bisect_left(ends, before)
        ends[length : length + 1] = [before]
        lengths.append(length)
    series: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(series):
            series.append(pair)
    return series[::-1]


def _near_changes(rows: list[Row]) -> list[Row]:
    """With the function's head, and the label of each block that changed."""
    kept, label = {0}, 0
    for place, row in enumerate(rows):
        label = label if row.text.startswith(" ") else place
        if row.kind in _SIGNS:
            kept.update([label, *range(place - _CONTEXT, place + _CONTEXT + 1)])
    shown = []
    for place, row in enumerate(rows):
        if place in kept:
            shown.append(row)
        elif place - 1 in kept:
            shown.append(Row("    …", kind=FAINT))
    return shown
