"""C's operators, on operands that are already typed."""

# Compiled by mypyc.

from typing import Final

from compiler import floats
from compiler.ir import ops
from compiler.ir.folding import is_comparison
from compiler.sema import locks, nodes, tree
from compiler.sema.context import Context
from compiler.sema.conversions import (
    ASSIGNING,
    as_if_assigned,
    common_type,
    condition,
    decayed,
    promote,
    targets_agree,
    value,
)
from compiler.sema.folding import fold_binary
from compiler.sema.nodes import constant, convert
from compiler.sema.relations import are_alike, composite
from compiler.sema.spelling import quoted
from compiler.sema.tree import CONSTANT, Expression
from compiler.sema.types import (
    ARRAY,
    ATOMIC,
    CONST,
    FLOAT,
    FUNCTION,
    INTEGER,
    INVALID,
    POINTER,
    VOID,
    CType,
    Member,
)
from compiler.tokens import Token

# For signed or floating operands, and for unsigned ones.
_OPERATIONS: Final = {
    "+": (ops.ADD, ops.ADD),
    "-": (ops.SUBTRACT, ops.SUBTRACT),
    "*": (ops.MULTIPLY, ops.MULTIPLY),
    "/": (ops.DIVIDE, ops.DIVIDE_UNSIGNED),
    "%": (ops.REMAINDER, ops.REMAINDER_UNSIGNED),
    "&": (ops.AND, ops.AND),
    "|": (ops.OR, ops.OR),
    "^": (ops.XOR, ops.XOR),
    "<<": (ops.SHIFT_LEFT, ops.SHIFT_LEFT),
    ">>": (ops.SHIFT_RIGHT_SIGNED, ops.SHIFT_RIGHT),
    "==": (ops.EQUAL, ops.EQUAL),
    "!=": (ops.NOT_EQUAL, ops.NOT_EQUAL),
    "<": (ops.LESS, ops.BELOW),
    "<=": (ops.LESS_EQUAL, ops.BELOW_EQUAL),
    ">": (ops.GREATER, ops.ABOVE),
    ">=": (ops.GREATER_EQUAL, ops.ABOVE_EQUAL),
}
_UNARY_NAMES: Final = {"+": "unary plus", "-": "unary minus", "~": "bit-complement"}


def binary(
    context: Context, operator: str, left: Expression, right: Expression, token: Token
) -> Expression:
    left, right = value(context, left), value(context, right)
    first, second = left.type.kind, right.type.kind
    op, unsigned_op = _OPERATIONS[operator]
    are_integers = first <= INTEGER and second <= INTEGER
    if are_integers and (op == ops.SHIFT_LEFT or op == ops.SHIFT_RIGHT_SIGNED):
        left = promote(context, left)
        return _shift(context, op if left.type.is_signed else unsigned_op, left, right, token)
    takes_floats = op <= ops.MULTIPLY or op == ops.DIVIDE or is_comparison(op)
    if are_integers or (first <= FLOAT and second <= FLOAT and takes_floats):
        type = common_type(context.types, left.type, right.type)
        op = op if type.is_signed else unsigned_op
        return _arithmetic(context, op, type, convert(left, type), convert(right, type), token)
    if first == INVALID or second == INVALID:
        return context.invalid(token)
    if first <= POINTER and second <= POINTER and first != FLOAT and second != FLOAT:
        if is_comparison(op):
            return _compare_pointers(context, unsigned_op, left, right, token)
        if second <= INTEGER and op <= ops.SUBTRACT:
            return _step_pointer(context, op, left, right, token)
        if first <= INTEGER and op == ops.ADD:
            return _step_pointer(context, op, right, left, token)
        if op == ops.SUBTRACT and first == second and are_alike(left.type.base, right.type.base):
            return _distance(context, left, right, token)
    types = f"{quoted(left.type.plain)} and {quoted(right.type.plain)}"
    return context.invalid(token, f"invalid operands to binary {operator} (have {types})")


def _arithmetic(
    context: Context, op: int, type: CType, left: Expression, right: Expression, token: Token
) -> Expression:
    if is_comparison(op):
        return nodes.binary(op, context.types.int, left, right, token)
    result = nodes.binary(op, type, left, right, token)
    if type.kind == FLOAT:
        return result
    if result.form != CONSTANT:
        if op >= ops.DIVIDE and right.form == CONSTANT and right.number == 0:
            context.warn_if_evaluated(token, "div-by-zero", "division by zero")
        return result
    if type.is_signed and fold_binary(op, type, left.number, right.number) != result.number:
        _warn_of_overflow(context, result)
    return result


def _warn_of_overflow(context: Context, result: Expression) -> None:
    cause = f"integer overflow in expression of type {quoted(result.type)}"
    context.warn_if_evaluated(result.token, "overflow", f"{cause} results in '{result.number}'")


