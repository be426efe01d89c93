"""Parsing small sources, and writing their trees in a form that shows the structure."""

from compiler.diagnostics import CompileError, Reporter
from compiler.options import CompileOptions
from compiler.parse import syntax
from compiler.parse.unit import parse_unit
from compiler.pipeline import make_preprocessor
from compiler.target import X86_64, Target


def parsed(text, **settings):
    """The items, or None if the parser gave up, and the messages."""
    options = CompileOptions(Target(X86_64))
    vars(options).update(settings)
    reporter = Reporter(options)
    try:
        tokens = make_preprocessor(options, reporter).run(text, "t.c")
        return parse_unit(tokens, options, reporter).items, reporter.messages
    except CompileError:
        return None, reporter.messages


def items_of(text, **settings):
    items, messages = parsed(text, **settings)
    assert not messages, "\n".join(map(str, messages))
    return items


def errors_of(text, **settings):
    messages = parsed(text, **settings)[1]
    return [f"{m.line}:{m.column}: {m.cause}" for m in messages if m.severity.endswith("error")]


def shape(node):
    """An expression as nested tuples."""
    match node:
        case syntax.Binary() | syntax.Assignment():
            return node.operator, shape(node.left), shape(node.right)
        case syntax.Unary() | syntax.Measure():
            return node.operator, shape(node.operand)
        case syntax.Postfix():
            return f"x{node.operator}", shape(node.operand)
        case syntax.Conditional():
            return "?", shape(node.condition), shape(node.then), shape(node.otherwise)
        case syntax.Comma():
            return ",", *map(shape, node.operands)
        case syntax.Cast():
            return "cast", shape(node.operand)
        case syntax.Call():
            return "call", shape(node.callee), *map(shape, node.arguments)
        case syntax.Subscript():
            return "[", shape(node.base), shape(node.index)
        case syntax.Member():
            return node.token.text, shape(node.base)
    return node and node.token.text
