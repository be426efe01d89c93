"""Reductions that only a running program shows to be right."""

import itertools
from random import Random

import pytest

from tests.compiler.sema import generators
from tests.compiler.support import MACHINES, compile_and_run

each_machine = pytest.mark.parametrize("machine", MACHINES, ids=str)
RANGES = {"signed char": (-128, 127), "unsigned": (0, 2**32 - 1), "int": (-(2**31), 2**31 - 1)}
RANGES |= {"long long": (-(2**63), 2**63 - 1), "unsigned long long": (0, 2**64 - 1)}
OPERATIONS = {"add": int.__add__, "sub": int.__sub__, "mul": int.__mul__}


def assert_all_hold(machine, folder, top, checks):
    """Each is a block that sets `holds`. The program prints the numbers of those that fail."""
    body = "".join(
        f'{{ int holds; {check} if (!holds) printf("%d ", {number}); }}\n'
        for number, check in enumerate(checks)
    )
    text = f"#include <stdio.h>\n#include <string.h>\n{top}\nint main(void) {{\n{body}}}\n"
    result = compile_and_run(machine, folder, text, "-w", "-static")
    assert [checks[int(number)] for number in result.stdout.split()] == []
    assert result.status == 0


@each_machine
def test_overflow_between_any_types(machine, tmp_path):
    random, checks = Random(1), []
    for *types, name in random.sample(list(itertools.product(*[RANGES] * 3, OPERATIONS)), 90):
        left, right = (random.choice([*RANGES[t], 0, 1, 3, RANGES[t][1] // 2]) for t in types[:2])
        exact, (low, high) = OPERATIONS[name](left, right), RANGES[types[2]]
        checks.append(
            f"{types[0]} a = {left % 2**64}u; {types[1]} b = {right % 2**64}u; {types[2]} r;"
            f" holds = __builtin_{name}_overflow(a, b, &r) == {int(not low <= exact <= high)}"
            f" && r == ({types[2]}){exact % 2**64}u;"
        )
    assert_all_hold(machine, tmp_path, "", checks)


@each_machine
def test_automatic_objects_start_as_static_ones_do(machine, tmp_path):
    checks = []
    for number, line in enumerate(generators.initialisers(Random(2)).splitlines()):
        name, start = f"v{number}", line.partition(" = ")[2]
        same = f"holds = !memcmp(&copy, &{name}, sizeof copy);"
        checks.append(f"static {line} __typeof__({name}) copy = {start} {same}")
    assert_all_hold(machine, tmp_path, "", checks)


@each_machine
def test_atomics_of_any_size(machine, tmp_path):
    top = """#include <stdatomic.h>
        typedef struct { char c[3]; } odd; typedef struct { int n[5]; } big;"""
    checks = [
        "_Atomic long double x = 1; x += 2; holds = x++ == 3 && --x == 3 && (x = 5) == 5;",
        "_Atomic odd a = (odd){{1, 2, 3}}, b; b = a; odd c = b; holds = c.c[2] == 3;",
        "_Atomic big a; big b = {{1}}, c = {{2}}; atomic_store(&a, b);"
        " holds = atomic_exchange(&a, c).n[0] == 1 && atomic_load(&a).n[0] == 2;",
        "big b = {{1}}, c = {{2}}; _Atomic big a = b; big wanted = c;"
        " holds = !atomic_compare_exchange_strong(&a, &wanted, c) && wanted.n[0] == 1"
        " && atomic_compare_exchange_strong(&a, &wanted, c) && atomic_load(&a).n[0] == 2;",
        "int n[3], *_Atomic p = n; atomic_fetch_add(&p, 2); holds = p == n + 2;",
    ]
    assert_all_hold(machine, tmp_path, top, checks)


@each_machine
def test_type_generic_mathematics(machine, tmp_path):
    checks = [
        "holds = sqrt(16) == 4 && sizeof sqrt(16) == 8 && sizeof sqrt(1.f) == 4;",
        "holds = pow(2.f, 3) == 8 && sizeof pow(2.f, 3) == 8 && sizeof pow(2.f, 3.f) == 4;",
    ]
    assert_all_hold(machine, tmp_path, "#include <tgmath.h>", checks)


@each_machine
def test_alloca_outlives_the_scope_of_an_array(machine, tmp_path):
    check = """volatile int n = 64; char *p; { char a[n]; p = __builtin_alloca(n); *p = *a = 7; }
        { char b[4 * n]; memset(b, 0, sizeof b); } holds = *p == 7;"""
    assert_all_hold(machine, tmp_path, "", [check])
