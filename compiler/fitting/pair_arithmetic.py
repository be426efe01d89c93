"""Arithmetic on pairs of words, the low one first, without a branch. `words.py` applies it."""

from compiler.fitting.abilities import Abilities
from compiler.fitting.rewriter import Rewriter
from compiler.fitting.wide_branches import is_decided_by_high_word
from compiler.ir import ops
from compiler.ir.builder import constant, is_zero
from compiler.ir.model import Symbol, Value
from compiler.ir.types import I32


class PairArithmetic(Rewriter):
    def __init__(self, abilities: Abilities, symbols: dict[str, Symbol]) -> None:
        super().__init__(abilities, symbols)
        self.width = 8 * abilities.word

    def select(self, condition: Value, first: Value, second: Value) -> Value:
        return self.add(ops.SELECT, first.type, [condition, first, second])

    def widen(self, low: Value, is_signed: bool) -> list[Value]:
        if is_signed:
            return [low, self.with_number(ops.SHIFT_RIGHT_SIGNED, low, self.width - 1)]
        return [low, constant(self.word_type, 0)]

    def _unless_zero(self, op: int, left: Value, right: Value) -> Value:
        """Of an operation that leaves `left` as it is if `right` is zero."""
        return left if is_zero(right) else self.binary(op, left, right)

    def _is_signed_word(self, parts: list[Value]) -> bool:
        low, high = parts
        if low.op == high.op == ops.CONSTANT:
            return high.number == low.number >> self.width
        if high.op != ops.SHIFT_RIGHT_SIGNED or high.operands[0] is not low:
            return False
        return high.operands[1].op == ops.CONSTANT and high.operands[1].number == self.width - 1

    def arithmetic(self, op: int, left: list[Value], right: list[Value]) -> list[Value]:
        low = self.binary(op, left[0], right[0])
        if op == ops.MULTIPLY:
            if self._is_signed_word(left) and self._is_signed_word(right):
                return [low, self.binary(ops.MULTIPLY_HIGH_SIGNED, left[0], right[0])]
            high = self.binary(ops.MULTIPLY_HIGH, left[0], right[0])
            for upper, lower in [(left[1], right[0]), (right[1], left[0])]:
                if not is_zero(upper):
                    high = self.binary(ops.ADD, high, self.binary(op, lower, upper))
            return [low, high]
        if is_zero(right[0]) or (op == ops.ADD and is_zero(left[0])):
            return [low, self.binary(op, left[1], right[1])]
        if self.abilities.has_pairs:
            of_highs = ops.ADD_HIGH if op == ops.ADD else ops.SUBTRACT_HIGH
            return [low, self.add(of_highs, self.word_type, [left[1], right[1], left[0], right[0]])]
        if op == ops.ADD:
            carry = self.binary(ops.BELOW, low, left[0])
        else:
            carry = self.binary(ops.BELOW, left[0], right[0])
        carry = self.extend(ops.EXTEND, carry, I32, self.word_type)
        return [low, self.binary(op, self._unless_zero(op, left[1], right[1]), carry)]

    def compare(self, op: int, left: list[Value], right: list[Value]) -> Value:
        if op == ops.EQUAL or op == ops.NOT_EQUAL:
            low = self._unless_zero(ops.XOR, left[0], right[0])
            high = self._unless_zero(ops.XOR, left[1], right[1])
            return self.with_number(op, self.binary(ops.OR, low, high), 0)
        if self.word_type == I32 and is_decided_by_high_word(op, right[0]):
            return self.binary(op, left[1], right[1])
        unsigned = op if op >= ops.BELOW else op - ops.LESS + ops.BELOW
        by_low = self.binary(unsigned, left[0], right[0])
        by_high = self.binary(op - (op - ops.LESS) % 2, left[1], right[1])  # Strictly.
        return self.select(self.binary(ops.EQUAL, left[1], right[1]), by_low, by_high)

    def count_bits(self, op: int, parts: list[Value]) -> Value:
        if op == ops.COUNT_ONES:
            return self.binary(ops.ADD, self.add(op, I32, parts[:1]), self.add(op, I32, parts[1:]))
        first, second = (parts[1], parts[0]) if op == ops.LEADING_ZEROS else (parts[0], parts[1])
        is_empty = self.with_number(ops.EQUAL, first, 0)
        count = self.add(op, I32, [self.select(is_empty, second, first)])
        skipped = self.with_number(ops.SHIFT_LEFT, is_empty, self.width.bit_length() - 1)
        return self.binary(ops.ADD, count, skipped)

    def shift(self, op: int, parts: list[Value], count: Value) -> list[Value]:
        """Bits move from the `source` word into the `sink`, and `filling` comes in behind."""
        is_left = op == ops.SHIFT_LEFT
        source, sink = (parts[0], parts[1]) if is_left else (parts[1], parts[0])
        forth = ops.SHIFT_LEFT if is_left else ops.SHIFT_RIGHT
        back = ops.SHIFT_RIGHT if is_left else ops.SHIFT_LEFT
        filling = self.widen(source, op == ops.SHIFT_RIGHT_SIGNED)[1]
        width = self.width
        if count.op != ops.CONSTANT:
            within = self.with_number(ops.AND, count, width - 1)
            is_far = self.with_number(ops.AND, count, width)
            moved = self.binary(op, source, within)
            if self.abilities.has_pairs:
                funnel = ops.FUNNEL_LEFT if is_left else ops.FUNNEL_RIGHT
                near = self.add(funnel, self.word_type, [sink, source, within])
            else:  # In two steps, since a shift by the whole width is unspecified.
                rest = self.with_number(ops.XOR, within, width - 1)
                crossing = self.binary(back, self.with_number(back, source, 1), rest)
                near = self.binary(ops.OR, self.binary(forth, sink, within), crossing)
            source, sink = self.select(is_far, filling, moved), self.select(is_far, moved, near)
        elif count.number & width:
            source, sink = filling, self.with_number(op, source, count.number % width)
        elif count.number % width:
            number = count.number % width
            crossing = self.with_number(back, source, width - number)
            sink = self.binary(ops.OR, self.with_number(forth, sink, number), crossing)
            source = self.with_number(op, source, number)
        return [source, sink] if is_left else [sink, source]
