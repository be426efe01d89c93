"""Dead code: all that no effect depends on goes, cycles of phis too.

A store into a slot counts as an effect only once something that stays uses the slot's address.
"""

# Compiled by mypyc.

from typing import Final

from compiler.ir import ops
from compiler.ir.effects import has_effect
from compiler.ir.matching import first_term
from compiler.ir.model import Function, Value
from compiler.optimise.context import Context

_DEAD: Final = -1
_LIVE: Final = -2


def remove_dead_code(function: Function, context: Context) -> bool:
    stores: list[list[Value]] = []  # A slot's index is its place here, until it is live.
    for slot in function.slots:
        slot.index = len(stores)
        stores.append([])
    waiting: list[Value] = []
    for block in function.blocks:
        for value in block.values:
            value.index = _DEAD
            if value.op >= ops.LOAD and has_effect(value):
                written = _slot_written_by(value) if stores else -1
                if written >= 0:
                    stores[written].append(value)
                else:
                    value.index = _LIVE
                    waiting.append(value)
    _mark(waiting, stores)
    function.slots = [slot for slot in function.slots if slot.index == _LIVE]
    changed = False
    for block in function.blocks:
        kept = [value for value in block.values if value.index == _LIVE]
        if len(kept) < len(block.values):
            block.values = kept
            changed = True
    return changed


def _slot_written_by(value: Value) -> int:
    if not ops.STORE <= value.op <= ops.ZERO_MEMORY or value.flags & ops.VOLATILE:
        return -1
    address = first_term(value.operands[0])
    return address.index if address.op == ops.SLOT else -1


def _mark(waiting: list[Value], stores: list[list[Value]]) -> None:
    while waiting:
        for operand in waiting.pop().operands:
            if operand.op > ops.PARAMETER:
                if operand.index != _LIVE:
                    operand.index = _LIVE
                    waiting.append(operand)
            elif operand.op == ops.SLOT and operand.index != _LIVE:
                for store in stores[operand.index]:
                    store.index = _LIVE
                    waiting.append(store)
                operand.index = _LIVE
