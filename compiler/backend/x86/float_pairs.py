"""Two floats in one SSE register, as x86-64 passes them in a struct.

The IR takes such a word apart, and puts it together, as an integer. These keep it in SSE registers.
"""

from typing import Final

from compiler.backend.machine import TIED
from compiler.backend.x86.operands import Operands
from compiler.ir import ops
from compiler.ir.matching import has_number, is_number, number_of
from compiler.ir.model import Value
from compiler.ir.types import F32, F64, I32, I64

LOW, HIGH = 0, 1
_MASKS: Final = ((1 << 32) - 1, -1 << 32)
_MOST_STEPS: Final = 6
Half = tuple[Value, int]  # A float or a double, and LOW or HIGH.


def select_from_halves(selector: Operands, value: Value) -> bool:
    """A REINTERPRET that gives a float or a double. False if its bits do not come from such."""
    bits = value.operands[0]
    if value.type == F32:
        half = _source(selector, bits, LOW)
        if half is not None:
            _extract(selector, value.index, half)
        return half is not None
    if bits.op != ops.OR or bits.type != I64 or not selector.is_near(bits):
        return False
    for low, high in (bits.operands, bits.operands[::-1]):
        first, second = _source(selector, low, LOW), _source(selector, high, HIGH)
        if first and second and _is_only(low, LOW) and _is_only(high, HIGH):
            lower, upper = _register(selector, first), _register(selector, second)
            selector.emit("unpcklps\t{b}, {r}", F64, value.index, lower, upper).flags = TIED
            return True
    return False


def _source(selector: Operands, bits: Value, half: int) -> Half | None:
    """Where that half of an integer comes from."""
    for _ in range(_MOST_STEPS):
        if not selector.is_near(bits):
            break
        op, is_low = bits.op, half == LOW
        if op == ops.REINTERPRET:
            return (bits.operands[0], half) if bits.operands[0].type in (F32, F64) else None
        if op == (ops.SHIFT_RIGHT if is_low else ops.SHIFT_LEFT) and _is_half_shift(bits):
            half = HIGH if is_low else LOW
        elif not (is_low and op == ops.TRUNCATE) and not _is_masked(bits, half):
            break
        bits = bits.operands[0]
    return None


def _is_half_shift(shift: Value) -> bool:
    return shift.type == I64 and is_number(shift.operands[1], 32)


def _is_masked(bits: Value, half: int) -> bool:
    """Is it that half of its operand, with zeros in the other?"""
    if bits.op == ops.EXTEND:
        return half == LOW and bits.memory_type == I32
    return bits.type == I64 and has_number(bits, ops.AND) and number_of(bits) == _MASKS[half]


def _is_only(bits: Value, half: int) -> bool:
    """Is the other half zero?"""
    shift = ops.SHIFT_RIGHT if half == LOW else ops.SHIFT_LEFT
    return _is_masked(bits, half) or (bits.op == shift and _is_half_shift(bits))


def _extract(selector: Operands, result: int, half: Half) -> None:
    text = "movaps\t{a}, {r}" if half[1] == LOW else "pshufd\t$1, {a}, {r}"
    selector.emit(text, F32, result, selector.register(half[0]))


def _register(selector: Operands, half: Half) -> int:
    if half[0].type == F32:
        return selector.register(half[0])
    result = selector.temporary(F32)
    _extract(selector, result, half)
    return result
