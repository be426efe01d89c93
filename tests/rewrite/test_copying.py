"""pyobjcopy and pystrip."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from binutils.diagnostics import Diagnostics
from binutils.rewrite.flat_input import read_flat
from binutils.rewrite.flat_output import flat_parts
from binutils.rewrite.options import CopyOptions
from tests.rewrite.compare import ELF_LINES, FLAT_LINES, output_of
from tests.support import BIN, gnu, ours, require

PROGRAM = """#include <stdio.h>
__thread int start = 40; __thread int zero; static int two(void) { return 2; }
int main(void) { printf("%d", start + zero + two()); }"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_same_file(line, path):
    expected = output_of(gnu, line, path)
    assert expected is not None
    assert output_of(ours, line, path) == expected


@pytest.mark.parametrize("line", ELF_LINES + FLAT_LINES)
def test_files_equal_gnus(line):
    for name in "x86_64-zlib.o", "i386.so", "arm.elf", "mips64el.o":
        assert_same_file(line, BIN / name)


@pytest.mark.parametrize(
    "words",
    [
        "-O elf64-x86-64 -B i386 --rename-section .data=.rodata,alloc,load,readonly,contents",
        "-O elf32-littleriscv",
        "-O elf32-littlearm -B arm",
        "-O elf32-tradbigmips",
        "-O ihex --change-addresses 0xffff8 --pad-to 0x105000 --gap-fill 7",
        "-O srec --reverse-bytes 2 --change-section-address .data=0xfffffe",
        "-O verilog --verilog-data-width 2 --pad-to 0x4100",
    ],
)
def test_raw_input_as_gnu(words):
    assert_same_file(f"objcopy -I binary {words}", "blob")


@pytest.mark.parametrize("form", ["ihex", "srec"])
@pytest.mark.parametrize("target", ["binary", "elf32-littlearm", "ihex", "srec"])
def test_text_input_as_gnu(form, target):
    assert ours("objcopy", "-O", form, BIN / "rv32.elf", "image").status == 0
    assert_same_file(f"objcopy -I {form} -O {target}", "image")


@pytest.mark.parametrize(
    "words",
    [
        "--change-addresses 0x1000",
        "-j .rodata",
        "--update-section .data=blob -G main",
        "--set-section-flags .bss=alloc,load,contents",
        "--add-section .x=blob --set-section-flags .x=noload,readonly --add-section .note.y=blob",
        "--prefix-alloc-sections=.i --remove-relocations .text",
        "--compress-debug-sections=zlib-gnu",
    ],
)
def test_edits_of_an_object_as_gnu(words):
    assert_same_file(f"objcopy {words}", BIN / "x86_64-zlib.o")


def test_intel_hex_is_as_gnu_writes_it():
    line = "objcopy -I binary -O ihex --change-addresses 0xfff8"
    assert output_of(ours, line, "blob").split() == [
        b":08FFF800736F6D6520627974DE",
        b":020000021000EC",
        b":02000000657326",
        b":040000030000FFF802",
        b":00000001FF",
    ]


@given(st.binary(min_size=1), st.integers(0, 0xFFFF0000), st.sampled_from(["ihex", "srec"]))
def test_text_formats_read_back(data, address, form):
    draft = read_flat(data, "binary", Diagnostics("in"))
    draft.pieces[0].place(address, address)
    text = b"".join(flat_parts(draft, CopyOptions().changed(output_format=form), "out"))
    pieces = read_flat(b"\xef\xbb\xbf" + text.rstrip(), form, Diagnostics("out")).pieces
    assert (pieces[0].address, b"".join(piece.data for piece in pieces)) == (address, data)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-N host_log", "a relocation names it"),
        ("--update-section .none=in", "there is none"),
        ("--add-section .text=in", "there is one"),
        ("-O elf32-i386", "cannot convert"),
        ("-O pei-i386", "pei-i386"),
        ("--gap-fill x", "not a number"),
        ("--set-section-flags .text=purple", "purple"),
        ("--pure", "--pure is not supported"),
        ("-I ihex -O binary", "line 1"),
    ],
)
def test_a_failed_run_loses_nothing(words, cause):
    shutil.copy(BIN / "x86_64.o", "in")
    result = ours("objcopy", *words.split(), "in")
    assert (result.status, cause in result.stderr, os.listdir()) == (1, True, ["in"])
    assert Path("in").read_bytes() == (BIN / "x86_64.o").read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs modes and links")
