"""Loops that need not run: those that only count, and those that fill or copy memory."""

from compiler.ir import ops
from compiler.ir.builder import address_of, constant, signature_for
from compiler.ir.edges import end_with_jump
from compiler.ir.effects import has_effect
from compiler.ir.model import Function, Value, resolved
from compiler.ir.types import F64, I8, I32, SIZES
from compiler.optimise.analysis.aliasing import Aliases
from compiler.optimise.analysis.counters import Counters, counted_loops
from compiler.optimise.analysis.trip_counts import Trips, count_trips
from compiler.optimise.context import Context
from compiler.optimise.tools.nest import is_inside, prepare_nest
from compiler.optimise.tools.sums import Sum


def replace_loops(function: Function, context: Context) -> bool:
    nest = prepare_nest(function)
    if nest is None or not nest.forest.is_reducible:
        return False
    outside: set[Value] | None = None
    aliases: Aliases | None = None
    has_changed = False
    for counters in counted_loops(nest, context, True):
        values = [value for block in counters.loop.own_blocks for value in block.values]
        effects = [value for value in values if value.op < ops.JUMP and has_effect(value)]
        if len(effects) > 1 or len(nest.exits(counters.loop)) > 1:
            continue
        counters.find_forms()
        trips = count_trips(counters)
        if trips is None or (not effects and not trips.is_finite):
            continue
        if outside is None or aliases is None:
            outside, aliases = nest.used_outside(), Aliases(function, nest.tree.blocks, context)
        results = [value for value in values if value in outside]
        if all(result in counters.forms for result in results) and (
            not effects or _replace_store(counters, trips, effects[0], aliases)
        ):
            _skip(counters, trips, results, outside)
            has_changed = True
    if has_changed:
        function.apply_replacements()
    return has_changed


def _skip(counters: Counters, trips: Trips, results: list[Value], outside: set[Value]) -> None:
    """What is left makes one turn, to no effect.

    A sum looks through `x + 1`, so the new code may be the first use of `x` outside its own loop.
    """
    prologue, latch = counters.prologue, counters.latch
    for result in results:
        form = counters.forms[result]
        steps, step = trips.turns(counters, form.type).displaced(-1), counters.step_of(form)
        result.replacement = prologue.compute(
            counters.start_of(form).plus(counters.product(step, steps))
        )
        outside.add(result.replacement)
    outside.update(operand for value in prologue.code.block.values for operand in value.operands)
    prologue.finish()
    end_with_jump(latch, next(way for way in latch.successors if way is not counters.loop.header))


def _replace_store(counters: Counters, trips: Trips, store: Value, aliases: Aliases) -> bool:
    context, block = aliases.context, counters.latch
    if store.op != ops.STORE or store.flags & ops.VOLATILE or len(counters.loop.own_blocks) > 1:
        return False
    target, size = counters.form_of(store.operands[0]), SIZES[store.memory_type]
    options = context.options
    may_call = options.builtins and "tree-loop-distribute-patterns" not in options.turned_off
    if target is None or not may_call or options.optimisation == "1":
        return False
    step, stored = counters.step_of(target), resolved(store.operands[1])
    if step.terms or abs(step.number) != size:
        return False
    source = _source_of(counters, store, step)
    if source is not None:
        name = _copier(counters, store, target.plus(source, -1), step.number, aliases)
    else:
        name = "memset" if _is_one_byte(counters, stored, store.memory_type) else ""
    callee = context.library_symbol(name) if name else None
    # In the file that defines it, a call might never end.
    if callee is None or callee.is_defined or not callee.is_function:
        return False
    length = trips.turns(counters, target.type).times(size)
    back = length.displaced(-size) if step.number < 0 else Sum(target.type, {})
    compute = counters.prologue.compute
    if source is not None:
        stored = compute(counters.start_of(source).plus(back, -1))
    elif stored.op == ops.CONSTANT:
        stored = constant(I32, stored.number & 255)
    arguments = [compute(counters.start_of(target).plus(back, -1)), stored, compute(length)]
    operands = [address_of(callee, target.type), *arguments]
    call = counters.prologue.code.add(ops.CALL, target.type, operands)
    call.detail = signature_for(target.type, arguments)
    call.position = store.position
    block.values.remove(store)
    return True


def _source_of(counters: Counters, store: Value, step: Sum) -> Sum | None:
    load = resolved(store.operands[1])
    if load.op != ops.LOAD or load.memory_type != store.memory_type:
        return None
    form = counters.form_of(load.operands[0]) if is_inside(load, counters.loop) else None
    return form if form is not None and counters.step_of(form).equals(step) else None


def _copier(counters: Counters, store: Value, gap: Sum, step: int, aliases: Aliases) -> str:
    """The library's function that does the same, if any."""
    gap = counters.start_of(gap)
    if not gap.terms:
        return "memmove" if gap.number * step <= 0 else ""
    read = aliases.access(resolved(store.operands[1]), 0, False)
    write = aliases.access(store, 0, True)
    return "" if write.base is read.base or write.may_touch(read) else "memcpy"


def _is_one_byte(counters: Counters, stored: Value, type: int) -> bool:
    if stored.op != ops.CONSTANT or type > F64:
        return type == I8 and not is_inside(stored, counters.loop)
    return len({stored.number >> 8 * place & 255 for place in range(SIZES[type])}) == 1
