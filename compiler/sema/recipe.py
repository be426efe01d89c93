"""A short way to spell out a built-in function in C's own operators."""

from compiler.parse import syntax
from compiler.sema import nodes, operators, tree
from compiler.sema.constants import integer_value
from compiler.sema.context import Context
from compiler.sema.conversions import as_if_assigned, condition, value
from compiler.sema.tree import Expression
from compiler.sema.types import INVALID, POINTER, CType

Term = Expression | int


class Refusal(Exception):
    """The arguments are wrong. Without a cause, that has been reported."""


class Recipe:
    """Steps run in the order in which they are added, before the result."""

    def __init__(self, context: Context, node: syntax.Call) -> None:
        self.context = context
        self.types = context.types
        self.token = node.callee.token
        self.name = self.token.text
        self.nodes = node.arguments
        self._steps: list[tuple[Expression | None, Expression]] = []

    def count(self, least: int, most: int | None = None) -> None:
        if not least <= len(self.nodes) <= (most or least):
            amount = "few" if len(self.nodes) < least else "many"
            raise Refusal(f"too {amount} arguments to function '{self.name}'")

    def wrong(self, index: int, fault: str) -> Refusal:
        return Refusal(f"argument {index + 1} of '{self.name}' {fault}")

    def argument(self, index: int, type: CType | None = None) -> Expression:
        result = value(self.context, self.context.expression(self.nodes[index]))
        if type is not None:
            result = as_if_assigned(self.context, result, type, index + 1, self.name)
        if result.type.kind == INVALID:
            raise Refusal("")
        return result

    def pointer(self, index: int) -> Expression:
        pointer = self.argument(index)
        if pointer.type.kind != POINTER:
            raise self.wrong(index, "must be a pointer")
        return pointer

    def number(self, index: int) -> int:
        number = integer_value(self.argument(index))
        if number is None:
            raise self.wrong(index, "must be an integer constant")
        return number

    def ignore_from(self, start: int) -> None:
        """Evaluate the remaining arguments for their effects alone."""
        for index in range(start, len(self.nodes)):
            argument = self.argument(index)
            if nodes.has_effects(argument):
                self.do(argument)

    def do(self, action: Expression) -> None:
        self._steps.append((None, action))

    def hold(self, operand: Expression) -> Expression:
        """Evaluate it now, to be used any number of times."""
        if operand.form == tree.CONSTANT:
            return operand
        if not operand.type.is_scalar():
            copy = nodes.temporary(operand.type.plain, self.token)
            self.do(self.assign(copy, operand))
            return copy
        name = nodes.held(operand.type, self.token)
        self._steps.append((name, operand))
        return name

    def finish(self, result: Expression) -> Expression:
        for name, step in reversed(self._steps):
            result = nodes.let(name, step, result) if name else nodes.sequence([step], result)
        return nodes.mere_value(result)

    def constant(self, number: int, type: CType | None = None) -> Expression:
        return nodes.constant((type or self.types.int).plain, number, self.token)

    def nothing(self) -> Expression:
        return nodes.convert(self.constant(0), self.types.void)

    def term(self, term: Term) -> Expression:
        return self.constant(term) if isinstance(term, int) else term

    def op(self, left: Term, operator: str, right: Term) -> Expression:
        context, first, second = self.context, self.term(left), self.term(right)
        if operator in ("&&", "||"):
            first, second = condition(context, first), condition(context, second)
            return operators.logical(context, operator == "&&", first, second, self.token)
        context.skipped += 1  # The user wrote none of this, so it draws no warnings.
        result = operators.binary(context, operator, first, second, self.token)
        context.skipped -= 1
        result.may_wrap = True
        return result

    def choose(self, test: Expression, then: Term, otherwise: Term) -> Expression:
        first, second = self.term(then), self.term(otherwise)
        return operators.conditional(self.context, test, first, second, self.token)

    def at(self, pointer: Expression, type: CType | None = None) -> Expression:
        return nodes.dereference(pointer, type or pointer.type.base, self.token)

    def assign(self, target: Expression, operand: Expression) -> Expression:
        return nodes.assign(target, nodes.convert(operand, target.type), self.token)

    def operation(self, op: int, type: CType, *operands: Expression) -> Expression:
        return nodes.operation(op, type, self.token, list(operands))
