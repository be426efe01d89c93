"""Line tables and call frames that compilers seldom write, their damage, JSON and the API."""

import json
import struct

import pytest

import binutils
from tests.dwarf.building import object_of
from tests.dwarf.record import FOLDER
from tests.support import assert_same_as_gnu, ours

START, END = b"\0\x09\2" + struct.pack("<Q", 0x1000), b"\0\1\1"
ONE_FILE = b"\0x.c\0\0\0\0\0"
EVERY_OPCODE = (
    b"\1\7\x08\x0a\x0b\x0c\3\x0d\5\6\0\2\4\7\x30\4\2\1\4\3\6\1\x09\4\0\1\2\3"
    b"\0\x08\3new\0\1\2\3\4\4\1\0\2\x21\1\4\1\3\x40\1"
)
EVERY_INSTRUCTION = (
    b"\x41\2\3\3\4\0\4\5\0\0\0\5\3\2\x41\6\3\7\4\x08\5\x09\6\1\x09\x0c\x63\x41\x0a\x0d\6\x0e\x10"
    b"\x41\x0f\2\x77\x08\x10\3\2\x77\0\x11\4\x7e\x41\x12\7\x7e\x13\x7d\x14\1\2\x15\2\x7e\x16\5\1"
    b"\x30\x41\x0b\x2d\x2e\x10\x2f\1\2\xd0\xc3\x1d\1\0\0\0\0\0\0\0\1\0\x20\0\0\0\0\0\0\5\x70\1\x41"
)


def sized(body):
    return struct.pack("<I", len(body)) + body


def line_table(version, names, program, instruction_length=1, line_range=14):
    header = bytes([instruction_length, *[1] * (version >= 4), 1, 251, line_range, 14])
    header += bytes([0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 2]) + names
    return sized(struct.pack("<H", version) + b"\x08\0" * (version == 5) + sized(header) + program)


def frames(*programs):
    common = sized(b"\xff" * 4 + b"\4\0\x08\0\2\x78\x10\x0c\7\x08\x90\1")
    return common + b"".join(sized(struct.pack("<IQQ", 0, 0x1000, 0x100) + it) for it in programs)


@pytest.fixture
def made(tmp_path):
    def make(**sections):
        (tmp_path / "made.o").write_bytes(object_of(**sections))
        return tmp_path / "made.o"

    return make


@pytest.mark.parametrize("option", ["-wl", "-Wwl", "-wL", "-WwL"])
def test_every_opcode_is_shown_as_gnu_does(made, option):
    early = b"dir\0\0a.c\0\0\0\0" + b"long" * 10 + b".c\0\1\2\3/abs/b.c\0\1\0\0\0"
    late = b"\1\1\x08\2/cwd\0dir\0\4\1\x08\2\x0b\3\x0f\4\x06\2a.c\0\0\1\2\0\0\0b.c\0\1\1\2\0\0\0"
    tables = [
        line_table(3, early, START + EVERY_OPCODE + END + START + b"\1" + END, 2),
        line_table(4, b"\0\0", START + b"\1" + END),
        line_table(5, late, START + b"\1\4\0\1\4\1\1" + END),
        line_table(4, ONE_FILE, b""),
    ]
    assert_same_as_gnu("readelf", option, made(line=b"".join(tables)))


@pytest.mark.parametrize("option", ["-wf", "-wF"])
def test_every_instruction_is_shown_as_gnu_does(made, option):
    table = frames(EVERY_INSTRUCTION, b"", b"\0\0", b"\x41") + bytes(12)
    assert_same_as_gnu("readelf", option, made(frame=table))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (line_table(6, ONE_FILE, b""), "has version 6"),
        (line_table(4, ONE_FILE, b"\x20", line_range=0), "has a zero for"),
        (line_table(4, ONE_FILE, b"\0\x7f\2"), "is cut short"),
        (line_table(5, b"\0\xff\xff\xff\x7f", b""), "has names without a format"),
        (line_table(5, b"\1\1\x19\xff\xff\xff\x7f", b""), "unknown form 0x19"),
        (line_table(4, ONE_FILE, b"\4\x09\1"), "uses file 9, which it does not list"),
    ],
)
def test_the_table_after_a_damaged_one_is_shown(made, bad, cause):
    result = ours("readelf", "-wL", made(line=bad + line_table(4, ONE_FILE, START + b"\1" + END)))
    assert (result.status, result.stdout.count(b" 0x1000")) == (1, 2)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"\x17", "has unsupported instruction 0x17"),
        (b"\x0b", "restores a state that it has not remembered"),
        (b"\x0a" * 2000, "remembers more than 1024 states"),
        (b"\x0f\x7f", "is cut short"),
    ],
)
def test_the_frame_after_a_damaged_one_is_shown(made, bad, cause):
    result = ours("readelf", "-wF", made(frame=frames(bad, b"\x0e\x20")))
    assert (result.status, result.stdout.count(b"rsp+32")) == (1, 1)
    assert cause in result.stderr


def described(option, path):
    return json.loads(ours("readelf", "--json", option, path).stdout)["files"][0]["debug"][0]


def test_lines_as_json(made):
    path = made(line=line_table(4, ONE_FILE, START + b"\5\3\0\2\4\7\x30" + END))
    (table,) = described("-wL", path)["tables"]
    assert table["files"] == [{"number": 1, "path": "x.c"}]
    assert [list(row.values()) for row in table["rows"]] == [
        [0x1002, 1, 2, 3, 7, 0, True, False],
        [0x1002, 1, 2, 3, 0, 1, True, True],
    ]


def test_frames_as_json(made):
    path = made(frame=frames(b"\x41\x0e\x10\x86\2"))
    common, frame = described("-wf", path)["records"]
    assert (common["kind"], common["data_factor"], frame["end"]) == ("CIE", -8, 0x1100)
    assert frame["instructions"] == [
        {"name": "DW_CFA_advance_loc", "value": 2},
        {"name": "DW_CFA_def_cfa_offset", "value": 16},
        {"name": "DW_CFA_offset", "register": 6, "value": -16},
    ]
    row = described("-wF", path)["records"][1]["rows"][1]
    assert (row["address"], row["cfa"]) == (0x1002, {"register": 7, "offset": 16})
    assert row["registers"][0] == {"rule": "offset", "register": 6, "value": -16}


def test_the_api_gives_rows_and_rules():
    elf = binutils.open_elf(FOLDER / "gcc5.o")
    table = binutils.find_debug_info(elf).units[0].line_table
    first = next(table.rows())
    assert (table.path(first.file), first.line, first.column) == ("../src/debug.c", 27, 79)
    frame = next(binutils.call_frames(elf))
    address, rules = frame.rows[1]
    assert (frame.start, frame.end, address, rules.register, rules.offset) == (0, 0x7D, 2, 7, 16)
    assert (rules.saved[14].effect, rules.saved[14].value) == ("offset", -16)
