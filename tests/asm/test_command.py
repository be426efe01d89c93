"""pyas as a command, and as a compiler's assembler."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import binutils
from binutils.elf import constants as c
from tests.asm.compare import assert_same, object_differences
from tests.support import ours, require

DEBUG_TEXT = '.section .debug_str,"MS",@progbits,1\n.rept 50; .asciz "again"; .endr\n'
DEBUG_TEXT += ".section .debug_info\n.balign 4\n.long x; .skip 100\n.section .debug_loc\n.long 1"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pyas(source, *words):
    Path("in.s").write_text(source)
    return ours("assembler", *words, "in.s")


def built(source, *words):
    result = pyas(source, *words)
    assert (result.status, result.stderr) == (0, "")
    return binutils.open_elf(Path("a.out").read_bytes())


@pytest.mark.parametrize("words", [(), ("-",), ("--",)])
def test_standard_input(words, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"nop\n.bad")))
    assert ours("assembler", *words).stderr.startswith("{standard input}:2: Error: ")


def test_several_files_are_one_source():
    Path("first.s").write_text(".macro m; .byte N; .endm; .data")
    assert built("m", "--defsym", "N=0x10", "first.s").section(".data").data() == b"\x10"


@pytest.mark.parametrize(
    ("words", "machine", "bits"),
    [
        ((), c.EM_X86_64, 64),
        (("--32",), c.EM_386, 32),
        (("--x32",), c.EM_X86_64, 32),
        (("-march=rv32g",), c.EM_RISCV, 32),
        (("-mabi=ilp32",), c.EM_RISCV, 32),
        (("-mabi", "lp64d", "-march", "rv64gc", "-mno-relax", "-fpic"), c.EM_RISCV, 64),
    ],
)
def test_options_choose_the_machine(words, machine, bits):
    elf = built("nop", *words)
    assert (elf.machine, elf.bits) == (machine, bits)


@pytest.mark.parametrize(
    ("name", "machine", "bits"),
    [
        ("as", c.EM_X86_64, 64),
        ("i686-linux-gnu-as", c.EM_386, 32),
        ("riscv32-unknown-elf-as", c.EM_RISCV, 32),
        ("riscv64-linux-gnu-as", c.EM_RISCV, 64),
    ],
)
def test_the_programs_name_gives_the_default(name, machine, bits, monkeypatch):
    monkeypatch.setattr(sys, "argv", [os.path.join("bin", name)])
    elf = built("nop")
    assert (elf.machine, elf.bits) == (machine, bits)


def test_included_files_and_the_rule_for_make():
    Path("inc").mkdir()
    Path("inc/a b.s").write_text('.incbin "blob", 1, 2; .incbin "blob", 3')
    Path("inc/blob").write_bytes(b"01234")
    assert built('.include "a b.s"', "-I", "inc", "--MD", "d").section(".text").data() == b"1234"
    rule = Path("d").read_text().replace(os.sep + "a", "/a").replace(os.sep + "b", "/b")
    assert rule == "a.out: in.s inc/a\\ b.s inc/blob\n"


def test_a_failed_run_writes_nothing():
    result = pyas("nop\n.bad 1\n", "-o", "out.o", "--MD", "out.d")
    assert result.status == 1
    assert result.stderr == "in.s:2: Error: unknown directive '.bad'\n    .bad 1\n"
    assert os.listdir() == ["in.s"]


def test_the_input_is_not_overwritten():
    assert "both an input and an output" in pyas("nop", "-o", "in.s").stderr
    assert Path("in.s").read_text() == "nop"


def test_an_object_is_not_taken_for_source():
    built("nop")
    result = ours("assembler", "a.out", "-o", "b.out")
    assert result == (1, b"", "pyas: a.out: is an ELF file, not assembly source\n")


def test_output_to_the_null_device():
    assert pyas('.print "hello"', "-o", os.devnull) == (0, b"hello\n", "")


@pytest.mark.parametrize(
    ("words", "status", "is_shown"),
    [((), 0, True), (("-W",), 0, False), (("--fatal-warnings",), 1, True)],
)
def test_warnings(words, status, is_shown):
    result = pyas('.warning "careful"', *words)
    assert (result.status, "in.s:1: Warning: careful" in result.stderr) == (status, is_shown)
    assert Path("a.out").exists() == (status == 0)


@pytest.mark.parametrize(
    "word",
    ["--defsym=a", "--defsym=a=b", "--gstabs", "-mfoo", "--compress-debug-sections=x", "-az"],
)
def test_a_wrong_option_is_refused(word):
    result = pyas("nop", word)
    assert (result.status, result.stderr[:6]) == (1, "pyas: ")


@pytest.mark.parametrize("method", ["zlib", "zlib-gnu", "zstd"])
def test_compressed_sections_read_back(method):
    elf = built(DEBUG_TEXT, f"--compress-debug-sections={method}")
    section = elf.section(".zdebug_str" if method == "zlib-gnu" else ".debug_str")
    assert len(section.raw()) < 100
    assert section.data() == b"again\0" * 50


@pytest.mark.parametrize("target", ["x86_64", "i386", "rv64"])
@pytest.mark.parametrize(
    "option",
    [
        "-L",
        "--noexecstack",
        "--execstack",
        "--defsym=x=-5",
        "--elf-stt-common=yes",
        "--sectname-subst",
        "--compress-debug-sections",
        "--compress-debug-sections=zlib-gnu",
    ],
)
def test_options_equal_gnus(target, option):
    code = ".cfi_startproc; .La: 1: nop; .cfi_endproc; .comm c,4; .section %S.b; .long 1b, .La, .\n"
    assert_same(target, code + DEBUG_TEXT, [option])


@pytest.mark.skipif(os.name != "posix", reason="needs a script named `as`")
@pytest.mark.parametrize(
    "compiler",
    [
        "gcc",
        "i686-linux-gnu-gcc",
        "riscv64-linux-gnu-gcc",
        "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -mno-relax",
        "clang -fno-integrated-as -gdwarf-4",
        "clang -fno-integrated-as -gdwarf-4 --target=riscv64-linux-gnu",
    ],
)
def test_as_a_compilers_assembler(compiler):
    require(compiler.split()[0], "as", "riscv64-linux-gnu-as")
    home = Path(binutils.__file__).parent.parent
    script = Path("bin/as")
    script.parent.mkdir()
    script.write_text(
        f"#!{sys.executable}\nimport sys; sys.path.insert(0, {str(home)!r})\n"
        "from binutils.cli.assembler import main; open('ran', 'w').close(); main()\n"
    )
    script.chmod(0o755)
    Path("bin/riscv64-linux-gnu-as").symlink_to("as")
    Path("f.c").write_text("int g(int); int f(int x) { return x ? g(x) + 1 : 0; }")
    command = [*compiler.split(), "-c", "-O2", "-g", "-gno-record-gcc-switches", "-w", "-I.", "f.c"]
    subprocess.run([*command, "-o", "gnu.o"], check=True)
    subprocess.run([*command, "-Bbin/", "-v", "-o", "ours.o"], check=True, capture_output=True)
    assert Path("ran").exists()
    assert object_differences(Path("gnu.o").read_bytes(), Path("ours.o").read_bytes()) == []


def test_a_long_option_may_have_one_dash():
    elf = built(".byte N; nop", "-gdwarf2", "-defsym", "N=7", "-noexecstack")
    assert elf.section(".text").data() == b"\x07\x90"
    assert elf.section(".debug_line")
    assert elf.section(".note.GNU-stack")
