"""What the passes on control flow do to the IR, and what they must leave."""

from functools import partial

import pytest

from tests.compiler.optimise.flow_text import Optimised
from tests.compiler.support import I386, RV32

CALLEES = "int g(int), h(int), k(int); _Noreturn void die(int); void rare() __attribute__((cold));"


@pytest.fixture
def optimised(tmp_path, monkeypatch):
    make = partial(Optimised, tmp_path, monkeypatch)
    return lambda source, *flags, **more: make(CALLEES + source, *flags, **more)


def test_known_branches_and_empty_blocks_go(optimised):
    ir = optimised("int f(int a) { int on = 0; if (a) goto x; x: if (on) g(1); else {} return a; }")
    assert len(ir.functions["f"].blocks) == 1 and not ir.callees()


def test_a_branch_to_the_unreachable_goes(optimised):
    assert not optimised("int f(int a) { if (a < 0) __builtin_unreachable(); return a; }").count(
        "branch"
    )


def test_an_endless_loop_stays(optimised):
    ir = optimised(
        "static void spin(int a) { if (a) for (;;); } int f(int a) { spin(a); return 1; }"
    )
    assert ir.count("branch") == ir.count("jump") == 1


def test_a_computed_goto_to_one_label_is_a_jump(optimised):
    ir = optimised("int f(void) { void *p = &&b, *q = &&a; goto *p; a: g(1); b: return h(2); }")
    assert ir.callees() == ["h"] and not ir.count("jump_indirect")


@pytest.mark.parametrize(
    ("body", "branches"),
    [
        ("int ok = g(a) && h(b); if (ok) k(1);", 2),
        ("int ok = 0; if (a) { g(1); ok = 1; } if (ok) h(1); else k(1);", 1),
        ("if (a > 5) g(1); else h(1); if (a > 5) k(1);", 1),
        ("if (a < b) { g(1); if (b <= a) h(1); }", 1),
        ("if (a > 5) { g(1); if (a != 3) h(1); }", 1),
        ("if (a < b) { g(1); if ((unsigned)a < (unsigned)b) h(1); }", 2),
        ("if (a > 5) { g(1); if (a > 6) h(1); }", 2),
        ("if (x < y) g(1); else if (x >= y) h(1);", 2),
        ("for (int on = 1; on;) { if (g(a)) on = 0; else h(b); }", 1),
    ],
)
def test_threading(optimised, body, branches):
    ir = optimised(f"void f(int a, int b, double x, double y) {{ {body} }}")
    assert ir.count("branch") == branches


@pytest.mark.parametrize("loop", ["for (;;)", "for (; *p; p++)"])
def test_a_state_machine_needs_no_switch(optimised, loop):
    cases = " ".join(
        f"case {n}: state = g(*p) ? {(n + 1) % 6} : {n // 2}; break;" for n in range(6)
    )
    source = (
        f"int f(char *p) {{ int state = 0; {loop} switch (state) {{ {cases} }} return state; }}"
    )
    assert [optimised(source, level).count("switch") for level in ("-O2", "-Os")] == [0, 1]


def test_threading_copies_no_assembly(optimised):
    ir = optimised('void f(int a) { if (a) g(1); asm volatile("here:"); if (a) h(1); }')
    assert ir.count("assembly") == 1


@pytest.mark.parametrize(
    ("body", "selects"),
    [
        ("return a > b ? a + 2 : b;", 1),
        ("if (a & 1) b ^= 77; return g(b);", 1),
        ("return __builtin_expect(a > 9, 0) ? b : 4;", 0),
        ("return b ? a / b : 5;", 0),
        ("return p ? *p : 5;", 0),
        ("if (a) *p = b; return 0;", 0),
    ],
)
def test_selects_on_x86(optimised, body, selects):
    source = (
        f"int f(int a, int b, int *p) {{ int r = ({{ {body.replace('return', '')} }}); return r; }}"
    )
    assert optimised(source).count("select") == selects
    assert not optimised(source, "-fno-if-conversion").count("select")


def test_risc_v_branches_unless_arithmetic_does(optimised):
    ir = optimised(
        "int f(int a, int b) { return a ? b : 9; } int e(int a) { return a > 4 ? 8 : 7; }",
        machine=RV32,
    )
    assert (ir.count("branch"), ir.count("branch", "e")) == (1, 0)


