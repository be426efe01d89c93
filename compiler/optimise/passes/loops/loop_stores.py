"""Stores out of loops: a place that only plain loads and stores touch is written once, afterwards.

No path gains a store to memory that others can see, unless the same place was stored just before.
"""

from typing import Final

from compiler.ir import ops
from compiler.ir.alias_classes import record_of
from compiler.ir.cloning import copy_of
from compiler.ir.edges import lay_out_before, split_edge
from compiler.ir.loops import Loop
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import I32
from compiler.optimise.analysis.aliasing import FRAME, STATIC, UNKNOWN, Access, Aliases
from compiler.optimise.analysis.register_pressure import registers_left
from compiler.optimise.context import Context
from compiler.optimise.passes.memory.mem2reg import promote_slots
from compiler.optimise.tools.nest import Nest, is_inside, prepare_nest

_MOST_ACCESSES: Final = 100
_MOST_EXITS: Final = 4


def sink_stores(function: Function, context: Context) -> bool:
    nest = prepare_nest(function)
    if nest is None:
        return False
    aliases = Aliases(function, nest.tree.blocks, context)
    plans = [(loop, _places_of(nest, loop, aliases)) for loop in nest.loops if not loop.children]
    work = [(nest.preheader(loop), nest.exits(loop), places) for loop, places in plans if places]
    if not work:
        return False
    if any(each[0].kind in (UNKNOWN, FRAME) for _, _, places in work for each in places):
        function.lifetimes = {}  # A store may come to lie beyond the end of its variable's block.
    made: dict[Block, list[Block]] = {}
    for preheader, exits, places in work:
        assert preheader is not None
        landings = [split_edge(source, target) for source, target in exits]
        for landing in landings:
            made.setdefault(landing.successors[0], []).append(landing)
        for accesses in places:
            function.slots.append(_move_to_slot(accesses, preheader, landings, context.word_type))
    lay_out_before(function, made)
    promote_slots(function, context)
    return True


def _places_of(nest: Nest, loop: Loop, aliases: Aliases) -> list[list[Access]]:
    """The accesses of each place that may stay in a register, with a store first."""
    accesses: list[Access] = []
    stores: list[tuple[Access, Block]] = []
    for block in loop.own_blocks:
        for value in block.values:
            if value.op >= ops.LOAD:
                aliases.add_accesses(value, accesses)
                if value.op == ops.STORE and not is_inside(value.operands[0], loop):
                    stores.append((accesses[-1], block))
    preheader = nest.preheader(loop)
    if not stores or preheader is None or len(accesses) > _MOST_ACCESSES:
        return []
    exits = [source for source, _ in nest.exits(loop)]
    if not 0 < len(exits) <= _MOST_EXITS or any(access.is_volatile for access in accesses):
        return []
    if any(source.values[-1].op == ops.JUMP_INDIRECT for source in exits):
        return []
    places: list[list[Access]] = []
    spare = registers_left(loop, False, aliases.context)
    for store, block in stores:
        is_sure = all(nest.tree.dominates(block, source) for source in exits)
        if not is_sure and not _is_free_to_write(store, preheader, aliases):
            continue
        passed = accesses[accesses.index(store) + 1 :] if is_sure else accesses
        if any(_may_reuse(other, store) for other in passed):
            continue
        others = [other for other in accesses if other is not store and other.may_touch(store)]
        is_new = not any(store in place for place in places)
        if is_new and len(places) <= spare + 2 and all(_is_alike(other, store) for other in others):
            places.append([store, *others])
    return places


def _may_reuse(other: Access, store: Access) -> bool:
    """Allocated memory takes the type of its latest store, so types do not part two stores."""
    if not other.writes or other.base is store.base or max(other.kind, store.kind) >= STATIC:
        return False
    record = record_of(store.alias_class)
    is_one_struct = record != 0 and record == record_of(other.alias_class)
    return not is_one_struct and not other.is_private and not store.is_private


def _is_alike(other: Access, store: Access) -> bool:
    is_same_type = other.value.memory_type == store.value.memory_type
    is_same_kind = other.value.op <= ops.STORE and other.alias_class == store.alias_class
    return is_same_type and is_same_kind and other.is_same_place(store)


def _is_free_to_write(store: Access, preheader: Block, aliases: Aliases) -> bool:
    if store.kind == FRAME and store.is_private:
        return aliases.is_within_object(store)
    earlier = aliases.accesses_before(preheader)
    return any(access.writes and access.covers(store) for access in earlier)


def _move_to_slot(
    accesses: list[Access], preheader: Block, landings: list[Block], word_type: int
) -> Value:
    """The loop works on a copy, which `mem2reg` then promotes."""
    store = accesses[0].value
    address = store.operands[0]
    slot = Value(ops.SLOT, word_type, [])
    slot.number, slot.alignment = accesses[0].size, 1 << (accesses[0].size - 1).bit_length()
    preheader.values[-1:-1] = _copy(store, slot, address)
    for landing in landings:
        landing.values[-1:-1] = _copy(store, address, slot)
    for access in accesses:
        access.value.operands[0] = slot
    return slot


def _copy(like: Value, target: Value, source: Value) -> list[Value]:
    load = copy_of(like, [source])
    load.op, load.type = ops.LOAD, max(like.memory_type, I32)
    return [load, copy_of(like, [target, load])]
