"""From the syntax of an expression to its typed tree."""

# Compiled by mypyc.

from typing import Final

from compiler.ir.model import LOCAL, Symbol
from compiler.parse import syntax
from compiler.sema import calls, literals, members, nodes, operators, tree
from compiler.sema.attributes import warn_if_deprecated
from compiler.sema.context import Context
from compiler.sema.conversions import cast, condition, decayed, promote_argument, value
from compiler.sema.initialisers import compound_literal
from compiler.sema.jumps import named_label
from compiler.sema.relations import are_alike, are_compatible
from compiler.sema.specifiers import unevaluated
from compiler.sema.spelling import quoted
from compiler.sema.tree import CONSTANT, Expression
from compiler.sema.types import ARRAY, CONST, FUNCTION, INVALID, POINTER, VOID, CType
from compiler.sema.usage import check_operands
from compiler.tokens import Token

_FUNCTION_NAMES: Final = ("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")


def expression(context: Context, node: syntax.Expression) -> Expression:
    """An array, a function or another lvalue is left as it is."""
    token = node.token
    if isinstance(node, syntax.Name):
        return _name(context, token)
    if isinstance(node, syntax.Number):
        return literals.number(context, token)
    if isinstance(node, syntax.Binary):
        return _chain(context, node)
    if isinstance(node, syntax.Member):
        return members.select(context, expression(context, node.base), node)
    if isinstance(node, syntax.Assignment):
        target, operand = expression(context, node.left), expression(context, node.right)
        return operators.assignment(context, node.operator, target, operand, token)
    if isinstance(node, syntax.Call):
        return calls.call(context, node)
    if isinstance(node, syntax.Cast):
        return _cast(context, node)
    if isinstance(node, syntax.Unary):
        return _unary(context, node.operator, expression(context, node.operand), token)
    if isinstance(node, syntax.Subscript):
        base = expression(context, node.base)
        return members.subscript(context, base, expression(context, node.index), token)
    if isinstance(node, syntax.Postfix):
        target = expression(context, node.operand)
        return operators.increment(context, node.operator, target, token, True)
    if isinstance(node, syntax.StringLiteral):
        return literals.string_object(context, literals.text_of(context, node), token)
    if isinstance(node, syntax.Character):
        return literals.character(context, token)
    if isinstance(node, syntax.Conditional):
        return _conditional(context, node)
    return _rarer_expression(context, node)


def _rarer_expression(context: Context, node: syntax.Expression) -> Expression:
    token = node.token
    if isinstance(node, syntax.Measure):
        return _measure(context, node)
    if isinstance(node, syntax.Comma):
        operands = [decayed(context, expression(context, each)) for each in node.operands]
        return nodes.sequence(operands[:-1], operands[-1])
    if isinstance(node, syntax.StatementExpression):
        return context.statement_expression(node)
    if isinstance(node, syntax.CompoundLiteral):
        return compound_literal(context, node)
    if isinstance(node, syntax.Generic):
        return _generic(context, node)
    if isinstance(node, syntax.VaArg):
        return _next_argument(context, node)
    if isinstance(node, syntax.Offsetof):
        return members.offset_of(context, node)
    if isinstance(node, syntax.TypesCompatible):
        first, second = context.type_name(node.first), context.type_name(node.second)
        return nodes.constant(context.types.int, int(are_alike(first, second)), token)
    if isinstance(node, syntax.LabelAddress):
        return _label_address(context, token)
    assert isinstance(node, syntax.Invalid)
    return context.invalid(token)


def _name(context: Context, token: Token) -> Expression:
    entity = context.names.get(token.text)
    if entity is None:
        return _undeclared(context, token)
    if entity.traits is not None:
        warn_if_deprecated(context, entity, token)
    if entity.kind == tree.ENUMERATOR:
        return nodes.constant(entity.type, entity.number, token)
    if entity.kind == tree.TYPEDEF:
        return context.invalid(token, f"expected expression before '{entity.name}'")
    context.use(entity)
    entity.is_addressed = True
    if entity.storage is not None:
        return nodes.dereference(nodes.variable(entity.storage, token), entity.type, token)
    return nodes.variable(entity, token)


def _undeclared(context: Context, token: Token) -> Expression:
    name, function = token.text, context.function
    if name in _FUNCTION_NAMES:
        data = b"" if function is None else function.entity.name.encode()
        text = literals.Text(data, context.types.char.qualified(CONST))
        return literals.string_object(context, text, token)
    entity = calls.library_function(context, name, token) if name.startswith("__builtin_") else None
    if entity is not None:
        return nodes.variable(entity, token)
    if function is not None:
        if name in function.undeclared:
            return context.invalid(token)
        function.undeclared.add(name)
    where = "here (not in a function)" if function is None else "(first use in this function)"
    context.error(token, f"'{name}' undeclared {where}{context.suggestion(name, context.names)}")
    calls.suggest_header(context, token)
    return context.invalid(token)


def checked_condition(context: Context, node: syntax.Expression) -> Expression:
    if isinstance(node, syntax.Assignment) and node.operator == "=" and not node.in_parentheses:
        cause = "suggest parentheses around assignment used as truth value"
        context.warn(node.token, "parentheses", cause)
    return condition(context, expression(context, node))


