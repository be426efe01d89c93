"""Makers of typed expressions. They fold constants, and check nothing."""

# Compiled by mypyc.

from compiler import floats
from compiler.ir import ops
from compiler.ir.folding import is_comparison
from compiler.sema import tree
from compiler.sema.folding import convert_number, fold_binary, fold_unary
from compiler.sema.tree import CONSTANT, Entity, Expression
from compiler.sema.types import FLOAT, POINTER, VOID, BasicTypes, CType
from compiler.tokens import Token


def constant(type: CType, number: int, token: Token) -> Expression:
    expression = Expression(CONSTANT, type, token)
    expression.number = number
    return expression


def folded(
    type: CType, number: int, token: Token, one: Expression, other: Expression
) -> Expression:
    """The constant that an operator makes of these operands."""
    expression = constant(type, number, token)
    expression.is_lax = not (_is_strict(one) and _is_strict(other))
    return expression


def _is_strict(operand: Expression) -> bool:
    return operand.form == CONSTANT and not operand.is_lax and operand.type.kind < FLOAT


def lax(expression: Expression) -> Expression:
    """The same, but no integer constant expression, nor a null pointer constant."""
    if expression.form == CONSTANT:
        expression = constant(expression.type, expression.number, expression.token)
        expression.is_lax = True
    return expression


def variable(entity: Entity, token: Token) -> Expression:
    expression = Expression(tree.VARIABLE, entity.type, token)
    expression.entity = entity
    expression.is_lvalue = True
    return expression


def temporary(type: CType, token: Token) -> Expression:
    return variable(Entity(tree.LOCAL, "", type, token), token)


def dereference(pointer: Expression, type: CType, token: Token) -> Expression:
    expression = Expression(tree.DEREFERENCE, type, token, [pointer])
    expression.is_lvalue = True
    return expression


def known_alignment(designator: Expression) -> int:
    return designator.alignment if designator.form == tree.MEMBER else designator.type.alignment


def part(whole: Expression, type: CType, offset: int, token: Token) -> Expression:
    expression = Expression(tree.MEMBER, type, token, [whole])
    expression.number = offset
    expression.is_lvalue = whole.is_lvalue
    alignment = known_alignment(whole) | offset
    expression.alignment = alignment & -alignment
    return expression


def whole_of(designator: Expression) -> Expression:
    while designator.form == tree.MEMBER:
        designator = designator.operands[0]
    return designator


def address(designator: Expression, type: CType, token: Token) -> Expression:
    whole, offset = designator, 0
    while whole.form == tree.MEMBER:
        offset += whole.number
        whole = whole.operands[0]
    if whole.form == tree.DEREFERENCE and whole.operands[0].form == CONSTANT:
        pointer = whole.operands[0]
        return folded(type, type.wrap(pointer.number + offset), token, pointer, pointer)
    return Expression(tree.ADDRESS, type, token, [designator])


def address_of(types: BasicTypes, designator: Expression) -> Expression:
    return address(designator, types.pointer_to(designator.type), designator.token)


def convert(expression: Expression, type: CType) -> Expression:
    type = type.plain
    if expression.type.plain is type:
        return expression
    if expression.form == CONSTANT and type.kind <= POINTER:
        number = convert_number(expression.number, expression.type, type)
        result = constant(type, number, expression.token)
        result.is_lax = expression.is_lax or expression.type.kind == POINTER
        return result
    return Expression(tree.CONVERT, type, expression.token, [expression])


def operation(op: int, type: CType, token: Token, operands: list[Expression]) -> Expression:
    expression = Expression(tree.OPERATION, type, token, operands)
    expression.number = op
    return expression


def unary(op: int, type: CType, operand: Expression, token: Token) -> Expression:
    if operand.form == CONSTANT:
        number = fold_unary(op, operand.type, operand.number)
        if number is not None:
            return folded(type, number, token, operand, operand)
    return operation(op, type, token, [operand])


def binary(op: int, type: CType, left: Expression, right: Expression, token: Token) -> Expression:
    if left.form == CONSTANT and right.form == CONSTANT:
        number = fold_binary(op, left.type, left.number, right.number)
        if number is not None:
            if left.type.kind != FLOAT or is_comparison(op):
                return folded(type, type.wrap(number), token, left, right)
            if not _raises_flag(type.ir_type, number, left.number, right.number):
                return folded(type, number, token, left, right)
    return operation(op, type, token, [left, right])


def _raises_flag(type: int, result: int, left: int, right: int) -> bool:
    """A program may be counting on the exception, or on the sign of the machine's own NaN."""
    if floats.is_nan(type, result):
        return not floats.is_nan(type, left) and not floats.is_nan(type, right)
    is_from_finite = floats.is_finite(type, left) and floats.is_finite(type, right)
    return is_from_finite and not floats.is_finite(type, result)


def assign(target: Expression, value: Expression, token: Token) -> Expression:
    return Expression(tree.ASSIGN, target.type.plain, token, [target, value])


def sequence(before: list[Expression], last: Expression) -> Expression:
    if not before:
        return last
    return Expression(tree.SEQUENCE, last.type.plain, last.token, [*before, last])


def mere_value(expression: Expression) -> Expression:
    """The same, but no lvalue, and without qualifiers."""
    if not expression.is_lvalue and expression.form != tree.MEMBER:
        return expression
    return Expression(tree.SEQUENCE, expression.type.plain, expression.token, [expression])


def held(type: CType, token: Token) -> Expression:
    return Expression(tree.HELD, type.plain, token)


def let(name: Expression, value: Expression, body: Expression) -> Expression:
    return Expression(tree.LET, body.type.plain, body.token, [name, value, body])


def update(target: Expression, old: Expression, new: Expression, gives_old: bool) -> Expression:
    expression = Expression(tree.UPDATE, target.type.plain, new.token, [target, old, new])
    expression.number = int(gives_old)
    return expression


def choice(
    condition: Expression, then: Expression, otherwise: Expression, token: Token
) -> Expression:
    if condition.form == CONSTANT:
        chosen = mere_value(then if condition.number else otherwise)
        is_strict = _is_strict(condition) and _is_strict(then) and _is_strict(otherwise)
        return chosen if is_strict else lax(chosen)
    return Expression(tree.CONDITIONAL, then.type.plain, token, [condition, then, otherwise])


def size_of(types: BasicTypes, type: CType, token: Token) -> Expression:
    """That of void and of a function is 1."""
    holder = type.size_holder
    if isinstance(holder, Entity):
        return mere_value(variable(holder, token))
    return constant(types.size_t, 1 if type.size < 0 else type.size, token)


def is_null_pointer(expression: Expression) -> bool:
    if expression.form != CONSTANT or expression.number != 0 or expression.is_lax:
        return False
    type = expression.type
    if type.kind == POINTER:
        return type.base.kind == VOID and not type.base.qualifiers
    return type.is_integer()


def has_effects(root: Expression) -> bool:
    waiting = [root]
    while waiting:
        expression = waiting.pop()
        form = expression.form
        if form == tree.ASSIGN or tree.UPDATE <= form <= tree.STATEMENTS:
            return True
        if form == tree.OPERATION and expression.number > ops.PHI:
            return True
        if expression.is_lvalue and expression.type.is_volatile():
            return True
        waiting.extend(expression.operands)
    return False
