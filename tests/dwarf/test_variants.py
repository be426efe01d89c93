"""A sample of `differential`, and many addresses at once."""

import shutil
import subprocess
import sys

import pytest

import binutils
from tests.dwarf import differential
from tests.dwarf.record import FOLDER
from tests.dwarf.variants import MACHINES, Variant, build
from tests.support import FIXTURES, assert_same_as_gnu, ours, require

_COMMAND = [sys.executable, "-m", "binutils.cli.addr2line"]


def _build(name, folder):
    machine, compiler, language, version, *rest = name.split()
    require(MACHINES[machine][0] + "gcc", MACHINES[machine][0] + "objcopy", compiler)
    return build(Variant(machine, compiler, language, int(version), *rest), folder)


@pytest.mark.parametrize(
    ("name", "only"),
    [
        ("i386 gcc cc 3 O0 program none lto", "nm|addr2line|-dl"),
        ("rv64 clang cc 5 O2 program zstd plain", "addr2line|inlines"),
        ("rv32 clang c 4 O2 program none plain", "nm|-dl"),
        ("arm gcc c 3 O2 object none plain", "-W"),
        ("cortex-m gcc c 4 O2 archive none plain", "-wR"),
        ("x86-64 clang c 5 O2 library none plain", "-wo"),
        ("rv32 gcc c 5 O2 object none types", "-dl"),
        ("mips gcc c 5 O2 object none macros", "-wm"),
        ("powerpc gcc c 5 O2 program zlib types", "addr2line"),
        ("x86-64 gcc c 4 O2 archive none split", "-S"),
    ],
)
def test_programs_give_what_gnu_gives(name, only, tmp_path):
    rows = differential.compare([_build(name, tmp_path)], only).values()
    assert rows
    assert all(row["equal"] == row["runs"] for row in rows)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_discarded_code_at_zero_hides_no_other(compiler, tmp_path):
    elf = binutils.open_elf(_build(f"rv32 {compiler} c 4 O0 program none plain", tmp_path))
    locator = binutils.Locator(elf)
    functions = [
        it for it in elf.symbols if it.name in ("pop", "twice", "sum", "fill") and it.value
    ]
    assert min(symbol.value for symbol in functions) < 0x100
    for symbol in functions:
        place = locator.locate(symbol.value)[0]
        assert place.function == symbol.name
        assert place.file.endswith("queue.h" if symbol.name == "pop" else "main.c")


def test_a_debug_file_lends_its_symbols_to_a_source_listing(tmp_path):
    shutil.copy(FOLDER / "stripped.debug", tmp_path)
    assert ours("strip", FOLDER / "stripped", "-o", bare := tmp_path / "bare").status == 0
    assert b" <total>:\n" in ours("objdump", "-S", bare).stdout
    assert b" total\n" in ours("objdump", "-tWr", bare).stdout
    assert b" <total>:\n" not in ours("objdump", "-dl", bare).stdout


def test_nm_gives_lines_to_the_first_hundred_functions_of_an_assembler(tmp_path):
    require("as")
    text = "".join(
        f".globl f{n}\n.type f{n},@function\nf{n}: nop\n.size f{n},1\n" for n in range(120)
    )
    (tmp_path / "a.s").write_text(text)
    subprocess.run(["as", "--gdwarf-5", "a.s", "-o", "a.o"], cwd=tmp_path, check=True)
    assert_same_as_gnu("nm", "-l", tmp_path / "a.o")


@pytest.mark.parametrize("name", ["program", "stripped", "shared"])
def test_workers_answer_as_one_process_does(name):
    text = binutils.open_elf(FOLDER / name).section(".text")
    addresses = [f"{text.address + step * 37 % (text.size + 9):x}" for step in range(900)]
    words = ["-afie", str(FOLDER / name)]
    piped = "\n".join(addresses * 2).encode()
    done = subprocess.run(
        [*_COMMAND, *words], input=piped, capture_output=True, cwd=FIXTURES.parent
    )
    expected = ours("addr2line", *words, *addresses).stdout
    assert b"debug.c:" in expected
    assert (done.returncode, done.stdout) == (0, expected * 2)
