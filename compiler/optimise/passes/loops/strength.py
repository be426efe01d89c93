"""Strength reduction: addresses and products that grow with a counter get cheaper forms.

An address becomes a pointer that steps by itself, unless the target can scale the counter as an
index. If the counter then serves only to end the loop, a pointer takes that over.
"""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.effects import is_opaque
from compiler.ir.matching import is_extension
from compiler.ir.model import Block, Function, Value, resolved
from compiler.ir.types import I32, I64
from compiler.optimise.analysis.counters import Counters, counted_loops
from compiler.optimise.analysis.register_pressure import registers_left
from compiler.optimise.analysis.trip_counts import Trips, count_trips
from compiler.optimise.context import Context
from compiler.optimise.tools.nest import prepare_nest
from compiler.optimise.tools.sums import Sum, sum_of
from compiler.target import RV32

_MOST_GROUPS: Final = 24
_REACH: Final = 2000  # Of an offset, on all targets.


def reduce_strength(function: Function, context: Context) -> bool:
    nest = prepare_nest(function)
    if nest is None:
        return False
    outside = nest.used_outside()
    loops = counted_loops(nest, context, False)
    changes = [_Reduction(counters, outside, context).run() for counters in loops]
    if any(changes):
        function.apply_replacements()
    return any(changes)


@final
class _Group:
    """Loads and stores whose addresses differ by small constants."""

    def __init__(self, form: Sum) -> None:
        self.form = form
        self.accesses: dict[Value, int] = {}  # The offset of each.
        self.is_regular = False  # One of them is in each turn.
        self.following: Value | None = None  # Its pointer's next value, if it has one.


