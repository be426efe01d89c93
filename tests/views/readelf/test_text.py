"""The text of every view equals GNU's, on files that no compiler would make."""

import json

import pytest

from binutils.elf import constants as c
from tests.builder import Builder, archive
from tests.support import BIN, assert_same_as_gnu, ours
from tests.views.readelf import samples
from tests.views.readelf.record import RECORDED, digest, runs

each_case = pytest.mark.parametrize("case", samples.CASES, ids=lambda case: case[0].__name__)


@each_case
def test_equal_to_recorded(case, tmp_path):
    recorded = json.loads(RECORDED.read_text())
    for name, words in runs(case, tmp_path):
        assert digest(ours("readelf", *words)) == recorded[name], name


@each_case
def test_equal_to_gnu(case, tmp_path):
    for _, words in runs(case, tmp_path):
        assert_same_as_gnu("readelf", *words)


def test_names_in_the_file_header(tmp_path):
    (tmp_path / "a").write_bytes(samples.headers())
    assert_same_as_gnu("readelf", "-h", tmp_path / "a")


def test_extended_section_numbers(tmp_path):
    (tmp_path / "a").write_bytes(samples.sample(samples.many_sections, c.ET_REL))
    assert_same_as_gnu("readelf", "-hSsg", tmp_path / "a")


@pytest.mark.parametrize("name", ["x86_64.elf", "aarch64.so", "arm.so", "ppc.so"])
@pytest.mark.parametrize("flags", ["-hlSdnI", "-Drs", "-t -x1"])
def test_views_that_need_no_section_headers(name, flags, tmp_path):
    data = bytearray((BIN / name).read_bytes())
    offset, size, counts = (0x28, 8, 0x3C) if data[4] == 2 else (0x20, 4, 0x30)
    data[offset : offset + size] = bytes(size)
    data[counts : counts + 4] = bytes(4)
    (tmp_path / "a").write_bytes(data)
    assert_same_as_gnu("readelf", *flags.split(), tmp_path / "a")


@pytest.mark.parametrize("flags", ["-n", "-c", "-cd"])
def test_inputs_that_are_not_elf(flags, tmp_path):
    inputs = {
        "text": b"this is no ELF file",
        "long_text": b"this is no ELF file" * 9,
        "empty": b"",
        "mixed.a": archive([("text", b"this is no ELF file" * 9), ("a.o", Builder().build())]),
        "none.a": archive([]),
        "no_symbols.a": archive([("", bytes(4)), ("a.o", Builder().build())]),
    }
    for name, data in inputs.items():
        (tmp_path / name).write_bytes(data)
        assert_same_as_gnu("readelf", flags, tmp_path / name, BIN / "x86_64.o")
    assert_same_as_gnu("readelf", flags, tmp_path, tmp_path / "missing")


def test_newer_constants_are_named(tmp_path):
    builder = Builder(machine=267, kind=c.ET_CORE)
    builder.section(".crel.text", 0x40000014)
    builder.segment(c.PT_NOTE, builder.section(".n", c.SHT_NOTE, builder.note(b"LINUX", 0x204)))
    text = ours("readelf", "-hSn", builder.write(tmp_path / "a")).stdout
    assert b"Loongson LoongGPU" in text
    assert b" CREL " in text
    assert b"NT_X86_SHSTK" in text


def test_control_characters_are_spelled_out(tmp_path):
    builder = Builder()
    builder.section(".s\x1b[2J", data=b"a\x1b\x7f\xc2\x9bz")
    builder.section(".n", c.SHT_NOTE, builder.note(b"GNU", 4, b"gold\x1b"))
    result = ours("readelf", "-p1", "-n", builder.write(tmp_path / "a"))
    assert b"'.s^[[2J':\n  [     0]  a^[^?\\u009bz\n" in result.stdout
    assert b"Version: gold^[\n" in result.stdout


@pytest.mark.parametrize("option", ["-wU", "--debug-dump=trace_info", "-R.text", "--lto-syms"])
def test_unsupported_options_are_refused(option):
    result = ours("readelf", "-h", option, BIN / "x86_64.o")
    assert (result.status, result.stdout) == (1, b"")
    assert "is not supported" in result.stderr


def test_nothing_to_show():
    result = ours("readelf", "-W", BIN / "x86_64.o")
    assert (result.status, result.stdout) == (1, b"")
    assert "nothing to show" in result.stderr


@pytest.mark.parametrize(("section", "status"), [(".none", 0), ("999", 1)])
def test_dump_of_a_missing_section(section, status):
    result = ours("readelf", "-x", section, BIN / "x86_64.o")
    assert (result.status, result.stdout) == (status, b"")
    assert section in result.stderr
