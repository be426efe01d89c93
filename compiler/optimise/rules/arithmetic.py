"""The rules of `simplify` for sums, products, quotients and addresses.

A rule gives what stands for a value, or None. A constant operand is already on the right.
"""

from typing import Final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.edges import are_same
from compiler.ir.folding import signed, unsigned
from compiler.ir.matching import has_number, is_number, number_of
from compiler.ir.model import Value
from compiler.ir.types import I32
from compiler.optimise.analysis.ranges import UNSIGNED_RANGES
from compiler.optimise.rules.editor import PHI_USE, Editor

_MOST_DEPTH: Final = 5


def add(code: Editor, value: Value, left: Value, right: Value) -> Value | None:
    if right.op == ops.CONSTANT:
        return _add_number(code, value, left, right.number)
    if right.op == ops.NEGATE:
        return code.binary(ops.SUBTRACT, left, right.operands[0])
    if left.op == ops.NEGATE:
        return code.binary(ops.SUBTRACT, right, left.operands[0])
    if left.op == ops.SUBTRACT and are_same(left.operands[1], right):
        return left.operands[0]
    if right.op == ops.SUBTRACT and are_same(right.operands[1], left):
        return right.operands[0]
    have_numbers = has_number(left, ops.ADD) and has_number(right, ops.ADD)
    if have_numbers and code.is_single(left) and code.is_single(right):
        total = code.binary(ops.ADD, left.operands[0], right.operands[0])
        return code.with_number(ops.ADD, total, number_of(left) + number_of(right))
    return None


def _add_number(code: Editor, value: Value, left: Value, number: int) -> Value | None:
    if number == 0:
        return left
    if has_number(left, ops.ADD):
        total = number + number_of(left)
        if code.uses[left.index] >= PHI_USE and total:
            return None  # A counter's old value would have to outlive its step.
        flags = value.flags & left.flags if signed(total, value.type) == total else 0
        return code.with_number(ops.ADD, left.operands[0], total, flags)
    if left.op == ops.SUBTRACT and left.operands[0].op == ops.CONSTANT:
        first = constant(value.type, left.operands[0].number + number)
        return code.binary(ops.SUBTRACT, first, left.operands[1])
    if number == 1 and has_number(left, ops.XOR) and number_of(left) == -1:
        return code.unary(ops.NEGATE, value.type, left.operands[0])
    return None


def subtract(code: Editor, value: Value, left: Value, right: Value) -> Value | None:
    type = value.type
    if right.op == ops.CONSTANT:
        flags = value.flags if signed(-right.number, type) == -right.number else 0
        return code.with_number(ops.ADD, left, -right.number, flags)
    if left is right:
        return constant(type, 0)
    if is_number(left, 0):
        return code.unary(ops.NEGATE, type, right)
    if is_number(left, -1):
        return code.with_number(ops.XOR, right, -1)
    if right.op == ops.NEGATE:
        return code.binary(ops.ADD, left, right.operands[0])
    if right.op == ops.SUBTRACT and are_same(right.operands[0], left):
        return right.operands[1]
    if left.op == ops.ADD:
        for side in range(2):
            term, rest = left.operands[side], left.operands[1 - side]
            if are_same(term, right):
                return rest
            if right.op == ops.ADD and are_same(term, right.operands[side]):
                return code.binary(ops.SUBTRACT, rest, right.operands[1 - side])
    if right.op == ops.ADD and are_same(right.operands[0], left):
        return code.unary(ops.NEGATE, type, right.operands[1])
    if left.op == ops.CONSTANT and has_number(right, ops.ADD) and code.is_single(right):
        first = constant(type, left.number - number_of(right))
        return code.binary(ops.SUBTRACT, first, right.operands[0])
    return None


def negate(code: Editor, operand: Value) -> Value | None:
    if operand.op == ops.SUBTRACT and code.is_single(operand):
        return code.binary(ops.SUBTRACT, operand.operands[1], operand.operands[0])
    return operand.operands[0] if operand.op == ops.NEGATE else None


def multiply(code: Editor, value: Value, left: Value, right: Value) -> Value | None:
    if right.op != ops.CONSTANT:
        return None
    number = unsigned(right.number, value.type)
    if number == 0:
        return right
    if right.number == -1:
        return code.unary(ops.NEGATE, value.type, left)
    if number & number - 1 == 0:
        flags = value.flags if right.number > 0 else 0
        return code.with_number(ops.SHIFT_LEFT, left, number.bit_length() - 1, flags)
    if has_number(left, ops.MULTIPLY):
        return code.with_number(ops.MULTIPLY, left.operands[0], number * number_of(left))
    if has_number(left, ops.SHIFT_LEFT) and code.is_single(left):
        return code.with_number(ops.MULTIPLY, left.operands[0], number << number_of(left))
    return None


