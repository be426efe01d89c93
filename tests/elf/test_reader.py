import os
import subprocess
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import binutils
from binutils.diagnostics import MAX_WARNINGS, Diagnostics
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.relocations import read_relr
from binutils.elf.strings import CORRUPT, StringTable
from binutils.text import decode, display, encode, escape, unicode_text
from tests.patching import Patch
from tests.support import BIN, assert_same_as_gnu, require


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"MZ\x90\0" + bytes(99), "file format not recognized: it starts with 4d 5a 90 00"),
        (b"\x7fELF", "ends inside its ELF header, after 4 bytes"),
        ((BIN / "x86_64.o").read_bytes()[:40], "ends inside its ELF header, after 40 bytes"),
        (b"\x7fELF\x07\x07" + b"\xff" * 99, "class and byte order at offset 4 are 7 and 7"),
    ],
)
def test_what_cannot_be_opened_is_refused_with_the_cause(data, cause):
    with pytest.raises(binutils.FormatError, match=cause):
        binutils.open_elf(data)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_refused_without_blocking(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(binutils.FormatError, match="not an ordinary file"):
        binutils.open_elf(tmp_path / "pipe")


def test_a_truncated_table_gives_the_entries_that_are_left():
    patch = Patch("x86_64.o")
    elf = patch.cut(patch.elf.header.e_shoff + 3 * 64 + 10).open()
    assert len(elf.sections) == 3
    assert "the section header table" in elf.warnings[0]


@pytest.mark.parametrize("name", ["x86_64-zlib.o", "x86_64-zstd.o", "x86_64-zdebug.o"])
def test_compressed_sections_expand(name):
    elf = binutils.open_elf(BIN / name)
    section = elf.section(".debug_info") or elf.section(".zdebug_info")
    data = section.data()
    assert len(data) > section.size
    assert int.from_bytes(data[:4], "little") == len(data) - 4  # DWARF's own length field.
    assert elf.warnings == []


@pytest.mark.parametrize(("size", "cause"), [(1 << 40, "over the limit"), (5, "does not expand")])
def test_a_false_expanded_size_is_reported(size, cause):
    patch = Patch("x86_64-zlib.o")
    record = patch.elf.layout.record(schemas.compression_header)
    header = record.build(ch_type=1, ch_reserved=0, ch_size=size, ch_addralign=1)
    elf = patch.move(".debug_info", header + zlib.compress(bytes(100))).open()
    assert elf.section(".debug_info").data() == elf.section(".debug_info").raw()
    assert cause in elf.warnings[0]


@pytest.mark.parametrize("name", ["x86_64-ibt.so", "i686-ibt.so"])
def test_relr_expands_to_the_pointers_in_the_file(name):
    elf = binutils.open_elf(BIN / name)
    operations = next(s for s in elf.symbols if s.name == "operations")
    addresses = read_relr(elf.section_of_type(c.SHT_RELR))
    assert {elf.section(".init_array").address, operations.value} <= set(addresses)


def test_more_sections_than_the_header_can_count(tmp_path):
    require("as")
    source = "".join(f'.section s{n},"ax"\nf{n}: ret\n' for n in range(66000))
    subprocess.run(["as", "-o", tmp_path / "many.o"], input=source.encode(), check=True)
    elf = binutils.open_elf(tmp_path / "many.o")
    assert elf.header.e_shnum == 0
    assert (elf.symbols[-1].name, elf.symbols[-1].section.name) == ("f65999", "s65999")
    assert_same_as_gnu("readelf", "-hsW", tmp_path / "many.o")


@given(st.lists(st.binary(max_size=20).filter(lambda name: b"\0" not in name), min_size=1))
def test_names_come_back_byte_for_byte(names):
    table = StringTable(b"\0".join(names) + b"\0", "names", Diagnostics("file"))
    offset = 0
    for name in names:
        assert encode(table.get(offset)) == name
        offset += len(name) + 1
    assert table.get(offset) == CORRUPT


def test_overlapping_long_names_cannot_multiply_without_bound():
    diagnostics = Diagnostics("file")
    table = StringTable(b"a" * 1_000_000 + b"\0", "names", diagnostics)
    assert sum(len(table.get(offset)) for offset in range(5000)) < 50_000_000
    assert "too many long names" in diagnostics.messages[0]


@given(st.binary(max_size=30))
def test_no_control_character_survives_escaping(raw):
    shown = encode(display(decode(raw))).decode(errors="ignore")
    assert not any(ord(char) < 0x20 or 0x7F <= ord(char) < 0xA0 for char in shown)
    assert len(display(decode(raw))) == len(encode(escape(decode(raw))))
    unicode_text(decode(raw)).encode()


def test_warnings_are_limited_but_do_not_crowd_out_disagreements():
    diagnostics = Diagnostics("file")
    for number in range(1000):
        diagnostics.warn(f"fault {number}")
    diagnostics.disagree("a lie")
    assert len(diagnostics.messages) == MAX_WARNINGS + 2
    assert diagnostics.disagreements == ["a lie"]
