"""Widening: on a 64-bit target, an `int` counter that indexes memory becomes a word.

The extension of each index is then no longer in the loop. It counts on signed arithmetic not
overflowing, and for an unsigned counter on the loop's test.
"""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.cloning import copy_of
from compiler.ir.model import Function, Value, resolved
from compiler.ir.types import I32, I64
from compiler.optimise.analysis.counters import Counters, counted_loops
from compiler.optimise.analysis.trip_counts import Trips, count_trips
from compiler.optimise.context import Context
from compiler.optimise.tools.nest import is_inside, prepare_nest

_ARITHMETIC: Final = frozenset([ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.SHIFT_LEFT])
_DEEPEST: Final = 10


def widen_counters(function: Function, context: Context) -> bool:
    nest = prepare_nest(function) if context.word_type == I64 else None
    if nest is None:
        return False
    changes = [_Widening(counters).run() for counters in counted_loops(nest, context, False)]
    if any(changes):
        function.apply_replacements()
    return any(changes)


@final
class _Widening:
    def __init__(self, counters: Counters) -> None:
        self.counters = counters
        self.loop = counters.loop
        self.extensions: dict[Value, set[int]] = {}  # Those that commute with each value's making.
        self.depths: dict[Value, int] = {}
        self.wide: dict[tuple[Value, int], Value] = {}
        self.twins: dict[Value, list[Value]] = {}  # The wide values, to go before each narrow one.
        self.widened: list[tuple[Value, Value]] = []

    def run(self) -> bool:
        counters = self.counters
        counters.find_forms()
        trips = count_trips(counters)
        self._start(trips)
        if not self.extensions:
            return False
        blocks = counters.nest.forest.blocks_of(self.loop)
        tests: list[Value] = []
        for block in blocks:
            for value in block.values:
                if ops.EQUAL <= value.op <= ops.ABOVE_EQUAL:
                    tests.append(value)
                elif value.operands and value.replacement is None:
                    self._visit(value)
        if not self.wide:
            return False
        if trips is not None:
            self._test_for_equality(trips)
        for test in tests:
            self._widen_test(test)
        for narrow, wide in self.widened:
            narrow.op, narrow.operands, narrow.flags = ops.TRUNCATE, [wide], 0
        for block in self.loop.own_blocks:
            values = [new for old in block.values for new in (*self.twins.get(old, ()), old)]
            block.values = sorted(values, key=lambda value: value.op != ops.PHI)
        counters.prologue.finish()
        return True

    def _start(self, trips: Trips | None) -> None:
        for phi, counter in self.counters.counters.items():
            kinds = {ops.EXTEND_SIGNED} if counter.cannot_wrap else set()
            start, step = counter.start, counter.step
            is_natural = not start.terms and not step.terms and min(start.number, step.number) >= 0
            is_ordered = trips is not None and trips.counter is phi and trips.keeps_unsigned_order
            following = counter.following
            assert following is not None
            is_one_step = following.op == ops.ADD and following.operands[0] is phi
            if is_one_step and (is_ordered or (is_natural and kinds)):
                kinds.add(ops.EXTEND)
            if phi.type == I32 and kinds:
                self.extensions[phi], self.extensions[following] = kinds, kinds
                self.depths[phi] = self.depths[following] = 0

    def _visit(self, value: Value) -> None:
        if value.op in _ARITHMETIC and value.flags & ops.NO_SIGNED_WRAP:
            inner = [each for each in map(resolved, value.operands) if is_inside(each, self.loop)]
            is_ready = all(ops.EXTEND_SIGNED in self.extensions.get(each, ()) for each in inner)
            if inner and is_ready and value.index == self.loop.number:
                depth = 1 + max(self.depths[each] for each in inner)
                is_count = value.op == ops.SHIFT_LEFT and value.operands[1].op != ops.CONSTANT
                if depth < _DEEPEST and not is_count:
                    self.extensions.setdefault(value, {ops.EXTEND_SIGNED})
                    self.depths[value] = depth
        elif value.type == I64 and value.memory_type == I32:
            narrow = resolved(value.operands[0])
            if value.op in self.extensions.get(narrow, ()):
                value.replacement = self._wide(narrow, value.op)

    def _wide(self, narrow: Value, kind: int) -> Value:
        narrow = resolved(narrow)
        if len(self.extensions.get(narrow, ())) == 2 and self._is_natural(narrow):
            kind = ops.EXTEND_SIGNED
        if (narrow, kind) in self.wide:
            return self.wide[narrow, kind]
        if not is_inside(narrow, self.loop):
            wide = self.wide[narrow, kind] = self._extended(narrow, kind)
            return wide
        wide = self.wide[narrow, kind] = copy_of(narrow, narrow.operands[:])
        wide.type, wide.index = I64, narrow.index
        self.twins.setdefault(narrow, []).append(wide)
        for place, operand in enumerate(narrow.operands):
            if narrow.op != ops.PHI and operand.op == ops.CONSTANT:
                is_count = narrow.op == ops.SHIFT_LEFT and place == 1
                wide.operands[place] = operand if is_count else constant(I64, operand.number)
            else:
                wide.operands[place] = self._wide(operand, kind)
        counter = self.counters.counters.get(narrow)
        if counter is not None and counter.following is not None:
            self.widened += [
                (narrow, wide),
                (counter.following, self._wide(counter.following, kind)),
            ]
        return wide

    def _is_natural(self, narrow: Value) -> bool:
        """It is never negative, so both extensions are the same."""
        counter = self.counters.counters.get(narrow) or self.counters.counters[narrow.operands[0]]
        return not counter.start.terms and min(counter.start.number, counter.step.number) >= 0

    def _extended(self, value: Value, kind: int) -> Value:
        return self.counters.prologue.code.extend(value, I32, I64, kind == ops.EXTEND_SIGNED)

    def _kind_of(self, narrow: Value) -> int:
        """How it has been widened, or 0."""
        return next((k for k in (ops.EXTEND_SIGNED, ops.EXTEND) if (narrow, k) in self.wide), 0)

    def _test_for_equality(self, trips: Trips) -> None:
        """Later passes can then count the turns, though the guard is of narrow values."""
        counters, latch = self.counters, self.counters.latch
        kind, test = self._kind_of(trips.tested), resolved(latch.values[-1].operands[0])
        is_signed = ops.LESS <= test.op <= ops.GREATER_EQUAL
        if trips.stride != 1 or not kind or not ops.LESS <= test.op <= ops.ABOVE_EQUAL:
            return
        if is_signed != (kind == ops.EXTEND_SIGNED):
            return
        left, right = map(resolved, test.operands)
        limit = self._wide(right if left is trips.tested else left, kind)
        goes_on = latch.successors[0] is self.loop.header
        if (test.op in (ops.LESS, ops.GREATER, ops.BELOW, ops.ABOVE)) != goes_on:
            limit = counters.prologue.code.offset(
                limit, counters.counters[trips.counter].step.number
            )
        counters.end_when_equal(self.wide[trips.tested, kind], limit)

    def _widen_test(self, test: Value) -> None:
        operands = [resolved(operand) for operand in test.operands]
        inner = [each for each in operands if is_inside(each, self.loop)]
        kinds = {self._kind_of(each) for each in inner}
        if len(kinds) != 1 or 0 in kinds:
            return
        kind = kinds.pop()
        # Extension by the sign keeps both orders, and with zeros only the unsigned one.
        if kind == ops.EXTEND_SIGNED or not ops.LESS <= test.op <= ops.GREATER_EQUAL:
            test.operands = [self._wide(operand, kind) for operand in operands]
