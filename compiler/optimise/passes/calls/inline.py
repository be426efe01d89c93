"""Choosing the calls that give way to a copy of their callee.

Only a callee that has been through the early passes is a candidate, so recursion ends. Sizes are
those of `summary.py`, and a call's growth is the callee's size less that of the call.
"""

from typing import Final

from compiler.ir import ops
from compiler.ir.model import WEAK, Block, Function, Value
from compiler.ir.types import I32, Passed, Signature
from compiler.optimise.analysis.call_graph import callee_of, count_mentions
from compiler.optimise.analysis.frequency import Frequencies
from compiler.optimise.analysis.summary import Summary, size_of
from compiler.optimise.context import Context
from compiler.optimise.tools.splicing import Splicer

# How often a call is likely to run. _LOOPED is in a loop, but on few of its turns.
_COLD, _PLAIN, _LOOPED, _HOT = range(4)
# The growth that one call may bring, by that.
_GROWTH: Final = (0, 12, 24, 48)
_GROWTH_IF_ASKED: Final = (0, 70, 100, 180)  # By the keyword `inline`.
_FOR_A_LEAF: Final = 6  # More, since the caller then need not keep its values from a call.
_FOR_A_FRAME_ADDRESS: Final = 8  # More for each such argument: its object may come to registers.
_FOR_A_FUNCTION_ADDRESS: Final = 25
_LARGEST_COLD_MOVE: Final = 30  # Of a function that is called once, from a cold place.
_LARGE_CALLER: Final = 3000  # Past this, a caller may only double.
_HUGE_CALLER: Final = 300_000  # Past this, even `always_inline` is not heeded.
_SMALL_FRAME: Final = 64
_LARGE_FRAME: Final = 512
_MOST_ROUNDS: Final = 4
_DEEPEST: Final = 12  # Each level optimises again all that is inlined below it.
_OVERHEAD: Final = 2  # Of being a function: the return, and some part of a frame.
_BARRING: Final = frozenset(("noinline", "noipa", "naked", "interrupt"))
_GUARDING: Final = frozenset(("stack_protect", "no_stack_protector"))
_HOT_FREQUENCY: Final = 1.5


def inline_calls(function: Function, context: Context) -> bool:
    """A later round is for the functions that were passed to those inlined."""
    sites = [] if "naked" in function.attributes else _find_sites(function, context)
    rounds = 0
    while sites and rounds < _MOST_ROUNDS:
        chooser = _Chooser(function, context)
        chosen = [site for site in chooser.hottest_first(sites) if chooser.takes(*site)]
        if not chosen:
            break
        callees = {call: callee.function for _, call, callee in chosen}
        splicer = Splicer(function, callees, context.word_type, rounds == 0)
        splicer.run({block for block, _, _ in chosen})
        rounds += 1
        sites = _find_sites(function, context) if splicer.revealed else []
        sites = [site for site in sites if site[1] in splicer.revealed]
        for _, _, callee in sites:
            symbol = callee.function.symbol
            context.mentions[symbol] = context.mentions.get(symbol, 0) + 1
    return rounds > 0


def _find_sites(function: Function, context: Context) -> list[tuple[Block, Value, Summary]]:
    sites: list[tuple[Block, Value, Summary]] = []
    for block in function.blocks:
        for call in [value for value in block.values if value.op == ops.CALL]:
            symbol = callee_of(call)
            callee = context.summaries.get(symbol) if symbol else None
            if callee and _is_allowed(function, callee, context) and _fits(call, callee.function):
                sites.append((block, call, callee))
    return sites


def _is_allowed(caller: Function, callee: Summary, context: Context) -> bool:
    symbol, attributes = callee.function.symbol, callee.function.attributes
    if not callee.can_move or symbol.returns_twice or not _BARRING.isdisjoint(attributes):
        return False
    if "always_inline" in attributes:
        return True
    if "unoptimised" in caller.attributes:
        return False
    if context.options.stack_protector and (caller.attributes ^ attributes) & _GUARDING:
        return False
    if "inline" in context.options.turned_off or callee.sees_frame or callee.calls_itself:
        return False
    is_sure = context.is_final(symbol) or ("inline" in attributes and symbol.binding != WEAK)
    return is_sure and symbol.section in ("", caller.symbol.section)


def _fits(call: Value, callee: Function) -> bool:
    """Without a prototype, or through a cast, a call may pass anything."""
    given, wanted = call.detail, callee.signature
    assert isinstance(given, Signature)
    if given is wanted:
        return True
    if len(given.parameters) < len(wanted.parameters):
        return False
    pairs = zip(
        [given.result, *given.parameters], [wanted.result, *wanted.parameters], strict=False
    )
    return all(_travel_alike(left, right) for left, right in pairs)


