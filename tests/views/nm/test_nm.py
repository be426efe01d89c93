"""pynm on symbols made to order. The expectations are GNU's output for the same files."""

import json

import pytest

from binutils.elf import constants as c
from tests.builder import Builder
from tests.support import FIXTURES, ours

BINARIES = FIXTURES / "bin"


def symbol(name, shndx, value=0, size=0, binding=c.STB_GLOBAL, kind=c.STT_NOTYPE):
    return name, {"shndx": shndx, "value": value, "size": size, "info": binding << 4 | kind}


def listing(tmp_path, symbols, *words, **header):
    builder = Builder(**{"bits": 32, "machine": c.EM_386} | header)
    for name, flags in (".text", 6), (".data", 3), (".rodata", 2), (".debug_x", 0), (".x", 0):
        builder.section(name, data=bytes(32), flags=flags)
    builder.section(".bss", c.SHT_NOBITS, flags=3)
    builder.symbols(symbols)
    result = ours("nm", *words, builder.write(tmp_path / "made.o"))
    assert (result.status, result.stderr) == (0, "")
    return result.stdout.decode().splitlines()


def test_classes(tmp_path):
    places = [1, 2, 3, 4, 5, 6, c.SHN_ABS, c.SHN_COMMON, c.SHN_UNDEF]
    symbols = [symbol(b"s", place, binding=binding) for binding in (0, 1) for place in places]
    for place in 1, c.SHN_UNDEF:
        symbols += [symbol(b"s", place, binding=c.STB_WEAK, kind=kind) for kind in (0, 1)]
    symbols += [symbol(b"s", 1, kind=c.STT_GNU_IFUNC), symbol(b"s", 2, binding=c.STB_GNU_UNIQUE)]
    classes = "".join(line[9] for line in listing(tmp_path, symbols, "-p"))
    assert classes == "tdrNnbaCU" + "TDRNNBACU" + "WVwv" + "iu"


SORTED = [
    symbol(b"b", 1, 4, 8),
    symbol(b"a", 1, 4, 2),
    symbol("é".encode(), 1, 0, 2),
    symbol(b"Z", c.SHN_UNDEF),
    symbol(b"c", c.SHN_COMMON, 16, 1),
]


@pytest.mark.parametrize(
    ("words", "order"),
    [
        ("-B", "Zabcé"),
        ("-r", "écbaZ"),
        ("-p", "baéZc"),
        ("-n", "Zécab"),
        ("-nr", "bacéZ"),
        ("--size-sort", "caéb"),
        ("--size-sort -r", "béac"),
        ("-u", "Z"),
        ("-u -U", "abcé"),
    ],
)
def test_orders_and_filters(tmp_path, words, order):
    assert "".join(listing(tmp_path, SORTED, *words.split(), "-j")) == order


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("-S", "0000001f 0000000a T f"),
        ("-S -t d", "00000031 00000010 T f"),
        ("--size-sort -t o", "00000012 T f"),
        ("-P", "f T 1f a"),
        ("-f sysv", "f                   |0000001f|   T  |              FUNC|0000000a|     |.text"),
    ],
)
def test_formats(tmp_path, words, line):
    symbols = [symbol(b"f", 1, 31, 10, kind=c.STT_FUNC)]
    assert listing(tmp_path, symbols, *words.split())[-1] == line


def test_thumb_bit_and_mapping_symbols(tmp_path):
    symbols = [symbol(b"f", 1, 5, kind=c.STT_FUNC), symbol(b"$t", 1, 4, binding=0)]
    assert listing(tmp_path, symbols, machine=c.EM_ARM) == ["00000004 T f"]
    assert len(listing(tmp_path, symbols, "--special-syms", machine=c.EM_ARM)) == 2


def test_addresses_at_the_top_of_memory(tmp_path):
    kernel = [symbol(b"k", c.SHN_ABS, 2**64 - 2)]
    assert listing(tmp_path, kernel, bits=64, machine=c.EM_X86_64) == ["fffffffffffffffe A k"]
    signed = [symbol(b"k", c.SHN_ABS, 2**31)]
    assert listing(tmp_path, signed, machine=c.EM_MIPS) == ["ffffffff80000000 A k"]


def test_control_characters_are_escaped(tmp_path):
    assert listing(tmp_path, [symbol(b"\x1b[31m\n", 1)], "-j") == ["^[[31m^J"]


def test_a_text_member_is_reported_but_no_failure(tmp_path):
    header = b"notes.txt/".ljust(16) + b"0".ljust(32) + b"2".ljust(10) + b"`\n"
    (tmp_path / "mixed.a").write_bytes((BINARIES / "gnu.a").read_bytes() + header + b"hi")
    result = ours("nm", tmp_path / "mixed.a")
    assert (result.status, result.stdout) == (0, ours("nm", BINARIES / "gnu.a").stdout)
    assert "notes.txt" in result.stderr


def test_json_agrees_with_the_text():
    words = "-nC", BINARIES / "shapes.o"
    symbols = json.loads(ours("nm", "--json", *words).stdout)["files"][0]["symbols"]
    shown = [line[17:] for line in ours("nm", *words).stdout.decode().splitlines()]
    assert [f"{entry['class']} {entry['demangled']}" for entry in symbols] == shown


def test_json_index():
    archive = json.loads(ours("nm", "--json", "-s", BINARIES / "gnu.a").stdout)["files"][0]
    assert {"name": "fallback", "member": "x86_64.o"} in archive["index"]


@pytest.mark.parametrize("word", ["--plugin=x", "--demangle=dlang", "-X32"])
def test_unsupported_options_say_so(word):
    result = ours("nm", word, BINARIES / "x86_64.o")
    assert (result.status, result.stdout) == (1, b"")
    assert "supported" in result.stderr
