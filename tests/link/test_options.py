"""Spellings and options that build systems use."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from binutils.elf import constants as c
from tests.link.support import linker_folder, pyld
from tests.support import ours


@pytest.mark.parametrize(
    "word", ["-nostartfiles", "-nodefaultlibs", "-rdynamic", "-export-dyn", "-sdk"]
)
def test_a_word_is_not_taken_for_letters_with_a_value(shop, word):
    assert word in shop.failure(shop.unit("a", "_start"), word)


def test_abbreviations_letters_and_attached_values_work(shop):
    words = ["-pie", "-E", "-gc-sect", "-sx", "-emain", "-zstack-size=010"]
    elf = shop.link(shop.unit("a", "main"), *words)
    assert elf.header.e_entry == next(s for s in elf.dynamic_symbols if s.name == "main").value
    assert not elf.symbols


@pytest.mark.parametrize("name", ["-static", "-odd", "-nonesuch"])
def test_a_value_may_look_like_an_option(shop, name):
    assert shop.link(shop.unit("a", "_start"), output=name).header.e_entry


@pytest.mark.parametrize("word", ["-flto", "-flto=4", "-fuse-ld=bfd", "-hash-size=31", "-G8"])
def test_an_idle_option_changes_nothing(shop, word):
    shop.library("plain.so", "f")
    shop.link("-shared", "plain.so.o", word)
    assert Path("out").read_bytes() == Path("plain.so").read_bytes()


@pytest.mark.parametrize(
    ("tool", "called", "start"),
    [
        ("ld", "tools/ld", "GNU ld"),
        ("ld", "riscv64-linux-gnu-ld", "GNU ld"),
        ("as", "as", "GNU assembler"),
    ],
)
def test_under_gnus_name_the_version_has_gnus_form(monkeypatch, tool, called, start):
    monkeypatch.setattr(sys, "argv", [called])
    line = ours(tool, "--version").stdout.decode().splitlines()[0]
    assert re.fullmatch(rf"{start} \([^)]*py{tool}[^)]*\) 2\.40", line)


def test_libtool_finds_no_ancient_version():
    line = pyld("-v").stdout.decode()
    assert "GNU" in line
    assert not re.search(r" [01]\.", line)


def test_the_default_script_gives_way_to_another(shop):
    main = shop.unit("a", "_start")
    for name in ("1000", "2000"):
        Path(name).write_text(f"SECTIONS {{ .text 0x{name} : {{ *(.text) }} }}")
    assert shop.link(main, "-dT", "1000").header.e_entry == 0x1000
    assert shop.link(main, "-dT", "1000", "-T", "2000").header.e_entry == 0x2000


def test_only_the_listed_symbols_are_retained(shop):
    Path("kept").write_text("f\n")
    words = [shop.unit("a", "_start f g"), "-retain-symbols-file", "kept"]
    assert {"f", "g", "_start"} & set(shop.symbols(*words)) == {"f"}


def test_package_metadata_becomes_a_note(shop):
    elf = shop.link(shop.unit("a", "_start"), '--package-metadata={"a":12}')
    header = bytes.fromhex("04000000 0c000000 7e1afeca")
    assert elf.section(".note.package").data() == header + b'FDO\0{"a":12}\0\0\0\0'


def test_the_libraries_of_libraries_can_be_searched(shop):
    outer = shop.library("outer.so", "f", "g", shop.library("inner.so", "g"))
    words = [shop.unit("a", "_start", "f g"), outer, "-rpath-link=."]
    assert "undefined reference to `g'" in shop.failure(*words)
    assert shop.link("--copy-dt-needed-entries", *words).needed_libraries == [outer, "inner.so"]


def test_bounds_need_not_keep_their_sections(shop):
    text = '.globl _start; .weak __start_s; _start: .quad __start_s; .section s,"a"; .byte 1'
    words = [shop.object("a", text), "--gc-sections"]
    assert shop.link(*words).section("s")
    assert not shop.link(*words, "-z", "start-stop-gc").section("s")
    hidden = shop.symbols(*words, "-z", "start-stop-visibility=hidden")["__start_s"]
    assert hidden.binding == c.STB_LOCAL


def test_groups_can_be_dissolved_in_a_partial_link(shop):
    unit = shop.object("a", '.section .text.f,"axG",@progbits,f,comdat; f: ret')
    assert shop.link("-r", unit).section(".group")
    assert not shop.link("-r", unit, "--force-group-allocation").section(".group")


def test_a_run_path_need_not_exist_yet(shop):
    elf = shop.link("-shared", shop.unit("a", "f"), "-R", "/opt/not yet/lib")
    assert b"/opt/not yet/lib\0" in elf.section(".dynstr").data()
    assert "cannot find gone.elf" in shop.failure("a.o", "-R", "gone.elf")


def test_the_map_can_be_named_after_the_output(shop):
    shop.link(shop.unit("a", "_start"), "-Map=%")
    assert "_start" in Path("out.map").read_text()


@pytest.mark.skipif(not os.path.exists("/dev/stdout"), reason="needs /dev/stdout")
def test_a_map_on_the_standard_output_keeps_the_log(shop):
    Path("log").write_text("before\n")
    words = [shop.unit("a", "_start"), "-Map=/dev/stdout"]
    with open("log", "a") as log:
        subprocess.run([sys.executable, linker_folder() / "ld", *words], stdout=log, check=True)
        log.write("after\n")
    assert re.fullmatch(r"before\n.*_start.*after\n", Path("log").read_text(), re.DOTALL)


def test_the_assemblers_section_operators_get_values(shop):
    text = ".globl _start; _start: nop; nop; .data; .long .sizeof.(.text), .startof.(.data)+1"
    data = shop.link(shop.object("a", text), "-Tdata=5000").section(".data").data()
    assert data.hex() == "0200000001500000"