def _shift(
    context: Context, op: int, left: Expression, count: Expression, token: Token
) -> Expression:
    type = left.type.plain
    if count.form == CONSTANT and not 0 <= count.number < type.bits:
        start = f"{'left' if op == ops.SHIFT_LEFT else 'right'} shift count"
        if count.number < 0:
            context.warn_if_evaluated(token, "shift-count-negative", f"{start} is negative")
        else:
            context.warn_if_evaluated(token, "shift-count-overflow", f"{start} >= width of type")
    result = nodes.binary(op, type, left, convert(count, context.types.int), token)
    result.may_wrap = True
    return result


def _stride(context: Context, pointer: CType, token: Token) -> Expression:
    target = pointer.base
    if target.kind == VOID or target.kind == FUNCTION:
        what = "of type 'void *'" if target.kind == VOID else "to a function"
        context.warn(token, "pointer-arith", f"pointer {what} used in arithmetic")
    elif not target.is_complete():
        what = "array with unspecified bounds"
        if target.kind != ARRAY:
            what = f"undefined type {quoted(target)}"
        context.error(token, f"invalid use of {what}")
    return convert(nodes.size_of(context.types, target, token), context.types.ptrdiff_t)


def _step_pointer(
    context: Context, op: int, pointer: Expression, count: Expression, token: Token
) -> Expression:
    stride = _stride(context, pointer.type, token)
    offset = convert(count, stride.type)
    if stride.form != CONSTANT or stride.number != 1:
        offset = nodes.binary(ops.MULTIPLY, stride.type, offset, stride, token)
    return nodes.binary(op, pointer.type.plain, pointer, offset, token)


def _distance(context: Context, left: Expression, right: Expression, token: Token) -> Expression:
    stride = _stride(context, left.type, token)
    type = stride.type
    ends = [convert(left, type), convert(right, type)]
    for end in ends:
        if end.form != CONSTANT:
            end.number = 1  # See CONVERT.
    distance = nodes.binary(ops.SUBTRACT, type, ends[0], ends[1], token)
    distance.may_wrap = True
    if stride.form != CONSTANT:
        return nodes.binary(ops.DIVIDE, type, distance, stride, token)
    if stride.number == 0:
        return context.invalid(token, "arithmetic on pointer to an empty aggregate")
    zeros = (stride.number & -stride.number).bit_length() - 1
    odd = stride.number >> zeros
    if zeros:
        count = constant(context.types.int, zeros, token)
        distance = nodes.binary(ops.SHIFT_RIGHT_SIGNED, type, distance, count, token)
    if odd > 1:  # The division is exact, so a product with the inverse will do.
        inverse = constant(type, type.wrap(pow(odd, -1, 1 << type.bits)), token)
        distance = nodes.binary(ops.MULTIPLY, type, distance, inverse, token)
        distance.may_wrap = True
    return distance


def _compare_pointers(
    context: Context, op: int, left: Expression, right: Expression, token: Token
) -> Expression:
    pointer, other = (left, right) if left.type.kind == POINTER else (right, left)
    if other.type.kind != POINTER:
        if not nodes.is_null_pointer(other):
            context.tolerate(token, "", "comparison between pointer and integer")
    elif not targets_agree(left.type.base, right.type.base):
        context.tolerate(token, "", "comparison of distinct pointer types lacks a cast")
    if other.type.kind != POINTER or other.form == CONSTANT:
        left, right = convert(left, pointer.type), convert(right, pointer.type)
    return nodes.binary(op, context.types.int, left, right, token)


def logical(
    context: Context, is_and: bool, left: Expression, right: Expression, token: Token
) -> Expression:
    """Both are conditions."""
    integer = context.types.int
    if left.type.kind == INVALID or right.type.kind == INVALID:
        return context.invalid(token)
    if left.form == CONSTANT:
        if (left.number != 0) != is_and:
            return nodes.folded(integer, int(not is_and), token, left, right)
        if right.form == CONSTANT:
            return nodes.folded(integer, int(right.number != 0), token, left, right)
    return Expression(tree.AND if is_and else tree.OR, integer, token, [left, right])


def unary(context: Context, operator: str, operand: Expression, token: Token) -> Expression:
    """ "+", "-", "~" or "!"."""
    operand = value(context, operand)
    kind = operand.type.kind
    if kind == INVALID:
        return operand
    if kind > (POINTER if operator == "!" else INTEGER if operator == "~" else FLOAT):
        name = _UNARY_NAMES.get(operator, "unary exclamation mark")
        return context.invalid(token, f"wrong type argument to {name}")
    operand = promote(context, operand)
    type = operand.type.plain
    if operator == "!":
        return nodes.binary(ops.EQUAL, context.types.int, operand, constant(type, 0, token), token)
    if operator == "+":
        return nodes.mere_value(operand)
    if operator == "~":
        return nodes.binary(ops.XOR, type, operand, constant(type, type.wrap(-1), token), token)
    result = nodes.unary(ops.NEGATE, type, operand, token)
    if result.form == CONSTANT and result.number < 0 and operand.number < 0:
        _warn_of_overflow(context, result)
    return result


