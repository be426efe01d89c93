"""Slots becoming values: `mem2reg`, `sroa` and `dce`."""

from functools import partial

import pytest

from compiler.ir import ops
from compiler.ir.builder import Builder, constant
from compiler.ir.model import GLOBAL, Block, Function, Symbol
from compiler.ir.types import I32, I64, Passed, Signature
from compiler.ir.verify import verify_function
from compiler.optimise.tools.ssa import SsaBuilder, Variable
from tests.compiler import cross_calls
from tests.compiler.fitting.support import assert_passes
from tests.compiler.optimise.flow_text import Optimised
from tests.compiler.support import MACHINES

HEAD = """int g(int), keep(void *), setjmp(void *);
void *memcpy(void *, const void *, unsigned long);
typedef struct { int x, y; char c; } P;"""


@pytest.fixture
def optimised(tmp_path, monkeypatch):
    make = partial(Optimised, tmp_path, monkeypatch)
    return lambda source, *flags, **more: make(HEAD + source, *flags, **more)


@pytest.mark.parametrize(
    "body",
    [
        "int s = 0; while (a--) s += g(s); return s;",
        "int *p = &a, **q = &p; **q += g(1); return a;",
        "P r = *p, s; r.x += a; s = r; *p = s; return s.y;",
        "P r = {0}; while (a--) r.y += g(r.x); return r.y;",
        "int v[3] = {a, 2}; v[2] = g(v[0]); return v[1] + v[2];",
        "int v[4], s = 0; for (int i = 0; i < 2; i++) v[i] = g(i); return v[0] - v[1] + s;",
        "union { float f; int i; short h[2]; } u; u.f = a; u.h[1] ^= 1; return u.i;",
        "double d = a; long long n; memcpy(&n, &d, 8); return n >> 32;",
        "struct { unsigned a : 3, b : 11; } s = {0}; s.b = a; s.a++; return s.a + s.b;",
        "int unread[100]; unread[a] = g(a); return 0;",
    ],
)
def test_no_slot_is_left(optimised, body):
    assert not optimised(f"int f(int a, P *p) {{ {{ {body} }} }}").functions["f"].slots


@pytest.mark.parametrize(
    "body",
    [
        "volatile int v = a; return v;",
        "volatile int v[2]; v[0] = 1; return 0;",
        "int v = a; keep(&v); return v;",
        "P r = {a}; keep(&r.y); return r.x;",
        "int v[4] = {1, 2, a}; return v[a];",
        "int v = 1; if (setjmp(0)) return v; v = 2; return g(0);",
    ],
)
def test_a_slot_stays(optimised, body):
    assert optimised(f"int f(int a) {{ {body} }}").functions["f"].slots


def test_small_aggregates_are_passed_without_memory(optimised):
    source = "P next(P); P f(P p) { p.x++; p = next(p); p.c = 1; return p; }"
    assert not optimised(source).functions["f"].slots


@pytest.mark.parametrize("name", ["x86-64", "rv32gc-ilp32d"])
def test_they_travel_where_gcc_has_them(name, tmp_path):
    assert not cross_calls.faults(cross_calls.MACHINES[name], tmp_path, 7, 12, "2")


def test_a_cycle_of_phis_that_nothing_reads_goes(optimised):
    ir = optimised("void f(void) { int a = 0, b = 1; while (g(0)) { a += b; b ^= a; } }")
    assert not ir.count("phi")


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_split_aggregates_keep_all_their_bytes(machine, tmp_path):
    text = """
    typedef struct { signed char c; int n; short h[3]; double d; } S;
    __attribute__((noinline)) S step(S s, int count) {
        while (count--) s.n += s.c, s.d *= 2;
        return s;
    }
    __attribute__((noinline)) void through(unsigned char *to, unsigned char *from) {
        S s;
        __builtin_memcpy(&s, from, sizeof s);
        s.n++;
        __builtin_memcpy(to, &s, sizeof s);
    }
    int main(void) {
        S s = {-2, 10, {1, 2, 3}, 1.5};
        for (int i = 0; i < 3; i++) s.n++, s = step(s, i);
        CHECK(s.n == 7 && s.d == 12 && s.h[2] == 3);
        unsigned char a[sizeof s + 1], b[sizeof s + 1];
        for (int i = 0; i < sizeof a; i++) a[i] = i;
        through(b + 1, a + 1);
        for (int i = 1; i < sizeof a; i++) CHECK(b[i] == i + (i == 5));
        return 0;
    }"""
    assert_passes(machine, tmp_path, text, "-O2")


def cases_that_fall_through(count):
    """Each has a branch of its own. Gives the function, and each case's three blocks."""
    function = Function(Symbol("f", GLOBAL, True), Signature(Passed(I32), [], False, 0))
    code, heads = Builder(function, I64), [Block() for _ in range(count)]
    condition = code.add(ops.COPY, I32, [constant(I32, 1)])
    code.end(ops.JUMP_INDIRECT, [constant(I64, 0)], heads[:])
    pairs = []
    for head in heads:
        head.symbol, arm, join = function.symbol, Block(), Block()
        code.enter(head)
        code.branch(condition, arm, join, 0)
        code.enter(arm)
        code.enter(join)
        pairs.append((head, arm, join))
    code.end(ops.RETURN, [], [])
    return function, pairs


def test_short_lives_on_a_ladder_do_not_cost_all_its_rungs():
    """Each block leads to the next two, so each one's iterated frontier is all that follow it."""
    function = Function(Symbol("f", GLOBAL, True), Signature(Passed(I32), [], False, 0))
    code, rungs = Builder(function, I64), [Block() for _ in range(2000)]
    code.end(ops.BRANCH, [constant(I32, 1)], rungs[:2])
    for place, rung in enumerate(rungs):
        code.enter(rung)
        code.end(ops.BRANCH, [constant(I32, 1)], rungs[place + 1 : place + 3])
    builder = SsaBuilder(function, 400 * len(rungs))
    for first, second, join in zip(rungs, rungs[1:], rungs[2:], strict=False):
        variable = Variable(I32)
        variable.define(first, constant(I32, 1))
        variable.define(second, constant(I32, 2))
        read = variable.read(join)
        assert builder.resolve(variable)
        assert [each.number for each in read.replacement.operands] == [1, 2]


def test_a_variable_costs_only_as_much_as_its_own_part_of_the_function():
    function, cases = cases_that_fall_through(2000)
    builder = SsaBuilder(function, 12 * len(cases))
    for head, arm, join in cases:
        variable = Variable(I32)
        variable.define(head, constant(I32, 1))
        variable.define(arm, constant(I32, 2))
        read = variable.read(join)
        assert builder.resolve(variable)
        assert sorted(each.number for each in read.replacement.operands) == [1, 2]
    builder.finish()
    verify_function(function, I64)
    assert sum(value.op == ops.PHI for block in function.blocks for value in block.values) == 2000
