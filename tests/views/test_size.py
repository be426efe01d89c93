"""pysize."""

import json

import pytest

import binutils
from tests.support import BIN, assert_same_as_gnu, ours


@pytest.mark.parametrize(
    "line", ["-t", "-A", "-Gxt", "-o --common", "-Ao --common", "--format=s --radix=16"]
)
def test_as_gnu(line):
    files = sorted(path for path in BIN.iterdir() if path.name != "bsd.a")
    assert_same_as_gnu("size", *line.split(), *files)


def test_text_json_and_the_api_agree():
    path = BIN / "x86_64.o"
    assert ours("size", path).stdout.split()[6:11] == [b"529", b"48", b"256", b"833", b"341"]
    (entry,) = json.loads(ours("size", "--json", "-G", "--common", path).stdout)["files"]
    assert [entry[key] for key in ("text", "data", "bss")] == [317, 260, 264]
    assert binutils.section_sizes(binutils.open_elf(path)) == (529, 48, 256)


def test_exit_statuses():
    assert [ours("size", path).status for path in (__file__, BIN / "missing")] == [3, 1]
