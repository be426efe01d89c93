"""Which instructions the targets choose, and that the choices compute the right values."""

from pathlib import Path

import pytest

from tests.compiler.backend import shapes
from tests.compiler.support import I386, RV32, X86_64, build, compile_and_run, pycc, run, rv32

X86_BMI = X86_64._replace(name="x86-64-v3", flags=("-march=x86-64-v3",))
RV32_BITS = rv32("rv32g_zba_zbb_zbs")
TYPES = "typedef unsigned U; typedef unsigned long long Q; void g(int, int); int v, w[9];"
ODD_STRUCT = "typedef struct { char a[15]; } S;"
STATIC_CALL = """__attribute__((noinline)) static double h(double a) { return a * a; }
void f(double *p) { p[0] = h(p[1]); }"""


def instructions(machine, folder, text, *flags):
    (folder / "unit.c").write_text(TYPES + text, encoding="utf-8")
    build(machine, "-O2", "-fno-pie", *flags, "-S", folder / "unit.c", "-o", folder / "unit.s")
    return (folder / "unit.s").read_text(encoding="utf-8").replace("\t", " ")


# The machine and flags, a function, what its code has, and what it has not.
CHOICES = [
    (X86_64, "", "int f(int *p, long i) { return p[i + 2]; }", ",%rsi,4)", "lea"),
    (X86_64, "", "int f(int a, int b) { return a + 4 * b + 7; }", "leal 7(", "shl"),
    (X86_64, "", "int f(int a) { return a * 45; }", ",8)", "imul"),
    (X86_64, "", "void f(char *p) { p[1] |= 4; }", "orb $4, 1(%rdi)", "movzbl"),
    (X86_64, "", "void f(char *p) { if (*p == 'a') v = 1; }", "cmpb $97, (%rdi)", "movsb"),
    (X86_64, "", "void f(U *p) { if (*p & 0x400) v = 1; }", "testb $4, 1(%rdi)", "and"),
    (X86_64, "", "void f(U a, U n) { if (a >> n & 1) v = 1; }", "btl", "shr"),
    (X86_64, "", "void f(int a) { if ((v ^= a) < 0) *w = 1; }", "xorl", "test"),
    (X86_64, "", "int f(int a, int b) { v = a / b; return a % b; }", "idivl", "imul"),
    (X86_64, "", "U f(U a, U n) { return a << n | a >> (32 - n); }", "roll %cl", "shr"),
    (X86_64, "", "double f(double a, double b) { return a < b ? a : b; }", "minsd", "comisd"),
    (X86_64, "", "struct s { int a[8]; }; void f(struct s *p) { *p = p[1]; }", "movups", "call"),
    (X86_64, "", "int f(U a) { return __builtin_popcount(a); }", "__popcount", "popcnt"),
    (X86_64, "", ODD_STRUCT + "void f(S *p) { *p = p[1]; }", "7(%rdi)", "16(%rdi)"),
    (X86_64, "", ODD_STRUCT + "void f(volatile S *p) { *p = p[1]; }", "movw", " 7(%rdi)"),
    (X86_64, "-mpopcnt", "int f(U a) { return __builtin_popcount(a); }", "popcntl", "call"),
    (X86_BMI, "", "U f(U a, U b) { return (~a & b) >> b; }", "andn", "%cl"),
    (X86_64, "", "int f(_Atomic int *p) { return --*p; }", "lock xadd", "cmpxchg"),
    (I386, "", "Q f(Q a, Q b) { return a + b; }", "adcl", " set"),
    (I386, "", "void f(Q a, Q b) { if (a < b) v = 1; }", "sbbl", " set"),
    (I386, "", "Q f(U a, U b) { return (Q)a * b; }", "mull", "imul"),
    (I386, "", "Q f(Q a) { return a << 5; }", "dl $", "orl"),
    (I386, "", "double f(long long *p) { return *p; }", "fildll", "call"),
    (I386, "", STATIC_CALL, "mulsd", "fld"),
    (X86_64, "", "int f(int *p, U i) { return p[i >> 3]; }", "shrl $3, %esi", "movl %esi"),
    (I386, "-Os", "void f(int a) { g(a, 7); v = 1; }", "pushl $7", "4(%esp)"),
    (I386, "-fPIE", "int f(int a) { return a + 1; }", "addl", "_GLOBAL_OFFSET_TABLE_"),
    (I386, "-fPIE", "int f(void) { return v; }", "v@GOTOFF", "v@GOT("),
    (RV32, "", "int f(void) { return v; }", ".sbss", "addi"),
    (RV32, "-msmall-data-limit=0", "int f(void) { return v; }", "%lo(v)", ".sbss"),
    (RV32, "", "void f(U a) { if (a & 0x8000) v = 1; }", "slli", "and"),
    (RV32, "", "U f(U a) { return a >> 3 & 0xffff; }", "slli", "and"),
    (RV32, "", "int f(int a) { return a <= 9; }", "slti", "xori"),
    (RV32, "", "int f(int *p) { return p[1000] + p[1001] + p[1002]; }", "-88(", "t6"),
    (RV32, "", "int f(_Atomic int *p) { return *p |= 2; }", "amoor.w", "lr.w"),
    (RV32, "", "float f(float a, float b) { return a * a + b; }", "fmul.s", "fmadd"),
    (RV32, "-ffp-contract=fast", "float f(float a) { return a * a + a; }", "fmadd.s", "fmul"),
    (RV32_BITS, "", "int f(int *p, int i) { return p[i]; }", "sh2add", "slli"),
    (RV32_BITS, "", "U f(U a, U b) { return a < b ? b : a; }", "maxu", "bltu"),
    (RV32_BITS, "", "U f(U a, U n) { return a | 1u << n; }", "bset", "sll"),
]


