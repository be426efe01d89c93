"""The expressions that few programs have: `_Generic`, `va_arg`, `&&label` and comparing types."""

from compiler.ir.model import LOCAL, Symbol
from compiler.parse import syntax
from compiler.sema import calls, nodes, tree
from compiler.sema.context import Context
from compiler.sema.conversions import decayed, promote_argument
from compiler.sema.jumps import named_label
from compiler.sema.relations import are_alike, are_compatible
from compiler.sema.specifiers import unevaluated
from compiler.sema.spelling import quoted
from compiler.sema.tree import Expression
from compiler.sema.types import ARRAY, FUNCTION, INVALID, CType
from compiler.tokens import Token


def special_form(context: Context, node: syntax.Expression) -> Expression:
    token = node.token
    if isinstance(node, syntax.Generic):
        return _generic(context, node)
    if isinstance(node, syntax.VaArg):
        return _next_argument(context, node)
    if isinstance(node, syntax.TypesCompatible):
        first, second = context.type_name(node.first), context.type_name(node.second)
        return nodes.constant(context.types.int, int(are_alike(first, second)), token)
    if isinstance(node, syntax.LabelAddress):
        return _label_address(context, token)
    assert isinstance(node, syntax.Invalid)
    return context.invalid(token)


def _generic(context: Context, node: syntax.Generic) -> Expression:
    start = len(context.sizes)
    type = decayed(context, unevaluated(context, node.control)).type.plain
    context.take_sizes(start)
    listed: list[CType] = []
    chosen: syntax.Association | None = None
    default: syntax.Association | None = None
    for association in node.associations:
        if association.type is None:
            if default is not None:
                context.error(association.token, "duplicate 'default' case in '_Generic'")
            default = association
            continue
        candidate = context.type_name(association.type)
        _check_association(context, association.token, candidate, listed)
        if are_compatible(candidate, type):
            chosen = association
    chosen = chosen or default
    result = context.invalid(node.token)
    for association in node.associations:
        if association is chosen:
            result = context.expression(association.value)
        else:
            unevaluated(context, association.value)
            context.take_sizes(start)
    if chosen is None and type.kind != INVALID:
        cause = f"'_Generic' selector of type {quoted(type)} is not compatible"
        context.error(node.control.token, f"{cause} with any association")
    return result


def _check_association(context: Context, token: Token, type: CType, listed: list[CType]) -> None:
    if type.kind == INVALID:
        return
    if type.size < 0 or type.is_variably_modified:
        kind = "function" if type.kind == FUNCTION else "incomplete"
        kind = "variable length" if type.is_variably_modified else kind
        context.error(token, f"'_Generic' association has {kind} type")
    elif any(are_compatible(type, earlier) for earlier in listed):
        context.error(token, "'_Generic' specifies two compatible types")
    listed.append(type)


def _next_argument(context: Context, node: syntax.VaArg) -> Expression:
    token, start = node.token, len(context.sizes)
    state = calls.argument_state(context, context.expression(node.arguments), "va_arg")
    type = context.type_name(node.type).plain
    sizes = context.take_sizes(start)
    if state.type.kind == INVALID or type.kind == INVALID:
        return context.invalid(token)
    if type.size < 0 or type.kind == ARRAY or type.unsupported:
        cause = f"second argument to 'va_arg' is of incomplete or array type {quoted(type)}"
        return context.invalid(token, type.unsupported or cause)
    passed = promote_argument(context, nodes.held(type, token)).type
    if passed.size != type.size:
        cause = f"{quoted(type)} is promoted to {quoted(passed)} when passed through '...'"
        context.warn(token, "", cause)
    argument = Expression(tree.VA_ARGUMENT, passed, token, [state])
    return nodes.sequence(sizes, nodes.convert(argument, type))


def _label_address(context: Context, token: Token) -> Expression:
    function = context.function
    if function is None:
        return context.invalid(token, f"label '{token.text}' referenced outside of any function")
    label = named_label(function, token)
    label.is_used = True
    if label.symbol is None:
        label.symbol = Symbol(context.unique(".Llabel"), LOCAL, False)
        label.symbol.is_defined = True
        function.addressed_labels.append(label)
    address = Expression(tree.LABEL_ADDRESS, context.types.void_pointer, token)
    address.detail = label
    return address
