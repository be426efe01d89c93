"""From the syntax of an expression to its typed tree."""

# Compiled by mypyc.

from compiler.parse import syntax
from compiler.sema import calls, literals, members, nodes, operators, tree
from compiler.sema.attributes import warn_if_deprecated
from compiler.sema.context import Context
from compiler.sema.conversions import cast, condition, decayed, value
from compiler.sema.initialisers import compound_literal
from compiler.sema.specifiers import unevaluated
from compiler.sema.spelling import quoted
from compiler.sema.tree import CONSTANT, Expression
from compiler.sema.types import ARRAY, FUNCTION, INVALID, POINTER, VOID, CType
from compiler.sema.usage import check_operands
from compiler.tokens import Token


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
    if isinstance(node, syntax.Measure):
        return _measure(context, node)
    if isinstance(node, syntax.Comma):
        operands = [decayed(context, expression(context, each)) for each in node.operands]
        return nodes.sequence(operands[:-1], operands[-1])
    if isinstance(node, syntax.StatementExpression):
        return context.statement_expression(node)
    if isinstance(node, syntax.CompoundLiteral):
        return compound_literal(context, node)
    if isinstance(node, syntax.Offsetof):
        return members.offset_of(context, node)
    from compiler.sema.special_forms import special_form

    return special_form(context, node)


def _name(context: Context, token: Token) -> Expression:
    entity = context.names.get(token.text)
    if entity is None:
        from compiler.sema.undeclared import undeclared_name

        return undeclared_name(context, token)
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
