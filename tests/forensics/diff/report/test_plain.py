import pytest
from hypothesis import given
from hypothesis import strategies as st

from binutils.forensics.diff import ranges
from binutils.forensics.diff.contents import compare_contents
from tests.forensics.diff.report.samples import OLD, assert_covered

BYTES = st.lists(st.sampled_from(b"\0a\n"), max_size=30).map(bytes)


def compared(old, new):
    return compare_contents(old, new, ("old", "new"))


@given(BYTES, BYTES, st.booleans())
def test_regions_cover_what_differs(old, new, same_size):
    new = (new + old[len(new) :])[: len(old)] if same_size else new
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranges, "_BLOCK", 4)
        result = compared(old, new)
    assert result.verdict == ("identical" if old == new else "data")
    assert_covered(result.regions, old, new)


def test_a_patch_across_two_blocks_is_one_range():
    old = bytes(100_000)
    new = old[:65534] + b"patch" + old[65539:]
    (change,) = compared(old, new).data
    assert (change.new[:2], change.new_text) == ((65534, 5), "70 61 74 63 68")


def test_text_is_shown_by_line():
    result = compared(b"one\ntwo\nthree\n", b"one\n2\nthree\nfour\n")
    assert [(it.name, it.old_text, it.new_text) for it in result.data] == [
        ("line 2", "two\n", "2\n"),
        ("line 4", None, "four\n"),
    ]


@pytest.mark.parametrize(
    ("new", "reason"),
    [(b"\x7fELF\x02\x01", "new is damaged"), (b"#!/bin/sh\n", "ELF file replaced by plain file")],
)
def test_code_that_cannot_be_read_counts_as_changed(new, reason):
    result = compared(OLD.read_bytes(), new)
    assert result.verdict == "code"
    assert reason in result.details.compared_as_bytes[0]
