"""The calling conventions ilp32, ilp32f and ilp32d of the RISC-V psABI."""

from typing import Final, final

from compiler.backend.convention import Convention, Layout, Piece, Placement, is_void, size_of
from compiler.backend.expansion import next_in_memory
from compiler.backend.machine import NONE
from compiler.backend.riscv.registers import A0, ARGUMENT_REGISTERS, FA0
from compiler.ir.model import Value
from compiler.ir.types import F32, I8, I16, I32, SIZES, Passed, Signature, align_up

WORD: Final = 4


def integer_holding(size: int) -> int:
    return I8 if size == 1 else I16 if size == 2 else I32


@final
class RiscvConvention(Convention):
    def __init__(self, float_size: int) -> None:
        self.float_size = float_size

    def lay_out(self, signature: Signature) -> Layout:
        layout = Layout()
        if not is_void(signature.result):
            # A result goes where a first argument would. Its address, if any, is that argument.
            layout.result = self._place(layout, signature.result, True)
            if not layout.result.by_reference:
                layout.integer_count = layout.float_count = 0
        for number, passed in enumerate(signature.parameters):
            is_named = not signature.is_variadic or number < signature.fixed_count
            layout.parameters.append(self._place(layout, passed, is_named))
        return layout

    def stack_alignment(self, passed: Passed) -> int:
        shape, size = passed.shape, size_of(passed)
        alignment = size if shape is None else shape.alignment
        return 2 * WORD if alignment > WORD and 0 < size <= 2 * WORD else WORD

    def next_argument(self, value: Value) -> list[Value]:
        return next_in_memory(self, value)

    def _place(self, layout: Layout, passed: Passed, is_named: bool) -> Placement:
        if is_named and self.float_size:
            pieces = self._flattened(passed)
            if take_mixed_registers(layout, pieces):
                return Placement(pieces)
        size = size_of(passed) if passed.shape else max(size_of(passed), WORD)
        if size > 2 * WORD:
            return Placement(take_words(layout, WORD, WORD), True)
        if not size and passed.shape and is_named:
            # It takes no room, but GCC aligns the stack for it all the same.
            layout.stack_size = align_up(layout.stack_size, min(passed.shape.alignment, 16))
        alignment = self.stack_alignment(passed)
        if alignment > WORD and not is_named:
            layout.integer_count += layout.integer_count & 1
        return Placement(take_words(layout, size, alignment))

    def _flattened(self, passed: Passed) -> list[Piece]:
        """A piece for each scalar within, or none if one of them suits no register."""
        shape = passed.shape
        if shape is None:
            fits = passed.type >= F32 and SIZES[passed.type] <= self.float_size
            return [Piece(0, SIZES[passed.type], passed.type, NONE)] if fits else []
        if shape.has_union or shape.has_pointer:
            return []
        pieces: list[Piece] = []
        for field in shape.fields:
            type, size = field.type, SIZES[field.type]
            if field.bit_width >= 0:
                size = (field.bit_offset % 8 + field.bit_width + 7) // 8
                type = integer_holding(size)
            limit = self.float_size if type >= F32 else WORD
            if size > limit:
                return []
            if size:
                pieces.append(Piece(field.offset + field.bit_offset // 8, size, type, NONE))
        # GCC looks past an empty part only if the whole might as well be one float.
        is_scalar = len(pieces) == 1 and pieces[0].size == shape.size <= shape.alignment
        return pieces if is_scalar or not shape.has_empty_part else []


def take_mixed_registers(layout: Layout, pieces: list[Piece]) -> bool:
    """One float, two floats, or a float and an integer take a register each, if all are free."""
    floats = len([piece for piece in pieces if piece.type >= F32])
    if (
        not floats
        or len(pieces) > 2
        or layout.float_count + floats > ARGUMENT_REGISTERS
        or layout.integer_count + len(pieces) - floats > ARGUMENT_REGISTERS
    ):
        return False
    for piece in pieces:
        if piece.type >= F32:
            piece.register = FA0 + layout.float_count
            layout.float_count += 1
        else:
            piece.register = A0 + layout.integer_count
            layout.integer_count += 1
    return True


def take_words(layout: Layout, size: int, alignment: int) -> list[Piece]:
    """Integer registers while they last, and then the stack."""
    pieces: list[Piece] = []
    for offset in range(0, size, WORD):
        rest = size - offset
        if layout.integer_count == ARGUMENT_REGISTERS:
            start = align_up(layout.stack_size, alignment)
            layout.stack_size = start + align_up(rest, WORD)
            pieces.append(Piece(offset, rest, I32, NONE, start))
            break
        register = A0 + layout.integer_count
        layout.integer_count += 1
        pieces.append(Piece(offset, min(rest, WORD), integer_holding(rest), register))
    return pieces


def unnamed_register_bytes(layout: Layout) -> int:
    """A variadic function stores these just below its stack arguments."""
    return WORD * (ARGUMENT_REGISTERS - layout.integer_count)
