"""C's conversions: of lvalues, by promotion, as if by assignment, and by casts."""

# Compiled by mypyc.

from typing import Final

from compiler.ir import ops
from compiler.sema import locks, nodes, tree
from compiler.sema.context import Context
from compiler.sema.nodes import convert
from compiler.sema.relations import are_alike, are_interchangeable
from compiler.sema.spelling import quoted
from compiler.sema.tree import CONSTANT, Expression
from compiler.sema.types import (
    ARRAY,
    ATOMIC,
    BOOL,
    FLOAT,
    FUNCTION,
    INT_RANK,
    INTEGER,
    INVALID,
    POINTER,
    RECORD,
    VOID,
    BasicTypes,
    CType,
)
from compiler.tokens import Token

# Why a value is converted. A positive number is that of an argument.
ASSIGNING: Final = 0
INITIALISING: Final = -1
RETURNING: Final = -2


def decayed(context: Context, expression: Expression) -> Expression:
    """An operand where its value is wanted, though that may be void."""
    type, token = expression.type, expression.token
    if type.kind <= POINTER and 0 < type.size <= 8:
        return expression
    if type.kind == ARRAY:
        return nodes.address(expression, context.types.pointer_to(type.base), token)
    if type.kind == FUNCTION:
        if expression.form == tree.DEREFERENCE:
            return nodes.mere_value(expression.operands[0])
        return nodes.address(expression, context.types.pointer_to(type), token)
    if type.unsupported:
        return context.invalid(token, type.unsupported)
    if type.kind == VOID:
        if expression.form == tree.DEREFERENCE:
            return convert(expression.operands[0], type)
    elif type.size < 0:
        return context.invalid(token, f"invalid use of undefined type {quoted(type)}")
    return locks.access(context, expression) if type.needs_lock() else expression


def value(context: Context, expression: Expression) -> Expression:
    type = expression.type
    if type.kind <= POINTER and 0 < type.size <= 8:
        return expression
    if type.kind == VOID:
        return context.invalid(expression.token, "void value not ignored as it ought to be")
    return decayed(context, expression)


def promoted_type(types: BasicTypes, type: CType) -> CType:
    type = type.plain
    if type.kind > INTEGER:
        return type
    if type.bits < 32:
        return types.int
    if type.base is type:
        return type
    if type.bits == 32:  # An enumeration or a bit-field.
        return types.int if type.is_signed else types.unsigned[INT_RANK - 1]
    return type if type.tag is None else type.base


def promote(context: Context, expression: Expression) -> Expression:
    return convert(expression, promoted_type(context.types, expression.type))


def promote_argument(context: Context, expression: Expression) -> Expression:
    """For a parameter that no prototype describes."""
    if expression.type.plain is context.types.float:
        return convert(expression, context.types.double)
    return promote(context, expression)


def common_type(types: BasicTypes, first: CType, second: CType) -> CType:
    """By the usual arithmetic conversions."""
    first, second = promoted_type(types, first), promoted_type(types, second)
    if first is second:
        return first
    if first.kind == FLOAT or second.kind == FLOAT:
        if first.kind != second.kind:
            return first if first.kind == FLOAT else second
        return first if first.rank > second.rank else second
    if first.bits != second.bits:
        return first if first.bits > second.bits else second
    if first.bits != first.size * 8:
        return second if first.is_signed else first
    is_signed = first.is_signed and second.is_signed
    return (types.signed if is_signed else types.unsigned)[max(first.rank, second.rank) - 1]


def condition(context: Context, expression: Expression) -> Expression:
    expression = value(context, expression)
    type, token = expression.type, expression.token
    if type.kind == FLOAT:
        zero = nodes.constant(type.plain, 0, token)
        return nodes.binary(ops.NOT_EQUAL, context.types.int, expression, zero, token)
    if type.kind == RECORD:
        keyword = "union" if type.is_union() else "struct"
        return context.invalid(token, f"used {keyword} type value where scalar is required")
    return expression


