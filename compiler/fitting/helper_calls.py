"""Arithmetic that the target lacks, as calls under libgcc's names."""

from typing import Final, final

from compiler.fitting.rewriter import Rewriter
from compiler.ir import ops
from compiler.ir.model import Value
from compiler.ir.types import F32, I32, I64

MODES: Final = ["", "qi", "hi", "si", "di", "ti", "sf", "df", "xf", "tf"]  # By type.
# {a} is the mode of the first operand, and {r} that of the result.
NAMES: Final = {
    ops.ADD: "add{a}3",
    ops.SUBTRACT: "sub{a}3",
    ops.MULTIPLY: "mul{a}3",
    ops.DIVIDE: "div{a}3",
    ops.DIVIDE_UNSIGNED: "udiv{a}3",
    ops.REMAINDER: "mod{a}3",
    ops.REMAINDER_UNSIGNED: "umod{a}3",
    ops.LEADING_ZEROS: "clz{a}2",
    ops.TRAILING_ZEROS: "ctz{a}2",
    ops.COUNT_ONES: "popcount{a}2",
    ops.SWAP_BYTES: "bswap{a}2",
    ops.EQUAL: "eq{a}2",
    ops.NOT_EQUAL: "ne{a}2",
    ops.LESS: "lt{a}2",
    ops.LESS_EQUAL: "le{a}2",
    ops.GREATER: "gt{a}2",
    ops.GREATER_EQUAL: "ge{a}2",
    ops.SIGNED_TO_FLOAT: "float{a}{r}",
    ops.UNSIGNED_TO_FLOAT: "floatun{a}{r}",
    ops.FLOAT_TO_SIGNED: "fix{a}{r}",
    ops.FLOAT_TO_UNSIGNED: "fixuns{a}{r}",
    ops.CONVERT_FLOAT: "trunc{a}{r}2",
}


@final
class HelperCalls(Rewriter):
    def applies(self, value: Value) -> bool:
        op, abilities = value.op, self.abilities
        if op > ops.REMAINDER_UNSIGNED or not value.operands:
            return False
        type = value.operands[0].type
        if ops.SIGNED_TO_FLOAT <= op <= ops.CONVERT_FLOAT:
            if abilities.converts_pairs and op in (ops.SIGNED_TO_FLOAT, ops.FLOAT_TO_SIGNED):
                return abilities.is_soft[type] or abilities.is_soft[value.type]
            return not (self._is_held(type) and self._is_held(value.type))
        if type >= F32:
            return abilities.is_soft[type] and op in NAMES
        if op >= ops.DIVIDE:
            return not abilities.divides or abilities.is_wide(type)
        if op == ops.MULTIPLY or op == ops.MULTIPLY_HIGH or op == ops.MULTIPLY_HIGH_SIGNED:
            return not abilities.multiplies
        if op == ops.COUNT_ONES:
            return not abilities.counts_ones
        return ops.LEADING_ZEROS <= op <= ops.SWAP_BYTES and not abilities.scans_bits

    def _is_held(self, type: int) -> bool:
        return not self.abilities.is_soft[type] and not self.abilities.is_wide(type)

    def rewrite(self, value: Value) -> Value | None:
        op, operands = value.op, value.operands
        if op == ops.MULTIPLY_HIGH or op == ops.MULTIPLY_HIGH_SIGNED:
            return self._upper_half(value)
        if op == ops.MULTIPLY and value.type < F32:
            shifted = self._as_shift(operands[0], operands[1])
            if shifted is not None:
                return shifted
        if op == ops.COUNT_ONES and operands[0].type < self.word_type:
            operands = [self.extend(ops.EXTEND, operands[0], I32, self.word_type)]
        type = operands[0].type
        name = "extend{a}{r}2" if op == ops.CONVERT_FLOAT and value.type > type else NAMES[op]
        name = "__" + name.replace("{a}", MODES[type]).replace("{r}", MODES[value.type])
        result = self.call(name, value.type, operands)
        # A comparison's helper gives a number that stands to zero as the operands do to each other.
        return self.with_number(op, result, 0) if ops.EQUAL <= op <= ops.GREATER_EQUAL else result

    def _as_shift(self, left: Value, right: Value) -> Value | None:
        """Indexing an array must not be a call, least of all within `__mulsi3`."""
        if left.op == ops.CONSTANT:
            left, right = right, left
        number = right.number
        if right.op != ops.CONSTANT or number <= 0 or number & number - 1:
            return None
        return self.with_number(ops.SHIFT_LEFT, left, number.bit_length() - 1)

    def _upper_half(self, value: Value) -> Value:
        extension = ops.EXTEND if value.op == ops.MULTIPLY_HIGH else ops.EXTEND_SIGNED
        factors = [self.extend(extension, operand, I32, I64) for operand in value.operands]
        product = self.call("__muldi3", I64, factors)
        return self.truncate(self.with_number(ops.SHIFT_RIGHT, product, 32), I32)
