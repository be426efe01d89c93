"""What Zba, Zbb and Zbs do in one instruction. Each function says whether it found a use."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import NONE
from compiler.backend.riscv.registers import fits_immediate
from compiler.backend.selection import Selector
from compiler.ir import ops
from compiler.ir.folding import unsigned
from compiler.ir.matching import is_number
from compiler.ir.model import Value
from compiler.ir.types import I32

WITH_INVERSE: Final = {ops.AND: "andn", ops.OR: "orn", ops.XOR: "xnor"}
ON_ONE_BIT: Final = {ops.AND: "bclr", ops.OR: "bset", ops.XOR: "binv"}
SHIFTED_SUMS: Final = {3: "sh1add", 5: "sh2add", 9: "sh3add"}  # By what they make of x and x.


def select_extended(selector: Selector, value: Value) -> bool:
    extensions, op = selector.options.target.extensions, value.op
    if op == ops.ADD or op == ops.MULTIPLY:
        return "zba" in extensions and _with_zba(selector, value)
    if op not in WITH_INVERSE:
        return False
    if "zbs" in extensions and _with_zbs(selector, value):
        return True
    return "zbb" in extensions and _with_zbb(selector, value)


def _emit(selector: Selector, name: str, value: Value, left: Value, right: Value) -> bool:
    first = selector.register(left)
    selector.emit(name + "\t{r}, {a}, {b}", I32, value.index, first, selector.register(right))
    return True


def _emit_with_bit(selector: Selector, name: str, value: Value, left: Value, bit: int) -> bool:
    text = name + "i\t{r}, {a}, {i}"
    selector.emit(text, I32, value.index, selector.register(left), NONE, str(bit))
    return True


def _with_zba(selector: Selector, value: Value) -> bool:
    left, right = value.operands
    if right.op == ops.CONSTANT:
        is_short = value.op == ops.MULTIPLY and right.number in SHIFTED_SUMS
        return is_short and _emit(selector, SHIFTED_SUMS[right.number], value, left, left)
    for one, other in ((left, right), (right, left)):
        if value.op == ops.ADD and one.op == ops.SHIFT_LEFT and selector.is_near(one):
            count = one.operands[1]
            if count.op == ops.CONSTANT and 1 <= count.number <= 3:
                return _emit(selector, f"sh{count.number}add", value, one.operands[0], other)
    return False


def _with_zbb(selector: Selector, value: Value) -> bool:
    left, right = value.operands
    if value.op == ops.AND and is_number(right, 0xFFFF):
        selector.emit("zext.h\t{r}, {a}", I32, value.index, selector.register(left))
        return True
    if is_number(right, -1) and value.op == left.op == ops.XOR:
        return selector.is_only_use(left) and _emit(selector, "xnor", value, *left.operands)
    for one, other in ((left, right), (right, left)):
        inverse = patterns.inverted(selector, one)
        if inverse is not None and other.op != ops.CONSTANT:
            return _emit(selector, WITH_INVERSE[value.op], value, other, inverse)
    return False


def _with_zbs(selector: Selector, value: Value) -> bool:
    (left, right), name, is_and = value.operands, ON_ONE_BIT[value.op], value.op == ops.AND
    if is_and and is_number(right, 1) and left.op == ops.SHIFT_RIGHT:
        source, count = left.operands
        if count.op == ops.CONSTANT:
            return _emit_with_bit(selector, "bext", value, source, count.number & 31)
        return _emit(selector, "bext", value, source, patterns.shift_count(count, I32))
    if right.op == ops.CONSTANT:
        bit = patterns.single_bit(unsigned(~right.number if is_and else right.number, I32))
        is_needed = bit >= 0 and not fits_immediate(right.number)
        return is_needed and _emit_with_bit(selector, name, value, left, bit)
    for one, other in ((left, right), (right, left)):
        mask = patterns.inverted(selector, one) if is_and else one
        if mask and mask.op == ops.SHIFT_LEFT and is_number(mask.operands[0], 1):
            return _emit(selector, name, value, other, patterns.shift_count(mask.operands[1], I32))
    return False


def select_extreme(selector: Selector, value: Value) -> bool:
    """Of a SELECT: the lesser or the greater of two integers."""
    test, chosen, other = value.operands
    if "zbb" not in selector.options.target.extensions or value.type != I32:
        return False
    if not ops.LESS <= test.op <= ops.ABOVE_EQUAL:
        return False
    is_least = (test.op - ops.LESS) & 2 == 0
    if patterns.has_operands(test, test.op, other, chosen):
        is_least = not is_least
    elif not patterns.has_operands(test, test.op, chosen, other):
        return False
    name = ("min" if is_least else "max") + "u" * (test.op >= ops.BELOW)
    return _emit(selector, name, value, chosen, other)
