"""The search for the run of bytes that holds an offset."""

from bisect import bisect_right
from itertools import accumulate

from hypothesis import given, settings
from hypothesis import strategies as st
from librt.vecs import vec
from mypy_extensions import i64

from binutils.link.model import OffsetMap


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([0, 1, 2, 8, 9, 300]), max_size=40), st.integers(1, 4))
def test_an_offset_moves_with_its_run(lengths, copies):
    starts = list(accumulate(lengths * copies, initial=0))
    targets = [1000 * run for run in range(len(starts))]
    offsets = OffsetMap(vec[i64](starts), vec[i64](targets))
    for offset in {start + step for start in starts for step in (-1, 0, 1, 7)} | {1 << 64}:
        run = max(bisect_right(starts, offset) - 1, 0)
        assert offsets.translate(offset) == targets[run] + offset - starts[run]
