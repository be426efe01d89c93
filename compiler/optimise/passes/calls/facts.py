"""What callers may assume of a function, found from its body, and the first use of that."""

from typing import Final

from compiler.ir import ops
from compiler.ir.edges import remove_edges
from compiler.ir.loops import may_have_cycle
from compiler.ir.model import Block, Function, Value
from compiler.ir.reachability import remove_unreachable_blocks, reverse_post_order
from compiler.ir.types import VOID
from compiler.optimise.analysis.call_graph import callee_of
from compiler.optimise.analysis.summary import Summary
from compiler.optimise.context import Context

_NOTHING: Final = 0
_READS: Final = 1
_ANYTHING: Final = 2
_LONGEST_ADDRESS: Final = 4


def find_facts(function: Function, context: Context) -> bool:
    """It changes only the function's symbol. From now on the function may be inlined."""
    symbol, signature = function.symbol, function.signature
    context.summaries[symbol] = Summary(function)
    if not context.is_final(symbol) or not function.attributes.isdisjoint(("noipa", "naked")):
        return False
    if not _may_return(function):
        symbol.never_returns = True
    elif signature.result.shape is None and not signature.is_variadic:
        effect = _effect_of_body(function)
        if any(each.shape is not None for each in signature.parameters):
            effect = max(effect, _READS)
        symbol.writes_memory &= effect == _ANYTHING
        symbol.reads_memory &= effect != _NOTHING
    return False


def _may_return(function: Function) -> bool:
    """Assembly that is followed by `__builtin_unreachable` may do its own returning."""
    for block in function.blocks:
        values = block.values
        if values[-1].op == ops.RETURN or (len(values) > 1 and values[-2].op == ops.ASSEMBLY):
            return True
    return False


def _effect_of_body(function: Function) -> int:
    effect = _NOTHING
    for block in function.blocks:
        for value in block.values:
            if value.op >= ops.LOAD:
                effect = max(effect, _effect_of(value))
                if effect == _ANYTHING:
                    return effect
    if may_have_cycle(function):  # To run for ever is an effect.
        for block in reverse_post_order(function):
            for successor in block.successors:
                if successor.index <= block.index:
                    return _ANYTHING
    return effect


def _effect_of(value: Value) -> int:
    op = value.op
    if op == ops.CALL:
        callee = callee_of(value)
        if callee is None or callee.writes_memory:
            return _ANYTHING
        return _READS if callee.reads_memory else _NOTHING
    if op >= ops.JUMP:
        return _ANYTHING if op == ops.TRAP else _NOTHING
    if op > ops.ZERO_MEMORY or value.flags & ops.VOLATILE:
        return _ANYTHING
    if not _is_in_frame(value.operands[0]):
        return _READS if op == ops.LOAD else _ANYTHING
    return _READS if op == ops.COPY_MEMORY else _NOTHING


def _is_in_frame(address: Value) -> bool:
    for _ in range(_LONGEST_ADDRESS):
        if address.op == ops.ADD:
            address = address.operands[0]
    return address.op == ops.SLOT


def cut_after_final_calls(function: Function, context: Context) -> bool:
    """Drop what follows a call of a function that was found never to return."""
    has_changed = False
    lost: dict[Block, set[Block]] = {}
    for block in function.blocks:
        values = block.values
        for place in range(len(values) - 1):
            if values[place].op == ops.CALL and values[place + 1].op != ops.UNREACHABLE:
                callee = callee_of(values[place])
                if callee is not None and callee.never_returns:
                    block.values = [*values[: place + 1], Value(ops.UNREACHABLE, VOID, [])]
                    block.values[-1].position = values[place].position
                    for successor in block.successors:
                        lost.setdefault(successor, set()).add(block)
                    block.successors = []
                    has_changed = True
                    break
    if lost:
        remove_edges(lost)
        remove_unreachable_blocks(function)
    return has_changed
