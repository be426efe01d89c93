"""The rules of `simplify` for comparisons of integers, and for selects."""

from compiler.ir import ops, relations
from compiler.ir.builder import constant
from compiler.ir.edges import are_same
from compiler.ir.folding import fold_binary, signed
from compiler.ir.matching import has_number, is_extension, is_number, number_of
from compiler.ir.model import Value
from compiler.ir.relations import compares_integers, inverse, ways_of
from compiler.ir.types import F32, I32
from compiler.optimise.analysis.intervals import interval_of, passing
from compiler.optimise.analysis.ranges import LEAST, UNSIGNED_RANGES, WIDTHS
from compiler.optimise.rules.editor import Editor


def compare(code: Editor, op: int, left: Value, right: Value) -> Value | None:
    possible, wanted = code.known.ways(left, right), ways_of(op)
    if possible & wanted == 0 or possible & ~wanted == 0:
        return constant(I32, int(possible & wanted != 0))
    if left.type > I32 and is_extension(left):
        narrow = _narrowed(code, op, left, right)
        if narrow is not None:
            return narrow
    if right.op != ops.CONSTANT:
        return None
    number = right.number
    if op >= ops.BELOW and 0 <= number <= 1:
        interval = passing(op, left, number)
        if interval.length == 1 or interval.length == interval.modulus - 1:
            return code.test(interval)
    if has_number(left, ops.SELECT) and left.operands[2].op == ops.CONSTANT:
        first = code.binary(op, left.operands[1], right)
        return code.select(left.operands[0], first, code.binary(op, left.operands[2], right))
    if op <= ops.NOT_EQUAL:
        return _equality(code, op, left, number)
    if op < ops.BELOW and has_number(left, ops.ADD) and left.flags and code.is_single(left):
        moved = number - number_of(left)
        if signed(moved, left.type) == moved:
            return code.with_number(op, left.operands[0], moved)
    return _with_cheaper_bound(code, op, left, number) if code.context.is_fitted else None


def _with_cheaper_bound(code: Editor, op: int, left: Value, number: int) -> Value | None:
    """`x <= 0xffff` is `x < 0x10000`. A bound at the end of the range has been dealt with."""
    is_upwards = (ways_of(op) & relations.SAME != 0) != (ways_of(op) & relations.GREATER_ABOVE != 0)
    other = signed(number + (1 if is_upwards else -1), left.type)
    if _cost(code, other) >= _cost(code, number):
        return None
    return code.with_number(relations.comparison_for(ways_of(op) ^ relations.SAME), left, other)


def _cost(code: Editor, number: int) -> int:
    if number == 0:
        return 0
    if code.abilities.scales_indices:
        return 1 if -128 <= number < 128 else 2 if signed(number, I32) == number else 3
    return 1 if -2048 <= number < 2048 else 2 if number & 0xFFF == 0 else 3


def _narrowed(code: Editor, op: int, left: Value, right: Value) -> Value | None:
    if left.operands[0].type != I32:
        return None
    if right.op != ops.CONSTANT and not (is_extension(right) and right.operands[0].type == I32):
        return None
    if not (code.fits(left, I32) and code.fits(right, I32)):
        limits = UNSIGNED_RANGES[I32]
        if not code.known.of(left).lies_within(limits):
            return None
        if not code.known.of(right).lies_within(limits):
            return None
        if ops.LESS <= op < ops.BELOW:
            op += ops.BELOW - ops.LESS
    return code.binary(op, code.resize(left, I32), code.resize(right, I32))


