"""From the syntax of a statement to its typed tree."""

# Compiled by mypyc.

from compiler.parse import syntax
from compiler.sema import jumps, nodes, tree, usage
from compiler.sema.context import Context, FunctionState, SwitchState
from compiler.sema.conversions import RETURNING, as_if_assigned, decayed, promote, value
from compiler.sema.declarations import declare
from compiler.sema.expressions import checked_condition, expression
from compiler.sema.tags import pragma, static_assertion
from compiler.sema.tree import Expression, Guard, Label, Statement
from compiler.sema.types import FLOAT, INVALID, POINTER, VOID
from compiler.tokens import Token


def block_of(token: Token, body: list[Statement]) -> Statement:
    block = Statement(tree.BLOCK, token)
    block.body = body
    return block


def _statement(context: Context, function: FunctionState, node: syntax.Statement) -> Statement:
    """One that is part of another."""
    if isinstance(node, syntax.Block):
        return _block(context, function, node)
    body: list[Statement] = []
    add(context, function, node, body)
    return body[0] if len(body) == 1 else block_of(node.token, body)


def add(
    context: Context, function: FunctionState, node: syntax.Statement, body: list[Statement]
) -> None:
    token = node.token
    if isinstance(node, syntax.ExpressionStatement):
        body.append(Statement(tree.EVALUATE, token, [_discarded(context, node.expression)]))
    elif isinstance(node, syntax.Declaration):
        actions = declare(context, node)
        if actions:
            body.append(Statement(tree.EVALUATE, token, actions))
    elif isinstance(node, syntax.If):
        body.append(_if(context, function, node))
    elif isinstance(node, syntax.Block):
        body.append(_block(context, function, node))
    elif isinstance(node, syntax.Return):
        _return(context, function, node, body)
    elif isinstance(node, (syntax.For, syntax.While, syntax.DoWhile)):
        _loop(context, function, node, body)
    elif isinstance(node, syntax.Labelled):
        add(context, function, _labels(context, function, node, body), body)
    elif isinstance(node, syntax.Switch):
        body.append(_switch(context, function, node))
    elif isinstance(node, syntax.Break):
        cause = "break statement not within loop or switch"
        body.append(_leave(context, function, function.break_label, token, cause))
    elif isinstance(node, syntax.Continue):
        cause = "continue statement not within a loop"
        body.append(_leave(context, function, function.continue_label, token, cause))
    elif not isinstance(node, syntax.Empty):
        _add_rarer(context, function, node, body)


def _add_rarer(
    context: Context, function: FunctionState, node: syntax.Statement, body: list[Statement]
) -> None:
    token = node.token
    if isinstance(node, syntax.Goto):
        goto = Statement(tree.GOTO, token)
        goto.label = jumps.named_label(function, node.label)
        goto.label.is_used = True
        function.gotos.append((goto, function.guard))
        body.append(goto)
    elif isinstance(node, syntax.ComputedGoto):
        target = value(context, expression(context, node.target))
        if target.type.kind not in (POINTER, INVALID) and not nodes.is_null_pointer(target):
            context.error(token, "computed goto must be pointer type")
        body.append(Statement(tree.GOTO_ADDRESS, token, [target]))
    elif isinstance(node, syntax.Assembly):
        from compiler.sema.assembly import inline_assembly

        body.append(inline_assembly(context, node))
    elif isinstance(node, syntax.StaticAssertion):
        static_assertion(context, node)
    elif isinstance(node, syntax.Pragma):
        pragma(context, node)


def _discarded(context: Context, node: syntax.Expression) -> Expression:
    """An expression whose value is not wanted."""
    if isinstance(node, syntax.Assignment) and isinstance(node.left, syntax.Name):
        entity = context.names.get(node.left.token.text)
        if entity is not None and not entity.is_read and node.operator == "=":
            return usage.first_assignment(context, entity, node)
    result = decayed(context, expression(context, node))
    if not isinstance(node, syntax.Assignment):
        usage.check_discarded(context, node, result)
    return result


def _labels(
    context: Context, function: FunctionState, node: syntax.Labelled, body: list[Statement]
) -> syntax.Statement:
    for label in node.labels:
        if isinstance(label, syntax.Case):
            body.append(jumps.define_case(context, function, label))
        else:
            body.append(jumps.define_label(context, function, label))
    return node.statement


def _block(context: Context, function: FunctionState, node: syntax.Block) -> Statement:
    context.open_scope()
    return fill_block(context, function, node, [])


