"""`-a`."""

import subprocess

import pytest

from tests.support import gnu, ours, require

SOURCE = """\
# A comment
\t.title "Sums"
\t.macro load value
\tmov $\\value, %eax
\t.endm
f:\tmovabs $0x1122334455667788, %rax
\tload 3

\t.if 0
\tret
\t.endif
\t.include "more.s"
\tcall far
\t.nolist
\tnop
\t.list
\t.data
d:\t.skip 300, 7
x = 5
\t.comm c, 4
"""
EXPECTED = """\
   1              \t# A comment
   2              \t\t.title "Sums"
   3              \t\t.macro load value
   4              \t\tmov $\\value, %eax
   5              \t\t.endm
   6 0000 48B88877 \tf:\tmovabs $0x1122334455667788, %rax
   6      66554433\x20
   6      2211
   7              \t\tload 3
   7 000a B8030000 \t>  mov $3,%eax
   7      00
   8              \t
   9              \t\t.if 0
  10              \t\tret
  11              \t\t.endif
  12              \t\t.include "more.s"
   1 000f EBEF     \tjmp f
  13 0011 E8000000 \t\tcall far
  13      00
  16              \t\t.list
  17              \t\t.data
  18 0000 07070707 \td:\t.skip 300, 7
  18      07070707\x20
  18      07070707\x20
  18      07070707\x20
  18      07070707\x20
  19              \tx = 5
  20              \t\t.comm c, 4
DEFINED SYMBOLS
                 a.s:6      .text:0000000000000000 f
                 a.s:18     .data:0000000000000000 d
                 a.s:19     *ABS*:0000000000000005 x
                            *COM*:0000000000000004 c

UNDEFINED SYMBOLS
far
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.s").write_text(SOURCE)
    (tmp_path / "more.s").write_text("jmp f\n")
    return tmp_path


def test_layout():
    assert ours("assembler", "-almns", "a.s").stdout.decode() == EXPECTED


def test_a_file_gets_it_and_the_object_stays_the_same(folder):
    assert ours("assembler", "-almns=a.lst", "a.s", "-o", "listed.o").stdout == b""
    ours("assembler", "a.s", "-o", "plain.o")
    assert (folder / "a.lst").read_text() == EXPECTED
    assert (folder / "listed.o").read_bytes() == (folder / "plain.o").read_bytes()


def test_warnings_are_listed_and_control_characters_escaped(folder):
    (folder / "a.s").write_text(".byte 256 # \x1b[2J\n")
    lines = ours("assembler", "-aln", "a.s").stdout.decode().splitlines()
    assert lines[0] == "   1 0000 00       \t.byte 256 # ^[[2J"
    assert lines[1].startswith("****  Warning: ")


@pytest.mark.parametrize("option", ["-ag", "-az", "--listing-lhs-width=0"])
def test_a_bad_option_is_named(option):
    done = ours("assembler", "-al", option, "a.s")
    assert done.status != 0 and "listing" in done.stderr


@pytest.mark.parametrize(
    "options",
    ["-a", "-al", "-as", "-almns", "-alc", "-al --listing-lhs-width=3 --listing-rhs-width=20"],
)
def test_pages_as_gnu(folder, options):
    (folder / "a.s").write_text(SOURCE + "\t.eject\n\t.psize 25\n" + "\t.byte 1\n" * 70)
    words = [*options.split(), "a.s"]
    assert ours("assembler", *words).stdout == gnu("as", *words).stdout


def test_c_source_is_woven_in_as_by_gnu(folder):
    require("gcc")
    (folder / "c.c").write_text("int g;\nint f(int x) {\n\n  if (x)\n    g += x;\n}\n")
    subprocess.run(["gcc", "-g", "-S", "c.c"], check=True)
    listing = ours("assembler", "-adhln", "c.s").stdout
    assert b"**** int f(int x) {" in listing
    assert listing == gnu("as", "-adhln", "c.s").stdout
