"""Damaged debug sections get a warning and whatever can be read."""

import json
import struct

from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from binutils.dwarf import constants as d
from binutils.dwarf.sections import DebugSections
from binutils.leb128 import encode_unsigned as uleb
from tests.dwarf.building import object_of, unit_of
from tests.dwarf.record import FOLDER
from tests.elf.test_damage import CONTROL
from tests.support import ours

COMMANDS = [
    ("readelf", "-WwiaRosOArmptkgclLfF"),
    ("objdump", "-WiaRosOArmptkgclfF", "--json"),
    ("objdump", "-Sl", "--inlines"),
    ("nm", "-l", "--inlines"),
    ("nm", "-l", "--json"),
]
SOURCES = sorted(FOLDER.iterdir())


def check_every_view(path):
    for words in COMMANDS:
        result = ours(*words, path)
        assert not CONTROL.search(result.stdout + result.stderr.encode(errors="replace")), words
        assert result.status == 0 or result.stderr or b"NOBITS" in result.stdout, words
        if "--json" in words:
            json.loads(result.stdout)


def read_everything(data):
    elf = binutils.open_elf(data)
    locator, code = binutils.Locator(elf), elf.section(".text")
    for offset in range(0, code.size, 16) if code else ():
        assert all(place.line >= 0 for place in locator.locate(offset, code)[:1])
    assert all(frame.start <= frame.end for frame in binutils.call_frames(elf))
    for unit in binutils.find_debug_info(binutils.open_elf(data)).units:
        for entry in unit.full.entries():
            assert unit.full.first_entry <= entry.offset < unit.full.end
            _ = entry.name, entry.attributes, entry.ranges(), entry.locations()


def debug_spans(data):
    """Where the debug sections and their relocations lie."""
    elf = binutils.open_elf(data)
    held = [section.header for section in DebugSections(elf).all]
    held += [table for table in elf.relocation_tables if "debug" in table.name]
    return [range(s.offset, s.offset + s.size) for s in held if 0 < s.size <= len(data) - s.offset]


@settings(max_examples=60, deadline=None)
@given(source=st.sampled_from(SOURCES), random=st.randoms(use_true_random=False))
def test_random_damage(tmp_path_factory, source, random):
    data = bytearray(source.read_bytes())
    spans = debug_spans(data)
    for _ in range(random.randint(1, 6)):
        place = random.choice(random.choice(spans)[: random.choice([16, 4096])])
        data[place] = random.choice([0, 0x7F, 0x80, 0xFF, random.randrange(256)])
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data)
    check_every_view(path)
    read_everything(data)


def show(tmp_path, option, **sections):
    (tmp_path / "a.o").write_bytes(object_of(**sections))
    return ours("readelf", *option.split(), tmp_path / "a.o")


NAMED = unit_of((0x11, (d.DW_AT_name, d.DW_FORM_string, b"kept\0")))


def test_units_after_a_bad_one_are_shown(tmp_path):
    bad = NAMED["info"][:4] + b"\x09" + NAMED["info"][5:]
    result = show(tmp_path, "-wi", **NAMED | {"info": bad + NAMED["info"]})
    assert (result.status, result.stdout.count(b": kept\n")) == (1, 1)
    assert "the unit at 0x0 in .debug_info has version 9" in result.stderr


def test_a_unit_that_is_cut_short_shows_what_it_has(tmp_path):
    result = show(tmp_path, "-wi", **NAMED | {"info": struct.pack("<I", 999) + NAMED["info"][4:]})
    assert (result.status, result.stdout.count(b": kept\n")) == (1, 1)
    assert "runs past the end of the section" in result.stderr


def test_an_unknown_form_is_named(tmp_path):
    result = show(tmp_path, "-wi", **unit_of((0x11, (d.DW_AT_name, 0x77, b""))))
    assert result.status == 1
    assert "unknown form 0x77" in result.stderr


def test_expressions_nest_only_so_deep(tmp_path):
    code = b"\x30"
    for _ in range(2000):
        code = b"\xa3" + uleb(len(code)) + code
    row = (d.DW_AT_location, d.DW_FORM_exprloc, uleb(len(code)) + code)
    assert "nested more than 32 deep" in show(tmp_path, "-wi", **unit_of((0x34, row))).stderr


def test_an_abbreviation_has_only_so_many_attributes(tmp_path):
    rows = [(d.DW_AT_external, d.DW_FORM_flag_present, b"")] * 257
    assert "more than 256 attributes" in show(tmp_path, "-wi", **unit_of((1, *rows))).stderr


def test_references_in_a_circle_end(tmp_path):
    itself = struct.pack("<I", 12)
    rows = [(at, d.DW_FORM_ref4, itself) for at in (d.DW_AT_type, d.DW_AT_abstract_origin)]
    sections = unit_of((0x24, *rows))
    assert show(tmp_path, "-Wwi", **sections).status == 0
    assert (
        binutils.find_debug_info(binutils.open_elf(object_of(**sections))).units[0].root.name
        is None
    )


def test_abbreviations_that_overlap_endlessly_are_cut_off(tmp_path):
    units = [struct.pack("<IHBBIB", 9, 5, 1, 8, 5 * place, 2) for place in range(2000)]
    result = show(tmp_path, "-wi", info=b"".join(units), abbrev=b"\1\1\0\0\0" * 4000)
    assert "overlap again and again" in result.stderr


def test_lists_that_overlap_endlessly_are_cut_off(tmp_path):
    body = struct.pack("<HBBI", 5, 8, 0, 0) + b"\x01\x01" * 3000 + b"\0"
    rows = [(0x34, (2, d.DW_FORM_sec_offset, struct.pack("<I", 12 + 2 * n))) for n in range(3000)]
    lists = struct.pack("<I", len(body)) + body
    result = show(tmp_path, "-wo", **unit_of(*rows), loclists=lists, addr=bytes(16))
    assert "overlap again and again" in result.stderr
    assert result.stdout.count(b"\n") < 100_000
