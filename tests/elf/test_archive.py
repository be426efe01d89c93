import pytest
from hypothesis import given
from hypothesis import strategies as st

import binutils
from tests.builder import member
from tests.support import BIN


@pytest.mark.parametrize(
    ("name", "second"),
    [
        ("gnu.a", "a_member_with_a_long_name.o"),
        ("bsd.a", "a_member_with_a_long_name.o"),
        ("thin.a", "shapes.o"),
    ],
)
def test_each_form_gives_its_members_and_index(name, second):
    archive = binutils.open_archive(BIN / name)
    assert [entry.name for entry in archive.members] == ["x86_64.o", second]
    assert archive.open(archive.members[1]).section(".group") is not None
    defined_in = {entry.name: archive.member_at(entry.header_offset) for entry in archive.index}
    assert defined_in["classify"] is archive.members[0]
    assert defined_in["_ZNK6shapes5Shape7cornersEv"] is archive.members[1]
    assert archive.warnings == []


@given(st.lists(st.tuples(st.text("abc._- ", min_size=1, max_size=40), st.binary(max_size=9))))
def test_members_come_back_from_long_name_tables(files):
    names, entries = b"", b""
    for name, data in files:
        entries += member(b"/%d" % len(names), data)
        names += name.encode() + b"/\n"
    archive = binutils.open_archive(b"!<arch>\n" + member(b"//", names) + entries)
    assert [(entry.name, archive.member_data(entry)) for entry in archive.members] == files


def test_members_before_a_broken_header_are_kept():
    archive = binutils.open_archive(b"!<arch>\n" + member(b"a.o/", b"ab") + b"?" * 60)
    assert [entry.name for entry in archive.members] == ["a.o"]
    assert archive.warnings == ["what lies at offset 0x46 is not a member header"]
