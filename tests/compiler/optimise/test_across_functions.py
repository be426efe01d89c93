"""Inlining, and what else the optimiser learns from looking at a whole unit."""

from functools import partial

import pytest

from tests.compiler.optimise.flow_text import Optimised

LONG = " ".join(f"x = x * {n} ^ p[{n}];" for n in range(3, 103, 2))
MIDDLING = " ".join(f"x = x * {n} ^ p[{n}];" for n in range(3, 23, 2))
PLACES = " ".join(f"case {n}: return t + {n % 3};" for n in range(6))
TWICE = "int f(int x) { return g(x) + g(x + 1); }"
NO_INLINE = "static __attribute__((noinline))"


@pytest.fixture
def optimised(tmp_path, monkeypatch):
    make = partial(Optimised, tmp_path, monkeypatch)
    return lambda source, *flags: make("extern int p[], h(int);" + source, *flags)


@pytest.mark.parametrize(
    ("head", "body", "flags", "is_inlined"),
    [
        ("", "", "-O2", True),
        ("", "", "-Os", True),
        ("", "", "-fno-inline", False),
        ("", "", "-fpic", False),
        ("", "", "-fpic -fno-semantic-interposition", True),
        ("", "", "-fpic -fvisibility=hidden", True),
        ("__attribute__((weak))", "", "-O2", False),
        ("__attribute__((noinline))", "", "-O2", False),
        ('__attribute__((section(".fast")))', "", "-O2", False),
        ("static", MIDDLING, "-O2", False),
        ("static inline", MIDDLING, "-O2", True),
        ("static inline", MIDDLING, "-Os", False),
        ("static inline __attribute__((always_inline))", LONG, "-Os -fno-inline", True),
        ("extern inline __attribute__((gnu_inline))", "", "-fpic", True),
        ("static", "h((long)__builtin_alloca(x));", "-O2", False),
        ("static", "int setjmp(void *); setjmp(p);", "-O2", False),
        ("static", "h((long)&&a); goto *(void *)(long)x; a:;", "-O2", False),
        ("static", "x += (long)__builtin_return_address(0);", "-O2", False),
        ("static", "char room[4000]; h((long)room);", "-O2", False),
        ("static", 'asm volatile("once: nop");', "-O2", False),
        ("static", 'asm volatile("1: nop");', "-O2", True),
    ],
)
def test_which_calls_are_inlined(optimised, head, body, flags, is_inlined):
    ir = optimised(f"{head} int g(int x) {{ {body} return x + 3; }} {TWICE}", *flags.split())
    assert ("g" not in ir.callees()) == is_inlined


def test_a_static_function_that_is_called_once_moves(optimised):
    source = f"static int g(int x) {{ {LONG} return x; }} int f(int x) {{ return g(x); }}"
    assert list(optimised(source, "-Os").functions) == ["f"]
    assert optimised(source + "void *other = g;", "-Os").callees() == ["g"]


def test_constant_arguments_and_loops_count(optimised):
    chosen = f"int g(int on, int x) {{ if (on) {{ {LONG} }} return x; }}"
    assert optimised(chosen + "int f(int x) { return g(0, x) + g(1, x); }").callees() == ["g"]
    looped = f"int g(int x) {{ {MIDDLING} return x; }}"
    assert optimised(
        looped + "int f(int x) { do x = g(x); while (h(x)); return g(x); }"
    ).callees() == ["h", "g"]


def test_a_call_that_disagrees_with_its_callee_stays(optimised):
    ir = optimised("int g(); int f(void) { return g(1.5) + g(); } int g(x) int x; { return x; }")
    assert ir.callees() == ["g", "g"]


def test_a_function_that_is_passed_to_an_inlined_one_is_inlined(optimised):
    twice = "static int twice(int (*step)(int), int x) { return step(step(x)); }"
    ir = optimised(
        f"{twice} int g(int x) {{ return h(x); }} int f(int x) {{ return twice(g, x); }}"
    )
    assert ir.callees() == ["h", "h"]


def test_a_long_chain_of_callees_is_inlined_in_pieces(optimised):
    links = [f"static int g{n + 1}(int x) {{ return h(g{n}(x) + {n}); }}" for n in range(100)]
    source = f"int g0(int); {' '.join(links)} int f(int x) {{ return g100(x); }}"
    assert 4 < len(optimised(source).functions) < 12


def test_mutual_recursion_ends(optimised):
    forced = "static inline __attribute__((always_inline)) int"
    pair = f"{forced} e(int); {forced} g(int x) {{ return x ? h(e(x - 1)) : 0; }}"
    assert "h" in optimised(f"{pair} {forced} e(int x) {{ return h(g(x)); }} {TWICE}").callees()


@pytest.mark.parametrize(
    ("body", "reads", "writes"),
    [
        ("int a[2] = {x, 2}; return a[x & 1];", False, False),
        ("return p[x];", True, False),
        ("return *(volatile int *)p;", True, True),
        ("return p[0] = x;", True, True),
        ("return h(x);", True, True),
        ("while (x & 1) x *= 3; return x;", True, True),
    ],
)
def test_facts_from_a_body(optimised, body, reads, writes):
    source = f"int g(int x) {{ {body} }}"
    symbol = optimised(source).functions["g"].symbol
    assert (symbol.reads_memory, symbol.writes_memory) == (reads, writes)
    assert optimised(source, "-fpic").functions["g"].symbol.writes_memory


@pytest.mark.parametrize("attribute", ["const", "pure"])
def test_an_unused_call_without_effect_goes(optimised, attribute):
    assert not optimised(
        f"int g(int) __attribute__(({attribute})); void f(void) {{ g(1); }}"
    ).callees()


def test_nothing_follows_a_call_that_cannot_return(optimised):
    ir = optimised(f"{NO_INLINE} void g(void) {{ for (;;) h(1); }} void f(void) {{ g(); h(2); }}")
    assert ir.callees() == ["g"]


@pytest.mark.parametrize(
    ("more", "loads"),
    [
        ("", 0),
        ("void e(int i) { t[i] = 1; }", 1),
        ("int *e(void) { return t + 1; }", 1),
        ("int *q = t;", 1),
        (f"int *e(int c) {{ switch (c) {{ {PLACES} }} return 0; }}", 1),
        ('extern int u[2] __attribute__((alias("t")));', 1),
    ],
)
def test_a_static_that_is_never_written_is_constant(optimised, more, loads):
    source = "static int t[2] = {4, 5}; int f(void) { return t[1]; }"
    assert optimised(source + more, "-fno-pie").count("load") == loads


@pytest.mark.parametrize(
    ("kind", "stores"), [("", 0), ("volatile", 1), ("__attribute__((used))", 1)]
)
def test_a_static_that_is_never_read_goes(optimised, kind, stores):
    assert optimised(f"static {kind} int t; void f(int x) {{ t = x; }}").count("store") == stores


@pytest.mark.parametrize(("more", "count"), [("", 1), ("void *e(void) { return g; }", 3)])
def test_needless_parameters_go(optimised, more, count):
    callee = f"{NO_INLINE} int g(int unused, int same, int x) {{ return h(same + x); }}"
    ir = optimised(f"{callee} int f(int x) {{ return g(x, 7, 1) + g(2, 7, x); }} {more}")
    assert len(ir.functions["g"].parameters) == count
