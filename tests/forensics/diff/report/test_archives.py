import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from binutils.forensics.diff.archives import compare_archives
from binutils.forensics.diff.paths import compare
from tests.forensics.diff.report.samples import (
    NEW,
    OLD,
    archive,
    as_json,
    assert_covered,
    report,
    saved,
)
from tests.support import BIN, ours

MEMBERS = st.lists(st.tuples(st.sampled_from("abc"), st.binary(max_size=5)), max_size=4)


def compared(old, new):
    result = compare_archives(old, new, ("old.a", "new.a"))
    assert_covered(result.regions, old, new)
    return result


def verdicts(result):
    return [(child.member, child.verdict) for child in result.children]


def test_functions_and_regions_carry_their_member(tmp_path):
    old = archive(("gate.so", OLD.read_bytes()), ("note", b"odd"))
    new = archive(("first", b"x"), ("gate.so", NEW.read_bytes()), ("note", b"odd"))
    expected = [("first", "added"), ("gate.so", "code"), ("note", "identical")]
    assert verdicts(compared(old, new)) == expected
    paths = saved(tmp_path, old, new)
    result = as_json(*paths)
    assert {it["member"] for it in result["functions"]} == {"gate.so"}
    assert {it["member"] for it in result["regions"]} == {"first", "gate.so", "note"}
    string = next(it["new"] for it in result["data"] if it["new"] and "login" in it["new"]["text"])
    assert new[string["offset"] :].startswith(b"login of")
    assert "check_password" in report(*paths)


def test_namesakes_pair_by_contents_first():
    result = compared(archive(("a", b"1"), ("a", b"2")), archive(("a", b"2")))
    assert verdicts(result) == [("a", "identical"), ("a", "removed")]


def test_a_removed_member_takes_its_functions():
    result = compared(archive(("x.o", (BIN / "x86_64.o").read_bytes())), archive())
    assert result.verdict == "code"
    assert ("removed", "checksum") in [(it.status, it.label) for it in result.functions]


def test_timestamps_order_and_format_are_metadata():
    members = ("a", b"1"), ("b", b"2")
    dated = compared(archive(*members), archive(*members, date=7))
    assert dated.verdict == "metadata"
    assert dated.children[0].attributes == (("timestamp", "0", "7"),)
    assert compared(archive(*members), archive(*members[::-1])).verdict == "metadata"
    assert (
        compared((BIN / "gnu.a").read_bytes(), (BIN / "bsd.a").read_bytes()).verdict == "metadata"
    )


def test_appended_data():
    old = archive(("a", b"12"))
    result = compared(old, old + b"payload")
    assert result.verdict == "data"
    assert [(it.what, it.new[:2]) for it in result.findings] == [
        ("data after member a", (len(old), 7))
    ]


def test_an_index_that_lies():
    old = (BIN / "gnu.a").read_bytes()
    result = compared(old, old.replace(b"checksum", b"checksun", 1))
    assert result.verdict == "data"
    assert ("index entry", None, "checksun in x86_64.o") in result.loader


@pytest.fixture
def thin(tmp_path):
    for side in "old", "new":
        (tmp_path / side).mkdir()
        for name in "thin.a", "x86_64.o", "shapes.o":
            shutil.copy(BIN / name, tmp_path / side)
    return tmp_path / "old/thin.a", tmp_path / "new/thin.a"


def test_equal_thin_archives_with_other_members(thin):
    assert compare(*thin).verdict == "identical"
    (thin[1].parent / "shapes.o").write_bytes(b"other")
    assert verdicts(compare(*thin)) == [("x86_64.o", "identical"), ("shapes.o", "code")]


def test_a_missing_thin_member_is_trouble(thin):
    (thin[1].parent / "shapes.o").unlink()
    result = ours("bindiff", *thin)
    assert result.status == 2
    assert "shapes.o: No such file" in result.stderr


@given(MEMBERS, MEMBERS, st.binary(max_size=3), st.integers(0, 300), st.integers(0, 255))
def test_every_difference_is_covered(before, after, tail, position, byte):
    old, new = archive(*before), bytearray(archive(*after) + tail)
    if 8 <= position < len(new):
        new[position] = byte
    assert (compared(old, bytes(new)).verdict == "identical") == (old == new)


@given(st.integers(8, 700), st.binary(max_size=4), st.booleans())
def test_damage_to_the_index_and_the_name_table(position, patch, cut):
    old = (BIN / "gnu.a").read_bytes()
    new = old[:position] + patch + (b"" if cut else old[position + len(patch) :])
    assert (compared(old, new).verdict == "identical") == (old == new)


def test_one_bad_member_does_not_cost_the_others(monkeypatch):
    monkeypatch.setattr("binutils.forensics.diff.compare.compare_elf", lambda *_: 1 // 0)
    old, new = (archive(("a", it.read_bytes()), ("b", it.name.encode())) for it in (OLD, NEW))
    assert verdicts(compared(old, new)) == [("a", "error"), ("b", "data")]
