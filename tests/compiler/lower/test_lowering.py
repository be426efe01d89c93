"""What the IR of a source must be like, beyond what a run can show."""

import sys

import pytest

from compiler.ir import ops
from compiler.ir.alias_classes import classes_meet
from compiler.ir.text import module_text
from compiler.ir.types import I8, I16, I32, SIZES
from tests.compiler.lower.support import module_of, values_of

TEXT_FORM = """\
local constant @.Lstring.1, size 3, align 1
    0: 'hi\\x00'

global data @s, size 8, align 8
    0: @.Lstring.1

global function @f(i32 %0) -> i32
    $n = slot 4, align 4
b0:
    store i32 $n, %0, align 4  ; line 2
    %1 = i32 load $n, align 4  ; line 3
    %2 = i32 greater %1, 1  ; line 3
    branch %2, b1, b2  ; line 3
b1:
    %3 = i64 load @s, align 8  ; line 3
    %4 = i32 call @g(i64 %3, ..., f64 0.5)  ; line 3
    jump b3  ; line 3
b2:
    %5 = i32 load $n, align 4  ; line 3
    %6 = i32 add no_wrap %5, 2  ; line 3
    jump b3  ; line 3
b3:
    %7 = i32 phi b1: %4, b2: %6  ; line 3
    return %7  ; line 3
"""


def test_text_form():
    text = (
        'char *s = "hi"; int g(char *, ...);\nint f(int n) {\nreturn n > 1 ? g(s, 0.5) : n + 2; }'
    )
    assert module_text(module_of(text, debug=True)) == TEXT_FORM


def stores_through_pointer(members, qualifier=""):
    text = f"struct s {{ {members} }}; void f({qualifier} struct s *p) {{ p->field = 1; }}"
    found = []
    for store in values_of(text, ops.STORE)[1:]:
        address = store.operands[0]
        found.append(
            (address.operands[1].number if address.op == ops.ADD else 0, store.memory_type)
        )
    return found


@pytest.mark.parametrize("qualifier", ["", "volatile"])
def test_a_bit_field_leaves_other_memory_locations_alone(qualifier):
    assert stores_through_pointer("char a; int field : 9; char b;", qualifier) == [(1, I16)]
    assert stores_through_pointer("int field : 17; char b;", qualifier) == [(0, I16), (2, I8)]
    assert stores_through_pointer("int field : 3; char : 0; int b : 3;", qualifier) == [(0, I8)]


def test_a_volatile_bit_field_is_reached_by_its_whole_unit():
    assert stores_through_pointer("int a; int b : 9, field : 3;", "volatile") == [(4, I32)]


def test_each_volatile_access_is_made_once():
    text = "volatile short v; int f(void) { v; (void)v; v++; return v = 0 * v; }"
    accesses = values_of(text, ops.LOAD, ops.STORE)
    assert [each.op == ops.STORE for each in accesses] == [False, False, False, True, False, True]
    assert all(each.flags & ops.VOLATILE and SIZES[each.memory_type] == 2 for each in accesses)


def test_only_signed_arithmetic_is_marked_as_not_wrapping():
    text = "int f(int a, unsigned b, char *p) { return (a + a) ^ (b + b) ^ *(p + a); }"
    assert [each.flags for each in values_of(text, ops.ADD)] == [ops.NO_SIGNED_WRAP, 0, 0]
    assert not any(each.flags for each in values_of(text, ops.ADD, signed_overflow_wraps=True))


def test_alias_classes():
    text = """int *i; unsigned *u; float *x; char *c; union { int a[2]; float b; } *mixed;
    int __attribute__((may_alias)) typedef any; struct { int m; } *s;
    void f(int n) { *i = *u = s->m = *x = *c = mixed->a[n] = mixed->b = *(any *)x = 0; }"""
    stores = values_of(text, ops.STORE, optimisation="2")[1:]
    *anything, real, member, unsigned, signed = [each.number for each in stores]
    assert anything == [0, 0, 0, 0]
    assert 0 != real != unsigned == signed != 0
    assert member != 0
    assert classes_meet(member, signed)
    assert not classes_meet(member, real)
    stores = values_of(text, ops.STORE, optimisation="2", strict_aliasing=False)
    assert not any(each.number for each in stores)


def test_conditions_become_branches():
    text = "void g(void); void f(int a, int b) { if (!(a || __builtin_expect(!!b, 0))) g(); }"
    branches = values_of(text, ops.BRANCH, ops.PHI, ops.EQUAL, ops.NOT_EQUAL)
    assert [(each.op, each.number) for each in branches] == [(ops.BRANCH, 0), (ops.BRANCH, -1)]


def test_what_only_dead_code_names_is_left_out():
    text = """int missing(char *); static inline int dead(void) { return missing("text"); }
    static int idle(void) { return 1; } int f(void) { if (0) return dead(); return 0; }"""
    assert {symbol.name for symbol in module_of(text).symbols} == {"idle", "f"}
    assert {symbol.name for symbol in module_of(text, optimisation="1").symbols} == {"f"}


def test_statements_share_the_room_for_results():
    text = "struct s { int a[99]; } g(void), v; void f(void) { v = g(); v = g(); g(); }"
    assert len(module_of(text).functions[0].slots) == 1


def test_computed_gotos_have_few_edges():
    steps = "".join(f"l{n}: p = &&l{n}; goto *q;" for n in range(50))
    blocks = module_of(f"void f(void *p, void *q) {{ {steps} }}").functions[0].blocks
    assert sum(len(block.successors) for block in blocks) == 101


@pytest.mark.parametrize(
    ("start", "step", "end"),
    [("a = a", link, ";") for link in (" + a", " == 0", " && a", " * 2 - 1L", " ? 1 : a", ", a")]
    + [("if (a", link, ");") for link in (" == 0", " && a || a")]
    + [("", "if (a) a--; else ", ";")],
)
def test_long_chains_need_no_recursion(start, step, end, monkeypatch):
    limit = sys.getrecursionlimit()
    monkeypatch.setattr("compiler.pipeline._RECURSION_LIMIT", 0)
    sys.setrecursionlimit(400)
    try:
        assert values_of(f"void f(int a) {{ {start}{step * 500}{end} }}", ops.RETURN)
    finally:
        sys.setrecursionlimit(limit)