def _travel_alike(left: Passed, right: Passed) -> bool:
    are_small = 0 < left.type <= I32 and 0 < right.type <= I32
    return left.shape is right.shape and (are_small or left.type == right.type)


class _Chooser:
    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.context = context
        self.own = Summary(function)
        self.size, self.frame = self.own.size, self.own.frame
        self.is_for_size = context.for_size or function.symbol.is_cold
        self.heats: dict[Block, int] = {}
        self.is_flattened = "flatten" in function.attributes

    def hottest_first(
        self, sites: list[tuple[Block, Value, Summary]]
    ) -> list[tuple[Block, Value, Summary]]:
        """Frequencies take time, and make no difference to the smallest callees."""
        if self.is_for_size or all(callee.size <= size_of(call) for _, call, callee in sites):
            return sites
        flow = Frequencies(self.function)
        is_warm = flow.find_warm()
        for block, _, _ in sites:
            if not is_warm[block.index]:
                self.heats[block] = _COLD
            elif flow.loops.loop_of(block) is not None:
                self.heats[block] = _HOT if block.frequency > _HOT_FREQUENCY else _LOOPED
        return sorted(sites, key=lambda site: -site[0].frequency)

    def takes(self, block: Block, call: Value, callee: Summary) -> bool:
        growth = callee.size_with(call.operands[1:]) - size_of(call)
        is_forced = self.is_flattened or "always_inline" in callee.function.attributes
        if self.size + callee.size > _HUGE_CALLER:
            return False
        is_worthwhile = self._has_room(callee, growth) and self._pays(block, call, callee, growth)
        if not is_forced and not is_worthwhile:
            return False
        self.size += growth
        self.frame += callee.frame
        self._recount(callee.function)
        nesting, own = self.context.nesting, self.function.symbol
        nesting[own] = max(nesting.get(own, 0), nesting.get(callee.function.symbol, 0) + 1)
        return True

    def _has_room(self, callee: Summary, growth: int) -> bool:
        """A large frame must not weigh on a caller that may recurse, nor on its other paths."""
        if self.own.calls_setjmp:
            return False
        if (
            growth > _GROWTH[_HOT]
            and self.context.nesting.get(callee.function.symbol, 0) >= _DEEPEST
        ):
            return False
        room = max(_LARGE_FRAME, 2 * self.own.frame)
        if callee.frame > _SMALL_FRAME and self.frame + callee.frame > room:
            return False
        return growth <= 0 or self.size + growth <= max(_LARGE_CALLER, 2 * self.own.size)

    def _pays(self, block: Block, call: Value, callee: Summary, growth: int) -> bool:
        symbol, options = callee.function.symbol, self.context.options
        count = self.context.mentions.get(symbol, 0) if symbol not in self.context.exposed else 0
        heat = self.heats.get(block, _PLAIN)
        is_cold = not self.is_for_size and (heat == _COLD or symbol.is_cold)
        if count == 1 and "inline-functions-called-once" not in options.turned_off:
            return not is_cold or growth <= _LARGEST_COLD_MOVE
        if callee.has_labels:
            return False
        if growth <= 0 or 0 < count * (callee.size - size_of(call)) <= callee.size + _OVERHEAD:
            return True
        is_asked = "inline" in callee.function.attributes
        is_bold = options.optimisation == "2" and "inline-functions" not in options.turned_off
        if self.is_for_size or is_cold or not (is_asked or is_bold):
            return False
        limit = (_GROWTH_IF_ASKED if is_asked else _GROWTH)[heat] + _FOR_A_LEAF * callee.is_leaf
        growth -= callee.failing_size // 2  # That code lies out of the way.
        return growth <= limit + sum(map(_bonus, call.operands[1:]))

    def _recount(self, callee: Function) -> None:
        """Its mentions are the caller's too, unless this was the last call and they only move."""
        mentions, symbol = self.context.mentions, callee.symbol
        mentions[symbol] = mentions.get(symbol, 0) - 1
        if mentions[symbol] or symbol in self.context.exposed:
            count_mentions(callee, mentions)


def _bonus(argument: Value) -> int:
    if argument.symbol is not None and argument.symbol.is_function:
        return _FOR_A_FUNCTION_ADDRESS
    return _FOR_A_FRAME_ADDRESS if argument.op == ops.SLOT else 0