def fill_block(
    context: Context, function: FunctionState, node: syntax.Block, body: list[Statement]
) -> Statement:
    """The block's scope is open already, and is closed here."""
    guard = function.guard
    hidden = _open_local_labels(function, node) if node.local_labels else None
    for item in node.items:
        add(context, function, item, body)
    if hidden is not None:
        _close_local_labels(context, function, hidden)
    block = _scope_of(context, node.token, body)
    _close_scope(context, function, guard, node.end, body)
    return block


def _scope_of(context: Context, token: Token, body: list[Statement]) -> Statement:
    """The block for the scope in hand."""
    block = block_of(token, body)
    if context.options.debug:
        block.names = [context.names[name] for name in context.scope.names]
    return block


def _close_scope(
    context: Context,
    function: FunctionState,
    guard: Guard | None,
    token: Token,
    body: list[Statement],
) -> None:
    if function.guard is not guard:
        body.append(Statement(tree.EVALUATE, token, jumps.leaving(function.guard, guard)))
        function.guard = guard
    usage.check_scope(context)
    context.close_scope()


def _open_local_labels(function: FunctionState, node: syntax.Block) -> dict[str, Label | None]:
    hidden = {token.text: function.labels.get(token.text) for token in node.local_labels}
    for token in node.local_labels:
        function.labels[token.text] = Label(token.text, token)
    return hidden


def _close_local_labels(
    context: Context, function: FunctionState, hidden: dict[str, Label | None]
) -> None:
    for name, outer in hidden.items():
        jumps.check_label(context, function, function.labels.pop(name))
        if outer is not None:
            function.labels[name] = outer


def statement_expression(context: Context, node: syntax.StatementExpression) -> Expression:
    function, token, block = context.function, node.token, node.body
    if function is None:
        return context.invalid(
            token, "braced-group within expression allowed only inside a function"
        )
    guard, was_static = function.guard, context.is_in_static_initialiser
    context.is_in_static_initialiser = False
    context.open_scope()
    jumps.push_guard(context, token, "statement expression", None)
    hidden = _open_local_labels(function, block)
    body: list[Statement] = []
    operands = _value_of_items(context, function, block.items, body)
    _close_local_labels(context, function, hidden)
    if operands and jumps.leaving(function.guard, guard):
        operands = _saved(operands[0], body)
    scope = _scope_of(context, token, body)
    _close_scope(context, function, guard, block.end, body)
    context.is_in_static_initialiser = was_static
    if len(block.items) == 1 and len(body) == 1 and operands and operands[0].form == tree.CONSTANT:
        return nodes.lax(operands[0])
    type = operands[0].type.plain if operands else context.types.void
    result = Expression(tree.STATEMENTS, type, token, operands)
    result.detail = scope
    return result


def _value_of_items(
    context: Context, function: FunctionState, items: list[syntax.Statement], body: list[Statement]
) -> list[Expression]:
    """That of the last, in a list, or nothing if it has none."""
    count = len(items)
    while count and isinstance(items[count - 1], syntax.Empty):
        count -= 1
    for index in range(count):
        item = items[index]
        if index == count - 1 and isinstance(item, syntax.Labelled):
            item = _labels(context, function, item, body)
        if index < count - 1 or not isinstance(item, syntax.ExpressionStatement):
            add(context, function, item, body)
            continue
        result = decayed(context, expression(context, item.expression))
        if result.type.kind != VOID:
            return [result]
        body.append(Statement(tree.EVALUATE, item.token, [result]))
    return []


def _saved(result: Expression, body: list[Statement]) -> list[Expression]:
    """Copy a value out of the way of cleanups."""
    token = result.token
    copy = nodes.temporary(result.type.plain, token)
    body.append(Statement(tree.EVALUATE, token, [nodes.assign(copy, result, token)]))
    return [copy]


def _open_statement_scope(context: Context) -> bool:
    """Since C99, what a controlling expression declares ends with its statement."""
    has_scope = context.options.standard > 1989
    if has_scope:
        context.open_scope()
    return has_scope


def _if(context: Context, function: FunctionState, node: syntax.If) -> Statement:
    statement = Statement(tree.IF, node.token, [])
    statement.body = []
    has_scope = _open_statement_scope(context)
    for branch in node.branches:
        test = checked_condition(context, branch.condition)
        statement.expressions.append(test)
        statement.body.append(_statement(context, function, branch.body))
    if node.otherwise is not None:
        statement.body.append(_statement(context, function, node.otherwise))
    if has_scope:
        context.close_scope()
    return statement


