"""Library calls on constants whose results are easy to get exactly.

GCC folds them even at -O0, so programs put them in static initialisers, or link without libm.
"""

import math
from fractions import Fraction

from compiler import floats
from compiler.sema import nodes
from compiler.sema.tree import Expression
from compiler.sema.types import FLOAT

_LARGEST_EXPONENT = 1100
_ROOT_BITS = 256  # More than any format has, so that a last odd bit can stand for all the rest.


def fold_call(name: str, call: Expression) -> Expression:
    """The arguments are constants. If the result is not, this gives the call itself."""
    type, arguments = call.type, call.operands[1:]
    count = 2 if name.startswith("pow") else 1
    if len(arguments) != count or any(each.type.plain is not type for each in arguments):
        return call
    if type.kind != FLOAT:
        is_abs = type.is_integer() and name.endswith("abs")
        return (
            nodes.constant(type, type.wrap(abs(arguments[0].number)), call.token)
            if is_abs
            else call
        )
    if not all(floats.is_finite(type.ir_type, each.number) for each in arguments):
        return call
    values = [Fraction(*floats.to_ratio(type.ir_type, each.number)) for each in arguments]
    stem = name if name == "ceil" else name[:-1] if name[-1] in "fl" else name
    result = _power(values[0], values[1]) if count == 2 else _of_one(stem, values[0])
    if result is None:
        return call
    bits = floats.from_ratio(type.ir_type, result.numerator, result.denominator)
    if count == 1:
        bits |= arguments[0].number & floats.sign_bit(type.ir_type)  # A zero keeps its sign.
    return nodes.constant(type, bits, call.token) if floats.is_finite(type.ir_type, bits) else call


def _power(base: Fraction, exponent: Fraction) -> Fraction | None:
    if base == 0 or exponent.denominator != 1 or abs(exponent) > _LARGEST_EXPONENT:
        return None
    return base**exponent.numerator if abs(base.numerator * base.denominator) >> 256 == 0 else None


def _of_one(name: str, value: Fraction) -> Fraction | None:
    if name == "sqrt" and value >= 0:
        scaled = value.numerator * value.denominator << 2 * _ROOT_BITS
        root = math.isqrt(scaled)
        return Fraction(root | (root * root != scaled), value.denominator << _ROOT_BITS)
    half = Fraction(1 if value >= 0 else -1, 2)
    wholes = {"floor": math.floor(value), "ceil": math.ceil(value), "trunc": int(value)}
    wholes["round"] = int(value + half)
    return Fraction(wholes[name]) if name in wholes else None