def _is_modifiable(context: Context, target: Expression, action: str, token: Token) -> bool:
    type = target.type
    if type.kind == INVALID:
        return False
    if not target.is_lvalue or type.kind == FUNCTION or (type.kind == ARRAY and action[0] != "a"):
        place = "left operand of assignment" if action == "assignment" else f"{action} operand"
        context.error(token, f"lvalue required as {place}")
    elif type.kind == ARRAY:
        context.error(token, "assignment to expression with array type")
    elif type.kind == VOID:
        context.error(token, "invalid use of void expression")
    elif type.qualifiers & CONST or (type.tag is not None and type.tag.has_const_member):
        what, entity, member = "location", target.entity, target.detail
        if entity is not None:
            what = f"{'parameter' if entity.is_parameter else 'variable'} '{entity.name}'"
        elif isinstance(member, Member):
            what = f"member '{member.name}'"
            if target.operands[0].type.qualifiers & CONST:
                context.error(token, f"{action} of {what} in read-only object")
                return False
        context.error(token, f"{action} of read-only {what}")
    else:
        return decayed(context, target).type.kind != INVALID
    return False


def assignment(
    context: Context, operator: str, target: Expression, operand: Expression, token: Token
) -> Expression:
    if not _is_modifiable(context, target, "assignment", token):
        return context.invalid(token)
    if operator == "=":
        operand = as_if_assigned(context, operand, target.type, ASSIGNING)
        if target.type.needs_lock():
            return locks.access(context, target, None, operand, False)
        return nodes.assign(target, operand, token)
    operand = value(context, operand)
    is_simple = operand.form == tree.VARIABLE and not operand.type.is_volatile()
    if operand.form == CONSTANT or (is_simple and not target.type.qualifiers & ATOMIC):
        return _update(context, operator[:-1], target, operand, token, False)
    name = nodes.held(operand.type, operand.token)
    return nodes.let(name, operand, _update(context, operator[:-1], target, name, token, False))


def _update(
    context: Context,
    operator: str,
    target: Expression,
    operand: Expression,
    token: Token,
    gives_old: bool,
) -> Expression:
    old = nodes.held(target.type, token)
    result = binary(context, operator, old, operand, token)
    if target.type.qualifiers & ATOMIC:
        result.may_wrap = True
    new = as_if_assigned(context, result, target.type, ASSIGNING)
    if target.type.needs_lock():
        return locks.access(context, target, old, new, gives_old)
    return new if new.type.kind == INVALID else nodes.update(target, old, new, gives_old)


def increment(
    context: Context, operator: str, target: Expression, token: Token, gives_old: bool
) -> Expression:
    action = "increment" if operator == "++" else "decrement"
    if not _is_modifiable(context, target, action, token):
        return context.invalid(token)
    type = target.type.plain
    if not type.is_scalar():
        return context.invalid(token, f"wrong type argument to {action}")
    one = constant(context.types.int, 1, token)
    if type.kind == FLOAT:
        one = constant(type, floats.from_integer(type.ir_type, 1), token)
    return _update(context, operator[0], target, one, token, gives_old)


def conditional(
    context: Context, test: Expression, then: Expression, otherwise: Expression, token: Token
) -> Expression:
    test = condition(context, test)
    then, otherwise = decayed(context, then), decayed(context, otherwise)
    if INVALID in (test.type.kind, then.type.kind, otherwise.type.kind):
        return context.invalid(token)
    type = _joined_type(context, then, otherwise, token)
    if type is None:
        return context.invalid(token, "type mismatch in conditional expression")
    return nodes.choice(test, convert(then, type), convert(otherwise, type), token)


def _joined_type(
    context: Context, then: Expression, otherwise: Expression, token: Token
) -> CType | None:
    types, first, second = context.types, then.type.plain, otherwise.type.plain
    if first.kind <= FLOAT and second.kind <= FLOAT:
        return common_type(types, first, second)
    if first is second:
        return first
    if first.kind == VOID or second.kind == VOID:
        return types.void
    if first.kind > POINTER or second.kind > POINTER or FLOAT in (first.kind, second.kind):
        return None
    if first.kind == POINTER and nodes.is_null_pointer(otherwise):
        return first
    if second.kind == POINTER and nodes.is_null_pointer(then):
        return second
    if first.kind != second.kind:
        context.tolerate(token, "", "pointer/integer type mismatch in conditional expression")
        return first if first.kind == POINTER else second
    qualifiers = first.base.qualifiers | second.base.qualifiers
    if are_alike(first.base, second.base):
        return types.pointer_to(composite(first.base, second.base).qualified(qualifiers))
    if not targets_agree(first.base, second.base):
        context.tolerate(token, "", "pointer type mismatch in conditional expression")
        return types.void_pointer
    return types.pointer_to(types.void.qualified(qualifiers & ~ATOMIC))