def _equality(code: Editor, op: int, left: Value, number: int) -> Value | None:
    mask = code.known.of(left).mask
    if mask == 1 and left.type == I32:
        if (op == ops.EQUAL) == (number == 1):
            return left
        if compares_integers(left):
            return code.binary(inverse(left.op), left.operands[0], left.operands[1])
    if number == mask and mask > 0 and mask & mask - 1 == 0:
        return code.with_number(inverse(op), left, 0)
    if not code.is_single(left):
        return None
    inner, operands = left.op, left.operands
    if has_number(left, ops.ADD):
        return code.with_number(op, operands[0], number - number_of(left))
    if has_number(left, ops.XOR):
        return code.with_number(op, operands[0], number ^ number_of(left))
    if inner == ops.NEGATE:
        return code.with_number(op, operands[0], -number)
    if number != 0:
        return None
    if inner == ops.SUBTRACT or inner == ops.XOR:
        return code.binary(op, operands[0], operands[1])
    if has_number(left, ops.AND) and number_of(left) == LEAST[left.type]:
        return code.with_number(ops.GREATER_EQUAL if op == ops.EQUAL else ops.LESS, operands[0], 0)
    divisor = number_of(left) if has_number(left, ops.REMAINDER) else 0
    if divisor > 0 and divisor & divisor - 1 == 0:
        return code.with_number(op, code.with_number(ops.AND, operands[0], divisor - 1), 0)
    return None


def combine_tests(code: Editor, op: int, left: Value, right: Value) -> Value | None:
    """`op` is AND or OR, of two comparisons."""
    lefts, rights = left.operands, right.operands
    if lefts[0] is rights[0] and are_same(lefts[1], rights[1]):
        either = relations.comparison_for(
            fold_binary(op, I32, ways_of(left.op), ways_of(right.op)) or 0
        )
        if either:
            return code.binary(either, lefts[0], lefts[1])
    first, second = interval_of(left).unshifted(), interval_of(right).unshifted()
    if op == ops.AND:
        both = first.meet(second)
        return None if both is None else code.test(both)
    neither = first.opposite().meet(second.opposite())
    return None if neither is None else code.test(neither.opposite())


def tests_for_zero(condition: Value) -> bool:
    """Is it an I32's comparison with zero, which a branch or a select makes anyway?"""
    if condition.op != ops.EQUAL and condition.op != ops.NOT_EQUAL:
        return False
    return condition.operands[0].type == I32 and is_number(condition.operands[1], 0)


def select(code: Editor, condition: Value, first: Value, second: Value) -> Value | None:
    truth = code.known.truth(condition)
    if truth >= 0 or are_same(first, second):
        return second if truth == 0 else first
    if tests_for_zero(condition):
        if condition.op == ops.EQUAL:
            first, second = second, first
        return code.select(condition.operands[0], first, second)
    if first.op == ops.SELECT and first.operands[0] is condition:
        return code.select(condition, first.operands[1], second)
    if second.op == ops.SELECT and second.operands[0] is condition:
        return code.select(condition, first, second.operands[2])
    type = first.type
    if type >= F32 or type > code.abilities.word_type:
        return None
    if first is condition and is_number(second, 0):
        return first
    if first.op == second.op == ops.CONSTANT:
        return _select_numbers(code, condition, first, second)
    if type == I32 and code.is_truth(condition) and code.is_truth(first) and code.is_truth(second):
        if is_number(second, 0):
            return code.binary(ops.AND, condition, first)
        if is_number(first, 1) and compares_integers(second):
            return code.binary(ops.OR, condition, second)
    return None


def _select_numbers(code: Editor, condition: Value, first: Value, second: Value) -> Value | None:
    step, base, op = first.number - second.number, second.number, ops.NOT_EQUAL
    is_signs = condition.op == ops.LESS and is_number(condition.operands[1], 0)
    if is_signs and condition.operands[0].type == first.type and abs(step) > 1:
        sign = code.with_number(
            ops.SHIFT_RIGHT_SIGNED, condition.operands[0], WIDTHS[first.type] - 1
        )
        if first.number == 0:
            return code.with_number(ops.AND, code.with_number(ops.XOR, sign, -1), base)
        return code.with_number(ops.ADD, code.with_number(ops.AND, sign, step), base)
    if step == -1 and base == 0:
        truth = code.with_number(op, condition, 0)
        return code.unary(ops.NEGATE, first.type, code.resize(truth, first.type))
    if step < 0:
        step, base, op = -step, first.number, ops.EQUAL
    if step & step - 1 or (step > 1 and base != 0):
        return None
    truth = code.resize(code.with_number(op, condition, 0), first.type)
    return code.with_number(ops.ADD, code.with_number(ops.MULTIPLY, truth, step), base)
