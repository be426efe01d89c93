"""Which loads, stores and expressions are shared or dropped, and which must stay."""

import pytest

from tests.compiler.optimise.flow_text import Optimised
from tests.compiler.support import RV32

PRELUDE = """
struct S { int a, b; char text[8]; int *p; }; struct T { int a; float x; int c; };
union U { int i; float x; }; typedef float __attribute__((may_alias)) Any;
int one, two, table[9]; extern int same __attribute__((alias("one")));
static int hidden, shown; int *show(void) { hidden++; return &shown; }
const int fixed[4] = {1, 2, 3, 4};
void g(void), take(void *); int pure(int) __attribute__((pure)), calm(int) __attribute__((const));
"""
PARAMETERS = """int *p, int *q, float *x, char *c, struct S *s, struct S *r, struct T *t,
    union U *u, Any *any, volatile int *v, int *restrict own, int i, int j"""


@pytest.fixture
def optimised(tmp_path, monkeypatch):
    def make(body, *flags, **more):
        source = f"{PRELUDE} int f({PARAMETERS}) {{ {body} }}"
        return Optimised(tmp_path, monkeypatch, source, *flags, **more)

    return make


def loads_around(optimised, place, between, *flags):
    body = f"int local[9]; local[j] = i; int old = {place}; {between}; return old - {place};"
    return optimised(body, *flags).count("load")


@pytest.mark.parametrize(
    ("place", "between"),
    [
        ("*p", "*x = 1"),
        ("p[0]", "p[1] = 1"),
        ("p[i]", "p[i + 1] = 1"),
        ("one", "two = 1"),
        ("one", "table[i] = 1"),
        ("hidden", "*c = 1"),
        ("s->a", "r->b = 1"),
        ("s->a", "r->text[i] = 1"),
        ("s->b", "t->c = 1"),
        ("local[i]", "g(); *c = 1"),
        ("fixed[i]", "g(); *c = 1"),
        ("*own", "*p = 1"),
        ("*p", "own[i] = 1"),
        ("*p", "*x = pure(i)"),
        ("*p", "if (i) *x = 1; else x[1] = 2"),
        ("*p", "while (i--) *x *= 2"),
    ],
)
def test_a_load_is_not_repeated(optimised, place, between):
    assert loads_around(optimised, place, between) == between.count("*=")


@pytest.mark.parametrize(
    ("place", "between"),
    [
        ("*p", "*q = 1"),
        ("*p", "*c = 1"),
        ("*p", "*any = 1"),
        ("*p", "u->x = 1"),
        ("*p", "s->b = 1"),
        ("*p", "g()"),
        ("*p", "((short *)p)[1] = 1"),
        ("*p", 'asm volatile("" ::: "memory")'),
        ("*p", "__atomic_thread_fence(__ATOMIC_SEQ_CST)"),
        ("*p", "for (; i; i--) q[i] = i"),
        ("*v", ""),
        ("p[i]", "p[j] = 1"),
        ("one", "same = 1"),
        ("one", "*p = 1"),
        ("shown", "*p = 1"),
        ("hidden", "g()"),
        ("s->a", "r->a = 1"),
        ("s->a", "t->a = 1"),
        ("t->c", "s->text[i] = 1"),
        ("s->b", "(&r->a)[i] = 1"),
        ("local[i]", "take(local)"),
        ("local[i]", "*(j > 3 ? local : p) = 1"),
        ("*own", "*(j > 3 ? own : p) = 1"),
    ],
)
def test_a_load_of_what_may_have_changed_stays(optimised, place, between):
    assert loads_around(optimised, place, between) == 2


def test_types_say_nothing_without_strict_aliasing(optimised):
    assert loads_around(optimised, "s->a", "t->x = 1", "-fno-strict-aliasing") == 2


def test_what_each_path_stored_meets_in_a_phi(optimised):
    ir = optimised("if (i) { g(); *p = i; } else { take(0); *p = j; } return *p;")
    assert not ir.count("load")


def test_a_stored_char_is_extended_as_the_load_would(optimised):
    ir = optimised("*c = i; return *(signed char *)c;")
    assert not ir.count("load") and ir.count("extend_signed") == 1


def test_a_load_moves_to_the_one_path_that_lacks_it(optimised):
    ir = optimised("int sum = *p; if (sum > i) g(); return sum * *p;")
    with_call = next(block for block in ir["f"].split("\nb") if "call" in block)
    assert ir.count("load") == 2 and "load" in with_call


def test_expressions_are_shared_in_either_order(optimised):
    assert optimised("*p = i * j; if (*q) return j * i; return 0;").count("multiply") == 1


def test_only_calls_that_read_nothing_are_shared(optimised):
    ir = optimised("int a = calm(i) + pure(i); *p = 1; return a + calm(i) + pure(i);")
    assert sorted(ir.callees()) == ["calm", "pure", "pure"]


@pytest.mark.parametrize(
    ("body", "stores"),
    [
        ("*p = 1; *p = 2;", 1),
        ("*p = 1; if (i) { *x = 0; *p = 2; } else { *p = 3; g(); }", 3),
        ("int a[2]; take(a); a[1] = 1;", 0),
        ("*p = 1; *p = *q + 2;", 2),
        ("*p = 1; g(); *p = 2;", 2),
        ("*p = 1; *p = pure(i);", 2),
        ("*p = 1; if (i) *p = 2;", 2),
        ("*p = 1; *(char *)p = 2;", 2),
        ("*v = 1; *v = 2;", 2),
        ("*p = 1; while (*v); *p = 2;", 2),
    ],
)
def test_dead_stores(optimised, body, stores):
    assert optimised(body + " return 0;").count("store") == stores


def test_a_value_sinks_to_the_path_that_needs_it(optimised):
    entry = optimised("int product = i * j; if (*p) return product; return 0;")["f"].split("\nb")[1]
    assert "branch" in entry and "multiply" not in entry


def test_a_load_does_not_sink_past_a_store(optimised):
    entry = optimised("int old = *p; *q = 1; if (i) return old * j; return 0;")["f"].split("\nb")[1]
    assert entry.index("load") < entry.index("store")


def test_a_costly_constant_is_made_once(optimised):
    ir = optimised("*p = i ^ 123456; return j + 123456;", machine=RV32)
    assert ir.count("123456") == 1


def test_a_load_does_not_move_above_the_phi_that_is_its_address(optimised):
    """`at` lives in memory, so the same sweep makes that phi."""
    loop = "for (at = p; *at; at++) { if (*at == 1) at++; else if (*at == i) break; }"
    ir = optimised(f"int *at; take(&at); {loop} return at - p;")
    assert "undefined" not in ir["f"]


@pytest.mark.parametrize(("statement", "slots"), [("B b = make(0);", 1), ("B b; b = make(&b);", 2)])
def test_only_a_new_variable_receives_a_result_directly(optimised, statement, slots):
    body = f"typedef struct {{ int a[20]; }} B; B make(B *); {statement} take(&b); return 0;"
    assert len(optimised(body).functions["f"].slots) == slots
