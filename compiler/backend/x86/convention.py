"""Where the System V ABIs for x86-64 and i386 put arguments and results."""

from typing import Final, final

from compiler.backend.convention import Convention, Layout, Piece, Placement, is_void, size_of
from compiler.backend.expansion import Sequence, next_in_memory
from compiler.backend.machine import NONE
from compiler.backend.x86.registers import AX, CX, DI, DX, SI, ST0, XMM0
from compiler.ir import ops
from compiler.ir.model import Value
from compiler.ir.types import (
    F32,
    F64,
    F80,
    F128,
    I32,
    I64,
    I128,
    SIZES,
    Passed,
    Shape,
    Signature,
    align_up,
    integer_of_size,
)

INTEGER_ARGUMENTS: Final = [DI, SI, DX, CX, 8, 9]
FLOAT_ARGUMENTS: Final = 8
# A variadic function saves those registers: the integers, then 16 bytes for each of the others.
SAVED_INTEGERS_SIZE: Final = 48
SAVE_AREA_SIZE: Final = 176

# The ABI's classes of eight bytes.
NO_CLASS: Final = 0
INTEGER: Final = 1
SSE: Final = 2
SSE_UP: Final = 3
X87: Final = 4
X87_UP: Final = 5
MEMORY: Final = 6


def merged(one: int, other: int) -> int:
    if one in (other, NO_CLASS):
        return other
    if one == MEMORY:
        return MEMORY
    if one == INTEGER or other == INTEGER:
        return INTEGER
    return MEMORY if max(one, other) >= X87 else SSE