def cast(context: Context, operand: Expression, type: CType, token: Token) -> Expression:
    if type.kind == VOID:
        return Expression(tree.CONVERT, type.plain, token, [decayed(context, operand)])
    operand = value(context, operand)
    source, type = operand.type, type.plain
    if source.kind == INVALID or type.kind == INVALID:
        return context.invalid(token)
    if type.kind == RECORD:
        return _cast_to_record(context, operand, type, token)
    if type.kind > POINTER:
        kind = "array" if type.kind == ARRAY else "function"
        return context.invalid(token, f"cast specifies {kind} type")
    if type.size < 0:
        return context.invalid(token, "conversion to incomplete type")
    if type.kind == POINTER and source.kind in (FLOAT, RECORD):
        return context.invalid(token, "cannot convert to a pointer type")
    if source.kind == RECORD or (source.kind == POINTER and type.kind == FLOAT):
        found = "aggregate" if source.kind == RECORD else "pointer"
        wanted = "a floating-point" if type.kind == FLOAT else "an integer"
        return context.invalid(token, f"{found} value used where {wanted} was expected")
    if source.size != type.size and operand.form != CONSTANT and not context.skipped:
        if source.kind == POINTER and type.kind == INTEGER and type.tag is None:
            cause = "cast from pointer to integer of different size"
            context.warn(token, "pointer-to-int-cast", cause)
        elif source.kind == INTEGER and type.kind == POINTER and source.base is source.plain:
            cause = "cast to pointer from integer of different size"
            context.warn(token, "int-to-pointer-cast", cause)
    result = nodes.mere_value(_convert_scalar(context, operand, type))
    return nodes.lax(result) if source.kind == POINTER else result


def _convert_scalar(context: Context, operand: Expression, type: CType) -> Expression:
    if operand.type.kind == POINTER and type.size > operand.type.size:
        operand = convert(operand, context.types.ptrdiff_t)  # GCC extends an address by its sign.
    return convert(operand, type)


def _cast_to_record(context: Context, operand: Expression, type: CType, token: Token) -> Expression:
    if are_alike(operand.type, type):
        return nodes.mere_value(operand)
    if type.tag is None or not type.is_union():
        return context.invalid(token, "conversion to non-scalar type requested")
    for member in type.tag.members:
        if are_alike(member.type, operand.type) and member.bit_width < 0:
            union = nodes.temporary(type, token)
            store = nodes.assign(nodes.part(union, member.type.plain, 0, token), operand, token)
            return nodes.sequence([store], union)
    return context.invalid(token, "cast to union type from type not present in union")


def as_if_assigned(
    context: Context, operand: Expression, type: CType, purpose: int, callee: str = ""
) -> Expression:
    operand = value(context, operand)
    source, token = operand.type.plain, operand.token
    type = type.plain
    if source is type:
        return operand
    if source.kind == INVALID or type.kind == INVALID:
        return context.invalid(token)
    if source.kind <= FLOAT and type.kind <= FLOAT:
        if operand.form == CONSTANT and source.kind == type.kind == INTEGER:
            _check_range(context, operand, type)
        is_bit_field = type.base is not type and type.tag is None
        return convert(operand, type.base if is_bit_field else type)
    if not _is_assignable(operand, source, type):
        from compiler.sema.mismatches import Mismatch

        if not Mismatch(context, token, source, type, purpose, callee).report():
            return context.invalid(token)
    return _convert_scalar(context, operand, type)


def _is_assignable(operand: Expression, source: CType, type: CType) -> bool:
    """The two are not both arithmetic."""
    if type.kind != POINTER:
        return type.kind == BOOL and source.kind == POINTER
    if nodes.is_null_pointer(operand):
        return True
    if source.kind != POINTER or not targets_agree(source.base, type.base):
        return False
    return source.base.kind == FUNCTION or not lost_qualifiers(source.base, type.base)


def _check_range(context: Context, operand: Expression, type: CType) -> None:
    number, source = operand.number, operand.type
    if not -(1 << type.bits - 1) <= number < 1 << type.bits:
        kind = "overflow in conversion" if type.is_signed else "conversion"
        if source.is_signed and not type.is_signed:
            kind = "unsigned conversion"
        cause = f"{kind} from {quoted(source)} to {quoted(type)} changes value"
        cause += f" from '{number}' to '{type.wrap(number)}'"
        context.warn_if_evaluated(operand.token, "overflow", cause)


def targets_agree(first: CType, second: CType) -> bool:
    """Whether a pointer to one converts to a pointer to the other, qualifiers aside."""
    return first.kind == VOID or second.kind == VOID or are_interchangeable(first, second)


def lost_qualifiers(old: CType, new: CType) -> int:
    return old.qualifiers & ~new.qualifiers & ~ATOMIC
