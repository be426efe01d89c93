"""The targets' floating-point arithmetic, on bit patterns. The host's is never used.

A `type` is one of the IR's F32, F64, F80 and F128. Every result is rounded once, to the nearest
value, with ties to even.
"""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.types import F32

UNORDERED: Final = 2
_DECIMAL_RANGE: Final = 5000  # No format reaches ten to this power, or down to its inverse.
_DECIMAL_DIGITS: Final = 12000  # No value halfway between two floats has as many.


@final
class _Format:
    def __init__(self, precision: int, exponent_bits: int, stores_leading_bit: bool) -> None:
        self.precision = precision
        self.leading: int = 1 << precision - 1
        self.stored_leading = self.leading if stores_leading_bit else 0
        self.fraction_bits = precision if stores_leading_bit else precision - 1
        self.top_exponent: int = (1 << exponent_bits) - 1
        self.lowest_power: int = 2 - (self.top_exponent >> 1) - precision  # Of the least subnormal.
        self.sign: int = 1 << self.fraction_bits + exponent_bits
        self.infinity: int = self.top_exponent << self.fraction_bits | self.stored_leading


_FORMATS: Final = [
    _Format(24, 8, False),
    _Format(53, 11, False),
    _Format(64, 15, True),
    _Format(113, 15, False),
]


def sign_bit(type: int) -> int:
    return _FORMATS[type - F32].sign


def infinity(type: int) -> int:
    return _FORMATS[type - F32].infinity


def least_normal(type: int) -> int:
    format = _FORMATS[type - F32]
    return 1 << format.fraction_bits | format.stored_leading


def nan(type: int, payload: int = 0, is_quiet: bool = True) -> int:
    format = _FORMATS[type - F32]
    quiet = format.leading >> 1
    payload &= quiet - 1
    return format.infinity | (quiet | payload if is_quiet else payload or quiet >> 1)


def magnitude(type: int, bits: int) -> int:
    return bits & sign_bit(type) - 1


def is_nan(type: int, bits: int) -> bool:
    return magnitude(type, bits) > infinity(type)


def is_finite(type: int, bits: int) -> bool:
    return magnitude(type, bits) < infinity(type)


def negate(type: int, bits: int) -> int:
    return bits ^ sign_bit(type)


def _split(type: int, bits: int) -> tuple[int, int]:
    """A finite value as a signed integer and the power of two that scales it."""
    format = _FORMATS[type - F32]
    exponent = bits >> format.fraction_bits & format.top_exponent
    significand = bits & format.leading - 1
    if exponent:
        significand |= format.leading
        exponent -= 1
    return -significand if bits & format.sign else significand, exponent + format.lowest_power


def _rounded(type: int, numerator: int, denominator: int, power: int) -> int:
    """The nearest to numerator / denominator * 2**power. The denominator is positive."""
    if numerator == 0:
        return 0
    format = _FORMATS[type - F32]
    sign = format.sign if numerator < 0 else 0
    numerator = abs(numerator)
    width = numerator.bit_length() - denominator.bit_length()
    if width + power < format.lowest_power - 2:
        return sign
    is_wider = numerator << max(-width, 0) >= denominator << max(width, 0)
    unit = max(width + int(is_wider) + power - format.precision, format.lowest_power)
    numerator <<= max(power - unit, 0)
    denominator <<= max(unit - power, 0)
    significand, remainder = divmod(numerator, denominator)
    if 2 * remainder + (significand & 1) > denominator:
        significand += 1
    if significand >> format.precision:
        significand >>= 1
        unit += 1
    if significand < format.leading:
        return sign | significand
    exponent = unit - format.lowest_power + 1
    if exponent >= format.top_exponent:
        return sign | format.infinity
    fraction = significand - format.leading + format.stored_leading
    return sign | exponent << format.fraction_bits | fraction


def from_integer(type: int, number: int, power_of_two: int = 0) -> int:
    return _rounded(type, number, 1, power_of_two)


