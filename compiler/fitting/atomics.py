"""Atomic operations that no instruction does: calls under libatomic's names, or masked words."""

from typing import Final, final

from compiler.fitting.rewriter import Rewriter
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Value
from compiler.ir.types import I32, SIZES, VOID

SEQUENTIALLY_CONSISTENT: Final = 5


@final
class Atomics(Rewriter):
    def applies(self, value: Value) -> bool:
        if value.op < ops.ATOMIC_LOAD or value.op > ops.ATOMIC_SWAP_IF:
            return False
        abilities = self.abilities
        if abilities.is_wide(value.memory_type):
            return not abilities.has_atomic_pairs
        is_whole = value.memory_type >= I32 or abilities.swaps_small_atomics
        return value.op == ops.ATOMIC_SWAP_IF and not (abilities.has_atomics and is_whole)

    def rewrite(self, value: Value) -> Value | None:
        type, operands = value.memory_type, value.operands
        if type < I32 and self.abilities.has_atomics:
            return self._within_word(value)
        size, order = SIZES[type], constant(I32, SEQUENTIALLY_CONSISTENT)
        if value.op == ops.ATOMIC_LOAD:
            return self.call(f"__atomic_load_{size}", type, [operands[0], order])
        if value.op == ops.ATOMIC_STORE:
            return self.call(f"__atomic_store_{size}", VOID, [*operands, order])
        expected = self.slot(size)
        self.store(type, expected, 0, operands[1])
        new = self.extend(ops.EXTEND, operands[2], type, value.type)
        self.call(
            f"__atomic_compare_exchange_{size}", I32, [operands[0], expected, new, order, order]
        )
        return self.load(type, expected, 0)

    def _within_word(self, value: Value) -> Value:
        address, type = value.operands[0], value.memory_type
        shift = self.with_number(ops.SHIFT_LEFT, self.with_number(ops.AND, address, 3), 3)
        operands = [self.with_number(ops.AND, address, -4)]
        for operand in [value.operands[1], value.operands[2], constant(I32, -1)]:
            bits = self.extend(ops.EXTEND, operand, type, I32)
            operands.append(self.binary(ops.SHIFT_LEFT, bits, shift))
        word = self.add(ops.ATOMIC_SWAP_IF, I32, operands)
        word.memory_type, word.alignment = I32, 4
        return self.extend(ops.EXTEND, self.binary(ops.SHIFT_RIGHT, word, shift), type, I32)
