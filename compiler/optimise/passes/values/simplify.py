"""Algebra: one sweep down the dominator tree, which gives each value its simplest form.

It knows the range and the bits of each value above, and the conditions of the branches that lead
here. What it leaves unused is for `dce`, and the branches that it decides are for `cfg`.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.dominance import Dominators
from compiler.ir.edges import are_same
from compiler.ir.folding import is_commutative, is_comparison
from compiler.ir.model import Block, Cases, Function, Value, resolved
from compiler.ir.relations import mirrored
from compiler.ir.types import F32, I32, VOID
from compiler.optimise.analysis.evaluation import evaluate
from compiler.optimise.analysis.intervals import Interval
from compiler.optimise.analysis.knowledge import Knowledge, is_fixed
from compiler.optimise.context import Context
from compiler.optimise.rules import arithmetic, bitwise, comparisons, division, floats
from compiler.optimise.rules.editor import PHI_USE, Editor

_MOST_DEPTH: Final = 24  # Of rules that make values for rules.


def simplify(function: Function, context: Context) -> bool:
    return _Simplifier(context, False).run(function)


def expand(function: Function, context: Context) -> bool:
    """Simplify, and spell out division and multiplication by constants, which hides them."""
    return _Simplifier(context, True).run(function)


@final
class _Simplifier(Editor):
    def __init__(self, context: Context, expands: bool) -> None:
        super().__init__(context)
        self.expands = expands
        self.depth = 0
        self.has_changed = False
        self.cases: dict[Block, Interval] = {}  # What a switch tells the blocks that it leads to.

    def run(self, function: Function) -> bool:
        self._count_uses(function)
        if len(function.blocks) == 1:
            self._sweep(function.blocks[0])
            return self.has_changed
        tree, known = Dominators(function), self.known
        scopes: list[tuple[int, int]] = []
        for block in tree.tree_order():
            while len(scopes) > tree.depths[block.index]:
                ranges, relations = scopes.pop()
                known.forget_since(ranges, relations)
            scopes.append((len(known.old_ranges), len(known.old_relations)))
            if len(block.predecessors) == 1:
                self._enter(block, block.predecessors[0])
            self._sweep(block)
        for block in function.blocks:
            for phi in block.values:
                if phi.op != ops.PHI:
                    break
                _resolve_operands(phi)
        return self.has_changed

    def _count_uses(self, function: Function) -> None:
        count = 0
        for parameter in function.parameters:
            parameter.index = count
            count += 1
        for block in function.blocks:
            for value in block.values:
                value.index = count
                count += 1
        uses = self.uses = [0] * count
        self.known = Knowledge(count)
        for block in function.blocks:
            for value in block.values:
                weight = PHI_USE if value.op == ops.PHI else 1
                for operand in value.operands:
                    if operand.op > ops.PARAMETER:
                        uses[operand.index] += weight

    def _enter(self, block: Block, source: Block) -> None:
        end = source.values[-1]
        if end.op == ops.BRANCH:
            self.known.assume(end.operands[0], block is source.successors[0])
        elif end.op == ops.SWITCH and block in self.cases:
            self.known.confine(self.cases[block])

    def _sweep(self, block: Block) -> None:
        self.values = []
        for value in block.values:
            self.position = value.position
            _resolve_operands(value)
            if value.op >= ops.JUMP:
                self._end(value, block)
                self.values.append(value)
                continue
            result = self.settle(value)
            if result is not value:
                value.replacement = result
                self.has_changed = True
                if result.op > ops.PARAMETER:
                    self.uses[result.index] += self.uses[value.index]
                self._add_uses(value, -1)
        block.values = self.values

    def _add_uses(self, value: Value, count: int) -> None:
        for operand in value.operands:
            if operand.op > ops.PARAMETER:
                self.uses[operand.index] += count

    def settle(self, value: Value) -> Value:
        if self.depth < _MOST_DEPTH and value.operands:
            self.depth += 1
            simpler = self._simpler(value)
            self.depth -= 1
            if simpler is not None:
                return simpler
        if VOID < value.type < F32:
            known = self.known.work_out(value)
            if known.low == known.high:
                return constant(value.type, known.low)
            self.known.ranges[value.index] = known
        if self.depth:
            self._add_uses(value, 1)
        self.values.append(value)
        return value

    def _simpler(self, value: Value) -> Value | None:
        op, operands = value.op, value.operands
        if op >= ops.PHI:
            return _only_operand(value) if op == ops.PHI else self._access(value)
        is_known = True
        for place in range(len(operands)):
            operand = operands[place]
            if operand.op == ops.UNDEFINED and op != ops.JOIN:
                operands[place] = constant(operand.type, 0)
            elif not is_fixed(operand):
                is_known = False
        if is_known:
            result = evaluate(value, operands, self.context)
            if result is not None:
                return result
        if op == ops.JOIN:
            return None
        if len(operands) == 1:
            return self._unary(value, operands[0])
        if len(operands) == 2:
            return self._binary(value)
        if op == ops.SELECT:
            return comparisons.select(self, operands[0], operands[1], operands[2])
        return None

    def _access(self, value: Value) -> Value | None:
        op, operands = value.op, value.operands
        if op != ops.LOAD and op != ops.STORE:
            return None
        address = arithmetic.with_displacement_last(self, operands[0])
        if address is not operands[0]:
            operands[0] = address
            self.has_changed = True
        if op == ops.LOAD:
            return evaluate(value, operands, self.context) if address.op == ops.GLOBAL else None
        stored = operands[1]
        if stored.op == ops.REINTERPRET and value.memory_type == stored.type:
            operands[1] = stored.operands[0]
            value.memory_type = operands[1].type
            self.has_changed = True
        return None

    def _unary(self, value: Value, operand: Value) -> Value | None:
        op = value.op
        if op == ops.COPY:
            return evaluate(value, value.operands, self.context)
        if op == ops.PART:
            return operand.operands[value.number] if operand.op == ops.JOIN else None
        if value.type >= F32 or operand.type >= F32:
            return floats.unary(self, value, operand)
        if op == ops.EXTEND or op == ops.EXTEND_SIGNED:
            return bitwise.extend(self, value, operand)
        if op == ops.TRUNCATE:
            return bitwise.truncate(self, value.type, operand)
        if op == ops.NEGATE:
            return arithmetic.negate(self, operand)
        return operand.operands[0] if op == operand.op == ops.SWAP_BYTES else None

    def _binary(self, value: Value) -> Value | None:
        op, left, right = value.op, value.operands[0], value.operands[1]
        is_backwards = left.op == ops.CONSTANT and right.op != ops.CONSTANT
        if is_backwards and (is_commutative(op) or is_comparison(op)):
            left, right = right, left
            value.operands = [left, right]
            op = value.op = mirrored(op) if is_comparison(op) else op
        if left.type >= F32:
            is_plain = right.op > ops.CONSTANT and right.op != ops.NEGATE
            if is_plain and right.op != ops.CONVERT_FLOAT:
                return None
            return floats.arithmetic(self, value, left, right)
        if op == ops.ADD:
            if left.op == ops.SHIFT_LEFT and right.op == ops.SHIFT_RIGHT:
                return bitwise.rotate(self, op, left, right)
            return arithmetic.add(self, value, left, right)
        if is_comparison(op):
            return comparisons.compare(self, op, left, right)
        if op == ops.SUBTRACT:
            return arithmetic.subtract(self, value, left, right)
        if ops.AND <= op <= ops.XOR:
            return bitwise.bitwise(self, op, left, right)
        if ops.SHIFT_LEFT <= op <= ops.SHIFT_RIGHT_SIGNED:
            return bitwise.shift(self, op, left, right)
        return self._scaling(value, left, right)

    def _scaling(self, value: Value, left: Value, right: Value) -> Value | None:
        op = value.op
        expands = self.expands and right.op == ops.CONSTANT
        if op == ops.MULTIPLY:
            simpler = arithmetic.multiply(self, value, left, right)
            return simpler or (division.multiply(self, left, right.number) if expands else None)
        if op >= ops.DIVIDE:
            simpler = arithmetic.divide(self, value, left, right)
            return simpler or (division.divide(self, op, left, right.number) if expands else None)
        is_product = op == ops.MULTIPLY_HIGH or op == ops.MULTIPLY_HIGH_SIGNED
        if is_product and (self.known.truth(left) == 0 or self.known.truth(right) == 0):
            return constant(value.type, 0)
        return None

    def _end(self, end: Value, block: Block) -> None:
        if end.op == ops.BRANCH:
            old = condition = end.operands[0]
            if condition.op == ops.REMAINDER and _is_power_of_two(condition.operands[1]):
                condition = self.with_number(ops.NOT_EQUAL, condition, 0)  # That makes it a mask.
            while comparisons.tests_for_zero(condition):
                if condition.op == ops.EQUAL:
                    block.successors.reverse()
                    end.number = -end.number
                condition = condition.operands[0]
            truth = self.known.truth(condition)
            if truth >= 0 and condition.op != ops.CONSTANT:
                condition = constant(I32, truth)
            end.operands[0] = condition
            self.has_changed = self.has_changed or condition is not old
        elif end.op == ops.SWITCH:
            self._switch(end, block)

    def _switch(self, end: Value, block: Block) -> None:
        subject, cases = end.operands[0], end.detail
        assert isinstance(cases, Cases)
        known = self.known.of(subject)
        if known.low == known.high and subject.op != ops.CONSTANT:
            end.operands[0] = constant(subject.type, known.low)
            self.has_changed = True
        firsts: dict[int, int] = {}
        for place, target in enumerate(cases.targets):
            if target:
                low = firsts.setdefault(target, cases.lows[place])
                interval = Interval(subject, low, cases.highs[place] - low + 1)
                self.cases[block.successors[target]] = interval


def _is_power_of_two(value: Value) -> bool:
    return value.op == ops.CONSTANT and value.number > 0 and value.number & value.number - 1 == 0


def _resolve_operands(value: Value) -> None:
    operands = value.operands
    for place in range(len(operands)):
        if operands[place].replacement is not None:
            operands[place] = resolved(operands[place])


def _only_operand(phi: Value) -> Value | None:
    """An undefined operand may be taken for another, if that is at hand everywhere."""
    only: Value | None = None
    missing: Value | None = None
    for operand in phi.operands:
        if operand.op == ops.UNDEFINED:
            missing = operand
        elif only is None:
            only = None if operand is phi else operand
        elif operand is not phi and not are_same(only, operand):
            return None
    if only is None:
        return missing
    return only if missing is None or only.op <= ops.PARAMETER else None