@final
class _Reduction:
    def __init__(self, counters: Counters, outside: set[Value], context: Context) -> None:
        self.counters = counters
        self.loop = counters.loop
        self.outside = outside
        self.context = context
        self.has_index = context.options.target.name != RV32
        self.groups: list[_Group] = []
        self.needed: set[Value] = set()  # Counters with uses but as addresses and in the test.
        self.products: set[Value] = set()
        self.has_call = False
        self.bases: dict[Value, tuple[Value, Value | None, int, int]] = {}
        self.has_changed = False

    def run(self) -> bool:
        counters = self.counters
        counters.find_forms(with_products=True)
        trips = count_trips(counters)
        self._survey(trips)
        spare = registers_left(self.loop, self.has_call, self.context)
        ending = self._group_to_end_on(trips) if trips is not None else None
        for group in self.groups:
            if self._is_pointer(group):
                self._keep_pointer(group)
            elif self._wants_pointer(group, spare, trips if ending else None):
                self._give_pointer(group)
                spare -= len(group.form.terms) < 2 or bool(counters.step_of(group.form).terms)
            else:
                self._give_index(group)
        if trips is not None and ending is not None:
            self._replace_test(trips, ending)
        self._reduce_products(spare)
        self._rewrite_addresses()
        self.has_changed = self.has_changed or bool(counters.prologue.code.block.values)
        counters.prologue.finish()
        return self.has_changed

    def _survey(self, trips: Trips | None) -> None:
        counters, forms = self.counters, self.counters.forms
        end = counters.latch.values[-1]
        test = (end, resolved(end.operands[0])) if trips else ()
        for block in counters.nest.forest.blocks_of(self.loop):
            for value in block.values:
                operands = value.operands
                if value in forms:
                    if value in self.outside:
                        self._need(value)
                    continue
                if ops.LOAD <= value.op <= ops.STORE and self._joins_group(value, block):
                    operands = operands[1:]
                self.has_call = self.has_call or is_opaque(value)
                for operand in operands if value not in test else []:
                    if resolved(operand) in forms:
                        self._need(resolved(operand))

    def _need(self, value: Value) -> None:
        self.needed.update(self.counters.counters_in(self.counters.forms[value]))
        for each in [value, *map(resolved, value.operands)]:
            if each.op == ops.MULTIPLY and each in self.counters.forms:
                self.products.add(each)

    def _joins_group(self, access: Value, block: Block) -> bool:
        counters = self.counters
        form = counters.forms.get(resolved(access.operands[0]))
        if form is None or access.index != self.loop.number or not counters.counters_in(form):
            return False
        for group in self.groups:
            if group.form.terms == form.terms and abs(form.number - group.form.number) < _REACH:
                break
        else:
            if len(self.groups) >= _MOST_GROUPS:
                return False
            is_small = abs(form.number) < _REACH // 2
            group = _Group(form.displaced(-form.number) if is_small else form)
            self.groups.append(group)
        group.accesses[access] = form.number - group.form.number
        group.is_regular = group.is_regular or counters.nest.is_in_each_turn(block, self.loop)
        return True

    # Choosing.

    def _is_pointer(self, group: _Group) -> bool:
        """Is its address a counter already?"""
        form = group.form
        return list(form.terms.values()) == [1] and self._scale_of(group) == 1 and not form.number

    def _scale_of(self, group: _Group) -> int:
        """By how much it multiplies its one counter. 0 if it has several, or a product."""
        found = self.counters.counters_in(group.form)
        return group.form.terms[found[0]] if len(found) == 1 and found[0].op == ops.PHI else 0

    def _wants_pointer(self, group: _Group, spare: int, ended: Trips | None) -> bool:
        scale = self._scale_of(group)
        if not scale or (ended is not None and ended.counter in group.form.terms):
            return True
        if scale in ((1, 2, 4, 8) if self.has_index else (1,)):
            return False
        is_often = group.is_regular or len(self.loop.own_blocks) <= 4
        return is_often and (spare >= 0 or not self.has_index)

    def _group_to_end_on(self, trips: Trips) -> _Group | None:
        """One whose pointer could end the loop, if the loop is better off without its counter."""
        users = [group for group in self.groups if trips.counter in group.form.terms]
        if trips.counter in self.needed or any(map(self._is_pointer, users)):
            return None
        if trips.distance.terms and trips.stride & trips.stride - 1:
            return None  # The end would take a division.
        if self.has_index and not users and _counts_down(self.counters, trips):
            return None
        if len(users) > 1 and (self.has_index or not all(group.is_regular for group in users)):
            return None
        for group in users or filter(self._is_pointer, self.groups):
            step = self.counters.step_of(group.form)
            if step.number and not step.terms and self._meets_end_once(trips, group, step.number):
                return group
        return None

    def _meets_end_once(self, trips: Trips, group: _Group, step: int) -> bool:
        """The pointer must not wrap round to its last value early."""
        if not trips.is_finite or trips.distance.type > group.form.type:
            return False
        if step & 1 or 0 < trips.constant_turns() * abs(step) < 1 << 31:
            return True
        terms = trips.distance.terms
        is_narrow = trips.distance.type == I32 or all(_is_extension(term) for term in terms)
        if group.form.type == I64 and terms and is_narrow and abs(step) < 1 << 20:
            return True
        # Otherwise it would have to go through all memory.
        is_whole = not self.has_call and len(self.counters.nest.exits(self.loop)) == 1
        return is_whole and group.is_regular

    # Changing.

    def _keep_pointer(self, group: _Group) -> None:
        phi = self.counters.counters_in(group.form)[0]
        group.following = self.counters.counters[phi].following
        self._rebase(group, phi, None, 0)

    def _give_pointer(self, group: _Group) -> None:
        phi, group.following = self._add_counter(group.form)
        self._rebase(group, phi, None, 0)

    def _give_index(self, group: _Group) -> None:
        phi, scale = self.counters.counters_in(group.form)[0], self._scale_of(group)
        base = self.counters.prologue.compute(group.form.plus(sum_of(phi), -scale))
        self._rebase(group, base, phi, scale)

    def _add_counter(self, form: Sum) -> tuple[Value, Value]:
        counters, compute = self.counters, self.counters.prologue.compute
        self.has_changed = True
        return counters.add_counter(
            compute(counters.start_of(form)), compute(counters.step_of(form))
        )

    def _rebase(self, group: _Group, base: Value, index: Value | None, scale: int) -> None:
        for access, offset in group.accesses.items():
            self.bases[access] = (base, index, scale, offset)

    def _replace_test(self, trips: Trips, group: _Group) -> None:
        counters, form = self.counters, group.form
        distance = trips.turns(counters, form.type).times(counters.step_of(form).number)
        end = counters.prologue.compute(counters.start_of(form).plus(distance))
        assert group.following is not None
        counters.end_when_equal(group.following, end)
        self.has_changed = True

    def _reduce_products(self, spare: int) -> None:
        for block in self.loop.own_blocks:
            if self.products and self.counters.nest.is_in_each_turn(block, self.loop):
                for product in [value for value in block.values if value in self.products]:
                    if spare > 2:
                        product.replacement = self._add_counter(self.counters.forms[product])[0]
                        spare -= 1

    def _rewrite_addresses(self) -> None:
        """`cse` then shares the sums."""
        code = self.counters.prologue.code
        before = code.block.values
        for block in self.loop.own_blocks if self.bases else []:
            code.block.values = []
            for value in block.values:
                if value in self.bases:
                    base, index, scale, offset = self.bases[value]
                    code.position = value.position
                    if index is not None:
                        base = code.binary(
                            ops.ADD, base, code.with_number(ops.MULTIPLY, index, scale)
                        )
                    value.operands[0] = code.offset(base, offset)
                code.block.values.append(value)
            block.values = code.block.values
            for value in block.values:
                value.index = self.loop.number
            self.has_changed = True
        code.block.values = before


def _counts_down(counters: Counters, trips: Trips) -> bool:
    """To zero, which on x86 takes no comparison."""
    first = counters.start_of(counters.forms[trips.tested])
    return trips.stride == 1 and first.equals(trips.distance)


def _is_extension(term: object) -> bool:
    return isinstance(term, Value) and is_extension(term)
