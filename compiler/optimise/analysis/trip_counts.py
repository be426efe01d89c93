"""How many turns a loop makes, if the test in its latch is what ends it."""

from typing import Final, NamedTuple

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import is_comparison, unsigned
from compiler.ir.model import Block, Value, resolved
from compiler.ir.types import I32, I64, SIZES
from compiler.optimise.analysis.counters import Counters
from compiler.optimise.tools.sums import Sum, sum_of

_MOST_GUARDS: Final = 12

# Each order: is it signed, is the left operand the lesser, and is it strict?
_ORDERS: Final = {
    ops.LESS: (True, True, True),
    ops.LESS_EQUAL: (True, True, False),
    ops.GREATER: (True, False, True),
    ops.GREATER_EQUAL: (True, False, False),
    ops.BELOW: (False, True, True),
    ops.BELOW_EQUAL: (False, True, False),
    ops.ABOVE: (False, False, True),
    ops.ABOVE_EQUAL: (False, False, False),
}


class _Order(NamedTuple):
    """That `low` is less than `high`, or if not strict, no greater."""

    low: Sum
    high: Sum
    is_signed: bool
    is_strict: bool


class Trips(NamedTuple):
    """The loop makes `distance // stride + 1` turns, where the distance has no sign."""

    distance: Sum
    stride: int
    counter: Value
    tested: Value  # The counter, plus an invariant.
    is_finite: bool = True  # Otherwise a test for equality may be stepped over, for ever.
    keeps_unsigned_order: bool = False  # The counter and its next value never wrap, unsigned.

    def constant_turns(self) -> int:
        """0 if they are not known."""
        distance = self.distance
        return 0 if distance.terms else unsigned(distance.number, distance.type) // self.stride + 1

    def turns(self, counters: Counters, type: int) -> Sum:
        """As an integer of this type."""
        distance, prologue = self.distance, counters.prologue
        if not distance.terms:
            return Sum(type, {}, self.constant_turns())
        if self.stride == 1 and type == distance.type:
            return distance.displaced(1)
        code = prologue.code
        count = code.with_number(ops.DIVIDE_UNSIGNED, prologue.compute(distance), self.stride)
        return sum_of(code.resize(count, type, False)).displaced(1)


