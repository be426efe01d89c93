"""Misaligned loads and stores in aligned parts, for targets on which they may trap."""

from typing import final

from compiler.fitting.rewriter import Rewriter
from compiler.ir import ops
from compiler.ir.model import Value
from compiler.ir.types import F32, I32, SIZES, integer_of_size


@final
class MisalignedAccesses(Rewriter):
    def applies(self, value: Value) -> bool:
        is_access = value.op == ops.LOAD or value.op == ops.STORE
        return is_access and 0 < value.alignment < SIZES[value.memory_type]

    def rewrite(self, value: Value) -> Value | None:
        if value.memory_type >= F32:
            return self._through_slot(value)
        address, type = value.operands[0], integer_of_size(value.alignment)
        offsets = range(0, SIZES[value.memory_type], value.alignment)
        if value.op == ops.STORE:
            for offset in offsets:
                part = self.with_number(ops.SHIFT_RIGHT, value.operands[1], 8 * offset)
                self.store(type, address, offset, part, value)
            return None
        whole = None
        for offset in offsets:
            part = self.load(type, address, offset, value)
            if offset == offsets[-1]:
                part.flags |= value.flags & ops.SIGNED
            part = self.with_number(ops.SHIFT_LEFT, part, 8 * offset)
            whole = part if whole is None else self.binary(ops.OR, whole, part)
        return whole

    def _through_slot(self, value: Value) -> Value | None:
        address, size = value.operands[0], SIZES[value.memory_type]
        type, slot = min(integer_of_size(value.alignment), I32), self.slot(size)
        if value.op == ops.LOAD:
            for offset in range(0, size, SIZES[type]):
                self.store(type, slot, offset, self.load(type, address, offset, value))
            return self.load(value.type, slot, 0)
        self.store(value.memory_type, slot, 0, value.operands[1])
        for offset in range(0, size, SIZES[type]):
            self.store(type, address, offset, self.load(type, slot, offset), value)
        return None
