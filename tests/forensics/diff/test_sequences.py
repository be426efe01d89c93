from functools import cache
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.forensics.diff.sequences import common_subsequence, increasing

WORDS = st.text("abcd", max_size=14)


@cache
def longest(old, new):
    if not old or not new:
        return 0
    if old[0] == new[0]:
        return 1 + longest(old[1:], new[1:])
    return max(longest(old[1:], new), longest(old, new[1:]))


@settings(derandomize=True)
@given(WORDS, WORDS)
def test_the_common_subsequence_is_the_longest(old, new):
    pairs = common_subsequence(old, new)
    assert all(old[i] == new[j] for i, j in pairs)
    assert all(a < c and b < d for (a, b), (c, d) in pairwise(pairs))
    assert len(pairs) == longest(old, new)


def test_huge_sequences_are_split_where_they_agree():
    old = list(range(30_000))
    new = [-1, *(item for item in old if item % 100), -2]
    assert len(common_subsequence(old, new)) == 29_700


def test_increasing_leaves_out_what_has_moved():
    assert increasing([(0, 0), (1, 9), (2, 1), (3, 2)]) == [(0, 0), (2, 1), (3, 2)]