def count_trips(counters: Counters) -> Trips | None:
    """The forms must have been found."""
    latch, loop = counters.latch, counters.loop
    test = _test_of(latch)
    if test is None or all(counters.nest.forest.contains(loop, way) for way in latch.successors):
        return None
    holds = latch.successors[0] is loop.header
    tested, bound = map(resolved, test.operands)
    form, limit = counters.form_of(tested), counters.form_of(bound)
    if form is None or limit is None:
        return None
    is_swapped = bool(counters.counters_in(limit))
    if is_swapped:
        form, limit, tested = limit, form, bound
    found, step = counters.counters_in(form), counters.step_of(form)
    if len(found) != 1 or form.terms[found[0]] != 1 or counters.counters_in(limit):
        return None
    stride = abs(step.number)
    if step.terms or not stride or counters.counters[found[0]].following is None:
        return None
    first = counters.start_of(form)
    trips = Trips(limit.plus(first, -1).times(step.number // stride), stride, found[0], tested)
    if test.op not in _ORDERS:
        return _until_equal(trips) if (test.op == ops.NOT_EQUAL) == holds else None
    is_signed, is_rising, is_strict = _ORDERS[test.op]
    if (is_rising == (holds != is_swapped)) != (step.number > 0):
        return None
    before = first.displaced(-step.number)
    low, high = (before, limit) if step.number > 0 else (limit, before)
    return _until_past(counters, trips, _Order(low, high, is_signed, is_strict == holds))


def _test_of(block: Block) -> Value | None:
    end = block.values[-1]
    if end.op != ops.BRANCH:
        return None
    test = resolved(end.operands[0])
    if not is_comparison(test.op):
        return Value(ops.NOT_EQUAL, I32, [test, constant(I32, 0)])
    return test if test.operands[0].type <= I64 else None


def _until_equal(trips: Trips) -> Trips | None:
    distance, stride = trips.distance, trips.stride
    if not distance.terms:
        return None if unsigned(distance.number, distance.type) % stride else trips
    is_whole = not any(count % stride for count in [distance.number, *distance.terms.values()])
    return None if stride & stride - 1 else trips._replace(is_finite=is_whole)


def _until_past(counters: Counters, trips: Trips, order: _Order) -> Trips | None:
    """`order` is the test as it would have been a turn before the first. It has to have held."""
    counter = counters.counters[trips.counter]
    is_rising = counter.step.number > 0
    is_own = trips.tested is counter.following or (
        trips.tested is trips.counter and not is_rising and trips.stride == 1
    )
    guards = _guards_of(counters)
    if not _is_known(order, guards):
        return None
    overshoot = trips.stride - order.is_strict
    least, most = _limits(order.low.type, order.is_signed)
    lowest, highest = _range_of(order.high if is_rising else order.low, order.is_signed, guards)
    has_room = highest + overshoot <= most if is_rising else lowest - overshoot >= least
    if not has_room and not (order.is_signed and counter.cannot_wrap and is_own):
        return None
    distance = order.high.plus(order.low, -1).displaced(-order.is_strict)
    is_ordered = not order.is_signed and trips.tested is counter.following
    return trips._replace(distance=distance, keeps_unsigned_order=is_ordered)


def _guards_of(counters: Counters) -> list[_Order]:
    """What the branches on the way to the loop have found."""
    tree, block = counters.nest.tree, counters.prologue.block
    guards: list[_Order] = []
    for _ in range(_MOST_GUARDS):
        above = tree.blocks[tree.parents[tree.numbers[block]]]
        test = _test_of(above)
        if test is not None and block.predecessors == [above]:
            holds = above.successors[0] is block
            left, right = map(sum_of, test.operands)
            if test.op in _ORDERS:
                is_signed, is_rising, is_strict = _ORDERS[test.op]
                low, high = (left, right) if is_rising == holds else (right, left)
                guards.append(_Order(low, high, is_signed, is_strict == holds))
            elif (test.op == ops.NOT_EQUAL) == holds and not right.terms and not right.number:
                guards.append(_Order(right, left, False, True))
        block = above
    return guards


def _is_known(order: _Order, guards: list[_Order]) -> bool:
    for guard in guards:
        is_same = guard.low.equals(order.low) and guard.high.equals(order.high)
        if is_same and guard.is_signed == order.is_signed and guard.is_strict >= order.is_strict:
            return True
    highest = _range_of(order.low, order.is_signed, guards)[1]
    return highest + order.is_strict <= _range_of(order.high, order.is_signed, guards)[0]


def _limits(type: int, is_signed: bool) -> tuple[int, int]:
    half = 1 << 8 * SIZES[type] - 1
    return (-half, half - 1) if is_signed else (0, 2 * half - 1)


def _range_of(sum: Sum, is_signed: bool, guards: list[_Order]) -> tuple[int, int]:
    """The least and the greatest that it may be."""
    if not sum.terms:
        number = sum.number if is_signed else unsigned(sum.number, sum.type)
        return number, number
    least, most = low, high = _limits(sum.type, is_signed)
    for guard in guards:
        if guard.is_signed != is_signed or (guard.low.terms and guard.high.terms):
            continue
        if guard.high.terms == sum.terms:
            shift = sum.number - guard.high.number
            bound = _range_of(guard.low, is_signed, [])[0] + guard.is_strict + shift
            if shift <= 0 and bound >= least:
                low, high = max(low, bound), min(high, most + shift)
        elif guard.low.terms == sum.terms:
            shift = sum.number - guard.low.number
            bound = _range_of(guard.high, is_signed, [])[0] - guard.is_strict + shift
            if shift >= 0 and bound <= most:
                low, high = max(low, least + shift), min(high, bound)
    return low, high
