"""The debug views print what GNU's do."""

import json
import subprocess
import sys

import pytest

from binutils.dwarf import constants as d
from binutils.dwarf import expressions, names
from binutils.leb128 import encode_unsigned as uleb
from binutils.views.dwarf import spelling
from tests.dwarf.building import object_of, unit_of
from tests.dwarf.record import FOLDER, RECORD
from tests.support import FIXTURES, assert_same_as_gnu, ours, require
from tests.sweep.record import digest

RECORDED = json.loads(RECORD.read_text())


@pytest.mark.parametrize("name", RECORDED)
def test_fixtures_give_what_gnu_gave(name, monkeypatch):
    monkeypatch.chdir(FOLDER)
    assert {case: digest(ours(*case.split(), name)) for case in RECORDED[name]} == RECORDED[name]


@pytest.mark.parametrize(
    ("words", "same"),
    [
        ("-Wwia", "--wide --debug-dump=abbrev,info"),
        ("-wi -wa", "-wai"),
        ("-hwr", "-h --debug-dump=ranges"),
        ("-wN -wK -wi", "-wi"),
    ],
)
def test_spellings_of_options(words, same):
    result = ours("readelf", *words.split(), FOLDER / "stripped")
    assert result == ours("readelf", *same.split(), FOLDER / "stripped")
    assert b"Contents of the .debug_" in result.stdout


def _compare(tmp_path, *entries):
    path = tmp_path / "made.o"
    path.write_bytes(object_of(**unit_of(*entries)))
    assert_same_as_gnu("readelf", "-wia", path)


def test_every_tag_and_attribute_is_named_as_gnu_does(tmp_path):
    attributes = [*names.ATTRIBUTES.keys() - {d.DW_AT_discr_list}, 4, 0x3000]
    blocks = [(1, (attribute, d.DW_FORM_exprloc, b"\1\x30")) for attribute in attributes]
    _compare(tmp_path, *[(tag,) for tag in (*names.TAGS, 6, 0x4080)], *blocks)


def test_every_enumerated_value_is_worded_as_gnu_does(tmp_path):
    values = [*range(0x26), *range(0x3F, 0x44), *range(0x7F, 0x89), 0xFF, 0x8001, 0x8002, 0x8765]
    rows = [(at, d.DW_FORM_udata, uleb(value)) for at in spelling.ENUMERATED for value in values]
    _compare(tmp_path, *[(1, row) for row in rows])


def test_every_operation_is_spelled_as_gnu_does(tmp_path):
    codes = set(range(256)) - {d.DW_OP_GNU_encoded_addr, 0xA2, 0xA7}
    assert codes > expressions.NAMES.keys() - {d.DW_OP_GNU_encoded_addr, 0xA2, 0xA7}
    blocks = [bytes([21, code, 6, 6]) + b"\x13" * 18 for code in sorted(codes)]
    _compare(tmp_path, *[(1, (d.DW_AT_location, d.DW_FORM_exprloc, block)) for block in blocks])


def test_a_wide_listing_names_types_by_their_linkage_names_too(tmp_path):
    named = (0x13, (d.DW_AT_name, d.DW_FORM_string, b"a\0"), (d.DW_AT_linkage_name, 8, b"1a\0"))
    path = tmp_path / "made.o"
    path.write_bytes(object_of(**unit_of(named, (0x34, (d.DW_AT_type, d.DW_FORM_ref1, b"\x0c")))))
    assert b": (ref1) <0xc>, a, 1a\n" in ours("readelf", "-Wwi", path).stdout


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("flags", ["-O0 -gdwarf-3", "-O2 -gdwarf-5"])
def test_fresh_compiler_output(compiler, flags, tmp_path):
    require(compiler)
    source, library = FIXTURES / "src/shapes.cc", tmp_path / "shapes.so"
    subprocess.run(
        [compiler, *flags.split(), "-shared", "-fPIC", source, "-o", library], check=True
    )
    assert_same_as_gnu("readelf", "-WwiaRosOArmpt", library)
    assert_same_as_gnu("objdump", "-WiaRosOArmpt", library)


def _many_units(tmp_path, change=lambda units: None):
    sections = unit_of(*[(0x34, (d.DW_AT_name, d.DW_FORM_string, b"n" * 999 + b"\0"))] * 20)
    units = [sections["info"]] * 40
    change(units)
    path = tmp_path / "large.o"
    path.write_bytes(object_of(**sections | {"info": b"".join(units)}))
    command = [sys.executable, "-m", "binutils.cli.readelf", "-wi", path]
    return subprocess.run(command, capture_output=True, cwd=FIXTURES.parent), path


def test_workers_write_what_one_process_does(tmp_path):
    done, path = _many_units(tmp_path)
    assert (done.returncode, done.stdout) == (0, ours("readelf", "-wi", path).stdout)
    assert done.stdout.count(b"DW_AT_name") == 800


def test_damage_that_a_worker_meets_sets_the_status(tmp_path):
    def damage(units):
        units[5] = units[5][:12] + b"\x7f" + units[5][13:]

    done, _ = _many_units(tmp_path, damage)
    assert done.returncode == 1
    assert b"uses abbreviation 127, which is not defined" in done.stderr
    assert done.stdout.count(b"DW_AT_name") == 780
