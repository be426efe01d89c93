"""The syntax tree's expressions and initialisers."""

# Compiled by mypyc.

from typing import final

from compiler.parse.syntax.declarations import Expression, Node, TypeName
from compiler.parse.syntax.statements import Block
from compiler.tokens import Token


@final
class Invalid(Expression):
    """Stands for text in which a syntax error has been reported."""


@final
class Name(Expression):
    """Also `__func__` and its kin, and the built-ins that are called like functions."""


@final
class Number(Expression):
    """The token's text is not yet checked."""


@final
class Character(Expression):
    pass


@final
class Unary(Expression):
    """ "+", "-", "~", "!", "*", "&", "++" or "--" before the operand."""

    def __init__(self, token: Token, operator: str, operand: Expression) -> None:
        self.token = token
        self.operator = operator
        self.operand = operand


@final
class Postfix(Expression):
    """ "++" or "--"."""

    def __init__(self, token: Token, operator: str, operand: Expression) -> None:
        self.token = token
        self.operator = operator
        self.operand = operand


@final
class Binary(Expression):
    """ "&&" and "||" are among the operators."""

    def __init__(self, token: Token, operator: str, left: Expression, right: Expression) -> None:
        self.token = token
        self.operator = operator
        self.left = left
        self.right = right


@final
class Assignment(Expression):
    """`operator` is "=", "+=" and so on."""

    def __init__(self, token: Token, operator: str, left: Expression, right: Expression) -> None:
        self.token = token
        self.operator = operator
        self.left = left
        self.right = right


@final
class Conditional(Expression):
    """`then` is None in `a ?: b`."""

    def __init__(
        self, token: Token, condition: Expression, then: Expression | None, otherwise: Expression
    ) -> None:
        self.token = token
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


@final
class Comma(Expression):
    def __init__(self, token: Token, operands: list[Expression]) -> None:
        self.token = token
        self.operands = operands


@final
class Cast(Expression):
    def __init__(self, token: Token, type: TypeName, operand: Expression) -> None:
        self.token = token
        self.type = type
        self.operand = operand


@final
class Measure(Expression):
    """`operator` is "sizeof", "_Alignof" or "__alignof__", which differs on i386."""

    def __init__(self, token: Token, operator: str, operand: Expression | TypeName) -> None:
        self.token = token
        self.operator = operator
        self.operand = operand


@final
class Call(Expression):
    def __init__(self, token: Token, callee: Expression, arguments: list[Expression]) -> None:
        self.token = token
        self.callee = callee
        self.arguments = arguments


@final
class Subscript(Expression):
    def __init__(self, token: Token, base: Expression, index: Expression) -> None:
        self.token = token
        self.base = base
        self.index = index


@final
class Member(Expression):
    def __init__(self, token: Token, base: Expression, name: Token, is_arrow: bool) -> None:
        self.token = token
        self.base = base
        self.name = name
        self.is_arrow = is_arrow


@final
class Designator(Node):
    """The member that the token names if `first` is None, or `[first]`, or `[first ... last]`."""

    def __init__(self, token: Token, first: Expression | None, last: Expression | None) -> None:
        self.token = token
        self.first = first
        self.last = last


@final
class Designated(Expression):
    """Only among the items of an InitialiserList."""

    def __init__(self, token: Token, designators: list[Designator], value: Expression) -> None:
        self.token = token
        self.designators = designators
        self.value = value


@final
class InitialiserList(Expression):
    """Only as an initialiser, or within one."""

    def __init__(self, token: Token, items: list[Expression]) -> None:
        self.token = token
        self.items = items


@final
class CompoundLiteral(Expression):
    def __init__(self, token: Token, type: TypeName, initialiser: InitialiserList) -> None:
        self.token = token
        self.type = type
        self.initialiser = initialiser


@final
class Association(Node):
    """`type` is None for `default`."""

    def __init__(self, token: Token, type: TypeName | None, value: Expression) -> None:
        self.token = token
        self.type = type
        self.value = value


@final
class Generic(Expression):
    def __init__(self, token: Token, control: Expression, associations: list[Association]) -> None:
        self.token = token
        self.control = control
        self.associations = associations


@final
class StatementExpression(Expression):
    def __init__(self, token: Token, body: Block) -> None:
        self.token = token
        self.body = body


@final
class LabelAddress(Expression):
    """The token is the label's name."""


@final
class VaArg(Expression):
    def __init__(self, token: Token, arguments: Expression, type: TypeName) -> None:
        self.token = token
        self.arguments = arguments
        self.type = type


@final
class Offsetof(Expression):
    def __init__(self, token: Token, type: TypeName, designators: list[Designator]) -> None:
        self.token = token
        self.type = type
        self.designators = designators


@final
class TypesCompatible(Expression):
    def __init__(self, token: Token, first: TypeName, second: TypeName) -> None:
        self.token = token
        self.first = first
        self.second = second
