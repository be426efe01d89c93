"""What `simplify`, `sccp`, `expand`, `bytes` and `bits` do to the IR, and what they must leave."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiler.ir import ops
from compiler.ir.folding import fold_binary, signed
from compiler.ir.model import Value
from compiler.ir.types import I32, I64
from compiler.optimise.analysis import ranges
from compiler.optimise.analysis.intervals import Interval
from compiler.optimise.rules.division import reciprocal
from tests.compiler.optimise.flow_text import Optimised
from tests.compiler.optimise.random_algebra import Writer, results
from tests.compiler.support import I386, MACHINES, RV32, rv32

TYPES = """typedef unsigned char u8; typedef unsigned u32; typedef long long i64;
typedef unsigned long long u64; int g(int);"""


@pytest.fixture
def optimised(tmp_path, monkeypatch):
    make = partial(Optimised, tmp_path, monkeypatch)
    return lambda source, *flags, **more: make(TYPES + source, *flags, **more)


@pytest.mark.parametrize(
    "body, result",
    [
        ("return a + 3 - a + 4;", "7"),
        ("return (a ^ b ^ b) - a;", "0"),
        ("return (u8)a > 255;", "0"),
        ("return (a << 4 & 15) | (u8)b >> 8;", "0"),
        ("if (a > 10) return a > 5; return 1;", "1"),
        ("if (a < b) return b <= a; return 0;", "0"),
        ("if (a <= b) return b - a >= 0; return 1;", "1"),
        ("if (a & 6) return 0; return a & 2;", "0"),
        ("switch (a) { case 3: return a - 3; case 9: return a / 10; } return 0;", "0"),
        ("int x = 1; while (b--) if (x != 1) x = g(x); return x;", "1"),
        ("for (a = 0; g(b); a++) {} return a >= 0;", "1"),
        ("static const short t[] = {1, -2, 3}; a = 1; return t[a];", "-2"),
        ("double x = 0.1, y = 0.2; return x + y == 0.3;", "0"),
        ("float x = 16777216; x += 1; return x;", "16777216"),
    ],
)
def test_results_that_are_known(optimised, body, result):
    text = optimised(f"int f(int a, int b) {{ {body} }}")["f"]
    assert {line.split()[1] for line in text.splitlines() if "return" in line} == {result}


@pytest.mark.parametrize(
    "source, word",
    [
        ("double f(double x) { return x + 0.0; }", "add"),
        ("double f(double x) { return x * 0.0; }", "multiply"),
        ("double f(double x) { return x / 3; }", "divide"),
        ("int f(double x) { return x == x; }", "equal"),
        ("double f(void) { double x = 0; return x / x; }", "divide"),
        ("int f(void) { int x = 0; return -1 / x; }", "divide"),
        ("const volatile int v = 1; int f(void) { return v; }", "load"),
        ("__attribute__((weak)) const int v = 1; int *f(int *p) { return p + *(&v + 0); }", "load"),
        ("extern int w __attribute__((weak)); int f(void) { return &w != 0; }", "not_equal"),
        ("u8 f(volatile u32 *p) { return *p; }", "extend"),
    ],
)
def test_what_must_not_be_folded(optimised, source, word):
    assert optimised(source).count(word) == 1


def test_an_even_number_is_found_by_a_mask_and_halved_by_a_shift(optimised):
    assert optimised("int f(int a) { return a % 2 ? g(a) : g(a / 2); }").count("add") == 0
    assert optimised("int f(int a) { return a % 2 ? g(a) : g(a / 4); }").count("add") == 1
    assert optimised("int f(i64 a) { return a % 8 ? g(a) : g(a / 4); }").count("add") == 0


def test_a_difference_that_may_wrap_may_be_negative(optimised):
    source = "int f(int a, int b) { return a <= b && b - a < 0; }"
    assert optimised(source, "-fwrapv").count("subtract") == 1


def test_a_counter_may_turn_negative_with_fwrapv(optimised):
    source = "int f(void) { int a = 0; while (g(0)) a++; return a >= 0; }"
    assert "return 1" in optimised(source)["f"]
    assert "return 1" not in optimised(source, "-fwrapv")["f"]


@pytest.mark.parametrize(
    "source, word",
    [
        ("u32 f(u32 x) { return x << 5 | x >> 27; }", "rotate_right"),
        ("u64 f(u64 x, int n) { return x << (n & 63) | x >> (-n & 63); }", "rotate_left"),
        ("u32 f(u8 *p) { return p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24; }", "load"),
        ("u32 f(u8 *p) { return p[3] + (p[2] << 8) + (p[1] << 16) + (p[0] << 24); }", "swap_bytes"),
        ("void f(u8 *p, u32 x) { p[1] = x >> 8; p[0] = x; }", "store"),
        ("int f(int *p, int i) { return p[i] + p[i + 1] + p[i - 1]; }", "shift_left"),
        ("int f(int c) { return c >= 10 & c <= 20; }", "below"),
    ],
)
def test_idioms_become_one_operation(optimised, source, word):
    assert optimised(source).count(word) == 1


def test_bytes_are_not_merged_past_a_store_or_where_misalignment_traps(optimised):
    assert (
        optimised("int f(u8 *p, u8 *q) { int a = *p; *q = 0; return a | p[1] << 8; }").count("load")
        == 2
    )
    assert optimised("int f(u8 *p) { return *p | p[1] << 8; }", machine=RV32).count("load") == 2


def test_extensions_that_nothing_reads_go(optimised):
    ir = optimised("void f(u8 *p, u8 a, u8 b) { a += b; a ^= *p; *p = a * 3; }", machine=RV32)
    assert not ir.count("extend") and not ir.count("and")


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_division_by_a_constant_is_no_division(optimised, machine):
    source = "i64 f(int a, u32 b, i64 c, u64 d) { return a / 7 + b % 10 + c / -100 + d % 7; }"
    ir = optimised(source, machine=machine)
    assert "divide" not in ir["f"] and "remainder" not in ir["f"] and not ir.callees()


def test_fields_take_two_operations_on_rv32(optimised):
    ir = optimised(
        "int f(u32 x, int y) { return (x >> 8 & 255) << 2 ^ (short)y >> 3; }", machine=RV32
    )
    assert ir.count("shift_left") == 1 and not ir.count("extend") and not ir.count("extend_signed")


def test_multiplication_without_an_instruction_for_it(optimised):
    assert not optimised("int f(int a) { return a * 100; }", machine=rv32("rv32i")).callees()


def test_wide_work_on_narrow_values_is_narrow(optimised):
    assert not optimised("u64 f(u32 a, u32 b) { return (u64)a / b; }", machine=I386).callees()
    product = optimised("i64 f(int a, int b) { return (i64)a * b; }", machine=RV32)
    assert product.count("multiply") == product.count("multiply_high_signed") == 1


def numbers(width):
    edges = [0, 1, -1, 255, 2 ** (width - 1) - 1, -(2 ** (width - 1))]
    return st.sampled_from(edges) | st.integers(-40, 70) | st.integers(edges[-1], edges[-2])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.data(), st.sampled_from([I32, I64]))
def test_a_range_holds_every_result(data, type):
    sides = [
        data.draw(st.lists(numbers(ranges.WIDTHS[type]), min_size=1, max_size=3)) for _ in "ab"
    ]
    known = [ranges.Range(side[0], side[0], side[0]) for side in sides]
    for place, side in enumerate(sides):
        for number in side:
            known[place] = ranges.union(known[place], ranges.Range(number, number, number))
    for op in [*range(ops.ADD, ops.MULTIPLY_HIGH), *range(ops.DIVIDE, ops.REMAINDER_UNSIGNED + 1)]:
        whole = ranges.of_binary(op, type, *known, 0)
        found = [fold_binary(op, type, left, right) for left in sides[0] for right in sides[1]]
        for number in (signed(each, type) for each in found if each is not None):
            assert whole.low <= number <= whole.high and not number & ~whole.mask


@settings(derandomize=True, deadline=None)
@given(*[st.integers(-6, 6), st.integers(0, 6) | st.integers(2**32 - 6, 2**32)] * 2)
def test_intervals_meet_in_the_numbers_of_both(start, length, other_start, other_length):
    subject = Value(ops.PARAMETER, I32, [])
    first, second = Interval(subject, start, length), Interval(subject, other_start, other_length)
    both = first.meet(second)
    for number in [*range(-20, 20), 2**31] if both else []:
        point = Interval(subject, number, 1)
        assert point.is_within(both) == (point.is_within(first) and point.is_within(second))


def test_every_reciprocal_of_a_byte_is_exact():
    for divisor in (each for each in range(3, 256) if each & each - 1):
        factor, count = reciprocal(divisor, 255, 8)
        assert all(number * factor >> 8 + count == number // divisor for number in range(256))


@pytest.mark.parametrize("seed, machine", list(enumerate(MACHINES)), ids=str)
def test_random_functions_give_what_they_do_unoptimised(seed, machine, tmp_path):
    text = Writer(seed).program(5)
    plain = results(machine, tmp_path, text, "-O0")
    assert len(plain[1]) == 5 and results(machine, tmp_path, text, "-O2") == plain
