"""Division, remainder and multiplication by constants, as cheaper operations.

A quotient is the upper part of a product with the divisor's reciprocal, scaled by a power of two
and rounded up. The power is the least at which that error cannot reach the next whole number.
"""

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import signed, unsigned
from compiler.ir.model import Value
from compiler.ir.types import I32, I64
from compiler.optimise.analysis.ranges import MOST, ONES, WIDTHS
from compiler.optimise.rules.editor import Editor


def divide(code: Editor, op: int, left: Value, number: int) -> Value | None:
    type = left.type
    is_signed = op in (ops.DIVIDE, ops.REMAINDER)
    divisor = abs(number) if is_signed else unsigned(number, type)
    is_dear = code.context.for_size or not code.abilities.multiplies or type > I64
    if divisor < 2:
        return None
    if divisor & divisor - 1 == 0:
        if code.context.for_size and code.abilities.divides and type <= code.abilities.word_type:
            return None
        quotient = _by_power(code, left, divisor)
    elif divisor > MOST[type]:
        quotient = code.resize(code.with_number(ops.ABOVE_EQUAL, left, divisor), type)
    elif is_dear:
        return None
    else:
        quotient = _signed(code, left, divisor) if is_signed else _unsigned(code, left, divisor)
    if op >= ops.REMAINDER:
        return code.binary(ops.SUBTRACT, left, code.with_number(ops.MULTIPLY, quotient, divisor))
    return code.unary(ops.NEGATE, type, quotient) if is_signed and number < 0 else quotient


def _by_power(code: Editor, left: Value, divisor: int) -> Value:
    """A negative number is first raised, so that it is rounded towards zero."""
    width, count = WIDTHS[left.type], divisor.bit_length() - 1
    if not code.known.of(left).mask & divisor - 1:  # There is nothing to round.
        return code.with_number(ops.SHIFT_RIGHT_SIGNED, left, count)
    sign = code.with_number(ops.SHIFT_RIGHT_SIGNED, left, width - 1)
    raised = code.binary(ops.ADD, left, code.with_number(ops.SHIFT_RIGHT, sign, width - count))
    return code.with_number(ops.SHIFT_RIGHT_SIGNED, raised, count)


def reciprocal(divisor: int, most: int, width: int) -> tuple[int, int]:
    """A factor, and how far past `width` to shift its product with any number up to `most`."""
    power = width
    while -(1 << power) % divisor * most >> power:
        power += 1
    return (1 << power) // divisor + 1, power - width


def _unsigned(code: Editor, left: Value, divisor: int) -> Value:
    type = left.type
    most = code.known.of(left).high if code.is_natural(left) else ONES[type]
    factor, count = reciprocal(divisor, most, WIDTHS[type])
    if factor <= ONES[type]:
        return _upper(code, left, factor, count, False)
    if divisor % 2 == 0:
        zeros = (divisor & -divisor).bit_length() - 1
        return _unsigned(code, code.with_number(ops.SHIFT_RIGHT, left, zeros), divisor >> zeros)
    # The factor's top bit adds the number itself, which is done by halves so as not to overflow.
    upper = _upper(code, left, factor & ONES[type], 0, False)
    half = code.with_number(ops.SHIFT_RIGHT, code.binary(ops.SUBTRACT, left, upper), 1)
    return code.with_number(ops.SHIFT_RIGHT, code.binary(ops.ADD, half, upper), count - 1)


def _signed(code: Editor, left: Value, divisor: int) -> Value:
    type = left.type
    sign = code.with_number(ops.SHIFT_RIGHT_SIGNED, left, WIDTHS[type] - 1)
    if code.abilities.is_wide(type):
        size = code.binary(ops.SUBTRACT, code.binary(ops.XOR, left, sign), sign)
        floor = code.binary(ops.XOR, _unsigned(code, size, divisor), sign)
        return code.binary(ops.SUBTRACT, floor, sign)
    factor, count = reciprocal(divisor, MOST[type] + 1, WIDTHS[type])
    if factor <= MOST[type] or type < code.abilities.word_type:
        floor = _upper(code, left, factor, count, True)
    else:
        upper = code.binary(ops.ADD, _upper(code, left, factor, 0, True), left)
        floor = code.with_number(ops.SHIFT_RIGHT_SIGNED, upper, count)
    return code.binary(ops.SUBTRACT, floor, sign)


def _upper(code: Editor, left: Value, factor: int, count: int, is_signed: bool) -> Value:
    """The upper half of a product, shifted right."""
    type, word_type = left.type, code.abilities.word_type
    shift = ops.SHIFT_RIGHT_SIGNED if is_signed else ops.SHIFT_RIGHT
    if type < word_type:
        word = code.resize(left, word_type, ops.EXTEND_SIGNED if is_signed else ops.EXTEND)
        product = code.with_number(ops.MULTIPLY, word, factor)
        return code.resize(code.with_number(shift, product, WIDTHS[type] + count), type)
    if type > word_type:
        return code.with_number(shift, _upper_of_pair(code, left, factor), count)
    op = ops.MULTIPLY_HIGH_SIGNED if is_signed else ops.MULTIPLY_HIGH
    return code.with_number(shift, code.with_number(op, left, factor), count)


def _upper_of_pair(code: Editor, left: Value, factor: int) -> Value:
    def low(value: Value) -> Value:
        return code.with_number(ops.AND, value, ONES[I32])

    def high(value: Value) -> Value:
        return code.with_number(ops.SHIFT_RIGHT, value, 32)

    def multiply_add(value: Value, number: int, addend: Value) -> Value:
        return code.binary(ops.ADD, code.with_number(ops.MULTIPLY, value, number), addend)

    lower, upper, factor_low, factor_high = low(left), high(left), factor & ONES[I32], factor >> 32
    first = multiply_add(upper, factor_low, high(code.with_number(ops.MULTIPLY, lower, factor_low)))
    second = multiply_add(lower, factor_high, low(first))
    return code.binary(ops.ADD, multiply_add(upper, factor_high, high(first)), high(second))


def multiply(code: Editor, left: Value, number: int) -> Value | None:
    """By shifts and sums, where there are few enough. x86 has its own ways with `lea`."""
    abilities, for_size = code.abilities, code.context.for_size
    if abilities.multiplies:
        most = 0 if for_size or abilities.scales_indices or abilities.is_wide(left.type) else 2
    else:
        most = 4 if for_size else 16
    terms = _signed_digits(signed(number, left.type))
    if len(terms) - 1 + sum(count > 0 for _, count in terms) + (terms[0][0] < 0) > most:
        return None
    total = constant(left.type, 0)
    for digit, count in terms:
        term = code.with_number(ops.SHIFT_LEFT, left, count)
        total = code.binary(ops.ADD if digit > 0 else ops.SUBTRACT, total, term)
    return total


def _signed_digits(number: int) -> list[tuple[int, int]]:
    """The fewest powers of two, each with its sign, that sum to it. Positive ones come first."""
    terms, count = [], 0
    while number:
        if number & 1:
            digit = 1 if number == 3 else 2 - (number & 3)
            terms.append((digit, count))
            number -= digit
        number >>= 1
        count += 1
    return sorted(terms, reverse=True)
