"""Turning a branch that only chooses between cheap values into straight code.

A choice between neighbouring numbers is arithmetic on the condition, which suits every target.
Any other needs a SELECT, which pays only where that is a conditional move.
"""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.edges import are_same, make_jump, phis_of, remove_edges
from compiler.ir.folding import is_comparison, signed
from compiler.ir.model import Block, Function, Value
from compiler.ir.reachability import remove_unreachable_blocks, reverse_post_order
from compiler.ir.relations import inverse
from compiler.ir.types import F32, F64, I32
from compiler.optimise.context import Context
from compiler.optimise.passes.flow.cfg import clean_control_flow
from compiler.optimise.passes.flow.states import states_of
from compiler.target import RV32

_MOST_ROUNDS: Final = 3
_LONGEST_ARM: Final = 3
_MOST_PREDECESSORS: Final = 32
_NEVER: Final = 100


def make_selects(function: Function, context: Context) -> bool:
    if len(function.blocks) < 3 or "if-conversion" in context.options.turned_off:
        return False
    rounds = 0
    while rounds < _MOST_ROUNDS and _Converter(context).run(function):
        clean_control_flow(function, context)
        rounds += 1
    return rounds > 0


def _join_after(head: Block, side: Block) -> Block:
    values = side.values
    if len(side.predecessors) > 1 or values[-1].op != ops.JUMP or len(values) > _LONGEST_ARM + 1:
        return side
    return side if side.symbol is not None or side.successors[0] is head else side.successors[0]


def _is_extreme(test: Value, yes: Value, no: Value) -> bool:
    is_strict = test.op == ops.LESS or test.op == ops.GREATER
    if not (is_strict or (yes.type < F32 and ops.LESS <= test.op <= ops.ABOVE_EQUAL)):
        return False
    left, right = test.operands
    return (are_same(left, yes) and are_same(right, no)) or (
        are_same(left, no) and are_same(right, yes)
    )


@final
class _Converter:
    def __init__(self, context: Context) -> None:
        self.word_type = context.word_type
        self.has_moves = context.options.target.name != RV32
        self.has_zbb = "zbb" in context.options.target.extensions
        self.for_size = context.for_size
        self.budget = (3 if self.for_size else 6) if self.has_moves else 1
        self.states: set[Value] = set()  # To choose one of these only puts the branch off.
        self.lost: dict[Block, set[Block]] = {}
        self.code: list[Value] = []  # What would take the place of the branch in hand.
        self.cost = 0

    def run(self, function: Function) -> bool:
        if not self.for_size:
            self.states = states_of(function)
        for head in reverse_post_order(function):
            if head.values[-1].op == ops.BRANCH:
                yes, no = head.successors[0], head.successors[1]
                after_yes, after_no = _join_after(head, yes), _join_after(head, no)
                if after_yes is no:
                    self._try(head, yes, head, no)
                elif after_no is yes:
                    self._try(head, head, no, yes)
                elif after_yes is after_no:
                    self._try(head, yes, no, after_yes)
        if self.lost:
            remove_edges(self.lost)
            remove_unreachable_blocks(function)
        return bool(self.lost)

    def _try(self, head: Block, yes: Block, no: Block, join: Block) -> None:
        """`yes` and `no` lead to `join`; either may be the head itself."""
        end = head.values[-1]
        if len(join.predecessors) > _MOST_PREDECESSORS or join.values[0].op != ops.PHI:
            return
        self.code, self.cost = [], 0
        for arm in (yes, no):
            if arm is not head:
                for value in arm.values[:-1]:
                    self.code.append(value)
                    self.cost += self._cost_of(value)
        if self.cost > self.budget:
            return
        first, second = join.predecessors.index(yes), join.predecessors.index(no)
        phis = phis_of(join)
        if not self.states.isdisjoint(phis):
            return
        results = [self._choice(end, phi.operands[first], phi.operands[second]) for phi in phis]
        if self.cost > self.budget:
            return
        for value in self.code:
            value.position = value.position or end.position
            value.flags &= ~ops.NO_SIGNED_WRAP  # It now runs where it did not.
        head.values[-1:] = [*self.code, make_jump(end)]
        head.successors = [join]
        kept, dropped = (second, yes) if no is head else (first, no)
        join.predecessors[kept] = head
        for place, phi in enumerate(phis):
            phi.operands[kept] = results[place]
        self.lost.setdefault(join, set()).add(dropped)
        for arm in (yes, no):
            if arm is not head:
                arm.values, arm.successors, arm.predecessors = arm.values[-1:], [], []

    def _cost_of(self, value: Value) -> int:
        op = value.op
        is_cheap = op <= ops.SHIFT_RIGHT_SIGNED or op == ops.NEGATE or op == ops.SELECT
        is_cheap = is_cheap or ops.EQUAL <= op <= ops.TRUNCATE
        if not is_cheap or value.type > self.word_type or value.operands[0].type > self.word_type:
            return _NEVER
        return 3 if op == ops.MULTIPLY else int(op != ops.TRUNCATE)

    def _add(self, op: int, type: int, operands: list[Value]) -> Value:
        self.code.append(Value(op, type, operands))
        return self.code[-1]

    def _choice(self, end: Value, yes: Value, no: Value) -> Value:
        if are_same(yes, no):
            return yes
        if yes.type < F32:
            stepped = self._by_steps(end.operands[0], yes, no)
            if stepped is not None:
                return stepped
        is_move = self.has_moves and yes.type <= self.word_type and not end.number
        is_move = is_move or (
            self._has_extremes(yes.type) and _is_extreme(end.operands[0], yes, no)
        )
        self.cost += (2 if self.has_moves else 1) if is_move else _NEVER
        return self._add(ops.SELECT, yes.type, [end.operands[0], yes, no])

    def _has_extremes(self, type: int) -> bool:
        """Does one instruction give the lesser or the greater of two?"""
        return F32 <= type <= F64 if self.has_moves else type == I32 and self.has_zbb

    def _by_steps(self, condition: Value, yes: Value, no: Value) -> Value | None:
        """Where the two are numbers that differ by one."""
        if yes.op != ops.CONSTANT or no.op != ops.CONSTANT:
            return None
        step = signed(yes.number - no.number, yes.type)
        if step != 1 and step != -1:
            return None
        is_opposite = yes.number == 0 and self._can_oppose(condition)
        truth = self._truth(condition, is_opposite)
        if is_opposite:
            no, step = yes, -step
        if yes.type != I32:
            truth = self._add(ops.EXTEND, yes.type, [truth])
            truth.memory_type = I32
        self.cost += 1
        if step == 1:
            return self._add(ops.ADD, yes.type, [truth, no]) if no.number else truth
        if no.number:
            return self._add(ops.SUBTRACT, yes.type, [no, truth])
        return self._add(ops.NEGATE, yes.type, [truth])

    def _can_oppose(self, condition: Value) -> bool:
        is_order = ops.LESS <= condition.op <= ops.GREATER_EQUAL
        return not is_order or condition.operands[0].type < F32

    def _truth(self, condition: Value, is_opposite: bool) -> Value:
        if not is_comparison(condition.op):
            op = ops.EQUAL if is_opposite else ops.NOT_EQUAL
            return self._add(op, I32, [condition, constant(I32, 0)])
        if not is_opposite:
            return condition
        return self._add(inverse(condition.op), I32, condition.operands[:])
