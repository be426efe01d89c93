"""Integers wider than a register, as their words, lowest first.

Arithmetic is on pairs. The four words of a 128-bit float on a 32-bit target are only moved and
masked. Division, and what else needs a helper, is already a call.
"""

from typing import final

from compiler.fitting.abilities import Abilities
from compiler.fitting.pair_arithmetic import PairArithmetic
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import is_shift
from compiler.ir.model import Function, Symbol, Value
from compiler.ir.types import I32, SIZES


@final
class Words(PairArithmetic):
    def __init__(self, abilities: Abilities, symbols: dict[str, Symbol]) -> None:
        super().__init__(abilities, symbols)
        self.parts: dict[Value, list[Value]] = {}

    def run(self, function: Function) -> None:
        self.parts = {}
        self.values = []
        self.position = function.position
        for parameter in function.parameters:
            if self.abilities.is_wide(parameter.type):
                self.parts[parameter] = self._take_apart(parameter)
        taken_apart = self.values
        super().run(function)
        if taken_apart:
            function.blocks[0].values = taken_apart + function.blocks[0].values

    def applies(self, value: Value) -> bool:
        abilities = self.abilities
        if abilities.is_wide(value.type):
            return True
        for operand in value.operands:  # noqa: SIM110
            if abilities.is_wide(operand.type):
                return True
        return False

    def rewrite(self, value: Value) -> Value | None:
        is_conversion = ops.SIGNED_TO_FLOAT <= value.op <= ops.REINTERPRET
        is_whole = value.op >= ops.ATOMIC_LOAD and value.op != ops.SWITCH
        if is_whole or (is_conversion and self.abilities.converts_pairs):
            value.operands = [self._joined(operand) for operand in value.operands]
            self.values.append(value)
            if self.abilities.is_wide(value.type):
                self._define(value, self._take_apart(value))
        elif self.abilities.is_wide(value.type):
            self._define(value, self._wide_result(value))
        elif value.op == ops.STORE:
            self._store(value, value.memory_type, value.operands[0], value.operands[1])
        else:
            return self._narrow_result(value)
        return None

    def _count(self, type: int) -> int:
        return SIZES[type] // self.word

    def _words(self, value: Value) -> list[Value]:
        parts = self.parts.get(value)
        if parts is not None:
            return parts
        numbers = range(self._count(value.type))
        if value.op <= ops.UNDEFINED:
            return [constant(self.word_type, value.number >> self.width * n) for n in numbers]
        # It is defined in a block still to come, which will replace these.
        parts = self.parts[value] = [Value(ops.COPY, self.word_type, []) for _ in numbers]
        return parts

    def _define(self, value: Value, parts: list[Value]) -> None:
        for number, promised in enumerate(self.parts.get(value, [])):
            promised.replacement = parts[number]
        self.parts[value] = parts

    def _take_apart(self, value: Value) -> list[Value]:
        parts = []
        for number in range(self._count(value.type)):
            parts.append(self.add(ops.PART, self.word_type, [value]))
            parts[-1].number = number
        return parts

    def _joined(self, value: Value) -> Value:
        if not self.abilities.is_wide(value.type) or value.op == ops.CONSTANT:
            return value
        return self.add(ops.JOIN, value.type, self._words(value).copy())

    def _wide_result(self, value: Value) -> list[Value]:
        op, operands = value.op, value.operands
        numbers = range(self._count(value.type))
        if op == ops.LOAD:
            return self._load(value)
        if op == ops.EXTEND or op == ops.EXTEND_SIGNED:
            return self._extend(value)
        if op == ops.REINTERPRET:
            slot = self.slot(SIZES[value.type])
            self.store(operands[0].type, slot, 0, operands[0])
            return [self.load(self.word_type, slot, self.word * n) for n in numbers]
        if op == ops.SELECT:
            first, second = self._words(operands[1]), self._words(operands[2])
            return [self.select(operands[0], first[n], second[n]) for n in numbers]
        left = self._words(operands[0])
        if op == ops.COPY or op == ops.TRUNCATE:
            return left[: len(numbers)]
        if is_shift(op):
            return self.shift(op, left, operands[1])
        if op == ops.SWAP_BYTES:
            return [self.add(op, self.word_type, [part]) for part in left[::-1]]
        if op == ops.NEGATE:
            return self.arithmetic(ops.SUBTRACT, self._words(constant(value.type, 0)), left)
        if op <= ops.MULTIPLY:
            return self.arithmetic(op, left, self._words(operands[1]))
        columns = [self._words(operand) for operand in operands]  # A phi, or a bitwise operation.
        return [self.add(op, self.word_type, [each[n] for each in columns]) for n in numbers]

    def _narrow_result(self, value: Value) -> Value:
        op, operand = value.op, value.operands[0]
        parts = self._words(operand)
        if op == ops.TRUNCATE:
            return self.truncate(parts[0], value.type)
        if op == ops.EXTEND or op == ops.EXTEND_SIGNED:
            return self.extend(op, parts[0], value.memory_type, value.type)
        if op == ops.REINTERPRET:
            slot = self.slot(SIZES[value.type])
            self._store(None, operand.type, slot, operand)
            return self.load(value.type, slot, 0)
        if op >= ops.EQUAL:
            return self.compare(op, parts, self._words(value.operands[1]))
        return self.count_bits(op, parts)

    def _load(self, value: Value) -> list[Value]:
        address, type = value.operands[0], value.memory_type
        if type == value.type:
            offsets = range(0, SIZES[type], self.word)
            return [self.load(self.word_type, address, offset, value) for offset in offsets]
        low = self.load(type, address, 0, value)
        low.type, low.flags = self.word_type, value.flags
        return self.widen(low, value.flags & ops.SIGNED != 0)

    def _store(self, whole: Value | None, type: int, address: Value, stored: Value) -> None:
        parts = self._words(stored)
        for offset in range(0, SIZES[type], self.word):
            self.store(
                min(type, self.word_type), address, offset, parts[offset // self.word], whole
            )

    def _extend(self, value: Value) -> list[Value]:
        low = value.operands[0]
        if self.abilities.is_wide(low.type):
            low = self._words(low)[0]
        if value.memory_type <= I32:
            low = self.truncate(low, I32)
        low = self.extend(value.op, low, value.memory_type, self.word_type)
        return self.widen(low, value.op == ops.EXTEND_SIGNED)
