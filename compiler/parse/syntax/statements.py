"""The syntax tree's statements, functions and files."""

# Compiled by mypyc.

from typing import final

from compiler.parse.syntax.declarations import (
    Attribute,
    Declaration,
    Declarator,
    Expression,
    Node,
    Specifiers,
    Statement,
    StringLiteral,
)
from compiler.tokens import Token


@final
class Block(Statement):
    """`local_labels` are those of `__label__`, and `end` is the closing brace."""

    def __init__(
        self, token: Token, items: list[Statement], local_labels: list[Token], end: Token
    ) -> None:
        self.token = token
        self.items = items
        self.local_labels = local_labels
        self.end = end


@final
class ExpressionStatement(Statement):
    def __init__(self, token: Token, expression: Expression) -> None:
        self.token = token
        self.expression = expression


@final
class Empty(Statement):
    def __init__(self, token: Token, attributes: list[Attribute]) -> None:
        self.token = token
        self.attributes = attributes


@final
class Branch(Node):
    def __init__(self, token: Token, condition: Expression, body: Statement) -> None:
        self.token = token
        self.condition = condition
        self.body = body


@final
class If(Statement):
    """The `if` and each `else if` is one of the branches."""

    def __init__(self, token: Token, branches: list[Branch], otherwise: Statement | None) -> None:
        self.token = token
        self.branches = branches
        self.otherwise = otherwise


@final
class Switch(Statement):
    def __init__(self, token: Token, value: Expression, body: Statement) -> None:
        self.token = token
        self.value = value
        self.body = body


@final
class While(Statement):
    def __init__(self, token: Token, condition: Expression, body: Statement) -> None:
        self.token = token
        self.condition = condition
        self.body = body


@final
class DoWhile(Statement):
    def __init__(self, token: Token, body: Statement, condition: Expression) -> None:
        self.token = token
        self.body = body
        self.condition = condition


@final
class For(Statement):
    def __init__(
        self,
        token: Token,
        start: Statement | None,
        condition: Expression | None,
        step: Expression | None,
        body: Statement,
    ) -> None:
        self.token = token
        self.start = start
        self.condition = condition
        self.step = step
        self.body = body


@final
class Label(Node):
    """The token is the name."""

    def __init__(self, token: Token, attributes: list[Attribute]) -> None:
        self.token = token
        self.attributes = attributes


@final
class Case(Node):
    """`first` is None for `default`, and `last` unless it is a range."""

    def __init__(self, token: Token, first: Expression | None, last: Expression | None) -> None:
        self.token = token
        self.first = first
        self.last = last


@final
class Labelled(Statement):
    """Before a declaration or a closing brace, the statement is Empty."""

    def __init__(self, token: Token, labels: list[Label | Case], statement: Statement) -> None:
        self.token = token
        self.labels = labels
        self.statement = statement


@final
class Goto(Statement):
    def __init__(self, token: Token, label: Token) -> None:
        self.token = token
        self.label = label


@final
class ComputedGoto(Statement):
    def __init__(self, token: Token, target: Expression) -> None:
        self.token = token
        self.target = target


@final
class Break(Statement):
    pass


@final
class Continue(Statement):
    pass


@final
class Return(Statement):
    def __init__(self, token: Token, value: Expression | None) -> None:
        self.token = token
        self.value = value


@final
class AssemblyOperand(Node):
    def __init__(
        self, token: Token, name: str, constraint: StringLiteral, value: Expression
    ) -> None:
        self.token = token
        self.name = name
        self.constraint = constraint
        self.value = value


@final
class Assembly(Statement):
    def __init__(self, token: Token, text: StringLiteral) -> None:
        self.token = token
        self.text = text
        self.is_basic = True  # It has no colons.
        self.is_volatile = False
        self.outputs: list[AssemblyOperand] = []
        self.inputs: list[AssemblyOperand] = []
        self.clobbers: list[StringLiteral] = []


@final
class FunctionDefinition(Statement):
    """The declarator's last derivation is a FunctionReturning."""

    def __init__(
        self,
        specifiers: Specifiers,
        declarator: Declarator,
        old_style_parameters: list[Declaration],
        body: Block,
    ) -> None:
        self.token = declarator.token
        self.specifiers = specifiers
        self.declarator = declarator
        self.old_style_parameters = old_style_parameters
        self.body = body


@final
class TranslationUnit:
    """Declarations, FunctionDefinitions, StaticAssertions, Pragmas and basic Assembly."""

    def __init__(self, items: list[Statement], skipped_functions: list[str]) -> None:
        self.items = items
        self.skipped_functions = skipped_functions  # See `prototypes.py`.
