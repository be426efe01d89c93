"""What firmware leans on: inline assembly, devices' registers and unoptimised functions."""

import pytest

import compiler
from tests.compiler.optimise.flow_text import Optimised
from tests.compiler.support import RV32

DELAY = "void f(int n) { while (n--) {} }"


@pytest.fixture
def optimised(tmp_path, monkeypatch):
    return lambda source: Optimised(tmp_path, monkeypatch, source, machine=RV32)


@pytest.mark.parametrize(
    ("body", "slots"),
    [
        ('int x; asm volatile("csrr %0, mcause" : "=r"(x));', 0),
        ('int x = n; asm("addi %0, %0, 1" : "+r"(x));', 0),
        ('int x; asm("addi %0, %0, 1" : "=r"(x) : "0"(n));', 0),
        ('volatile int x; asm("li %0, 1" : "=r"(x));', 1),
        ('int x; asm("sw zero, %0" : "=m"(x));', 1),
    ],
)
def test_an_output_of_assembly_needs_no_memory(optimised, body, slots):
    assert len(optimised(f"int f(int n) {{ {body} return x; }}").functions["f"].slots) == slots


def test_the_registers_of_a_device_share_their_base():
    body = "volatile int *uart = (void *)0x10000800; uart[1] = n; uart[2] = n;"
    text = compiler.compile_to_assembly(f"void f(int n) {{ {body} }}", ["-march=rv32i", "-Os"])
    assert text.count("\tli\t") == 1
    assert ", 268439552\n" in text and ", -2044(" in text and ", -2040(" in text


@pytest.mark.parametrize(
    ("before", "is_kept"),
    [
        ('__attribute__((optimize("O0")))', True),
        ("__attribute__((optimize(0)))", True),
        ('__attribute__((optimize("no-tree-vectorize,-O0")))', True),
        ('void f(int) __attribute__((optimize("O0")));', True),
        ('__attribute__((optimize("O3")))', False),
        ('#pragma GCC optimize("O0")\n', True),
        ('#pragma GCC optimize("O0")\n__attribute__((optimize("Os")))', False),
        ('#pragma GCC push_options\n#pragma GCC optimize "O0"\n#pragma GCC pop_options\n', False),
        ("#pragma GCC optimize 0\n#pragma GCC reset_options\n", False),
    ],
)
def test_a_delay_loop_stays_where_optimisation_is_off(optimised, before, is_kept):
    ir = optimised(f"{before} {DELAY} void g(void) {{ f(9); }}")
    assert (ir.count("store") == 2 and ir.callees("g") == ["f"]) == is_kept


def test_only_what_must_be_is_inlined_without_optimisation(optimised):
    helpers = "static void a(void) {} static inline __attribute__((always_inline)) void b(void) {}"
    ir = optimised(helpers + '__attribute__((optimize("O0"))) void f(void) { a(); b(); }')
    assert ir.callees() == ["a"]
