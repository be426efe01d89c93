"""Sections, symbols and contents, as they end up in the object."""

import random

import pytest

from compiler.backend.emit import emit_assembly
from compiler.ir.model import GLOBAL, Datum, Module, Symbol
from compiler.options import CompileOptions
from compiler.target import Target
from tests.compiler.support import MACHINES, X86_64, build, compile_and_run
from tests.support import ours

SOURCE = """
int zero, set = 1, explicit_zero = 0;
const int fixed = 2;
int *const pointer = &set;
__thread int thread_zero, thread_set = 3;
static char aligned[5] __attribute__((aligned(256), used));
int named __attribute__((section("mine"))) = 4;
const int named_too __attribute__((section("mine"))) = 5;
int unset __attribute__((section(".bss.early")));
__attribute__((weak, visibility("hidden"))) int soft = 6;
extern int second __attribute__((alias("set")));
const char *text(void) { return "some text"; }
"""


def symbols(folder, *flags):
    """For each name, what `objdump -t` says: flags, section, size and visibility."""
    (folder / "unit.c").write_text(SOURCE)
    build(X86_64, "-c", *flags, folder / "unit.c", "-o", folder / "unit.o")
    lines = ours("objdump", "-t", folder / "unit.o").stdout.decode().splitlines()
    rows = [line.split()[1:] for line in lines if "\t" in line]
    return {row[-1]: " ".join(word.lstrip("0") for word in row[:-1]) for row in rows}


def test_each_datum_has_its_section(tmp_path):
    expected = {
        "zero": "g O .bss 4",
        "explicit_zero": "g O .bss 4",
        "set": "g O .data 4",
        "second": "g O .data 4",
        "fixed": "g O .rodata 4",
        "pointer": "g O .rodata 8",
        "thread_zero": "g .tbss 4",
        "thread_set": "g .tdata 4",
        "aligned": "l O .bss 5",
        "named": "g O mine 4",
        "named_too": "g O mine 4",
        "unset": "g O .bss.early 4",
        "soft": "w O .data 4 .hidden",
    }
    assert expected.items() <= symbols(tmp_path, "-fno-pic").items()
    sections = ours("readelf", "-SW", tmp_path / "unit.o").stdout.decode()
    assert ".note.GNU-stack" in sections and "01 AMS" in sections


def test_flags_that_move_things(tmp_path):
    found = symbols(tmp_path, "-fPIC", "-fcommon", "-fdata-sections", "-ffunction-sections")
    assert found["zero"] == "O *COM* 4"
    assert found["pointer"] == "g O .data.rel.ro.pointer 8"
    assert found["explicit_zero"] == "g O .bss.explicit_zero 4"
    assert found["text"].startswith("g F .text.text ")


def test_frames_can_be_described_for_a_debugger_alone(tmp_path):
    symbols(tmp_path, "-fno-asynchronous-unwind-tables")
    sections = ours("readelf", "-SW", tmp_path / "unit.o").stdout.decode()
    assert ".debug_frame" in sections and ".eh_frame" not in sections


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("model", ["-fno-pic", "-fPIC"])
def test_awkward_names_and_constructors(machine, model, tmp_path):
    text = """
    int rax = 1, a0 = 2, $dollar[2] = {0, 3}, größe = 4, spaced asm("two words") = 5;
    int *table[] = {&spaced, $dollar + 1}, order;
    int sp(void) { return 6; }
    int $call(void) { return 7; }
    __attribute__((constructor)) static void last(void) { order = order * 4 + 3; }
    __attribute__((constructor(1000))) static void second(void) { order = order * 4 + 2; }
    __attribute__((constructor(200))) static void first(void) { order = order * 4 + 1; }
    int main(void) {
        int sum = rax + a0 + $dollar[1] + größe + spaced + sp() + $call();
        return sum + (table[0] == &spaced) + *table[1] + order;
    }"""
    assert compile_and_run(machine, tmp_path, text, "-static", model).status == 28 + 4 + 27


@pytest.mark.parametrize("seed", range(12))
def test_contents_survive(seed, tmp_path):
    choices, symbol = random.Random(seed), Symbol("data", GLOBAL, False)
    symbol.is_defined = True
    symbol.alignment = choices.choice([1, 2, 4, 16])
    datum, image = Datum(symbol, 0), b"\1"
    datum.pieces = [(0, image)]
    for _ in range(choices.randint(1, 12)):
        image += bytes(choices.choice([0, 0, 3, 40]))
        size = choices.choice([1, 7, 64, 200, 70000 if seed == 0 else 33])
        alphabet = choices.choice([range(256), b'ab"\\\n\0007#', b"\0\0\0\0\0\0\0\0\1", b"\0"])
        datum.pieces.append((len(image), bytes(choices.choices(alphabet, k=size))))
        image += datum.pieces[-1][1]
    image += bytes(choices.choice([0, 5, 1000]))
    datum.size = len(image)
    module = Module("data.c")
    module.data = [datum]
    (tmp_path / "data.s").write_text(emit_assembly(module, CompileOptions(Target("x86_64"))))
    assert ours("as", tmp_path / "data.s", "-o", tmp_path / "data.o").status == 0
    assert image in (tmp_path / "data.o").read_bytes()
    assert ours("nm", "-S", tmp_path / "data.o").stdout.split()[1] == b"%016x" % len(image)


def test_a_large_sparse_array_takes_few_lines(tmp_path):
    (tmp_path / "unit.c").write_text("int sparse[1 << 24] = {1, [1 << 23] = 2};")
    build(X86_64, "-S", tmp_path / "unit.c", "-o", tmp_path / "unit.s")
    assert (tmp_path / "unit.s").stat().st_size < 400
