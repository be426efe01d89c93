"""What the passes on loops do to the IR, and what they must leave."""

import pytest

from compiler.ir import ops
from compiler.ir.dominance import Dominators
from compiler.ir.loops import Loops
from tests.compiler.optimise import random_loops
from tests.compiler.optimise.flow_text import Optimised
from tests.compiler.support import MACHINES, RV32, compile_and_run

PRELUDE = "struct S { int a, b, c; }; int total, first[99], second[99]; void g(int);"
PARAMETERS = "int *v, int *w, float *x, char *c, struct S *s, int a, int b, int n"
FOR = "for (int i = 0; i < n; i++)"


@pytest.fixture
def optimised(tmp_path, monkeypatch):
    def make(body, *flags, **more):
        source = f"{PRELUDE} void f({PARAMETERS}) {{ {body} }}"
        return Optimised(tmp_path, monkeypatch, source, *flags, **more)

    return make


def forest_of(ir):
    return Loops(Dominators(ir.functions["f"]))


def in_loops(ir):
    blocks = [block for loop in forest_of(ir).loops for block in loop.own_blocks]
    return [value.op for block in blocks for value in block.values]


def test_loops_nest(optimised):
    forest = forest_of(optimised(f"{FOR} {{ {FOR} {FOR} g(1); {FOR} g(2); }} {FOR} g(3);"))
    assert sorted(loop.depth for loop in forest.loops) == [1, 1, 2, 2, 3] and forest.is_reducible
    for loop in forest.loops:
        assert loop.parent is None or (loop.parent.holds(loop) and not loop.holds(loop.parent))
        assert all(forest.dominators.dominates(loop.header, b) for b in forest.blocks_of(loop))


def test_a_cycle_with_two_ways_in_is_no_loop(optimised):
    forest = forest_of(optimised("if (a) goto two; one: g(1); two: g(2); if (*v) goto one;"))
    assert not forest.loops and not forest.is_reducible


def test_a_loop_tests_last(optimised):
    (loop,) = forest_of(optimised("while (*v) g(1);")).loops
    assert len(loop.own_blocks) == 1


def test_the_product_leaves_the_loop_in_licm(optimised):
    ir = optimised(f"{FOR} v[i] = a * b + i;")
    for name, is_inside in [("rotate", True), ("licm", False)]:
        block = next(text for text in ir.after[name, "f"].split("\nb") if "multiply" in text)
        assert ("store" in block) == is_inside


@pytest.mark.parametrize(
    ("body", "op"),
    [
        (f"{FOR} v[i] = a / b + i;", ops.DIVIDE),
        (f"{FOR} x[i] = *v + i;", ops.LOAD),
        (f"{FOR} if (i & a) x[i] = total;", ops.LOAD),
        ("for (int i = 0; i < s->c; i++) if (i & a) x[i] = s->b;", ops.LOAD),
        (f"{FOR} *v += x[i];", ops.STORE),
        (f"*v = 0; {FOR} if (x[i] > 1) ++*v;", ops.STORE),
        (f"{FOR} v[i] = w[i + 1] + w[4 * i];", ops.EXTEND_SIGNED),
        ("for (unsigned i = a; i < (unsigned)n; i++) v[i] = i;", ops.EXTEND),
        (f"{FOR} v[i * a] = 1;", ops.MULTIPLY),
        ("for (long i = 0; i < n; i++) v[i] = i * 12345 >> 9;", ops.MULTIPLY),
    ],
)
def test_what_leaves_the_loop(optimised, body, op):
    found = in_loops(optimised(body))
    assert found and op not in found


@pytest.mark.parametrize(
    ("body", "op"),
    [
        (f"{FOR} if (v[i]) w[i] = a / b;", ops.DIVIDE),
        (f"{FOR} {{ g(i); v[i] = a / b; }}", ops.DIVIDE),
        (f"{FOR} if (i & a) x[i] = *v;", ops.LOAD),
        (f"{FOR} w[i] = *v + i;", ops.LOAD),
        (f"{FOR} g(total);", ops.LOAD),
        ("while (*(volatile int *)v);", ops.LOAD),
        ("for (int i = 0; i < s->a; i++) if (i & a) x[i] = s->c;", ops.LOAD),
        (f"{FOR} if (x[i] > 1) total++;", ops.STORE),
        (f"{FOR} *v += w[i];", ops.STORE),
        (f"{FOR} {{ total = i; g(0); }}", ops.STORE),
        (f"{FOR} *(volatile int *)v = i;", ops.STORE),
        ("for (unsigned i = a; i != b; i++) v[i] = i;", ops.EXTEND),
        ("for (unsigned i = 0; i <= (unsigned)n; i++);", ops.BRANCH),
        ("for (unsigned i = a; i != b; i += 2);", ops.BRANCH),
    ],
)
def test_what_stays_in_the_loop(optimised, body, op):
    assert op in in_loops(optimised(body))


