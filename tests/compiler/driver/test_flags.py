"""Flags, inputs and outputs, up to the object."""

import io
import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import binutils
import compiler
from binutils.diagnostics import UsageError
from compiler.driver.flags import FLAGS, read_flags
from compiler.driver.request import Request
from tests.compiler.support import MACHINES, build, pycc

SOURCE = '#include "a b.h"\n#include <stddef.h>\nint f(void) { return N; }\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("src").mkdir()
    Path("src/f.c").write_text(SOURCE)
    Path("src/a b.h").write_text("#define N 7\n")


def made():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.parts[0] != "src")


def defined(path):
    return [
        each.name for each in binutils.open_elf(path).symbols if each.binding and each.is_defined
    ]


@pytest.mark.parametrize(
    ("flags", "files"),
    [
        ("-c", ["f.o"]),
        ("-S -c", ["f.s"]),
        ("-c -E", []),
        ("-fsyntax-only", []),
        ("-c -pipe -MD -ox.obj", ["x.d", "x.obj"]),
        ("-c -Wp,-MMD,deps", ["deps", "f.o"]),
        ("-c -save-temps", ["f.i", "f.o", "f.s"]),
    ],
)
def test_each_step_leaves_its_files_and_no_others(flags, files):
    assert pycc(*flags.split(), "src/f.c").status == 0
    assert made() == files


@pytest.mark.parametrize(
    ("flags", "rule"),
    [
        ("-MM", "f.o: src/f.c src/a\\ b.h\n"),
        ("-MM -MP -MT $(A) -MQ $(B)", "$(A) $$(B): src/f.c src/a\\ b.h\nsrc/a\\ b.h:\n"),
        ("-MMD -MF - -c -o out.o", "out.o: src/f.c src/a\\ b.h\n"),
        ("-MM -MG -include made.h", "f.o: src/f.c made.h src/a\\ b.h\n"),
    ],
)
def test_rules_for_make(flags, rule):
    assert pycc(*flags.split(), "src/f.c").stdout.decode() == rule


def test_the_full_rule_has_system_headers():
    assert b"stddef.h" in pycc("-M", "src/f.c").stdout


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_every_kind_of_source(machine):
    Path("a.S").write_text("#define NAME(n) .globl n; n:\nNAME(a) ret # it's done\n")
    Path("b.s").write_text(".globl b\nb: .long VALUE\n")
    Path("c.i").write_text('# 1 "c.c"\nint linux;\n')
    Path("d.txt").write_text("int d;")
    build(machine, "-c", "-Wa,--defsym,VALUE=1", "a.S", "b.s", "c.i", "-xc", "d.txt")
    assert [defined(f"{stem}.o") for stem in "abcd"] == [["a"], ["b"], ["linux"], ["d"]]


def test_standard_input_and_response_files(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"A __FILE__")))
    Path("flags").write_text("-E -P '-DA=1 2'")
    assert pycc("@flags", "-").stdout == b'1 2 "<stdin>"\n'


def test_definitions_in_the_output():
    Path("a.c").write_text("#define F(a, b...) a  b\n#define G\n#undef G\nx\n")
    assert pycc("-E", "-dD", "-P", "a.c").stdout.endswith(b"a b\n#define G \n#undef G\nx\n")
    assert pycc("-E", "-dM", "a.c").stdout.endswith(b"\n#define F(a,b...) a b\n")


@pytest.mark.parametrize(
    "words",
    [
        ["src/f.c", "-o", "src/f.c"],
        ["-E", "src/f.c", "-o", "src/../src/f.c"],
        ["-c", "src/f.c", "-o", "src/a b.h"],
        ["-c", "src/f.c", "-MD", "-MF", "src/f.c"],
    ],
)
def test_an_input_is_never_overwritten(words):
    result = pycc(*words)
    assert result.status == 1
    assert "both an input and an output" in result.stderr
    assert (Path("src/f.c").read_text(), Path("src/a b.h").read_text()) == (SOURCE, "#define N 7\n")


def test_one_bad_source_stops_only_itself_and_the_link():
    Path("src/bad.c").write_text("int x = ;")
    Path("src/bad.s").write_text("frob")
    words = "src/bad.c", "src/bad.s", "src/absent.c", "src/f.c"
    assert (pycc(*words).status, made()) == (1, [])
    result = pycc("-c", *words)
    assert (result.status, made()) == (1, ["f.o"])
    for text in ("bad.c:1:9: error", "bad.s:1", "absent.c: No such file"):
        assert text in result.stderr


def test_distributions_build_flags_are_accepted():
    flags = """-g -O2 -ffile-prefix-map=/build=. -fstack-protector-strong -fstack-clash-protection
        -Wformat -Werror=format-security -fcf-protection -Wdate-time -D_FORTIFY_SOURCE=2 -flto=auto
        -ffat-lto-objects -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -mtune=generic
        -march=x86-64 --param=ssp-buffer-size=4 -grecord-gcc-switches --std=gnu99 -fexceptions
        -specs=/usr/lib/rpm/redhat/redhat-hardened-cc1 -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3"""
    assert pycc(*flags.split(), "-c", "src/f.c") == (0, b"", "")


@pytest.mark.parametrize(
    "flags",
    [
        "-fshort-enums",
        "-fsanitize=address",
        "-fopenmp",
        "-mx32",
        "-mno-sse",
        "-std=c++17",
        "-march=rv64gc",
        "-march=rv32e",
        "-march=rv32imac -mabi=ilp32d",
        "-march=rv32g -m64",
        "-march=rv32g --libc=system",
        "-pg",
        "-Xassembler --frob",
        "-C",
        "-Ofrob",
        "-gsplit-dwarf",
        "other.cpp",
        "-o",
    ],
)
def test_what_is_not_supported_is_refused_by_name(flags):
    result = pycc("-c", "src/f.c", *flags.split())
    assert (result.status, made()) == (1, [])
    assert flags.split()[-1] in result.stderr


def test_questions():
    def answer(*words):
        return pycc(*words).stdout.decode().strip()

    assert answer("-dumpmachine") == "x86_64-linux-gnu"
    assert answer("-m32", "-print-multiarch") == "i386-linux-gnu"
    assert answer("-dumpversion") == "4.2.1"
    assert answer("--print-file-name=absent.a", "-m64").endswith("absent.a")
    assert os.path.isfile(answer("-print-file-name=include") + "/stddef.h")
    assert f"pycc version {binutils.__version__}" in pycc("-v").stderr
    assert "no input files" in pycc().stderr


def test_a_sysroot_takes_the_systems_place():
    files = {
        "lib64/libc.so": "OUTPUT_FORMAT(elf64-x86-64)",
        "lib64/crt1.o": "",
        "include/stdio.h": "r",
    }
    for name, text in files.items():
        Path("root/usr", name).parent.mkdir(parents=True, exist_ok=True)
        Path("root/usr", name).write_text(text)
    assert compiler.preprocess_c("#include <stdio.h>", ["--sysroot=root", "-P"]) == "r\n"
    assert pycc("--sysroot", "root", "-print-file-name=crt1.o").stdout == b"root/usr/lib64/crt1.o\n"
    assert "C library: bundled" in pycc("--sysroot=root", "-m32", "-v").stderr


SPELLINGS = [flag.spellings[0] for flag in FLAGS]


@given(st.lists(st.tuples(st.sampled_from([*SPELLINGS, ""]), st.text("-=,no3c ", max_size=3))))
def test_any_command_line_is_understood_or_refused(pairs):
    try:
        assert Request(read_flags([flag + value for flag, value in pairs])).target.word in (4, 8)
    except UsageError as error:
        assert str(error)