def divide(code: Editor, value: Value, left: Value, right: Value) -> Value | None:
    op, type = value.op, value.type
    is_quotient = op <= ops.DIVIDE_UNSIGNED
    is_signed = op == ops.DIVIDE or op == ops.REMAINDER
    if is_signed and code.is_natural(left) and code.is_natural(right):
        return code.binary(
            ops.DIVIDE_UNSIGNED if is_quotient else ops.REMAINDER_UNSIGNED, left, right
        )
    if right.op == ops.CONSTANT and right.number:
        simpler = _divide_by_number(code, value, left, right.number)
        if simpler is not None:
            return simpler
    if is_signed:
        is_small = code.fits(left, I32) and code.fits(right, I32) and code.is_natural(right)
    else:
        limits = UNSIGNED_RANGES[I32]
        is_small = code.known.of(left).lies_within(limits)
        is_small = is_small and code.known.of(right).lies_within(limits)
    if type > I32 and is_small:
        narrow = code.binary(op, code.resize(left, I32), code.resize(right, I32))
        return code.resize(narrow, type, ops.EXTEND_SIGNED if is_signed else ops.EXTEND)
    if not is_signed and right.op == ops.SHIFT_LEFT and is_number(right.operands[0], 1):
        if is_quotient:
            return code.binary(ops.SHIFT_RIGHT, left, right.operands[1])
        return code.binary(ops.AND, left, code.with_number(ops.ADD, right, -1))
    return None


def _divide_by_number(code: Editor, value: Value, left: Value, number: int) -> Value | None:
    op, type = value.op, value.type
    is_quotient = op <= ops.DIVIDE_UNSIGNED
    if op == ops.DIVIDE or op == ops.REMAINDER:
        if number == 1 or number == -1:
            return code.with_number(ops.MULTIPLY, left, number if is_quotient else 0)
        if number > 0 and number & number - 1 == 0 == code.known.of(left).mask & number - 1:
            shifted = code.with_number(ops.SHIFT_RIGHT_SIGNED, left, number.bit_length() - 1)
            return shifted if is_quotient else constant(type, 0)
        is_exact = has_number(left, ops.MULTIPLY) and left.flags & ops.NO_SIGNED_WRAP != 0
        if is_exact and number_of(left) == number:
            return left.operands[0] if is_quotient else constant(type, 0)
        return None
    number = unsigned(number, type)
    if number & number - 1 == 0:
        if is_quotient:
            return code.with_number(ops.SHIFT_RIGHT, left, number.bit_length() - 1)
        return code.with_number(ops.AND, left, number - 1)
    if code.is_natural(left) and code.known.of(left).high < number:
        return constant(type, 0) if is_quotient else left
    return None


def with_displacement_last(code: Editor, address: Value) -> Value:
    """Gather the constants in an address such as `&a[i + 1]` at its end, where they are free."""
    if address.op != ops.ADD:
        return address
    inner = address.operands[0] if address.operands[1].op == ops.CONSTANT else address
    if not _displacement(code, inner, _MOST_DEPTH):
        return address
    distance = _displacement(code, address, _MOST_DEPTH + int(inner is not address))
    if abs(distance) >= code.abilities.displacement_limit:
        return address
    rest = _undisplaced(code, address, _MOST_DEPTH + int(inner is not address))
    return code.with_number(ops.ADD, rest, distance)


def _displacement(code: Editor, value: Value, depth: int) -> int:
    op, operands = value.op, value.operands
    if op == ops.CONSTANT:
        return value.number
    if not depth or op <= ops.PARAMETER or code.uses[value.index] >= PHI_USE:
        return 0
    if op == ops.ADD or (op == ops.SUBTRACT and operands[0].op != ops.CONSTANT):
        if depth < _MOST_DEPTH and operands[1].op != ops.CONSTANT and not code.is_single(value):
            return 0
        right = _displacement(code, operands[1], depth - 1)
        return _displacement(code, operands[0], depth - 1) + (right if op == ops.ADD else -right)
    if has_number(value, ops.SHIFT_LEFT) or has_number(value, ops.MULTIPLY):
        factor = number_of(value) if op == ops.MULTIPLY else 1 << number_of(value)
        return _displacement(code, operands[0], depth - 1) * factor
    if op == ops.EXTEND_SIGNED and value.memory_type == operands[0].type:
        inner = operands[0]
        if has_number(inner, ops.ADD) and inner.flags and code.uses[inner.index] < PHI_USE:
            return number_of(inner)
    return 0


def _undisplaced(code: Editor, value: Value, depth: int) -> Value:
    op, operands = value.op, value.operands
    if not _displacement(code, value, depth):
        return value
    if op == ops.CONSTANT:
        return constant(value.type, 0)
    if op == ops.EXTEND_SIGNED:
        return code.resize(operands[0].operands[0], value.type, op)
    left = _undisplaced(code, operands[0], depth - 1)
    right = _undisplaced(code, operands[1], depth - 1) if op <= ops.SUBTRACT else operands[1]
    return code.binary(op, left, right)
