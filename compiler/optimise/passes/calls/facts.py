"""What callers may assume of a function, found from its body."""

from typing import Final

from compiler.ir import ops
from compiler.ir.loops import may_have_cycle
from compiler.ir.matching import first_term
from compiler.ir.model import Function, Value
from compiler.ir.reachability import reverse_post_order
from compiler.optimise.analysis.call_graph import callee_of
from compiler.optimise.analysis.summary import Summary
from compiler.optimise.context import Context

_NOTHING: Final = 0
_READS: Final = 1
_ANYTHING: Final = 2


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
    if first_term(value.operands[0]).op != ops.SLOT:
        return _READS if op == ops.LOAD else _ANYTHING
    return _READS if op == ops.COPY_MEMORY else _NOTHING
