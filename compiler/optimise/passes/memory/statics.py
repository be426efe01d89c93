"""Finding the static variables that are never written, and those that are never read."""

from typing import Final

from compiler.ir import ops
from compiler.ir.folding import is_comparison
from compiler.ir.model import Function, Symbol, Value
from compiler.ir.reachability import reverse_post_order
from compiler.optimise.context import Context

_READ: Final = 1
_WRITTEN: Final = 2


def settle_statics(context: Context) -> None:
    """The first become constants, and the stores to the second go."""
    module = context.module
    if module.assembly:  # It may name any of them.
        return
    uses: dict[Symbol, int] = {}
    for datum in module.data:
        symbol = datum.symbol
        is_plain = not symbol.section and not symbol.is_thread_local and not datum.is_constant
        if is_plain and symbol not in context.exposed:
            uses[symbol] = 0
    if not uses:
        return
    stores: dict[Value, Symbol] = {}
    for function in module.functions:
        _note_uses(function, uses, stores)
    for datum in module.data:
        is_large_and_empty = datum.size > 64 and not datum.pieces  # It takes no room as it is.
        if uses.get(datum.symbol) == _READ and not is_large_and_empty:
            datum.is_constant = True
    dead = {store for store, symbol in stores.items() if uses[symbol] == _WRITTEN}
    if dead:
        for function in module.functions:
            for block in function.blocks:
                block.values = [value for value in block.values if value not in dead]


def _note_uses(function: Function, uses: dict[Symbol, int], stores: dict[Value, Symbol]) -> None:
    """An address may be displaced and compared. Any other use lets anything happen."""
    bases: dict[Value, Symbol] = {}
    blocks = reverse_post_order(function)
    for block in blocks:
        for value in block.values:
            if value.op == ops.ADD:
                left, right = value.operands[0], value.operands[1]
                base = _base_of(left, uses, bases) or _base_of(right, uses, bases)
                if base is not None:
                    bases[value] = base
    for block in blocks:
        for value in block.values:
            for place, operand in enumerate(value.operands):
                base = _base_of(operand, uses, bases)
                if base is not None and bases.get(value) is not base:
                    use = _use_of(value, place)
                    uses[base] |= use
                    if use == _WRITTEN:
                        stores[value] = base


def _base_of(value: Value, uses: dict[Symbol, int], bases: dict[Value, Symbol]) -> Symbol | None:
    if value.op == ops.GLOBAL:
        return value.symbol if value.symbol in uses else None
    return bases.get(value) if value.op == ops.ADD else None


def _use_of(user: Value, place: int) -> int:
    op = user.op
    if not user.flags & ops.VOLATILE:
        if op == ops.LOAD or (op == ops.COPY_MEMORY and place == 1) or is_comparison(op):
            return _READ
        if ops.STORE <= op <= ops.ZERO_MEMORY and place == 0:
            return _WRITTEN
    return _READ | _WRITTEN
