"""Units and entries through the API and as JSON."""

import json
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import binutils
from binutils.dwarf import constants as d
from binutils.dwarf.abbreviations import Abbreviations
from binutils.dwarf.reader import DwarfError, Reader
from binutils.leb128 import encode_signed, encode_unsigned
from tests.dwarf.record import FOLDER
from tests.support import ours, require

OBJECTS = [
    "gcc2.o",
    "gcc4.o",
    "gcc5.o",
    "gcc64.o",
    "rv64.o",
    "i386.o",
    "clang5.o",
    "mips.o",
    "s390x.o",
]
LINKED = ["program", "stripped", "shared", "split4", "split5", "packed"]


def entries_of(path):
    info = binutils.find_debug_info(binutils.open_elf(path))
    return info, [entry for unit in info.units for entry in unit.full.entries()]


def function_total(path):
    info, entries = entries_of(path)
    (total,) = [e for e in entries if e.tag == d.DW_TAG_subprogram and e.name == "total"]
    return info, total


@pytest.mark.parametrize("name", OBJECTS + LINKED)
def test_a_function_its_parameters_and_their_types(name):
    info, total = function_total(FOLDER / name)
    parameters = [e for e in total.children() if e.tag_name == "DW_TAG_formal_parameter"]
    assert [entry.name for entry in parameters] == ["point", "count", "level", "on_error"]
    structure = parameters[0].follow(d.DW_AT_type).follow(d.DW_AT_type)
    assert [member.name for member in structure.children() if member.name][:2] == ["x", "flags"]
    assert total.attributes["DW_AT_decl_line"] == 27
    assert total.attributes["DW_AT_external"] is True
    assert info.elf.warnings == []


@pytest.mark.parametrize("name", [*OBJECTS[1:], "program", "shared", "split4", "split5", "packed"])
def test_ranges_and_locations_lie_in_the_function(name):
    info, total = function_total(FOLDER / name)
    symbol = next(symbol for symbol in info.elf.symbols if symbol.name == "total")
    assert total.ranges()[0] == (symbol.value, symbol.value + symbol.size)
    count = next(entry for entry in total.children() if entry.name == "count")
    start, end, expression = count.locations()[0]
    assert symbol.value <= start < end <= symbol.value + symbol.size
    assert expression


def test_an_inlined_call_has_the_name_of_its_origin():
    info, _ = entries_of(FOLDER / "program")
    calls = list(info.units[0].entries([d.DW_TAG_inlined_subroutine]))
    assert {(call.name, call.get(d.DW_AT_call_line)) for call in calls} == {("square", 30)}


def test_sections_of_an_object_can_be_placed():
    elf = binutils.open_elf(FOLDER / "rv64.o")
    info = binutils.find_debug_info(elf, {elf.section(".text").index: 0x8000})
    assert info.units[0].root.ranges() == [(0x8000, 0x8000 + elf.section(".text").size)]


def test_a_signature_leads_to_a_type_in_another_section():
    _, entries = entries_of(FOLDER / "types.o")
    pairs = [(e, at) for e in entries for at, (f, _) in e.stored.items() if f == d.DW_FORM_ref_sig8]
    assert pairs
    assert all(entry.follow(attribute).unit.is_type_unit for entry, attribute in pairs)


def test_a_debug_file_is_found_by_build_id(tmp_path, monkeypatch):
    require("ld", "strip")
    monkeypatch.chdir(tmp_path)
    link = ["ld", "--build-id=0xabcdef", "--unresolved-symbols=ignore-all", "-etotal"]
    subprocess.run([*link, FOLDER / "gcc5.o", "-o", "program"], check=True)
    (tmp_path / ".build-id/ab").mkdir(parents=True)
    shutil.copy("program", ".build-id/ab/cdef.debug")
    subprocess.run(["strip", "program"], check=True)
    assert function_total("program")[0].elf.path == ".build-id/ab/cdef.debug"


@pytest.mark.parametrize("words", ["readelf -wiRom", "objdump -WiRom"])
def test_json_has_entries_and_every_list(words):
    result = ours(*words.split(), "--json", FOLDER / "program")
    views = {view["view"]: view for view in json.loads(result.stdout)["files"][0]["debug"]}
    (unit,) = views["info"]["units"]
    _, entries = entries_of(FOLDER / "program")
    assert [entry["offset"] for entry in unit["entries"]] == [entry.offset for entry in entries]
    assert unit["entries"][0]["attributes"]["DW_AT_language"] == {
        "form": "DW_FORM_data1",
        "value": 29,
    }
    listed = {e.get(d.DW_AT_ranges): e.ranges() for e in entries if d.DW_AT_ranges in e.stored}
    assert len(listed) > 1
    assert listed == {
        found["offset"]: [(span["start"], span["end"]) for span in found["ranges"]]
        for found in views["Ranges"]["lists"]
    }
    assert views["loc"]["lists"][0]["ranges"][0]["expression"] == "55"


@given(
    st.integers(0, 2**64 - 1), st.integers(-(2**63), 2**63 - 1), st.integers(1, 12), st.booleans()
)
def test_numbers_read_back(unsigned, signed, padding, big_endian):
    fixed = signed.to_bytes(8, "big" if big_endian else "little", signed=True)
    data = encode_unsigned(unsigned, padding) + encode_signed(signed, padding) + fixed
    reader = Reader(data, big_endian)
    assert (reader.uleb(), reader.sleb(), reader.signed(8)) == (unsigned, signed, signed)
    with pytest.raises(DwarfError, match="cut short"):
        reader.byte()


def test_abbreviations_may_come_in_any_order_and_the_first_of_a_code_counts():
    entries = [(2, 20), (1, 10), (2, 21), (4, 40), (3, 30)]
    data = b"".join(bytes([code, tag, 0, 0, 0]) for code, tag in entries)
    table = Abbreviations(Reader(data, False), {})
    assert [table.get(code).tag for code in (3, 1, 2, 3, 4)] == [30, 10, 20, 30, 40]


@pytest.mark.parametrize("size", [4, 8])
@pytest.mark.parametrize("top", [0x7F, 0x80, 0xFF])
def test_fixed_numbers_are_unsigned(size, top):
    data = bytes([*range(1, size), top])
    assert Reader(data, False).fixed(size) == int.from_bytes(data, "little")
