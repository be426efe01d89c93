"""Demanded bits: an extension or a mask goes if nothing reads the bits that it changes.

It runs once the IR fits the target, whose shifts read only the low bits of a count.
"""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import is_shift, signed
from compiler.ir.model import Function, Value
from compiler.ir.types import F32, I32
from compiler.optimise.analysis.ranges import ONES, WIDTHS
from compiler.optimise.context import Context

_ALL: Final = -1
_SMALL: Final = 2048  # Every target has short forms for masks from minus this up to it.


def remove_unread_bits(function: Function, context: Context) -> bool:
    demands = _Demands()
    demands.find(function)
    changed = False
    for value in demands.values:
        wanted = demands.wanted[value.index]
        if wanted != _ALL and wanted != 0:
            changed |= _trim(value, wanted)
            value.locals = None  # Its other bits may no longer be the variable's.
    if changed:
        function.apply_replacements()
    return changed


def _is_transparent(value: Value) -> bool:
    """May it need less of its operands if less is wanted of it?"""
    op = value.op
    if value.type >= F32:
        return False
    if op <= ops.SHIFT_RIGHT_SIGNED:
        return op >= ops.ADD
    return ops.EXTEND <= op <= ops.TRUNCATE or op in (ops.PHI, ops.SELECT, ops.NEGATE)


@final
class _Demands:
    """A value's index is its place in the lists, or -1 if it is not transparent."""

    def __init__(self) -> None:
        self.values: list[Value] = []
        self.wanted: list[int] = []
        self.waiting: list[Value] = []

    def find(self, function: Function) -> None:
        others: list[Value] = []
        for block in function.blocks:
            for value in block.values:
                if _is_transparent(value):
                    value.index = len(self.values)
                    self.values.append(value)
                else:
                    value.index = -1
                    others.append(value)
        self.wanted = [0] * len(self.values)
        for value in others:
            self._start_from(value)
        while self.waiting:
            value = self.waiting.pop()
            self._pass_on(value, self.wanted[value.index])

    def _want(self, value: Value, bits: int) -> None:
        if value.op > ops.PARAMETER and value.index >= 0:
            old = self.wanted[value.index]
            if bits & ~old:
                new = old | bits
                if new != _ALL:
                    new &= ONES[value.type]
                    new = _ALL if new == ONES[value.type] else new
                if new != old:
                    self.wanted[value.index] = new
                    self.waiting.append(value)

    def _start_from(self, value: Value) -> None:
        op, operands = value.op, value.operands
        last = _ALL
        if op == ops.STORE and value.memory_type < I32:
            last = ONES[value.memory_type]
        elif op in (ops.ROTATE_LEFT, ops.ROTATE_RIGHT, ops.FUNNEL_LEFT, ops.FUNNEL_RIGHT):
            last = WIDTHS[value.type] - 1
        for place in range(len(operands)):
            self._want(operands[place], last if place == len(operands) - 1 else _ALL)

    def _pass_on(self, value: Value, bits: int) -> None:
        op, operands = value.op, value.operands
        if is_shift(op):
            self._want(operands[0], _before_shift(value, bits))
            self._want(operands[1], WIDTHS[value.type] - 1)
            return
        if op <= ops.MULTIPLY or op == ops.NEGATE:
            bits = _and_below(bits)
        elif op <= ops.OR and operands[1].op == ops.CONSTANT:
            bits &= operands[1].number if op == ops.AND else ~operands[1].number
        elif op == ops.TRUNCATE:
            bits &= ONES[value.type]
        elif op == ops.EXTEND or op == ops.EXTEND_SIGNED:
            part = ONES[value.memory_type]
            needs_sign = op == ops.EXTEND_SIGNED and bits & ~part != 0
            bits = bits & part | (part ^ part >> 1 if needs_sign else 0)
        elif op == ops.SELECT:
            self._want(operands[0], _ALL)
        for operand in operands:
            self._want(operand, bits)


def _and_below(bits: int) -> int:
    return bits if bits == _ALL else (1 << bits.bit_length()) - 1


def _before_shift(shift: Value, bits: int) -> int:
    count, ones = shift.operands[1], ONES[shift.type]
    if count.op != ops.CONSTANT or not 0 <= count.number < WIDTHS[shift.type]:
        return _and_below(bits) if shift.op == ops.SHIFT_LEFT else _ALL
    if shift.op == ops.SHIFT_LEFT:
        return (bits & ones) >> count.number
    raised = (bits & ones) << count.number
    needs_sign = shift.op == ops.SHIFT_RIGHT_SIGNED and raised > ones
    return raised & ones | (ones ^ ones >> 1 if needs_sign else 0)


def _trim(value: Value, wanted: int) -> bool:
    op, operands = value.op, value.operands
    value.flags = 0  # Its operands may change in the bits that are not wanted, and so overflow.
    if op == ops.EXTEND or op == ops.EXTEND_SIGNED:
        if wanted & ~ONES[value.memory_type] == 0 and operands[0].type == value.type:
            value.replacement = operands[0]
    elif (op == ops.ADD or ops.AND <= op <= ops.XOR) and operands[1].op == ops.CONSTANT:
        number = operands[1].number
        wanted = _and_below(wanted) if op == ops.ADD else wanted
        widest = signed(number | ~wanted, value.type)
        if wanted & (~number if op == ops.AND else number) == 0:
            value.replacement = operands[0]
        elif -_SMALL <= widest < 0 and ~widest < abs(number) >> 1:
            operands[1] = constant(value.type, widest)
            return True
    return value.replacement is not None
