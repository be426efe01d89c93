"""pyobjdump's views other than disassembly, on what the fixtures do not hold."""

import json

import pytest

from binutils.elf import constants as c
from tests.builder import Builder
from tests.support import FIXTURES, assert_same_as_gnu, ours

BINARIES = FIXTURES / "bin"


def lines(*words):
    result = ours("objdump", *words)
    assert (result.status, result.stderr) == (0, "")
    return result.stdout.decode().splitlines()[3:]


def described(*words):
    return json.loads(ours("objdump", "--json", *words).stdout)["files"][0]


@pytest.fixture
def raw(tmp_path):
    (tmp_path / "image").write_bytes(b"0123456789abcdefg\x00\xff")
    return tmp_path / "image"


@pytest.fixture
def core(tmp_path):
    builder = Builder(kind=c.ET_CORE)
    notes = b""
    for thread in 70, 71:
        status = (bytes(32) + builder.words(thread)).ljust(336, b"\1")
        notes += builder.note(b"CORE", 1, status) + builder.note(b"LINUX", 0x202, bytes(8))
    builder.segment(c.PT_NOTE, builder.section("notes", c.SHT_NOTE, notes), align=4, memsz=0)
    memory = builder.section("memory", data=b"stack...", addr=0x7000)
    builder.segment(c.PT_LOAD, memory, memsz=0x1000, flags=6, align=8)
    return builder.write(tmp_path / "core")


def test_groups_of_bytes_count_from_the_start_of_the_section(raw):
    assert lines("-sF", "-b", "binary", "--adjust-vma=0x10000", "--start-address=0x10002", raw) == [
        "Contents of section .data:  (Starting at file offset: 0x2)",
        " 10002 3233 34353637 38396162 63646566 6700 23456789abcdefg.",
        " 10012 ff                                   .               ",
    ]


def test_raw_contents_as_json(raw):
    assert described("-s", "-b", "binary", "--stop-address=2", raw)["contents"] == [
        {"section": ".data", "address": 0, "offset": 0, "bytes": "3031"}
    ]


def test_a_core_has_sections_for_threads_and_memory(core):
    sections = described("-h", core)["sections"]
    assert [(section["name"], section["size"]) for section in sections] == [
        ("note0", 768),
        (".reg/70", 216),
        (".reg", 216),
        (".reg-xstate/70", 8),
        (".reg-xstate", 8),
        (".reg/71", 216),
        (".reg-xstate/71", 8),
        ("load1a", 8),
        ("load1b", 0xFF8),
    ]


def test_a_core_is_shown_as_gnu_shows_it(core):
    assert_same_as_gnu("objdump", "-xs", core)
    assert_same_as_gnu("nm", core)


def test_data_copied_from_rom_has_its_own_load_address(tmp_path):
    builder = Builder(bits=32, machine=c.EM_RISCV, kind=c.ET_EXEC, e_entry=0x100)
    for name, flags, access, address in (".text", 6, 5, 0x100), (".data", 3, 6, 0x8000):
        index = builder.section(name, data=bytes(8), flags=flags, addr=address)
        builder.segment(c.PT_LOAD, index, paddr=0x100 + 8 * (index - 1), flags=access)
    row = lines("-h", "-j", ".data", builder.write(tmp_path / "rom"))[2]
    assert row.startswith("  1 .data         00000008  00008000  00000108  ")


@pytest.mark.parametrize(
    ("header", "kind", "machine"),
    [
        ({"machine": c.EM_X86_64}, "elf32-x86-64", "i386:x64-32"),
        ({"machine": c.EM_MIPS, "e_flags": 0x80000020}, "elf32-ntradlittlemips", "mips:isa64r2"),
        ({"machine": c.EM_MIPS, "e_flags": 0x008B0000}, "elf32-tradlittlemips", "mips:octeon"),
        ({"machine": c.EM_386, "big_endian": True}, "elf32-big", None),
        ({"machine": 94}, "elf32-little", None),
    ],
)
def test_target_names(tmp_path, header, kind, machine):
    shown = described("-f", Builder(bits=32, **header).write(tmp_path / "made.o"))
    assert (shown["format"], shown["architecture"]) == (kind, machine)


def test_json_agrees_with_the_text():
    path = BINARIES / "x86_64.so"
    shown = described("-xTR", path)
    assert [s["name"] for s in shown["sections"]] == [x.split()[1] for x in lines("-hw", path)[2:]]
    for field, option, key, skipped in (
        ("dynamic_relocations", "-R", "offset", 2),
        ("dynamic_symbols", "-T", "value", 1),
        ("symbols", "-t", "value", 1),
    ):
        numbers = [int(line[:16], 16) for line in lines(option, path)[skipped:-2]]
        assert [entry[key] for entry in shown[field]] == numbers != []


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("-w", 2, "nothing to show"),
        ("-dG", 1, "option -G is not supported"),
        ("-Wz", 1, "view 'z' is not supported"),
        ("--dwarf=use-debuginfod", 1, "'use-debuginfod' is not supported"),
        ("-s -b tekhex", 1, "'tekhex' is not supported"),
        ("-s --start-address=9z", 1, "not a number"),
        ("-s --start-address=9 --stop-address=010", 1, "must lie after"),
        ("-d -EX", 1, "neither big nor little"),
        ("-h -j .absent", 1, "'.absent' mentioned in a -j option"),
        ("-T", 1, "not a dynamic object"),
        ("-R", 1, "not a dynamic object"),
    ],
)
def test_refusals(words, status, message):
    result = ours("objdump", *words.split(), BINARIES / "x86_64.o")
    assert result.status == status
    assert message in result.stderr
