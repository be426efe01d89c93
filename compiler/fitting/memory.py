"""Copying and zeroing memory: loads and stores if a few will do, else `memcpy` or `memset`."""

from typing import Final, final

from compiler.fitting.abilities import Abilities
from compiler.fitting.rewriter import Rewriter, alignment_at
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Symbol, Value
from compiler.ir.types import I32, integer_of_size

MOST_STEPS: Final = 12
MOST_STEPS_FOR_SIZE: Final = 3


@final
class BulkMemory(Rewriter):
    def __init__(self, abilities: Abilities, symbols: dict[str, Symbol], for_size: bool) -> None:
        super().__init__(abilities, symbols)
        self.most_steps = MOST_STEPS_FOR_SIZE if for_size else MOST_STEPS

    def applies(self, value: Value) -> bool:
        is_bulk = value.op == ops.COPY_MEMORY or value.op == ops.ZERO_MEMORY
        return is_bulk and not self.word < value.number <= self.abilities.largest_copy

    def rewrite(self, value: Value) -> Value | None:
        step = self.word
        if not self.abilities.allows_misalignment:
            step = alignment_at(value, step)
        size = constant(self.word_type, value.number)
        if value.number <= (self.most_steps + (value.op == ops.ZERO_MEMORY)) * step:
            self._in_steps(value, step)
        elif value.op == ops.COPY_MEMORY:
            self.call("memcpy", self.word_type, [*value.operands, size])
        else:
            self.call("memset", self.word_type, [value.operands[0], constant(I32, 0), size])
        return None

    def _in_steps(self, value: Value, step: int) -> None:
        offset = 0
        while offset < value.number:
            while step > value.number - offset:
                step //= 2
            type = integer_of_size(step)
            if value.op == ops.COPY_MEMORY:
                part = self.load(type, value.operands[1], offset, value)
            else:
                part = constant(max(type, I32), 0)
            self.store(type, value.operands[0], offset, part, value)
            offset += step