@pytest.mark.parametrize(
    ("condition", "branches"),
    [
        ("c >= '0' && c <= '9'", 1),
        ("c < 10 || c > 20", 1),
        ("c == 4 || c == 5 || c == 6 || c == 7", 1),
        ("c == ' ' || c == 9 || c == 10 || c == 13 || c == 0", 2),
        ("c == 1 || c == 1000 || c == 100000", 3),
    ],
)
def test_chains_of_tests(optimised, condition, branches):
    assert optimised(f"void f(int c) {{ if ({condition}) g(1); }}").count("branch") == branches


def test_a_long_chain_becomes_a_jump_table(optimised):
    chain = " else ".join(f"if (c == {n}) *p = g(p[{n}]);" for n in range(8))
    source = f"void f(int c, int *p) {{ {chain} }}"
    assert optimised(source).count("switch") == 1
    assert not optimised(source, "-fno-jump-tables").count("switch")


def test_a_sparse_switch_has_a_table_only_for_speed(optimised):
    cases = " ".join(f"case {5 * n}: g(p[{n}]);" for n in range(8))
    source = f"void f(int c, int *p) {{ switch (c) {{ {cases} }} }}"
    assert [optimised(source, level).count("switch") for level in ("-O2", "-Os")] == [1, 0]


def test_a_switch_of_numbers_is_a_table_of_bytes(optimised):
    cases = " ".join(f"case {n + 3}: return {n * n - 9};" for n in range(7))
    ir = optimised(f"int f(int c) {{ switch (c) {{ {cases} }} return g(c); }}")
    assert [datum.pieces for datum in ir.module.data] == [
        [(0, bytes([247, 248, 251, 0, 7, 16, 27]))]
    ]
    assert ir.count("branch") == 1


@pytest.mark.parametrize(("flag", "loads"), [("-fno-pic", 1), ("-fpic", 0)])
def test_a_table_of_addresses_needs_fixed_ones(optimised, flag, loads):
    cases = " ".join(f'case {n}: return "n{n}";' for n in range(7))
    ir = optimised(f"char *f(int c) {{ switch (c) {{ {cases} }} return 0; }}", flag)
    assert ir.count("load") == loads


def test_tails_are_shared_for_size(optimised):
    arms = " ".join(f"if (k({n})) {{ *p = {n}; g({n}); h(*p); return 0; }}" for n in range(3))
    ir = optimised(f"int f(int *p) {{ {arms} return 1; }}", "-Os", machine=I386)
    assert sorted(ir.callees()) == ["g", "h", "k", "k", "k"] and ir.count("return") == 1


@pytest.mark.parametrize(
    ("body", "order"),
    [
        ("if (__builtin_expect(a, 0)) g(1); else h(1); k(1);", "h k g"),
        ("if (__builtin_expect(a, 1)) g(1); else h(1); k(1);", "g k h"),
        ("if (__builtin_expect(a || b, 0)) g(1); k(1);", "k g"),
        ("if (a) die(1); k(1);", "k die"),
        ("if (a) rare(); k(1);", "k rare"),
        ("do { if (a) rare(); } while (g(b)); k(1);", "g k rare"),
    ],
)
def test_the_likely_path_comes_first(optimised, body, order):
    assert optimised(f"int f(int a, int b) {{ {body} return 3; }}").callees() == order.split()


def test_frequencies_multiply_in_loops_and_come_back(optimised):
    blocks = (
        optimised("int f(void) { do do g(1); while (h(1)); while (k(1)); return 3; }")
        .functions["f"]
        .blocks
    )
    frequencies = [block.frequency for block in blocks]
    assert max(frequencies) == pytest.approx(100) and frequencies[-1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("return a ? g(a) : h(a);", 2),
        ("return g(a) + 1;", 0),
        ("int x[2] = {a}; return g((long)x);", 0),
        ("return g((long)__builtin_alloca(a));", 0),
        ("int setjmp(void *); setjmp(0); return g(a);", 0),
    ],
)
def test_tail_calls(optimised, body, count):
    source = f"int f(int a) {{ {body} }}"
    assert optimised(source).count("tail") == count
    assert not optimised(source, "-fno-optimize-sibling-calls").count("tail")


@pytest.mark.parametrize(
    ("body", "flag", "calls"),
    [
        ("return b ? f(b, a % b) : a;", "-O2", []),
        ("return a ? a * f(a - 1, b) : 1;", "-O2", []),
        ("return a ? b - f(a - 1, b) : 1;", "-O2", ["f"]),
        ("return a ? f(a - 1, (long)&b) : 1;", "-O2", ["f"]),
        ("return b ? f(b, a % b) : a;", "-fpic", ["f"]),
    ],
)
def test_recursion_becomes_a_loop(optimised, body, flag, calls):
    assert optimised(f"int f(int a, int b) {{ {body} }}", flag).callees() == calls
