"""Conversions between floats and unsigned integers, by way of the signed ones that x86 has."""

from typing import final

from compiler import floats
from compiler.fitting.rewriter import Rewriter
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Value
from compiler.ir.types import F64, F80, I32, SIZES


@final
class UnsignedConversions(Rewriter):
    def applies(self, value: Value) -> bool:
        return value.op == ops.UNSIGNED_TO_FLOAT or value.op == ops.FLOAT_TO_UNSIGNED

    def rewrite(self, value: Value) -> Value | None:
        if value.op == ops.UNSIGNED_TO_FLOAT:
            return self._to_float(value.operands[0], value.type)
        return self._to_unsigned(value.operands[0], value.type)

    def _signed_to_float(self, integer: Value, type: int) -> Value:
        return self.add(ops.SIGNED_TO_FLOAT, type, [integer])

    def _scaled(self, bit: Value, type: int, power: int) -> Value:
        factor = constant(type, floats.from_integer(type, 1, power))
        return self.binary(ops.MULTIPLY, self._signed_to_float(bit, type), factor)

    def _to_float(self, integer: Value, type: int) -> Value:
        if integer.type < self.word_type:
            word = self.extend(ops.EXTEND, integer, integer.type, self.word_type)
            return self._signed_to_float(word, type)
        width = 8 * self.word
        top = self.with_number(ops.SHIFT_RIGHT, integer, width - 1)
        if type == F80 or integer.type == I32:
            exact = max(type, F64)
            as_signed = self._signed_to_float(integer, exact)
            whole = self.binary(ops.ADD, as_signed, self._scaled(top, exact, width))
            return whole if exact == type else self.add(ops.CONVERT_FLOAT, type, [whole])
        # A large one is halved and doubled. Its lowest bit is kept, since it decides ties.
        half = self.binary(ops.SHIFT_RIGHT, integer, self.truncate(top, I32))
        half = self.binary(ops.OR, half, self.binary(ops.AND, integer, top))
        factor = self._signed_to_float(self.with_number(ops.ADD, top, 1), type)
        return self.binary(ops.MULTIPLY, self._signed_to_float(half, type), factor)

    def _to_unsigned(self, real: Value, type: int) -> Value:
        if type < self.word_type:
            return self.truncate(self.add(ops.FLOAT_TO_SIGNED, self.word_type, [real]), type)
        top = 8 * SIZES[type] - 1
        limit = constant(real.type, floats.from_integer(real.type, 1, top))
        is_large = self.binary(ops.GREATER_EQUAL, real, limit)
        rest = self.binary(ops.SUBTRACT, real, self._scaled(is_large, real.type, top))
        bit = self.with_number(ops.SHIFT_LEFT, self.extend(ops.EXTEND, is_large, I32, type), top)
        return self.binary(ops.XOR, self.add(ops.FLOAT_TO_SIGNED, type, [rest]), bit)
