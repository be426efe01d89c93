"""What the linker says when it cannot link, and what it leaves behind."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import binutils
from tests.link.support import pyld
from tests.support import FIXTURES


def test_an_undefined_symbol_names_its_users(shop):
    text = (
        ".globl _start; .type _start,@function; _start: .rept 6; call gone; .endr; .size _start,30"
    )
    assert shop.failure(shop.object("main", text)).splitlines() == [
        "pyld: error: main.o:(.text+0x1) in function `_start': undefined reference to `gone'",
        "pyld:   also referred to by main.o:(.text+0x6) in function `_start'",
        "pyld:   also referred to by main.o:(.text+0xb) in function `_start'",
        "pyld:   also referred to by main.o:(.text+0x10) in function `_start'",
        "pyld:   and in 2 more places",
    ]


@pytest.mark.parametrize(
    ("used", "defined", "hint"),
    [
        ("compute_totl", "compute_total", "did you mean `compute_total', which b.o defines?"),
        ("Reset", "_reset", "did you mean `_reset'"),
        ("_Z4areai", "area", "b.o defines `area' with C linkage"),
        ("area", "_Z4areai", "b.o defines `area(int)' with C++ linkage"),
        ("_ZN5Shape4areaEi", "_ZN5Shape4areaEl", "b.o defines `Shape::area(long)'"),
        ("_ZTV5Shape", "other", "first virtual function"),
    ],
)
def test_the_likely_cause_is_suggested(shop, used, defined, hint):
    assert hint in shop.failure(shop.unit("a", "_start", used), shop.unit("b", defined))


def test_an_unlike_name_is_not_suggested(shop):
    assert shop.failure(shop.unit("a", "_start", "oxen"), shop.unit("b", "oops")).count("\n") == 1


def test_a_definition_in_the_wrong_place_is_pointed_out(shop):
    main = shop.unit("main", "_start", "f")
    message = shop.failure(shop.archive("libf.a", shop.unit("f", "f")), main)
    assert "libf.a(f.o) defines it, but the order is wrong: put libf.a after main.o" in message
    message = shop.failure("--as-needed", shop.library("libf.so", "f"), main)
    assert "libf.so defines it, but the order is wrong: put it after main.o" in message
    message = shop.failure(main, shop.library("libg.so", "g", "f", "libf.so"), "-rpath-link=.")
    assert "libf.so defines it, but is missing from the command line" in message
    assert "local.o defines it, but as a local" in shop.failure(main, shop.object("local", "f:"))


def test_undefined_symbols_by_policy(shop):
    main, library = shop.unit("main", "_start", "gone"), shop.library("libg.so", "g", "lost")
    shop.link("-shared", main)
    assert "`gone'" in shop.failure("-shared", "-z", "defs", main)
    assert "libg.so: undefined reference to `lost'" in shop.failure(main, library)
    assert "`lost'" not in shop.failure(main, library, "--allow-shlib-undefined")
    result = pyld(main, "--warn-unresolved-symbols")
    assert (result.status, "warning" in result.stderr) == (0, True)
    assert "`gone'" in shop.failure(main, "--warn-unresolved-symbols", "--fatal-warnings")
    assert "required symbol `x'" in shop.failure(shop.unit("ok", "_start"), "--require-defined=x")


def test_a_second_start_suggests_leaving_out_the_start_files(shop):
    own = shop.unit("boot", "_start")
    assert "-nostartfiles" in shop.failure(shop.unit("Scrt1", "_start"), own)
    assert "-nostartfiles" not in shop.failure(shop.unit("a", "_start"), own)


def test_a_duplicate_names_both_definitions(shop):
    words = shop.unit("a", "_start _Z1fv"), shop.unit("b", "g _Z1fv")
    assert shop.failure(*words).splitlines() == [
        "pyld: error: multiple definition of `f()'",
        "pyld:   first defined in a.o:(.text+0x1)",
        "pyld:   defined again in b.o:(.text+0x1)",
    ]
    shop.link(*words, "-z", "muldefs")


def test_thread_local_against_plain(shop):
    local = shop.object("a", '.section .tbss,"awT",@nobits; .globl x; .type x,@object; x: .long 0')
    assert "`x' is thread-local in a.o but not in b.o" in shop.failure(local, shop.unit("b", "x"))


def test_a_missing_entry_symbol_warns(shop):
    main = shop.object("main", ".globl main; main: ret", "-march=rv32g")
    result = pyld("-m", "elf32lriscv", "-Ttext", "0x80000000", main)
    warning = "pyld: warning: cannot find entry symbol _start; defaulting to 80000000\n"
    assert (result.status, result.stderr) == (0, warning)
    assert binutils.open_elf("a.out").header.e_entry == 0x80000000


def test_an_objects_own_warning_is_passed_on(shop):
    old = shop.object("old", '.globl f; f: ret; .section .gnu.warning.f; .string "f is unsafe"')
    assert (
        pyld(shop.unit("main", "_start", "f"), old).stderr == "pyld: warning: main.o: f is unsafe\n"
    )
    assert pyld(shop.unit("main", "_start"), old).stderr == ""


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no input files"),
        (["none.o"], "cannot find none.o"),
        (["-lnone"], "cannot find -lnone"),
        (["."], "is a directory"),
        ([FIXTURES / "toolchains/lto.o"], "link-time optimisation"),
        (
            [FIXTURES / "bin/x86_64.o", FIXTURES / "bin/i386.o"],
            "is for elf_i386, which is incompat",
        ),
        ([FIXTURES / "bin/rv32.elf"], "is a program"),
        (["-static", FIXTURES / "bin/rv64.so"], "is a shared library"),
        (["-m", "armelf", "a.o"], "unknown emulation `armelf'"),
        (["-z", "frobnicate"], "-z frobnicate is not supported"),
        (["--noinhibit-exec"], "--noinhibit-exec is not supported"),
        (["-Ttext", "flash"], "'flash' is not a hexadecimal address"),
    ],
)
def test_bad_input_is_named(shop, words, message):
    assert message in shop.failure(*words)


def test_a_script_that_names_itself(shop):
    Path("loop.so").write_text("INPUT(loop.so)")
    assert "does this one name itself?" in shop.failure("loop.so")


def test_a_failed_link_changes_nothing(shop):
    main = shop.unit("main", "_start", "gone")
    Path("failed").write_text("the former program")
    before = sorted(os.listdir())
    shop.failure(main)
    assert (sorted(os.listdir()), Path("failed").read_text()) == (before, "the former program")
    assert "both an input and the output" in pyld("-r", main, "-o", main).stderr


def test_names_cannot_drive_the_terminal(shop):
    main = shop.unit("main", "_start", "evil_name")
    Path(main).write_bytes(Path(main).read_bytes().replace(b"evil_name", b"\x1b[2J\nname"))
    assert "`^[[2J^Jname'" in shop.failure(main)


def test_why_extract_and_the_other_reports(shop):
    archive = shop.archive("lib.a", shop.unit("g", "g"), shop.unit("f", "f", "g"))
    words = shop.unit("my main", "_start", "f"), archive
    assert pyld(*words, "--why-extract").stdout.decode().splitlines() == [
        "reference\textracted\tsymbol",
        "my main.o\tlib.a(f.o)\tf",
        "lib.a(f.o)\tlib.a(g.o)\tg",
    ]
    assert pyld(*words, "-y", "g", "--dependency-file=deps").stderr.splitlines() == [
        "pyld: lib.a(f.o): reference to g",
        "pyld: lib.a(g.o): definition of g",
    ]
    assert Path("deps").read_text().startswith("a.out: \\\n  my\\ main.o \\\n  lib.a\n")


def test_the_api_returns_warnings_and_raises_errors(shop):
    result = binutils.link_files([Path(shop.unit("main", "main")), "-t"], Path("program"))
    assert result.text == "main.o\n"
    assert result.warnings[0].startswith("cannot find entry symbol")
    assert os.access("program", os.X_OK)
    with pytest.raises(binutils.LinkError) as caught:
        binutils.link_files([shop.unit("main", "_start", "a b")], "program")
    assert len(caught.value.errors) == 2


@pytest.mark.parametrize("name", ["x86_64.o", "i386.o", "rv32.o", "rv64.so", "gnu.a"])
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 255)), min_size=1, max_size=6))
def test_damaged_input_links_or_is_refused(shop, name, changes):
    data = bytearray((FIXTURES / "bin" / name).read_bytes())
    for place, byte in changes:
        data[int(place * (len(data) - 1))] = byte
    Path("damaged").write_bytes(data)
    Path("out").unlink(missing_ok=True)
    result = pyld("-shared", "--whole-archive", "damaged", "--eh-frame-hdr", "-o", "out")
    assert Path("out").exists() == (result.status == 0)
    assert result.status == 0 or "error" in result.stderr


def test_a_forgotten_library_is_named(shop):
    shop.library("libm.so.6", "sqrt")
    message = shop.failure(shop.unit("a", "_start", "sqrt"), "-nostdlib", "-L.")
    assert "libm.so.6 defines it; add -lm" in message


def test_a_beginners_slips_are_explained(shop):
    main = shop.object("a", "_start: ret")
    assert "_start: a.o defines it, but as a local symbol" in pyld(main).stderr
    assert "a.s: is source text" in shop.failure("a.s")
    assert "a.o: is not text" in shop.failure(main, "-T", main)
    assert "and the ending: -lnothing" in shop.failure(main, "-llibnothing.a")
    assert "must be in the file that uses it" in shop.failure(shop.object("b", "jmp .Lend"))
    assert "-no-pie" in shop.failure(shop.object("c", "x: mov $x, %eax"), "-pie")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("OUTPUT_ARCH(arm)", "OUTPUT_ARCH(arm) does not suit elf_x86_64 inputs"),
        ("OUTPUT_ARCH(i386)", "the choices are i386:x86-64"),
        ("TARGET(srec)", "TARGET(srec): the input formats are ELF and binary"),
    ],
)
def test_a_script_for_another_machine_is_refused(shop, command, message):
    Path("other.ld").write_text(command)
    assert message in shop.failure(shop.unit("a", "_start"), "other.ld")


@pytest.mark.parametrize(
    ("flag", "name"),
    [
        ("--64", "i386:x86-64"),
        ("--32", "I386"),
        ("--32", "i8086"),
        ("-march=rv64g", "riscv"),
        ("-march=rv32i", "riscv:rv32"),
    ],
)
def test_a_script_may_name_its_machine(shop, flag, name):
    Path("own.ld").write_text(f"OUTPUT_ARCH({name})")
    assert "_start" in shop.symbols(shop.object("a", ".globl _start; _start: ret", flag), "own.ld")


def test_each_debug_section_keeps_its_own_undefined_references(shop):
    text = ".section .debug_info; .quad first, second\n.section .debug_line; .quad third"
    errors = shop.failure(shop.object("a", text))
    assert all(f"`{name}'" in errors for name in ("first", "second", "third"))