def test_in_place_through_a_link():
    shutil.copy(BIN / "rv64.elf", "real")
    os.chmod("real", 0o4751)
    os.utime("real", (5, 7))
    os.symlink("real", "link")
    assert binutils.strip_file("link", options=["-p"]) == []
    status = os.stat("real")
    assert (os.readlink("link"), status.st_mode & 0o7777, status.st_mtime) == ("real", 0o4751, 7)
    assert binutils.open_elf("real").symbols == []


def test_sections_are_added_and_dumped():
    Path("blob").write_bytes(b"payload")
    binutils.copy_object(BIN / "ppc.so", "out", ["--add-section", ".extra=blob"])
    binutils.copy_object("out", options=["--dump-section", ".extra=again"])
    assert Path("again").read_bytes() == b"payload"


@pytest.mark.skipif(os.name != "posix", reason="needs sparse files")
def test_a_sparse_image_takes_no_room():
    words = "-O", "binary", "-j", ".text", "-j", ".data", "--change-section-lma", ".data=0x80000000"
    assert ours("objcopy", *words, BIN / "rv32.o", "out").status == 0
    assert os.stat("out").st_size > 1 << 31
    assert os.stat("out").st_blocks < 10_000


@settings(max_examples=150)
@given(st.sampled_from(["rv32.elf", "i386.o", "x86_64.so"]), st.randoms(use_true_random=False))
def test_damage_is_reported_not_raised(name, chance):
    data = bytearray((BIN / name).read_bytes())
    for _ in range(4):
        data[chance.randrange(-900, 400)] = chance.choice([0, 1, 8, 0x7F, 0xFF])
    Path("in").write_bytes(data)
    for words in ["-g"], ["--only-keep-debug"], ["-O", "ihex"]:
        assert ours("objcopy", *words, "in", "out").status in (0, 1)


def build(*flags):
    require("gcc")
    Path("p.c").write_text(PROGRAM)
    subprocess.run(["gcc", "-g", *flags, "p.c", "-o", "p"], check=True)


@pytest.mark.parametrize("flags", ["-pie", "-no-pie", "-static", "-static-pie", "-fuse-ld=gold"])
def test_programs_still_run(flags):
    build(flags)
    for line in "strip", "strip -R .note* -R .eh_frame_hdr", "objcopy --add-section .b=blob":
        assert output_of(ours, line, "p")
        assert subprocess.check_output("./out") == b"42"


@pytest.mark.parametrize("lie", ["none", "moved", "not loaded"])
def test_false_section_headers_do_no_harm(lie):
    build()
    elf, data = binutils.open_elf("p"), bytearray(Path("p").read_bytes())
    text = elf.header.e_shoff + 64 * elf.section(".text").index
    at, size = {"none": (40, 8), "moved": (text + 24, 8), "not loaded": (text + 8, 8)}[lie]
    data[at : at + size] = bytes(size)
    Path("false").write_bytes(data)
    ours("strip", "false", "-o", "out")
    assert subprocess.check_output("./out") == b"42"


def test_gdb_finds_the_debug_file():
    require("gdb")
    build()
    binutils.copy_object("p", "p.debug", ["--only-keep-debug", "--compress-debug-sections"])
    binutils.copy_object("p", options=["-S", "--add-gnu-debuglink=p.debug"])
    assert b'Line 2 of "p.c"' in subprocess.check_output(
        ["gdb", "-batch", "-ex", "info line two", "p"]
    )


@pytest.mark.parametrize("method", ["zlib", "zstd", "zlib-gnu"])
def test_the_debug_sections_of_lto_are_compressed_but_not_its_code(method):
    """The older format has no name for them."""
    debug, code, contents = ".gnu.debuglto_.debug_info", ".gnu.lto_main.0", b"\7" * 500
    Path("a.s").write_text("".join(f'.section {it},"e"; .fill 500,1,7\n' for it in (debug, code)))
    assert ours("as", "--64", "a.s", "-o", "a.o").status == 0
    assert ours("objcopy", f"--compress-debug-sections={method}", "a.o", "b.o").status == 0
    packed = binutils.open_elf("b.o")
    assert packed.section(debug).is_compressed == (method != "zlib-gnu")
    assert packed.section(debug).data() == packed.section(code).raw() == contents
    assert ours("objcopy", "--decompress-debug-sections", "b.o", "c.o").status == 0
    assert binutils.open_elf("c.o").section(debug).raw() == contents
