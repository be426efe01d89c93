"""The parts of objects, and their addresses: `.`, `->`, `[]`, `&` and `offsetof`."""

from compiler.parse import syntax
from compiler.sema import nodes, operators, tree
from compiler.sema.context import Context
from compiler.sema.conversions import value
from compiler.sema.spelling import quoted
from compiler.sema.tree import Expression
from compiler.sema.types import (
    ARRAY,
    ATOMIC,
    FUNCTION,
    INVALID,
    POINTER,
    RECORD,
    CType,
    Member,
)
from compiler.tokens import Token


def member_of(expression: Expression) -> Member | None:
    detail = expression.detail
    return detail if isinstance(detail, Member) else None


def find_member(context: Context, record: CType, name: Token) -> list[Member] | None:
    """The way to it through anonymous members; or report that there is none."""
    tag = record.tag
    assert tag is not None
    path = tag.paths.get(name.text)
    if path is None:
        cause = f"{quoted(record)} has no member named '{name.text}'"
        if record.size < 0:
            cause = f"invalid use of undefined type {quoted(record)}"
        context.error(name, record.unsupported or cause + context.suggestion(name.text, tag.paths))
    return path


def select(context: Context, base: Expression, node: syntax.Member) -> Expression:
    token = node.token
    if node.is_arrow:
        base = value(context, base)
        if base.type.kind == POINTER:
            base = nodes.dereference(base, base.type.base, token)
        elif base.type.kind != INVALID:
            cause = f"invalid type argument of '->' (have {quoted(base.type)})"
            return context.invalid(token, cause)
    elif base.type.kind == POINTER and base.type.base.kind == RECORD:
        what = "the left operand" if base.entity is None else f"'{base.entity.name}'"
        return context.invalid(token, f"{what} is a pointer; did you mean to use '->'?")
    return _named_part(context, base, node.name)


def _named_part(context: Context, base: Expression, name: Token) -> Expression:
    if base.type.kind == INVALID:
        return base
    if base.type.kind != RECORD:
        cause = f"request for member '{name.text}' in something not a structure or union"
        return context.invalid(name, cause)
    path = find_member(context, base.type, name)
    if path is None:
        return context.invalid(name)
    for member in path:
        type = member.value_type.qualified(base.type.qualifiers & ~ATOMIC)
        base = nodes.part(base, type, member.offset, name)
        base.bit_offset, base.bit_width, base.detail = member.bit_offset, member.bit_width, member
    return base


def subscript(context: Context, base: Expression, index: Expression, token: Token) -> Expression:
    pointer, index = value(context, base), value(context, index)
    if pointer.type.kind == INVALID or index.type.kind == INVALID:
        return context.invalid(token)
    if pointer.type.kind != POINTER:
        pointer, index = index, pointer
    if pointer.type.kind != POINTER:
        return context.invalid(token, "subscripted value is neither array nor pointer nor vector")
    if not index.type.is_integer():
        return context.invalid(token, "array subscript is not an integer")
    element = pointer.type.base
    if element.kind == FUNCTION:
        return context.invalid(token, "subscripted value is pointer to function")
    if base.type.kind == ARRAY and nodes.known_alignment(base) < element.alignment:
        element = element.aligned(nodes.known_alignment(base))  # It lies in a packed struct.
    place = nodes.dereference(operators.binary(context, "+", pointer, index, token), element, token)
    if base.type.kind == ARRAY:
        place.detail = base
    return place


def take_address(context: Context, operand: Expression, token: Token) -> Expression:
    if operand.type.kind == INVALID:
        return operand
    if not operand.is_lvalue:
        return context.invalid(token, "lvalue required as unary '&' operand")
    member = member_of(operand)
    if member is not None and member.bit_width >= 0:
        return context.invalid(token, f"cannot take address of bit-field '{member.name}'")
    whole = nodes.whole_of(operand)
    if whole.entity is not None and whole.entity.is_register:
        cause = f"address of register variable '{whole.entity.name}' requested"
        return context.invalid(token, cause)
    return nodes.address(operand, context.types.pointer_to(operand.type), token)


def offset_of(context: Context, node: syntax.Offsetof) -> Expression:
    types, token = context.types, node.token
    null = nodes.constant(types.void_pointer, 0, token)
    place = nodes.dereference(null, context.type_name(node.type), token)
    for designator in node.designators:
        if designator.first is None:
            place = _named_part(context, place, designator.token)
        elif place.type.kind == POINTER:
            return context.invalid(token, "cannot apply 'offsetof' to a non constant address")
        else:
            index = context.expression(designator.first)
            place = subscript(context, place, index, designator.token)
    address = take_address(context, place, token)
    if address.form == tree.CONSTANT and address.type.kind != INVALID:
        return nodes.constant(types.size_t, address.number, token)
    return address if address.type.kind == INVALID else nodes.convert(address, types.size_t)
