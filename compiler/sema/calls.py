"""Calls: the conversion of arguments, and the way to the built-ins."""

# Compiled by mypyc.

from typing import Final

from compiler.parse import syntax
from compiler.sema import nodes, tree
from compiler.sema.attributes import warn_if_deprecated
from compiler.sema.context import Context
from compiler.sema.conversions import as_if_assigned, promote_argument, targets_agree, value
from compiler.sema.members import member_of
from compiler.sema.relations import are_alike
from compiler.sema.spelling import quoted
from compiler.sema.tree import Entity, Expression
from compiler.sema.types import (
    ARRAY,
    FLOAT,
    FUNCTION,
    INVALID,
    POINTER,
    VOID,
    CType,
)
from compiler.tokens import Token

BUILTIN_PREFIXES: Final = ("__builtin_", "__sync_", "__atomic_")
# Programs count on these needing no library, or giving constants.
_OPEN_CODED: Final = frozenset(
    ["alloca", "fabs", "fabsf", "fabsl", "copysign", "copysignf", "copysignl", "strlen"]
)
_ROUNDED: Final = ("sqrt", "pow", "floor", "ceil", "trunc", "round")
_FOLDED: Final = frozenset(
    ["abs", "labs", "llabs"] + [name + suffix for name in _ROUNDED for suffix in ("", "f", "l")]
)


def call(context: Context, node: syntax.Call) -> Expression:
    if isinstance(node.callee, syntax.Name):
        token = node.callee.token
        entity = context.names.get(token.text)
        if entity is None or token.text in _OPEN_CODED:
            result = _builtin(context, node, entity)
            if result is not None:
                return result
        if entity is None:
            from compiler.sema.undeclared import implicit_function

            entity = implicit_function(context, token)
            if entity is None:
                return context.invalid(token)
        if entity.kind == tree.FUNCTION:
            warn_if_deprecated(context, entity, token)
            context.use(entity)
            return apply(context, nodes.variable(entity, token), _arguments(context, node))
    return apply(context, context.expression(node.callee), _arguments(context, node))


def _arguments(context: Context, node: syntax.Call) -> list[Expression]:
    return [context.expression(each) for each in node.arguments]


def _builtin(context: Context, node: syntax.Call, entity: Entity | None) -> Expression | None:
    name = node.callee.token.text
    if entity is None:
        if not name.startswith(BUILTIN_PREFIXES) and name != "alloca":
            return None
    elif not context.options.builtins or not _is_the_standard_one(entity, node.arguments):
        return None
    from compiler.sema.builtins import expand

    return expand(context, name.removeprefix("__builtin_"), node)


def _is_the_standard_one(entity: Entity, arguments: list[syntax.Expression]) -> bool:
    count = 2 if entity.name.startswith("copysign") else 1
    if (
        not entity.is_external
        or entity.is_defined
        or not len(arguments) == len(entity.type.parameters) == count
    ):
        return False
    if entity.name == "strlen":
        return isinstance(arguments[0], syntax.StringLiteral)
    return entity.type.base.kind == (POINTER if entity.name == "alloca" else FLOAT)


def library_function(context: Context, name: str, token: Token) -> Entity | None:
    """The function that a name like `__builtin_memcpy` stands for."""
    from compiler.sema.library import builtin_entity

    entity = builtin_entity(context, name.removeprefix("__builtin_"), token)
    if entity is not None:
        context.use(entity)
    return entity


def call_library(context: Context, name: str, arguments: list[Expression]) -> Expression:
    token = arguments[0].token
    function = library_function(context, name, token)
    assert function is not None
    return apply(context, nodes.variable(function, token), arguments)


def _name_of(callee: Expression) -> str:
    while callee.form == tree.DEREFERENCE:
        callee = callee.operands[0]
    named = callee.entity or member_of(callee)
    return "(...)" if named is None else named.name


def apply(context: Context, callee: Expression, arguments: list[Expression]) -> Expression:
    entity, token = callee.entity, callee.token
    name = _name_of(callee)
    pointer = value(context, callee)
    type = pointer.type.base
    if pointer.type.kind == INVALID:
        return pointer
    if pointer.type.kind != POINTER or type.kind != FUNCTION:
        what = "" if entity is None else f" '{name}'"
        return context.invalid(token, f"called object{what} is not a function or function pointer")
    parameters, result = type.parameters, type.base.plain
    if type.unsupported or result.unsupported:
        return context.invalid(token, type.unsupported or result.unsupported)
    if result.size < 0 and result.kind != VOID:
        return context.invalid(token, f"invalid use of undefined type {quoted(result)}")
    extra = len(arguments) - len(parameters)
    if extra < 0 or (extra > 0 and type.has_prototype and not type.is_variadic):
        context.error(token, f"too {'few' if extra < 0 else 'many'} arguments to function '{name}'")
        if entity is not None:
            context.reporter.note(entity.token, "declared here")
        return context.invalid(token)
    operands = [pointer]
    for index, argument in enumerate(arguments):
        if index < len(parameters):
            operands.append(_argument(context, argument, parameters[index], index + 1, name))
        else:
            operands.append(promote_argument(context, value(context, argument)))
    if context.checks_formats and entity is not None:
        from compiler.sema.formats import check_call

        check_call(context, entity, operands[1:])
    if entity is not None and entity.is_inline and entity.has("measures members"):
        from compiler.sema.object_sizes import with_member_marked

        operands = [with_member_marked(context, each) for each in operands]
    return _folded(context, entity, Expression(tree.CALL, result, token, operands))


def _folded(context: Context, entity: Entity | None, call: Expression) -> Expression:
    if entity is None or entity.name not in _FOLDED or entity.is_defined or not entity.is_external:
        return call
    is_builtin = context.options.builtins or context.library.get(entity.name) is entity
    if not is_builtin or any(each.form != tree.CONSTANT for each in call.operands[1:]):
        return call
    from compiler.sema.exact_calls import fold_call

    return fold_call(entity.name, call)


def _argument(
    context: Context, argument: Expression, type: CType, number: int, callee: str
) -> Expression:
    tag = type.tag
    if type.size < 0:
        return context.invalid(argument.token, f"type of formal parameter {number} is incomplete")
    if tag is not None and tag.is_transparent and argument.type.plain is not type.plain:
        argument = value(context, argument)
        for member in tag.members:
            if _suits(argument, member.type):
                union = nodes.temporary(type.plain, argument.token)
                place = nodes.part(union, member.type.plain, 0, argument.token)
                argument = as_if_assigned(context, argument, member.type, number, callee)
                return nodes.sequence([nodes.assign(place, argument, argument.token)], union)
    return as_if_assigned(context, argument, type, number, callee)


def _suits(argument: Expression, type: CType) -> bool:
    if type.kind != POINTER:
        return are_alike(argument.type, type)
    if argument.type.kind == POINTER and targets_agree(argument.type.base, type.base):
        return True
    return nodes.is_null_pointer(argument)


def argument_state(context: Context, operand: Expression, user: str) -> Expression:
    """The address of what a `va_list` holds."""
    va_list = context.types.va_list
    if va_list.kind == ARRAY:
        operand = value(context, operand)
        if operand.type.kind == POINTER and are_alike(operand.type.base, va_list.base):
            return operand
    elif operand.is_lvalue and are_alike(operand.type, va_list):
        return nodes.address_of(context.types, operand)
    if operand.type.kind == INVALID:
        return operand
    return context.invalid(operand.token, f"first argument to '{user}' not of type 'va_list'")
