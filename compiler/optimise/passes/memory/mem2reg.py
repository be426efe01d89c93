"""Promotion: a slot that is only loaded and stored, whole, becomes SSA values.

Nothing is promoted in a function that calls `setjmp`, so that after `longjmp` each variable holds
what was last stored in it.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.model import PASSING, Block, Function, Local, Value, resolved
from compiler.ir.types import I32, VOID
from compiler.optimise.context import Context
from compiler.optimise.tools.memory_code import become_extension
from compiler.optimise.tools.ssa import SsaBuilder, Variable

_MOST_ROUNDS: Final = 3
_BUDGET: Final = 200_000
_BUDGET_A_BLOCK: Final = 100


@final
class _Slot:
    def __init__(self) -> None:
        self.type = VOID
        self.stays = False
        self.is_stored = False  # Its address is, in a slot that may be promoted.
        self.sign = 0  # That with which the values of a char or short are held extended.
        self.accesses: list[Value] = []
        self.blocks: list[Block] = []


def promote_slots(function: Function, context: Context) -> bool:
    count = len(function.slots)
    for _ in range(_MOST_ROUNDS):
        if not function.slots or not _promote_once(function):
            break
    return len(function.slots) < count


def _promote_once(function: Function) -> bool:
    """True if another round may find more, as after `p = &x`."""
    slots = _survey(function)
    if all(slot.stays for slot in slots):
        return False
    builder = SsaBuilder(function, _BUDGET + _BUDGET_A_BLOCK * len(function.blocks))
    kept: list[Value] = []
    may_find_more = False
    for address in function.slots:
        slot = slots[address.index]
        if slot.stays or not _promote(slot, builder, address.locals):
            kept.append(address)
            may_find_more = may_find_more or slot.is_stored
    function.slots = kept
    builder.finish()
    return may_find_more


def _survey(function: Function) -> list[_Slot]:
    slots: list[_Slot] = []
    for address in function.slots:
        address.index = len(slots)
        slots.append(_Slot())
    for block in function.blocks:
        for value in block.values:
            op, operands = value.op, value.operands
            first = 0
            if (op == ops.LOAD or op == ops.STORE) and operands[0].op == ops.SLOT:
                _note_access(slots[operands[0].index], value, block)
                first = 1
            elif op == ops.CALL:
                symbol = operands[0].symbol
                if symbol is not None and symbol.returns_twice:
                    return []
            for place in range(first, len(operands)):
                if operands[place].op == ops.SLOT:
                    slot = slots[operands[place].index]
                    slot.stays = True
                    slot.is_stored = slot.is_stored or first == 1
    return slots


def _note_access(slot: _Slot, access: Value, block: Block) -> None:
    if access.flags & ops.VOLATILE or (slot.type != access.memory_type and slot.type != VOID):
        slot.stays = True
    slot.type = access.memory_type
    if access.op == ops.LOAD:
        slot.sign = access.flags & ops.SIGNED
    slot.accesses.append(access)
    slot.blocks.append(block)


def _promote(slot: _Slot, builder: SsaBuilder, locals: list[Local] | None) -> bool:
    variable = Variable(max(slot.type, I32))
    if locals is not None:
        variable.locals = [Local(each.variable, each.call, PASSING) for each in locals]
    is_small = slot.type < I32
    found: list[Value] = []
    for place, access in enumerate(slot.accesses):
        block = slot.blocks[place]
        if access.op == ops.STORE:
            variable.define(block, access if is_small else access.operands[1])
        found.append(variable.latest(block))
    if not builder.resolve(variable):
        return False
    for place, access in enumerate(slot.accesses):
        if is_small and access.op == ops.STORE:
            become_extension(access, access.operands[1], slot.sign != 0)
        elif is_small and access.flags & ops.SIGNED != slot.sign:
            become_extension(access, found[place], access.flags & ops.SIGNED != 0)
        else:
            access.replacement = resolved(found[place])
    return True
