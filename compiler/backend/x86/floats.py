"""Arithmetic and conversions in SSE registers."""

from typing import Final

from compiler.backend import patterns
from compiler.backend.machine import NONE, TIED
from compiler.backend.x86.arithmetic import operate
from compiler.backend.x86.float_pairs import select_from_halves
from compiler.backend.x86.operands import Forms, Operands
from compiler.backend.x86.registers import SUFFIXES
from compiler.ir import ops
from compiler.ir.model import Value
from compiler.ir.types import F32, F64, I32, SIZES

BINARY: Final = {
    ops.ADD: Forms("add{s}"),
    ops.SUBTRACT: Forms("sub{s}"),
    ops.MULTIPLY: Forms("mul{s}"),
    ops.DIVIDE: Forms("div{s}"),
}
LEAST: Final = Forms("min{s}")
GREATEST: Final = Forms("max{s}")
CLEAR: Final = "xorps\t{r}, {r}\n"


def select_binary(selector: Operands, value: Value) -> None:
    operate(selector, BINARY[value.op], value, value.op == ops.ADD or value.op == ops.MULTIPLY)


def select_sign(selector: Operands, value: Value) -> None:
    """Change the sign, or clear it."""
    type, first = value.type, selector.register(value.operands[0])
    sign = 1 << (8 * SIZES[type] - 1)
    name, bits = ("xorps", sign) if value.op == ops.NEGATE else ("andps", sign - 1)
    mask = selector.nearby(selector.constant_label(bits, 16))
    selector.access(name + "\t{m}, {r}", type, value.index, mask, first).flags = TIED


def select_root(selector: Operands, value: Value) -> None:
    first = selector.register(value.operands[0])
    selector.emit("sqrt{s}\t{r}, {r}", value.type, value.index, first).flags = TIED


def select_extreme(selector: Operands, value: Value) -> bool:
    """`a < b ? a : b` and its like. The instructions agree with these for NaN and signed zero."""
    test, chosen, other = value.operands
    if value.type > F64 or (test.op != ops.LESS and test.op != ops.GREATER):
        return False
    if patterns.has_operands(test, test.op, chosen, other):
        forms = LEAST if test.op == ops.LESS else GREATEST
    elif patterns.has_operands(test, test.op, other, chosen):
        forms = GREATEST if test.op == ops.LESS else LEAST
    else:
        return False
    first = selector.register(chosen)
    selector.operate(forms, value.type, value.index, first, other).flags |= TIED
    return True


def select_reinterpret(selector: Operands, value: Value) -> None:
    type, operand = value.type, value.operands[0]
    if SIZES[type] > selector.word:
        reinterpret_pair(selector, value)
    elif selector.can_fold_load(operand):
        selector.load(type, value.index, selector.memory(operand))
    elif type < F32 or not select_from_halves(selector, value):
        text = "movd\t{a}, {r}" if SIZES[type] == 4 else "movq\t{a}, {r}"
        selector.emit(text, type, value.index, selector.register(operand))


def join_words(selector: Operands, result: int, low: int, high: int) -> None:
    lower, upper = selector.temporary(F64), selector.temporary(F64)
    selector.emit("movd\t{a4}, {r}", I32, lower, low)
    selector.emit("movd\t{a4}, {r}", I32, upper, high)
    selector.emit("unpcklps\t{b}, {r}", F64, result, lower, upper).flags = TIED


def reinterpret_pair(selector: Operands, value: Value) -> None:
    """Not through memory, where a load of both words would stall on their two stores."""
    first = selector.register(value.operands[0])
    if value.type == F64:
        join_words(selector, value.index, first, first + 1)
    else:
        upper = selector.temporary(F64)
        selector.emit("movd\t{a}, {r}", I32, value.index, first)
        selector.emit("pshufd\t$1, {a}, {r}", F64, upper, first)
        selector.emit("movd\t{a}, {r}", I32, value.index + 1, upper)


def select_conversion(selector: Operands, value: Value) -> None:
    """Clearing the result first ends the wait for whatever last wrote its upper part."""
    op, type, operand = value.op, value.type, value.operands[0]
    suffix = SUFFIXES[operand.type]
    start = "" if op == ops.FLOAT_TO_SIGNED or selector.for_size else CLEAR
    if op == ops.CONVERT_FLOAT:
        name = f"cvt{suffix}2{{s}}"
    else:
        name = f"cvtt{suffix}2si" if op == ops.FLOAT_TO_SIGNED else f"cvtsi2{{s}}{suffix}"
    if selector.can_fold_load(operand):
        selector.access(f"{start}{name}\t{{m}}, {{r}}", type, value.index, selector.memory(operand))
    elif op == ops.CONVERT_FLOAT:
        first = selector.register(operand)
        selector.emit(name + "\t{r}, {r}", type, value.index, first).flags = TIED
    else:
        text = f"{start}{name}\t{{a{SIZES[operand.type]}}}, {{r}}"
        selector.emit(text, type, value.index, selector.register(operand), NONE)
