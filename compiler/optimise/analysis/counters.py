"""Induction variables: the values of a loop that grow by the same step in each turn."""

from collections.abc import Iterator
from typing import Final, NamedTuple, final

from compiler.ir import ops
from compiler.ir.edges import phis_of
from compiler.ir.loops import Loop
from compiler.ir.model import Block, Value, resolved
from compiler.ir.types import I32, I64, SIZES
from compiler.optimise.context import Context
from compiler.optimise.tools.nest import Nest, is_inside
from compiler.optimise.tools.sums import Prologue, Sum, sum_of

_MOST_TERMS: Final = 6
_MOST_STEPS: Final = 8
_MOST_INNER_LOOPS: Final = 20
_LINEAR: Final = frozenset([ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.SHIFT_LEFT, ops.NEGATE])


class Counter(NamedTuple):
    start: Sum
    step: Sum
    following: Value | None  # What a phi takes for the next turn. A product has none.
    cannot_wrap: bool  # As a signed number.


@final
class Counters:
    """Of a loop with a preheader and one latch.

    `forms` has each value of the loop's own blocks that is a sum of counters and invariants.
    """

    def __init__(self, nest: Nest, loop: Loop, preheader: Block, context: Context) -> None:
        self.nest = nest
        self.loop = loop
        self.latch = loop.latches[0]
        self.entry = loop.header.predecessors.index(preheader)
        self.prologue = Prologue(nest, preheader, context.word_type)
        self.counters: dict[Value, Counter] = {}
        self.forms: dict[Value, Sum] = {}
        for phi in phis_of(loop.header):
            if phi.type <= I64 and phi.replacement is None:
                self._try_phi(phi)

    def find_forms(self, with_products: bool = False) -> None:
        """With products, a counter times an invariant is a counter too."""
        forms = self.forms
        for block in self.loop.own_blocks:
            for value in block.values:
                if value.op in _LINEAR and any(resolved(each) in forms for each in value.operands):
                    form = self._combine(value, with_products)
                    if form is not None and len(form.terms) <= _MOST_TERMS:
                        forms[value] = form

    def form_of(self, value: Value) -> Sum | None:
        value = resolved(value)
        return self.forms.get(value) if is_inside(value, self.loop) else sum_of(value)

    def counters_in(self, form: Sum) -> list[Value]:
        return [term for term in form.terms if isinstance(term, Value) and term in self.counters]

    def start_of(self, form: Sum) -> Sum:
        """What it is in the first turn."""
        start = form
        for term in self.counters_in(form):
            start = start.plus(self.counters[term].start.plus(sum_of(term), -1), form.terms[term])
        return start

    def step_of(self, form: Sum) -> Sum:
        step = Sum(form.type, {})
        for term in self.counters_in(form):
            step = step.plus(self.counters[term].step, form.terms[term])
        return step

    def add_counter(self, start: Value, step: Value) -> tuple[Value, Value]:
        """Gives the phi and its next value, which is the last but one value of the latch."""
        header = self.loop.header
        phi = Value(ops.PHI, start.type, [start, start])
        following = phi.operands[1 - self.entry] = Value(ops.ADD, start.type, [phi, step])
        phi.position, following.position = header.values[0].position, self.latch.values[-1].position
        phi.index = following.index = self.loop.number
        header.values.insert(0, phi)
        self.latch.values.insert(-1, following)
        return phi, following

    def end_when_equal(self, value: Value, limit: Value) -> None:
        """Give the latch a new test."""
        end = self.latch.values[-1]
        op = ops.NOT_EQUAL if self.latch.successors[0] is self.loop.header else ops.EQUAL
        test = end.operands[0] = Value(op, I32, [value, limit])
        test.position, test.index = end.position, self.loop.number
        self.latch.values.insert(-1, test)

    def _try_phi(self, phi: Value) -> None:
        value = following = resolved(phi.operands[1 - self.entry])
        step, flags = Sum(phi.type, {}), ops.NO_SIGNED_WRAP
        for _ in range(_MOST_STEPS):
            if value.op not in (ops.ADD, ops.SUBTRACT) or value.index != self.loop.number:
                return
            left, right = map(resolved, value.operands)
            if value.op == ops.ADD and is_inside(right, self.loop):
                left, right = right, left
            if is_inside(right, self.loop):
                return
            step = step.plus(sum_of(right), 1 if value.op == ops.ADD else -1)
            flags &= value.flags
            value = left
            if value is phi:
                start = sum_of(phi.operands[self.entry])
                self.counters[phi] = Counter(start, step, following, bool(flags))
                self.forms[phi] = sum_of(phi)
                return

    def _combine(self, value: Value, with_products: bool) -> Sum | None:
        op, left, right = (
            value.op,
            self.form_of(value.operands[0]),
            self.form_of(value.operands[-1]),
        )
        if left is None or right is None:
            return None
        if op == ops.NEGATE:
            return left.times(-1)
        if op == ops.ADD or op == ops.SUBTRACT:
            return left.plus(right, 1 if op == ops.ADD else -1)
        if op == ops.SHIFT_LEFT:
            is_known = not right.terms and 0 <= right.number < 8 * SIZES[value.type]
            return left.times(1 << right.number) if is_known else None
        if self.counters_in(right):
            left, right = right, left
        if not right.terms:
            return left.times(right.number)
        if not with_products or self.counters_in(right):
            return None
        start, step = (self.product(part(left), right) for part in (self.start_of, self.step_of))
        self.counters[value] = Counter(start, step, None, False)
        return sum_of(value)

    def product(self, left: Sum, right: Sum) -> Sum:
        """Of two invariants."""
        if not left.terms:
            return right.times(left.number)
        compute = self.prologue.compute
        return sum_of(self.prologue.code.binary(ops.MULTIPLY, compute(left), compute(right)))


def counted_loops(nest: Nest, context: Context, only_innermost: bool) -> Iterator[Counters]:
    """Those that have a counter, inner ones first. Each is looked at only when its turn comes."""
    for loop in reversed(nest.loops):
        if len(loop.latches) == 1 and loop.size <= (1 if only_innermost else _MOST_INNER_LOOPS):
            preheader = nest.preheader(loop)
            if preheader is not None and nest.number_of(loop.latches[0]) == loop.number:
                counters = Counters(nest, loop, preheader, context)
                if counters.counters:
                    yield counters
