"""Tying the IR's values to the variables that they are assigned to, before optimisation.

The ties follow each value through copies and replacements. They never affect the code.
"""

from compiler.ir import ops
from compiler.ir.model import FIXED, PASSING, Function, Local, Value, add_local
from compiler.sema.tree import Entity
from compiler.sema.types import RECORD


def tie_values(function: Function, constants: dict[object, int]) -> None:
    """`constants` gains the variables that only ever hold one integer."""
    stores: dict[Value, list[Value]] = {slot: [] for slot in function.slots if slot.locals}
    escaped: set[Value] = set()
    for block in function.blocks:
        for value in block.values:
            for place, operand in enumerate(value.operands):
                if operand in stores:
                    if place or value.flags & ops.VOLATILE or not ops.LOAD <= value.op <= ops.STORE:
                        escaped.add(operand)
                    elif value.op == ops.STORE:
                        stores[operand].append(value)
    for slot, assignments in stores.items():
        entity = (slot.locals or [])[0].variable
        assert isinstance(entity, Entity)
        if entity.type.kind >= RECORD:
            continue
        if len(assignments) == 1 and slot not in escaped and _initialises(assignments[0], entity):
            only = assignments[0].operands[1]
            add_local(only, Local(entity, None, FIXED))
            if only.op == ops.CONSTANT and only.number.bit_length() <= 64:
                constants[entity] = only.number
        else:
            local = Local(entity, None, PASSING)
            for store in assignments:
                if not _is_copy(store.operands[1]):
                    add_local(store.operands[1], local)


def _initialises(store: Value, entity: Entity) -> bool:
    if store.operands[1].op == ops.PARAMETER:
        return True
    is_there = store.position is not None and store.position.line == entity.token.place().line
    return is_there and not entity.is_parameter


def _is_copy(value: Value) -> bool:
    """Of another variable, whose value is made at another time."""
    return value.op == ops.LOAD and value.operands[0].op == ops.SLOT
