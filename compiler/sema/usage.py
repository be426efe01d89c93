"""Warnings about what is not used, or is used amiss. Where GCC might be silent, so are these."""

from bisect import bisect_right
from typing import Final

from compiler.parse import syntax
from compiler.sema import nodes, operators, tree
from compiler.sema.context import Context
from compiler.sema.tree import Case, Entity, Expression
from compiler.sema.types import ARRAY, INTEGER, POINTER, RECORD, CType
from compiler.tokens import Token

_COMPARISONS: Final = ["==", "!=", "<", "<=", ">", ">="]


def may_go_unused(entity: Entity) -> bool:
    type = entity.type
    while type.kind == ARRAY and not type.may_go_unused:
        type = type.base
    return type.may_go_unused or entity.has("unused") or entity.has("used")


def check_scope(context: Context) -> None:
    for name in context.scope.names:
        entity = context.names[name]
        if entity.is_read or entity.kind > tree.STATIC or entity.type.kind > ARRAY:
            continue
        if may_go_unused(entity) or context.linked.get(name) is entity:
            continue
        kind = "parameter" if entity.is_parameter else "variable"
        if not entity.is_used:
            context.warn(entity.token, f"unused-{kind}", f"unused {kind} '{name}'")
        elif not entity.is_parameter and not entity.type.is_volatile():
            cause = f"variable '{name}' set but not used"
            context.warn(entity.token, "unused-but-set-variable", cause)


def first_assignment(context: Context, entity: Entity, node: syntax.Assignment) -> Expression:
    """`x = ...;` does not read a variable that nothing has read so far."""
    target = context.expression(node.left)
    entity.is_read = False
    return operators.assignment(context, "=", target, context.expression(node.right), node.token)


def check_discarded(context: Context, node: syntax.Expression, result: Expression) -> None:
    if result.form == tree.CALL:
        entity = called(result)
        if entity is not None and entity.has("warn_unused_result") and result.type.kind <= RECORD:
            cause = f"ignoring return value of '{entity.name}' declared with attribute"
            context.warn_if_evaluated(
                result.token, "unused-result", f"{cause} 'warn_unused_result'"
            )
    elif context.checks_values and result.type.kind <= RECORD and node.token.origin is None:
        is_plain = isinstance(node, (syntax.Binary, syntax.Name, syntax.Number, syntax.Member))
        if is_plain and not nodes.has_effects(result) and not _is_logical(node):
            context.warn(node.token, "unused-value", "statement with no effect")


def _is_logical(node: syntax.Expression) -> bool:
    """Folding may have dropped its effects, as from `0 && f()`."""
    return isinstance(node, syntax.Binary) and node.operator in ("&&", "||")


def check_operands(context: Context, node: syntax.Binary) -> None:
    """For precedences that surprise, and for strings compared by address."""
    operator, token = node.operator, node.token
    for operand in (node.left, node.right):
        if isinstance(operand, syntax.StringLiteral) and operator in ("==", "!="):
            other = node.right if operand is node.left else node.left
            if isinstance(other, syntax.Name) and token.origin is None:
                cause = "comparison with string literal results in unspecified behavior"
                context.warn_if_evaluated(token, "address", cause)
        elif isinstance(operand, syntax.Binary) and not operand.in_parentheses:
            cause = _surprise(operator, operand.operator)
            if cause:
                context.warn(operand.token, "parentheses", cause)


def _surprise(outer: str, inner: str) -> str:
    start = "suggest parentheses around"
    if inner in _COMPARISONS:
        if outer in _COMPARISONS[2:] and inner in _COMPARISONS[2:]:
            return "comparisons like 'X<=Y<=Z' do not have their mathematical meaning"
        if outer in ("&", "|", "^", "==", "!="):
            return f"{start} comparison in operand of '{outer}'"
    elif inner in ("+", "-") and outer in ("<<", ">>"):
        return f"{start} '{inner}' inside '{outer}'"
    return f"{start} '&&' within '||'" if inner == "&&" and outer == "||" else ""


def called(call: Expression) -> Entity | None:
    callee = call.operands[0]
    return callee.operands[0].entity if callee.form == tree.ADDRESS else None


def check_returned_address(context: Context, result: Expression) -> None:
    while result.form == tree.CONVERT and result.operands[0].type.kind == POINTER:
        result = result.operands[0]
    if result.form == tree.ADDRESS:
        whole = nodes.whole_of(result.operands[0])
        if whole.entity is not None and whole.entity.kind == tree.LOCAL:
            cause = "function returns address of local variable"
            context.warn(result.token, "return-local-addr", cause)


def check_enumerators(context: Context, type: CType, cases: list[Case], token: Token) -> None:
    if type.kind != INTEGER or type.tag is None or not context.reporter.is_enabled("switch"):
        return
    lows = [case.low for case in cases]
    for name, number in type.tag.enumerators.items():
        index = bisect_right(lows, number) - 1
        entity = context.names.get(name)
        if (index < 0 or cases[index].high < number) and not (entity and entity.has("unused")):
            context.warn(token, "switch", f"enumeration value '{name}' not handled in switch")