@pytest.mark.parametrize(("machine", "flags", "source", "wanted", "unwanted"), CHOICES, ids=str)
def test_choices(machine, flags, source, wanted, unwanted, tmp_path):
    text = instructions(machine, tmp_path, source, *flags.split())
    assert wanted in text
    assert unwanted not in text


@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
def test_volatile_memory_is_read_whole_and_once(machine, tmp_path):
    text = instructions(machine, tmp_path, "volatile U r; void f(void) { if (r & 256) r |= 1; }")
    assert "r+1" not in text
    assert sum(line.startswith((" movl r,", " movl r(")) for line in text.splitlines()) == 2


def test_a_small_data_limit_is_a_number():
    result = pycc("-march=rv32g", "-msmall-data-limit=many", "-c", "unit.c")
    assert result.status != 0
    assert "'-msmall-data-limit=many': the limit is a number of bytes" in result.stderr


def test_the_library_s_string_functions_on_rv32(tmp_path):
    source = Path(__file__).parent / "programs" / "bytes.c"
    build(RV32, "-O2", "-static", source, "-o", tmp_path / "program")
    assert run(RV32, tmp_path / "program")[:2] == (0, b"done\n")


@pytest.mark.parametrize("machine", [X86_64, I386, RV32], ids=str)
@pytest.mark.parametrize(("seed", "level"), [(1, "-O2"), (2, "-Os")])
def test_shapes_compute_what_plain_instructions_do(machine, seed, level, tmp_path):
    text = shapes.program(seed, len(shapes.SHAPES))
    assert compile_and_run(machine, tmp_path, text, level, "-w", "-fwrapv", "-static")[:2] == (
        0,
        b"",
    )


def test_shapes_with_the_bit_extensions(tmp_path):
    source, unit = tmp_path / "shapes.c", tmp_path / "shapes.o"
    source.write_text(shapes.program(3, 2 * len(shapes.SHAPES)), encoding="utf-8")
    build(RV32_BITS, "-O2", "-w", "-fwrapv", "-c", source, "-o", unit)
    build(RV32, "-static", unit, "-o", tmp_path / "program")
    assert run(RV32_BITS, tmp_path / "program")[:2] == (0, b"")