def from_ratio(type: int, numerator: int, denominator: int) -> int:
    return _rounded(type, numerator, denominator, 0)


def to_ratio(type: int, bits: int) -> tuple[int, int]:
    """The numerator and denominator of a finite value."""
    significand, power = _split(type, bits)
    return significand << max(power, 0), 1 << max(-power, 0)


def from_decimal(type: int, digits: str, power: int) -> int:
    """The nearest to the digits times ten to the power."""
    digits = digits.lstrip("0")
    if not digits or len(digits) + power < -_DECIMAL_RANGE:
        return 0
    if len(digits) + power > _DECIMAL_RANGE:
        return infinity(type)
    if len(digits) > _DECIMAL_DIGITS:
        power += len(digits) - _DECIMAL_DIGITS - 1
        sticky = "1" if digits[_DECIMAL_DIGITS:].strip("0") else "0"
        digits = digits[:_DECIMAL_DIGITS] + sticky
    number = 0
    for start in range(0, len(digits), 4000):  # Python refuses to convert many more at once.
        chunk = digits[start : start + 4000]
        number = number * 10 ** len(chunk) + int(chunk)
    if power >= 0:
        return _rounded(type, number * 5**power, 1, power)
    return _rounded(type, number, 5**-power, power)


def to_integer(type: int, bits: int, low: int, high: int) -> int:
    """Rounded towards zero and held between the bounds. A NaN gives 0."""
    if is_nan(type, bits):
        return 0
    significand, power = _split(type, bits)
    whole = abs(significand) << power if power >= 0 else abs(significand) >> -power
    return max(low, min(high, -whole if significand < 0 else whole))


def convert(source: int, target: int, bits: int) -> int:
    if source == target:
        return bits
    sign = sign_bit(target) if bits & sign_bit(source) else 0
    if is_nan(source, bits):
        old, new = _FORMATS[source - F32], _FORMATS[target - F32]
        return sign | nan(target, (bits & old.leading - 1) << new.precision >> old.precision)
    if not is_finite(source, bits):
        return sign | infinity(target)
    significand, power = _split(source, bits)
    return sign | _rounded(target, significand, 1, power)


def compare(type: int, left: int, right: int) -> int:
    """-1, 0, 1 or UNORDERED."""
    if is_nan(type, left) or is_nan(type, right):
        return UNORDERED
    sign = sign_bit(type)
    difference = (sign - left if left & sign else left) - (sign - right if right & sign else right)
    return int(difference > 0) - int(difference < 0)


def calculate(op: int, type: int, left: int, right: int) -> int:
    """`op` is the IR's ADD, SUBTRACT, MULTIPLY or DIVIDE."""
    if is_nan(type, left) or is_nan(type, right):
        return (left if is_nan(type, left) else right) | nan(type)
    if op == ops.ADD:
        return _add(type, left, right)
    if op == ops.SUBTRACT:
        return _add(type, left, negate(type, right))
    sign = (left ^ right) & sign_bit(type)
    left, right = magnitude(type, left), magnitude(type, right)
    huge = infinity(type)
    is_product = op == ops.MULTIPLY
    grows = left == huge or right == (huge if is_product else 0)
    vanishes = left == 0 or right == (0 if is_product else huge)
    if grows or vanishes:
        return sign | (nan(type) if grows and vanishes else huge if grows else 0)
    first, first_power = _split(type, left)
    second, second_power = _split(type, right)
    if is_product:
        return sign | _rounded(type, first * second, 1, first_power + second_power)
    return sign | _rounded(type, first, second, first_power - second_power)


def _add(type: int, left: int, right: int) -> int:
    if not is_finite(type, left):
        return nan(type) if left == negate(type, right) else left
    if not is_finite(type, right):
        return right
    first, first_power = _split(type, left)
    second, second_power = _split(type, right)
    power = min(first_power, second_power)
    total = (first << first_power - power) + (second << second_power - power)
    return _rounded(type, total, 1, power) if total else left & right & sign_bit(type)
