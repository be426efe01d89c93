"""Labels and cases, and the scopes that a jump leaves or may not enter."""

from typing import Final

from compiler.parse import syntax
from compiler.sema import tree
from compiler.sema.constants import integer_constant
from compiler.sema.context import Context, FunctionState, SwitchState
from compiler.sema.tree import Case, Expression, Guard, Label, Statement
from compiler.tokens import Token

VARIABLE_SCOPE: Final = "scope of identifier with variably modified type"


def push_guard(context: Context, token: Token, barrier: str, action: Expression | None) -> None:
    function = context.function
    if function is not None:
        function.guard = Guard(function.guard, token, barrier, action)


def leaving(inner: Guard | None, outer: Guard | None) -> list[Expression]:
    """What must run on the way from one out to the other."""
    actions: list[Expression] = []
    while inner is not None and inner is not outer:
        if inner.action is not None:
            actions.append(inner.action)
        inner = inner.outer
    return actions


def _meeting(
    context: Context, source: Guard | None, target: Guard | None, jump: str, token: Token
) -> Guard | None:
    """The innermost guard around both ends of a jump."""
    entered: Guard | None = None
    while source is not target:
        if target is not None and (source is None or target.depth > source.depth):
            entered = target if target.barrier else entered
            target = target.outer
        elif source is not None:
            source = source.outer
    if entered is not None:
        context.error(token, f"{jump} into {entered.barrier}")
        context.reporter.note(entered.token, "it starts here")
    return source


def named_label(function: FunctionState, token: Token) -> Label:
    label = function.labels.get(token.text)
    if label is None:
        label = function.labels[token.text] = Label(token.text, token)
    return label


def placed(label: Label) -> Statement:
    statement = Statement(tree.LABEL, label.token)
    statement.label = label
    return statement


def define_label(context: Context, function: FunctionState, node: syntax.Label) -> Statement:
    label = named_label(function, node.token)
    if label.is_defined:
        context.error(node.token, f"duplicate label '{label.name}'")
        context.reporter.note(label.token, f"previous definition of '{label.name}' was here")
    label.is_defined, label.token, label.guard = True, node.token, function.guard
    for attribute in node.attributes:
        label.is_used = label.is_used or attribute.name == "unused"
    return placed(label)


def check_label(context: Context, function: FunctionState, label: Label) -> None:
    if label.is_used and not label.is_defined:
        defined = [each.name for each in function.labels.values() if each.is_defined]
        hint = context.suggestion(label.name, defined)
        context.error(label.token, f"label '{label.name}' used but not defined{hint}")
    elif label.is_defined and not label.is_used:
        context.warn(label.token, "unused-label", f"label '{label.name}' defined but not used")


def resolve_gotos(context: Context, function: FunctionState) -> None:
    for label in function.labels.values():
        check_label(context, function, label)
    for statement, guard in function.gotos:
        target = statement.label
        if target is not None and target.guard is not guard:
            meeting = _meeting(context, guard, target.guard, "jump", statement.token)
            statement.cleanups = leaving(guard, meeting)


def define_case(context: Context, function: FunctionState, node: syntax.Case) -> Statement:
    switch, token = function.switch, node.token
    label = Label("", token)
    if switch is None:
        kind = "'default'" if node.first is None else "case"
        context.error(token, f"{kind} label not within a switch statement")
        return placed(label)
    _meeting(context, switch.guard, function.guard, "switch jumps", token)
    if node.first is None:
        if switch.default is not None:
            context.error(token, "multiple default labels in one switch")
            context.reporter.note(switch.default.token, "this is the first default label")
        switch.default = label
        return placed(label)
    low = high = integer_constant(context, node.first, "case label")
    if node.last is not None:
        high = integer_constant(context, node.last, "case label")
    if low is not None and high is not None:
        low, high = switch.type.wrap(low), switch.type.wrap(high)
        if low <= high:
            switch.cases.append(Case(low, high, label))
        else:
            context.warn(token, "", "empty range specified")
    return placed(label)


def sorted_cases(context: Context, switch: SwitchState) -> list[Case]:
    order = sorted([(case.low, index) for index, case in enumerate(switch.cases)])
    widest = -1  # The case that reaches highest so far.
    for low, index in order:
        if widest >= 0 and low <= switch.cases[widest].high:
            first, second = switch.cases[min(index, widest)], switch.cases[max(index, widest)]
            are_single = first.low == first.high and second.low == second.high
            kind = "duplicate" if are_single else "duplicate (or overlapping)"
            context.error(second.label.token, f"{kind} case value")
            context.reporter.note(first.label.token, "previously used here")
        if widest < 0 or switch.cases[index].high > switch.cases[widest].high:
            widest = index
    return [switch.cases[index] for _, index in order]