def classes_of(shape: Shape, base: int = 0) -> list[int]:
    classes = [NO_CLASS, NO_CLASS]
    for offset, element in shape.empty_arrays:
        number, within = divmod(base + offset, 8)
        if within and number < 2:  # For GCC, the eightbyte then holds the start of an element.
            found = classes_of(element, within)
            if MEMORY in found or within + element.size > 16:
                return [MEMORY, MEMORY]
            classes[number] = merged(classes[number], found[0])
    for field in shape.fields:
        type, bits = field.type, field.bit_width
        start = 8 * (base + field.offset) + field.bit_offset
        if field.alignment > 1 and start % (8 * field.alignment):
            return [MEMORY, MEMORY]
        if bits < 0:
            bits = 128 if type == F80 else 8 * SIZES[type]
        if type >= F80:
            classes[0] = merged(classes[0], X87 if type == F80 else SSE)
            classes[1] = merged(classes[1], X87_UP if type == F80 else SSE_UP)
        elif bits:
            for number in range(start // 64, min((start + bits + 63) // 64, 2)):
                classes[number] = merged(classes[number], SSE if type >= F32 else INTEGER)
    return classes


def classify(passed: Passed) -> list[Piece] | None:
    """The pieces, as yet without registers, or None for what is always in memory."""
    shape = passed.shape
    if shape is None:
        if passed.type == I128:
            return [Piece(0, 8, I64, NONE), Piece(8, 8, I64, NONE)]
        return [Piece(0, SIZES[passed.type], max(passed.type, I32), NONE)]
    if not 0 < shape.size <= 16:
        return [] if shape.is_padding or not shape.size else None
    for inner in shape.inner_unions:
        found_within = classes_of(inner)
        if max(found_within) >= X87 and found_within != [X87, X87_UP]:
            return None
    classes = classes_of(shape)
    if classes == [X87, X87_UP] or classes == [SSE, SSE_UP]:
        return [Piece(0, 16, F80 if classes[0] == X87 else F128, NONE)]
    if max(classes) >= X87:
        return None
    pieces = []
    for number, found in enumerate(classes):
        size = min(shape.size - 8 * number, 8)
        if found == INTEGER:
            pieces.append(Piece(8 * number, size, integer_of_size(2 * size - 1), NONE))
        elif found != NO_CLASS:
            pieces.append(Piece(8 * number, size, F32 if size <= 4 else F64, NONE))
    return pieces


def count_floats(pieces: list[Piece]) -> int:
    count = 0
    for piece in pieces:
        count += piece.type >= F32
    return count


def argument_pieces(passed: Passed) -> list[Piece] | None:
    pieces = classify(passed)
    return None if pieces and pieces[0].type == F80 else pieces


def stack_size_64(passed: Passed) -> int:
    """GCC gives a struct of mere padding registers while they last, but no room on the stack."""
    return 0 if passed.shape is not None and passed.shape.is_padding else size_of(passed)


def put_on_stack(layout: Layout, passed: Passed, size: int, alignment: int) -> Placement:
    if size == 0:
        return Placement([])
    start = align_up(layout.stack_size, alignment)
    layout.stack_size = align_up(start + size, min(alignment, 8))
    layout.stack_alignment = max(layout.stack_alignment, alignment)
    return Placement([Piece(0, size, passed.type, NONE, start)])


@final
class Convention64(Convention):
    def lay_out(self, signature: Signature) -> Layout:
        layout = Layout()
        if not is_void(signature.result):
            self._place_result(layout, signature.result)
        for passed in signature.parameters:
            layout.parameters.append(self._place(layout, passed))
        return layout

    def _place_result(self, layout: Layout, passed: Passed) -> None:
        pieces = classify(passed)
        if pieces is None:
            layout.result = Placement([Piece(0, 8, I64, DI)], True)
            layout.integer_count = 1
            layout.returned_address = AX
            return
        integer, floating = AX, XMM0
        for piece in pieces:
            if piece.type < F32:
                piece.register, integer = integer, DX
            else:
                piece.register, floating = ST0 if piece.type == F80 else floating, XMM0 + 1
        layout.result = Placement(pieces)

    def _place(self, layout: Layout, passed: Passed) -> Placement:
        pieces = argument_pieces(passed)
        floats = count_floats(pieces or [])
        if (
            pieces is None
            or layout.float_count + floats > FLOAT_ARGUMENTS
            or layout.integer_count + len(pieces) - floats > len(INTEGER_ARGUMENTS)
        ):
            return put_on_stack(layout, passed, stack_size_64(passed), self.stack_alignment(passed))
        for piece in pieces:
            if piece.type < F32:
                piece.register = INTEGER_ARGUMENTS[layout.integer_count]
                layout.integer_count += 1
            else:
                piece.register = XMM0 + layout.float_count
                layout.float_count += 1
        return Placement(pieces)

    def stack_alignment(self, passed: Passed) -> int:
        if passed.shape is not None:
            return max(passed.shape.alignment, 8)
        return 16 if SIZES[passed.type] > 8 else 8

    def next_argument(self, value: Value) -> list[Value]:
        """A `va_list` holds two offsets into the save area, the stack's pointer, and the area's."""
        passed, code, state = value.detail, Sequence(I64), value.operands[0]
        assert isinstance(passed, Passed)
        size = align_up(stack_size_64(passed), 8)
        field = code.plus(state, 8)
        before = code.load(I64, field)
        on_stack = code.aligned(before, self.stack_alignment(passed) if size else 8)
        after = code.plus(on_stack, size)
        pieces = argument_pieces(passed)
        if not pieces:
            code.store(field, after if pieces is None else before)
            code.add(ops.COPY, I64, on_stack)
        else:
            fits, saved = take_saved(code, state, pieces, size_of(passed))
            code.store(field, code.add(ops.SELECT, I64, fits, before, after))
            code.add(ops.SELECT, I64, fits, saved, on_stack)
        return code.values


def take_saved(code: Sequence, state: Value, pieces: list[Piece], size: int) -> tuple[Value, Value]:
    """Whether the save area still has all these pieces, and if so the address of the whole."""
    floats = count_floats(pieces)
    needs = {0: (8 * (len(pieces) - floats), SAVED_INTEGERS_SIZE), 4: (16 * floats, SAVE_AREA_SIZE)}
    offsets = {at: code.load(I32, code.plus(state, at)) for at in needs if needs[at][0]}
    tests = [
        code.add(ops.BELOW_EQUAL, I32, offset, needs[at][1] - needs[at][0])
        for at, offset in offsets.items()
    ]
    fits = tests[0] if len(tests) == 1 else code.add(ops.AND, I32, tests[0], tests[1])
    area = code.load(I64, code.plus(state, 16))
    sources: dict[int, Value] = {}
    for at, offset in offsets.items():
        moved = code.plus(offset, needs[at][0])
        code.store(code.plus(state, at), code.add(ops.SELECT, I32, fits, moved, offset))
        wide = code.add(ops.EXTEND, I64, offset)
        wide.memory_type = I32
        sources[at] = code.plus(area, wide)
    if pieces[0].size == 16 or size <= 8:
        return fits, sources[4 if floats else 0]
    # If they do not fit, this copies bytes from just past the area, which are never used.
    whole = code.slot(16, 16)
    for piece in pieces:
        at = 4 if piece.type >= F32 else 0
        code.store(code.plus(whole, piece.offset), code.load(I64, sources[at]))
        sources[at] = code.plus(sources[at], 16 if at else 8)
    return fits, whole


@final
class Convention32(Convention):
    def lay_out(self, signature: Signature) -> Layout:
        layout, result = Layout(), signature.result
        if result.shape is not None or result.type == F128:
            layout.result = Placement([Piece(0, 4, I32, NONE)], True)
            layout.stack_size = layout.popped = 4
            layout.returned_address = AX
        elif result.type >= F32:
            register = XMM0 if signature.has_float_registers else ST0
            layout.result = Placement([Piece(0, SIZES[result.type], result.type, register)])
        elif result.type == I64:
            layout.result = Placement([Piece(0, 4, I32, AX), Piece(4, 4, I32, DX)])
        elif not is_void(result):
            layout.result = Placement([Piece(0, 4, I32, AX)])
        for passed in signature.parameters:
            if signature.has_float_registers and passed.type >= F32 and layout.float_count < 4:
                piece = Piece(0, SIZES[passed.type], passed.type, XMM0 + layout.float_count)
                layout.parameters.append(Placement([piece]))
                layout.float_count += 1
            else:
                layout.parameters.append(self._place(layout, passed, signature.register_count))
        return layout

    def _place(self, layout: Layout, passed: Passed, register_count: int) -> Placement:
        if register_count and passed.type < F32:
            first = layout.integer_count
            layout.integer_count += 2 if passed.type == I64 else 1
            if layout.integer_count <= register_count:
                registers = [AX, DX, CX][first : layout.integer_count]
                return Placement([Piece(4 * n, 4, I32, each) for n, each in enumerate(registers)])
        return put_on_stack(layout, passed, size_of(passed), self.stack_alignment(passed))

    def stack_alignment(self, passed: Passed) -> int:
        shape = passed.shape
        if shape is not None and min(shape.alignment, shape.scalar_alignment) >= 16:
            return shape.alignment
        return 16 if passed.type == F128 else 4

    def next_argument(self, value: Value) -> list[Value]:
        return next_in_memory(self, value)
