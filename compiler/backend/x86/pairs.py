"""What works on two words at once: carries, whole products, and division."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import COMMUTES, NONE, TAKES_MEMORY, TIED
from compiler.backend.x86.operands import Forms, Operands
from compiler.backend.x86.registers import AX, DX
from compiler.ir import ops
from compiler.ir.model import Value
from compiler.ir.types import I32

COMPARE: Final = Forms("cmp{s}", ", {a}")
FIRST_STEPS: Final = {ops.ADD: Forms("add{s}"), ops.SUBTRACT: Forms("sub{s}")}
SECOND_STEPS: Final = {ops.ADD: Forms("adc{s}"), ops.SUBTRACT: Forms("sbb{s}")}
# The operation whose result the same instruction gives.
TWINS: Final = {
    ops.DIVIDE: ops.REMAINDER,
    ops.REMAINDER: ops.DIVIDE,
    ops.DIVIDE_UNSIGNED: ops.REMAINDER_UNSIGNED,
    ops.REMAINDER_UNSIGNED: ops.DIVIDE_UNSIGNED,
    ops.MULTIPLY_HIGH: ops.MULTIPLY,
    ops.MULTIPLY_HIGH_SIGNED: ops.MULTIPLY,
}
IN_AX: Final = (ops.MULTIPLY, ops.DIVIDE, ops.DIVIDE_UNSIGNED)


def step(
    selector: Operands, forms: Forms, result: int, first: Value, second: Value, flags: int
) -> None:
    """What the operands need comes first, so the last instruction may be put after another."""
    if flags & COMMUTES and (first.op == ops.CONSTANT or selector.can_fold_load(first)):
        first, second = second, first
    selector.operate(forms, first.type, result, selector.register(first), second).flags |= flags


def select_with_carry(selector: Operands, value: Value) -> None:
    """The low words' sum or difference is made here too, if it is near."""
    op = ops.ADD if value.op == ops.ADD_HIGH else ops.SUBTRACT
    flags = TIED | COMMUTES if op == ops.ADD else TIED
    high, other_high, low, other_low = value.operands
    step(selector, SECOND_STEPS[op], value.index, high, other_high, flags)
    upper = selector.detach(1)
    lower = patterns.companion(selector, value, op, low, other_low)
    if lower is not None:
        for each in (low, other_low):
            if each.op > ops.PARAMETER:
                selector.uses[each.index] -= 1
        selector.wanted[lower.index] = False  # What reads it before here will ask for it again.
        step(selector, FIRST_STEPS[op], lower.index, low, other_low, flags)
    elif op == ops.ADD:
        step(selector, FIRST_STEPS[op], selector.temporary(low.type), low, other_low, flags)
    else:
        step(selector, COMPARE, NONE, low, other_low, 0)
    selector.code += upper


def compare_pairs(selector: Operands, low: Value, high: Value) -> str:
    """Subtract one pair from the other, and give the condition that means the comparison holds."""
    lows, highs = low.operands, high.operands
    if low.op == ops.ABOVE or low.op == ops.BELOW_EQUAL:
        lows, highs = lows[::-1], highs[::-1]
    type = lows[0].type
    step(selector, SECOND_STEPS[ops.SUBTRACT], selector.temporary(type), highs[0], highs[1], TIED)
    upper = selector.detach(1)
    step(selector, COMPARE, NONE, lows[0], lows[1], 0)
    selector.code += upper
    if low.op == ops.BELOW or low.op == ops.ABOVE:
        return "b" if high.op >= ops.BELOW else "l"
    return "ae" if high.op >= ops.BELOW else "ge"


def select_double_width(selector: Operands, value: Value) -> None:
    """Division and the upper half of a product, which work on the pair %dx:%ax."""
    twin = selector.twins.pop(value, None)
    if twin is None and _leave_to_twin(selector, value):
        return
    op = twin.op if twin is not None and value.op == ops.MULTIPLY else value.op
    type, (left, right) = value.type, value.operands
    is_product = op < ops.DIVIDE
    if is_product and right.op == ops.CONSTANT:
        left, right = right, left
    address = selector.memory(right) if selector.can_fold_load(right) else None
    second = selector.register(right) if address is None else NONE
    selector.move(AX, selector.register(left), type)
    if op == ops.DIVIDE or op == ops.REMAINDER:
        selector.emit("cltd" if type == I32 else "cqto", type, DX, AX)
        name = "idiv"
    elif not is_product:
        selector.put_number(DX, 0, I32)
        name = "div"
    else:
        name = "mul" if op == ops.MULTIPLY_HIGH else "imul"
    if address is None:
        instruction = selector.emit(name + "{s}\t{b}", type, NONE, NONE, second)
        instruction.flags = TAKES_MEMORY
    else:
        instruction = selector.access(name + "{s}\t{m}", type, NONE, address)
    instruction.clobbers = 1 << AX | 1 << DX
    instruction.reads = 1 << AX if is_product else instruction.clobbers
    for each in [value] if twin is None else [value, twin]:
        selector.move(each.index, AX if each.op in IN_AX else DX, type)


def _leave_to_twin(selector: Operands, value: Value) -> bool:
    twin = patterns.companion(selector, value, TWINS[value.op], *value.operands)
    if twin is None or twin in selector.twins:
        return False
    selector.twins[twin] = value
    selector.wanted[twin.index] = True
    return True
