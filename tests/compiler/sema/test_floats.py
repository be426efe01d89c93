"""Target arithmetic, against the host's doubles and against exact fractions."""

import math
import operator
import struct
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiler import floats
from compiler.ir import ops
from compiler.ir.types import F32, F64, F80, F128

quick = settings(max_examples=150, derandomize=True, deadline=None)
OPERATORS = {ops.ADD: operator.add, ops.SUBTRACT: operator.sub, ops.MULTIPLY: operator.mul}
OPERATORS[ops.DIVIDE] = operator.truediv


def bits(number):
    return int.from_bytes(struct.pack("<d", number), "little")


@quick
@given(st.sampled_from(list(OPERATORS)), st.floats(), st.floats().filter(bool))
def test_arithmetic(op, left, right):
    expected, actual = (
        OPERATORS[op](left, right),
        floats.calculate(op, F64, bits(left), bits(right)),
    )
    assert floats.is_nan(F64, actual) if math.isnan(expected) else actual == bits(expected)


@quick
@given(st.floats(), st.floats())
def test_comparison(left, right):
    expected = (
        0 if left == right else -1 if left < right else 1 if left > right else floats.UNORDERED
    )
    assert floats.compare(F64, bits(left), bits(right)) == expected


@quick
@given(st.integers(0, 10**30), st.integers(-360, 320))
def test_decimal(digits, power):
    assert floats.from_decimal(F64, str(digits), power) == bits(float(f"{digits}e{power}"))


@quick
@given(st.floats(-3e38, 3e38), st.sampled_from([F80, F128]))
def test_conversions(number, wide):
    widened = floats.convert(F64, wide, bits(number))
    assert floats.convert(wide, F64, widened) == bits(number)
    assert floats.convert(wide, F32, widened).to_bytes(4, "little") == struct.pack("<f", number)
    assert floats.to_integer(wide, widened, -(1 << 200), 1 << 200) == int(Fraction(number))


@pytest.mark.parametrize(
    ("type", "digits", "power", "expected"),
    [
        (F80, "1", -1, 0x3FFB_CCCCCCCCCCCCCCCD),
        (F128, "1", -1, 0x3FFB_9999_99999999_99999999_9999999A),
        (F32, "1000000059604644775390625", -24, 0x3F800000),  # Halfway, so to the even one.
        (F32, "1000000059604644775390625" + "0" * 20000 + "1", -20025, 0x3F800001),
        (F80, "36452", -4955, 1),
        (F64, "1", 10**11, 0x7FF << 52),
    ],
    ids=range(6),
)
def test_known_values(type, digits, power, expected):
    assert floats.from_decimal(type, digits, power) == expected