def test_a_counter_that_may_wrap_is_not_widened(optimised):
    body = "for (int i = a; i != b; i++) c[i] = i;"
    assert ops.EXTEND_SIGNED in in_loops(optimised(body, "-fwrapv"))


def test_rv32_steps_pointers_and_drops_the_counter(optimised):
    found = in_loops(optimised(f"{FOR} v[i] = w[i] ^ 123456;", machine=RV32))
    assert found.count(ops.PHI) == 2 and ops.SHIFT_LEFT not in found and ops.COPY not in found


def test_x86_indexes_with_one_counter(optimised):
    assert in_loops(optimised(f"{FOR} v[i] = w[i] + x[i];")).count(ops.PHI) == 1


@pytest.mark.parametrize(
    "body",
    [
        f"{FOR};",
        f"{FOR} a += b; *v = a;",
        "for (int i = 0; i < 4; i++) v[i] += i;",
        "for (int i = 9; i >= 3; i -= 3) g(i);",
    ],
)
def test_no_loop_is_left(optimised, body):
    assert not in_loops(optimised(body))


@pytest.mark.parametrize(
    ("body", "callees"),
    [
        (f"{FOR} v[i] = 0;", ["memset"]),
        ("for (unsigned i = 0; i < (unsigned)n; i++) c[i] = a;", ["memset"]),
        ("while (n--) *v++ = -1;", ["memset"]),
        (f"{FOR} first[i] = second[i];", ["memcpy"]),
        (f"{FOR} v[i] = v[i + 1];", ["memmove"]),
        ("for (int i = n; i > 0; i--) v[i] = v[i - 1];", ["memmove"]),
        (f"{FOR} v[i] = 1;", []),
        (f"{FOR} v[2 * i] = 0;", []),
        (f"{FOR} v[i] = w[i];", []),
        (f"{FOR} v[i + 1] = v[i];", []),
        (f"{FOR} x[i] = -0.0;", []),
        (f"{FOR} ((volatile int *)v)[i] = 0;", []),
    ],
)
def test_filling_and_copying(optimised, body, callees):
    assert optimised(body).callees() == callees


@pytest.mark.parametrize("flag", ["-ffreestanding", "-fno-builtin"])
def test_no_library_call_is_made_up_without_the_library(optimised, flag):
    assert not optimised(f"{FOR} v[i] = 0;", flag).callees()


def test_memset_does_not_call_itself(tmp_path, monkeypatch):
    source = "void *memset(char *p, int c, unsigned long n) { while (n--) p[n] = c; return p; }"
    assert not Optimised(tmp_path, monkeypatch, source).callees("memset")


EDGES = """
#define KEEP __attribute__((noinline))
int numbers[8] = {1, 2, 3, 4, 5, 0};
/* The end pointer would wrap round to the second element. */
KEEP int search(int *p, unsigned long n) {
    int sum = 0;
    for (unsigned long i = 0; i < n; i++) { if (!p[i]) break; sum += p[i]; }
    return sum;
}
KEEP int wraps(int *p, unsigned i, unsigned end) {
    int sum = 0;
    for (; i != end; i++) sum += p[i + 2];
    return sum;
}
KEEP int once(int *p, int i, int n) { int sum = 0; do sum += p[i]; while (++i < n); return sum; }
KEEP int swaps(int a, int b, int n) { while (n--) { int t = a; a = b; b = t; } return a * 10 + b; }
KEEP int never(int *p, int d, int n) { int s = 0; while (n--) s += *p + 7 / d; return s; }
KEEP int last(int i, int n) { for (; i < n; i += 3); return i; }
int main(void) {
    if (search(numbers, -1ul / 4 + 2) != 15 || wraps(numbers, -2, 2) != 10) return 1;
    if (once(numbers, 3, 0) != 4 || swaps(1, 2, 3) != 21 || never(0, 0, 0)) return 2;
    return last(-2000000000, 2000000000) != 2000000002 || last(5, 5) != 5;
}
"""


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_the_edges_of_counting(machine, tmp_path):
    assert compile_and_run(machine, tmp_path, EDGES, "-O2").status == 0


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_random_loops(machine, tmp_path):
    text = random_loops.program(MACHINES.index(machine))
    assert random_loops.difference(machine, tmp_path, text, "-O2") is None
