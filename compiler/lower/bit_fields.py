"""Reading and writing bit-fields.

Only the bytes that hold a field's bits are touched, so no other memory location is. The exception
is a volatile field among nothing but bit-fields: device registers want the declared type's width.
"""

from typing import final

from compiler.ir import ops
from compiler.ir.builder import Builder
from compiler.ir.model import Value
from compiler.ir.types import I32, SIZES, integer_of_size
from compiler.sema.tree import Expression
from compiler.sema.types import VOLATILE


@final
class BitField:
    def __init__(self, code: Builder, address: Value, member: Expression) -> None:
        self.code = code
        self.address = address
        self.alignment = max(member.alignment, 1)
        self.first_bit = member.bit_offset
        self.width = member.bit_width
        self.size = (member.bit_offset + member.bit_width + 7) >> 3
        self.type = max(member.type.ir_type, I32)
        self.is_signed = member.type.is_signed
        self.flags = ops.VOLATILE if member.type.qualifiers & VOLATILE else 0
        if self.flags:
            self._widen_to_unit(member)

    def _widen_to_unit(self, member: Expression) -> None:
        record, unit = member.operands[0], member.type.size
        before = member.number % unit
        start = member.number - before
        alignment = record.alignment or record.type.alignment
        if record.type.tag is None or alignment < unit or before + self.size > unit:
            return
        for other in record.type.tag.members:
            if other.bit_width == 0 and start < other.offset < start + unit:
                return
            if other.bit_width < 0 and start - other.type.size < other.offset < start + unit:
                return
        self.address = self.code.offset(self.address, -before)
        self.first_bit += 8 * before
        self.size = self.alignment = unit

    def read(self) -> Value:
        code = self.code
        whole: Value | None = None
        for offset, type in self._pieces():
            piece = code.resize(self._access(ops.LOAD, type, offset, []), self.type, False)
            piece = self._shifted(piece, 8 * offset - self.first_bit)
            whole = piece if whole is None else code.binary(ops.OR, whole, piece)
        assert whole is not None
        return code.low_bits(whole, self.width, self.is_signed)

    def write(self, value: Value) -> Value:
        """Gives what the field then holds."""
        code = self.code
        for offset, type in self._pieces():
            piece = self._shifted(value, self.first_bit - 8 * offset)
            piece = code.resize(piece, max(type, I32), False)
            every = (1 << 8 * SIZES[type]) - 1
            mask = ((1 << self.width) - 1) << self.first_bit >> 8 * offset & every
            if mask != every:
                kept = code.with_number(ops.AND, self._access(ops.LOAD, type, offset, []), ~mask)
                piece = code.binary(ops.OR, kept, code.with_number(ops.AND, piece, mask))
            self._access(ops.STORE, type, offset, [piece])
        return code.low_bits(value, self.width, self.is_signed)

    def _pieces(self) -> list[tuple[int, int]]:
        """The offset and type of each access."""
        pieces: list[tuple[int, int]] = []
        offset, step = 0, SIZES[self.type]
        while offset < self.size:
            while step > self.size - offset:
                step >>= 1
            pieces.append((offset, integer_of_size(step)))
            offset += step
        return pieces

    def _access(self, op: int, type: int, offset: int, stored: list[Value]) -> Value:
        bits = self.alignment | offset
        operands = [self.code.offset(self.address, offset), *stored]
        return self.code.access(op, type, operands, bits & -bits, self.flags)

    def _shifted(self, value: Value, leftwards: int) -> Value:
        op = ops.SHIFT_LEFT if leftwards > 0 else ops.SHIFT_RIGHT
        return self.code.with_number(op, value, abs(leftwards))
