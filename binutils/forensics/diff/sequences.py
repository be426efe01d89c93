"""Aligning two sequences."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

Pair = tuple[int, int]

# The table of the longest common subsequence takes a bit for each cell.
_MOST_CELLS = 1 << 26


def common_subsequence(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The indexes of equal items. It is the longest possible, unless the sequences are huge."""
    shorter = min(len(old), len(new))
    head = tail = 0
    while head < shorter and old[head] == new[head]:
        head += 1
    while head + tail < shorter and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    pairs = [(i, i) for i in range(head)]
    if head + tail < shorter:
        middle = _middle(old[head : len(old) - tail], new[head : len(new) - tail])
        pairs += [(i + head, j + head) for i, j in middle]
    pairs += zip(range(len(old) - tail, len(old)), range(len(new) - tail, len(new)), strict=True)
    return pairs


def _middle(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    if len(old) * len(new) <= _MOST_CELLS:
        return [] if set(old).isdisjoint(new) else _longest(old, new)
    i, j = _split_point(old, new)
    rest = common_subsequence(old[i:], new[j:])
    return common_subsequence(old[:i], new[:j]) + [(a + i, b + j) for a, b in rest]


def _split_point(old: Sequence[Hashable], new: Sequence[Hashable]) -> Pair:
    """An item near the middle that each sequence has once, or else the middle itself."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {item: j for j, item in enumerate(new) if new_counts[item] == 1 == old_counts[item]}
    chain = increasing([(i, places[item]) for i, item in enumerate(old) if item in places])
    central = [(i, j) for i, j in chain if len(old) < 4 * i < 3 * len(old)]
    return central[len(central) // 2] if central else (len(old) // 2, len(new) // 2)


def _longest(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """A row of the table is one integer, whose zero bits are where the length grows."""
    masks: dict[Hashable, int] = {}
    for j, item in enumerate(new):
        masks[item] = masks.get(item, 0) | 1 << j
    full = row = (1 << len(new)) - 1
    rows = [row]
    for item in old:
        hits = row & masks.get(item, 0)
        row = (row + hits | row - hits) & full
        rows.append(row)
    pairs = []
    i, j = len(old), len(new)
    while i and j:
        if old[i - 1] == new[j - 1]:
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif rows[i] >> j - 1 & 1:
            j -= 1
        else:
            i -= 1
    return pairs[::-1]


def increasing(pairs: list[Pair]) -> list[Pair]:
    """The most pairs, of some that are ordered by their first items, whose second items rise."""
    tops: list[int] = []
    ends: list[int] = []
    previous: list[int] = []
    for index, (_, value) in enumerate(pairs):
        length = bisect_left(tops, value)
        previous.append(ends[length - 1] if length else -1)
        tops[length : length + 1], ends[length : length + 1] = [value], [index]
    chain = []
    index = ends[-1] if ends else -1
    while index >= 0:
        chain.append(pairs[index])
        index = previous[index]
    return chain[::-1]


def between(pairs: list[Pair], old_count: int, new_count: int) -> Iterator[tuple[range, range]]:
    """The indexes that rising pairs leave out, a stretch at a time."""
    old_start = new_start = 0
    for i, j in [*pairs, (old_count, new_count)]:
        if i > old_start or j > new_start:
            yield range(old_start, i), range(new_start, j)
        old_start, new_start = i + 1, j + 1