def _exit_label(function: FunctionState, token: Token) -> Label:
    label = Label("", token)
    label.guard = function.guard
    return label


def _loop(
    context: Context,
    function: FunctionState,
    node: syntax.For | syntax.While | syntax.DoWhile,
    body: list[Statement],
) -> None:
    token, guard = node.token, function.guard
    loop = Statement(tree.LOOP, token, [nodes.constant(context.types.int, 1, token)])
    context.open_scope()
    start = len(body)
    if isinstance(node, syntax.For) and node.start is not None:
        _check_loop_start(context, node.start)
        add(context, function, node.start, body)
    loop.is_tested_last = isinstance(node, syntax.DoWhile)
    if not loop.is_tested_last and node.condition is not None:
        loop.expressions[0] = checked_condition(context, node.condition)
    if isinstance(node, syntax.For) and node.step is not None:
        loop.expressions.append(_discarded(context, node.step))
    outer_break, outer_continue = function.break_label, function.continue_label
    loop.end = function.break_label = _exit_label(function, token)
    loop.label = function.continue_label = _exit_label(function, token)
    loop.body = [_statement(context, function, node.body)]
    function.break_label, function.continue_label = outer_break, outer_continue
    if isinstance(node, syntax.DoWhile):
        loop.expressions[0] = checked_condition(context, node.condition)
    body.append(loop)
    if context.options.debug and context.scope.names:
        body[start:] = [_scope_of(context, token, body[start:])]
    _close_scope(context, function, guard, token, body)


def _check_loop_start(context: Context, node: syntax.Statement) -> None:
    if isinstance(node, syntax.Declaration):
        storage = node.specifiers.storage
        if context.options.standard == 1989:
            cause = "'for' loop initial declarations are only allowed in C99 or C11 mode"
            context.error(node.token, cause)
        elif storage in ("static", "extern", "typedef"):
            context.error(node.token, f"'{storage}' in 'for' loop initial declaration")


def _switch(context: Context, function: FunctionState, node: syntax.Switch) -> Statement:
    token = node.token
    has_scope = _open_statement_scope(context)
    operand = value(context, expression(context, node.value))
    written = operand.type
    if written.kind >= FLOAT:
        if written.kind != INVALID:
            context.error(node.value.token, "switch quantity not an integer")
        operand = nodes.held(context.types.signed[4], token)
    operand = promote(context, operand)
    statement = Statement(tree.SWITCH, token, [operand])
    outer_switch, outer_break = function.switch, function.break_label
    switch = function.switch = SwitchState(token, operand.type, function.guard)
    statement.end = function.break_label = _exit_label(function, token)
    statement.body = [_statement(context, function, node.body)]
    function.switch, function.break_label = outer_switch, outer_break
    statement.cases = jumps.sorted_cases(context, switch)
    statement.label = switch.default or statement.end
    if switch.default is None and operand.form != tree.CONSTANT:
        usage.check_enumerators(context, written, statement.cases, token)
    if has_scope:
        context.close_scope()
    return statement


def _leave(
    context: Context, function: FunctionState, label: Label | None, token: Token, cause: str
) -> Statement:
    goto = Statement(tree.GOTO, token)
    goto.label = label
    if label is None:
        context.error(token, cause)
    elif label.guard is not function.guard:
        goto.cleanups = jumps.leaving(function.guard, label.guard)
    return goto


def _return(
    context: Context, function: FunctionState, node: syntax.Return, body: list[Statement]
) -> None:
    token, type = node.token, function.type.base
    statement = Statement(tree.RETURN, token)
    statement.cleanups = jumps.leaving(function.guard, None)
    if function.entity.has("noreturn"):
        context.warn(token, "", "function declared 'noreturn' has a 'return' statement")
    if node.value is None:
        if type.kind != VOID and type.kind != INVALID:
            name = "" if context.options.standard > 1989 else "return-type"
            context.tolerate(token, name, "'return' with no value, in function returning non-void")
    elif type.kind == VOID:
        result = decayed(context, expression(context, node.value))
        if result.type.kind != VOID and result.type.kind != INVALID:
            context.tolerate(token, "", "'return' with a value, in function returning void")
        body.append(Statement(tree.EVALUATE, token, [result]))
    else:
        result = as_if_assigned(context, expression(context, node.value), type, RETURNING)
        if type.kind == POINTER:
            usage.check_returned_address(context, result)
        statement.expressions = _saved(result, body) if statement.cleanups else [result]
    body.append(statement)
