"""Where GNU 2.40 prints what the file does not say, and we do not."""

import shutil

import pytest

from binutils.dwarf import constants as d
from tests.dwarf.building import object_of, unit_of
from tests.dwarf.record import FOLDER
from tests.support import ours


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    monkeypatch.chdir(FOLDER)


@pytest.mark.parametrize(
    "words", ["-wiN clang5.o", "-wi split5", "-wi split5.dwo", "-wi packed.dwp"]
)
def test_indexed_strings_are_the_true_ones(words):
    result = ours("readelf", *words.split())
    names = [line for line in result.stdout.split(b"\n") if b"DW_AT_name" in line]
    assert result.status == 0
    assert any(line.endswith(b"): on_error") for line in names)
    assert any(line.endswith(b"debug.c") for line in names)


def test_indexed_macros_are_the_true_ones():
    assert b"define_strx lineno : 2 macro : LIMIT 3\n" in ours("readelf", "-wm", "s390x.o").stdout


def test_the_name_index_of_an_object_is_relocated():
    assert b" total: <46> DW_TAG_subprogram " in ours("readelf", "-wg", "clang5.o").stdout


def test_objdump_reads_compressed_and_shared_linked_files():
    assert b"): on_error\n" in ours("objdump", "-Wi", "stripped").stdout
    assert b"DW_OP_entry_value" in ours("objdump", "-Wo", "shared").stdout


def test_control_characters_in_strings_are_spelled_out(tmp_path):
    rows = (d.DW_AT_name, d.DW_FORM_string, b"a\x1b[2J\0"), (0x25, d.DW_FORM_strp, bytes(4))
    (tmp_path / "a.o").write_bytes(object_of(**unit_of((0x11, *rows)), str="é\n\0".encode()))
    text = ours("readelf", "-wi", tmp_path / "a.o").stdout.decode()
    assert ": a^[[2J\n" in text
    assert "offset: 0): é^J\n" in text


def test_a_debug_file_of_another_build_is_not_used(tmp_path, monkeypatch):
    shutil.copy("stripped", tmp_path)
    (tmp_path / "stripped.debug").write_bytes((FOLDER / "stripped.debug").read_bytes() + b"\0")
    monkeypatch.chdir(tmp_path)
    result = ours("readelf", "-wi", "stripped")
    assert (result.status, result.stdout) == (0, b"")
    assert "no separate debug file stripped.debug that matches" in result.stderr
    assert ours("readelf", "--debug-dump=frames", "stripped").stderr == ""
