"""The numbers and wildcards that several commands read."""

import pytest

from binutils.numerals import c_number
from binutils.wildcards import matches


@pytest.mark.parametrize(
    ("text", "value"),
    [("0", 0), ("10", 10), ("010", 8), ("0x1F", 31), ("0X10", 16), ("-0x10", -16), (" +7", 7)],
)
def test_numbers_are_read_as_in_c(text, value):
    assert c_number(text) == value


@pytest.mark.parametrize("text", ["", "-", "--1", "0x", "08", "1_0", "0b1", "1f", "1 2", "\u0661"])
def test_other_words_are_no_numbers(text):
    assert c_number(text) is None


def test_a_given_base_needs_no_prefix():
    assert [c_number(text, 16) for text in ("010", "0x10", "ff")] == [16, 16, 255]


@pytest.mark.parametrize(
    ("pattern", "taken", "refused"),
    [
        (".text.?", ".text.a", ".text.ab"),
        ("[^a]*", "b/c", "a"),
        ("[!a-c]", "d", "b"),
        (r"a\*", "a*", "ab"),
        (r"\[a]", "[a]", "a"),
        (r"a\\b", r"a\b", "ab"),
    ],
)
def test_wildcards(pattern, taken, refused):
    assert matches(pattern, taken)
    assert not matches(pattern, refused)
