"""Whether control can reach the end of a function. In doubt the answer is no."""

from compiler.ir import ops
from compiler.sema import tree
from compiler.sema.constants import integer_value
from compiler.sema.library import NEVER_RETURNING
from compiler.sema.tree import Expression, Label, Statement
from compiler.sema.usage import called


def can_run_off(body: Statement) -> bool:
    return _Flow().passes(body, True)


def _truth(test: Expression) -> bool | None:
    """What a condition always is, as far as a glance shows."""
    while test.form in (tree.EXPECT, tree.SEQUENCE, tree.CONVERT, tree.ASSIGN):
        test = test.operands[-1]
    if test.form in (tree.AND, tree.OR):
        decisive = test.form == tree.OR
        while test.form == (tree.OR if decisive else tree.AND):
            if _truth(test.operands[1]) is decisive:
                return decisive
            test = test.operands[0]
        return None
    if test.form == tree.ADDRESS:
        return True
    number = test.number if test.form == tree.CONSTANT else integer_value(test)
    return None if number is None else number != 0


class _Flow:
    """One pass forwards, so a label that only a later jump leads to counts as unreached."""

    def __init__(self) -> None:
        self.reached: set[Label | None] = set()

    def passes(self, statement: Statement, is_reached: bool) -> bool:
        form = statement.form
        if form == tree.LABEL:
            return is_reached or statement.label in self.reached
        if form == tree.BLOCK:
            for inner in statement.body:
                is_reached = self.passes(inner, is_reached)
            return is_reached
        if form == tree.IF:
            return self._if(statement, is_reached)
        if form == tree.LOOP:
            return self._loop(statement, is_reached)
        if form == tree.SWITCH:
            return self._switch(statement, is_reached)
        if form == tree.GOTO and is_reached:
            self.reached.add(statement.label)
        is_plain = form in (tree.EVALUATE, tree.ASSEMBLY)
        return is_plain and is_reached and all(map(self._returns, statement.expressions))

    def _if(self, statement: Statement, is_reached: bool) -> bool:
        passes = False
        for test, branch in zip(statement.expressions, statement.body, strict=False):
            truth, is_reached = _truth(test), is_reached and self._returns(test)
            passes |= self.passes(branch, is_reached and truth is not False)
            is_reached = is_reached and truth is not True
        if len(statement.body) > len(statement.expressions):
            is_reached = self.passes(statement.body[-1], is_reached)
        return passes or is_reached

    def _loop(self, statement: Statement, is_reached: bool) -> bool:
        truth = _truth(statement.expressions[0])
        is_entered = is_reached and (statement.is_tested_last or truth is not False)
        is_tested = self.passes(statement.body[0], is_entered) or statement.label in self.reached
        is_tested = is_tested or (is_reached and not statement.is_tested_last)
        is_tested = is_tested and self._returns(statement.expressions[0])
        return (is_tested and truth is not True) or statement.end in self.reached

    def _switch(self, statement: Statement, is_reached: bool) -> bool:
        operand, cases = statement.expressions[0], statement.cases or []
        if operand.form == tree.CONSTANT:
            cases = [case for case in cases if case.low <= operand.number <= case.high]
        type = (operand.operands[0] if operand.form == tree.CONVERT else operand).type
        values = 1 if operand.form == tree.CONSTANT else type.highest() - type.lowest() + 1
        if is_reached:
            self.reached.update(case.label for case in cases)
            if sum(case.high - case.low + 1 for case in cases) < values:
                self.reached.add(statement.label)
        return self.passes(statement.body[0], False) or statement.end in self.reached

    def _returns(self, root: Expression) -> bool:
        waiting = [root]
        while waiting:
            expression = waiting.pop()
            form, operands = expression.form, expression.operands
            if form == tree.OPERATION and expression.number in (ops.UNREACHABLE, ops.TRAP):
                return False
            if form == tree.CALL:
                entity = called(expression)
                is_final = entity and (entity.has("noreturn") or entity.name in NEVER_RETURNING)
                if is_final or operands[0].type.base.never_returns:
                    return False
            elif isinstance(expression.detail, Statement):
                if not self.passes(expression.detail, True):
                    return False
            elif form == tree.CONDITIONAL:
                operands = operands[::2] if not self._returns(operands[1]) else operands[:1]
            waiting += operands[:1] if form in (tree.AND, tree.OR) else operands
        return True