def _chain(context: Context, last: syntax.Binary) -> Expression:
    if not isinstance(last.left, syntax.Binary):
        return _link(context, expression(context, last.left), last)
    links: list[syntax.Binary] = []
    node: syntax.Expression = last
    while isinstance(node, syntax.Binary):
        links.append(node)
        node = node.left
    result = expression(context, node)
    while links:
        result = _link(context, result, links.pop())
    return result


def _link(context: Context, left: Expression, node: syntax.Binary) -> Expression:
    operator = node.operator
    if context.checks_parentheses:
        check_operands(context, node)
    if operator != "&&" and operator != "||":
        right = expression(context, node.right)
        return operators.binary(context, operator, left, right, node.token)
    is_and = operator == "&&"
    left = condition(context, left)
    right = condition(context, _operand_after(context, left, is_and, node.right))
    return operators.logical(context, is_and, left, right, node.token)


def _operand_after(
    context: Context, test: Expression, truth: bool, node: syntax.Expression
) -> Expression:
    """One that is evaluated only if the test has this truth."""
    if test.form != CONSTANT or (test.number != 0) == truth:
        return expression(context, node)
    context.skipped += 1
    operand = expression(context, node)
    context.skipped -= 1
    return operand


def _conditional(context: Context, outermost: syntax.Conditional) -> Expression:
    arms: list[tuple[Token, Expression | None, Expression, Expression]] = []
    skipped = context.skipped
    node: syntax.Expression = outermost
    while isinstance(node, syntax.Conditional):
        first = value(context, expression(context, node.condition))
        is_reused = node.then is None and first.form != CONSTANT
        then = nodes.held(first.type, first.token) if is_reused else first
        test = condition(context, then)
        if node.then is not None:
            then = _operand_after(context, test, True, node.then)
        arms.append((node.token, first if is_reused else None, test, then))
        context.skipped += int(test.form == CONSTANT and test.number != 0)
        node = node.otherwise
    result = expression(context, node)
    context.skipped = skipped
    for token, reused, test, then in reversed(arms):
        result = operators.conditional(context, test, then, result, token)
        if reused is not None:
            result = nodes.let(then, reused, result)
    return result


def _cast(context: Context, node: syntax.Cast) -> Expression:
    start = len(context.sizes)
    type = context.type_name(node.type)
    result = cast(context, expression(context, node.operand), type, node.token)
    if len(context.sizes) == start:
        return result
    return nodes.sequence(context.take_sizes(start), result)


def _unary(context: Context, operator: str, operand: Expression, token: Token) -> Expression:
    if operator == "&":
        return members.take_address(context, operand, token)
    if operator == "++" or operator == "--":
        return operators.increment(context, operator, operand, token, False)
    if operator != "*":
        return operators.unary(context, operator, operand, token)
    pointer = value(context, operand)
    type = pointer.type
    if type.kind == POINTER:
        return nodes.dereference(pointer, type.base, token)
    if type.kind == INVALID:
        return pointer
    return context.invalid(token, f"invalid type argument of unary '*' (have {quoted(type)})")


def _measure(context: Context, node: syntax.Measure) -> Expression:
    token, operator, start = node.token, node.operator, len(context.sizes)
    operand: Expression | None = None
    if isinstance(node.operand, syntax.TypeName):
        type = context.type_name(node.operand)
    else:
        operand = unevaluated(context, node.operand)
        type = operand.type
    sizes = context.take_sizes(start)
    if type.kind == INVALID:
        return context.invalid(token)
    if operand is not None and operand.bit_width >= 0:
        return context.invalid(token, f"'{operator}' applied to a bit-field")
    if type.kind == VOID or type.kind == FUNCTION:
        kind = "void" if type.kind == VOID else "function"
        context.warn(
            token, "pointer-arith", f"invalid application of '{operator}' to a {kind} type"
        )
    elif not type.is_complete() and (operator == "sizeof" or operand is None):
        cause = f"invalid application of '{operator}' to incomplete type {quoted(type)}"
        return context.invalid(token, cause)
    if operator != "sizeof":
        is_least = operator == "_Alignof" and operand is None
        alignment = type.alignment if is_least else _preferred_alignment(type, operand)
        return nodes.constant(context.types.size_t, alignment, token)
    if operand is not None and operand.entity is not None and operand.entity.is_written_as_array:
        cause = f"'sizeof' on array function parameter '{operand.entity.name}' will return size of"
        context.warn(token, "sizeof-array-argument", f"{cause} {quoted(type)}")
    size = nodes.size_of(context.types, type, token)
    return nodes.sequence(sizes, size) if type.is_variable else size


def _preferred_alignment(type: CType, operand: Expression | None) -> int:
    if operand is not None:
        member = members.member_of(operand)
        if member is not None:
            return member.alignment
        if operand.entity is not None and operand.entity.alignment:
            return operand.entity.alignment
    while type.kind == ARRAY and not type.is_realigned:
        type = type.base
    if type.is_realigned:
        return type.alignment
    if type.is_scalar():
        return 8 if type.size == 8 else type.alignment
    return max(type.alignment, 0 if type.tag is None else type.tag.preferred_alignment)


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
            result = expression(context, association.value)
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
    state = calls.argument_state(context, expression(context, node.arguments), "va_arg")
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
