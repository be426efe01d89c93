"""Moving arguments and results to and from the places that a target's `Convention` names.

This is done during selection, after the passes that fit the IR to the target, so they may make
calls of their own. A scalar that takes several registers stays whole where it is passed,
received or returned: a JOIN makes it, and PARTs take it apart. Its `Passed` type gives its place,
and its own type what holds it, so a soft F32 may be an I32 value.

Everything is first put in virtual registers, and one run of MOVEs connects those with the real
ones. The allocator turns that into a parallel move.
"""

from compiler.backend.convention import Layout, Piece, Placement, size_of
from compiler.backend.machine import (
    CALL,
    INCOMING,
    LAZY,
    NONE,
    OUTGOING,
    RETURN,
    Address,
    Slot,
)
from compiler.backend.selection import Selector
from compiler.ir import ops
from compiler.ir.model import Value
from compiler.ir.types import F32, F80, I32, SIZES, VOID, Passed, Signature, align_up


def on_stack(area: int, offset: int) -> Address:
    return Address(NONE, 0, Slot(area, 0, 1, offset))


def is_ordinary(selector: Selector, piece: Piece) -> bool:
    """Is it in a register that the allocator knows?"""
    machine = selector.machine
    return (machine.integer_mask | machine.float_mask) & (1 << piece.register) != 0


def matches_registers(selector: Selector, type: int, pieces: list[Piece]) -> bool:
    """Is each piece just what one of the registers of a scalar of this type holds?"""
    count = selector.register_count(type)
    if type == F80 or len(pieces) != count:
        return False
    for piece in pieces:
        if piece.register != NONE:
            is_float = type >= F32 and count == 1
            if (piece.type >= F32) != is_float or not is_ordinary(selector, piece):
                return False
    return True


def alignment_of(passed: Passed) -> int:
    shape = passed.shape
    return 4 if shape is None else shape.alignment


def padded_room(selector: Selector, passed: Passed) -> Address:
    """Whole registers can be loaded from it and stored to it."""
    alignment = max(alignment_of(passed), 16 if size_of(passed) > 8 else 8)
    return selector.scratch(align_up(size_of(passed), 8), min(alignment, 16))


def needs_padding(selector: Selector, passed: Passed, pieces: list[Piece]) -> bool:
    for piece in pieces:
        if piece.register != NONE:
            size = SIZES[piece.type]
            if piece.offset + size > size_of(passed):
                return True
            is_aligned = alignment_of(passed) >= size and piece.offset % size == 0
            if not is_aligned and not selector.machine.allows_misalignment:
                return True
    return False


class Sender:
    """Writes stack pieces at once, and keeps the others until `finish`."""

    def __init__(self, selector: Selector, area: int = OUTGOING) -> None:
        self.selector = selector
        self.area = area
        self.pieces: list[Piece] = []
        self.sources: list[int] = []

    def send_register(self, piece: Piece, register: int) -> None:
        selector = self.selector
        if piece.register == NONE:
            type = selector.function.types[register]
            selector.store(type, on_stack(self.area, piece.stack), register)
        else:
            self.pieces.append(piece)
            self.sources.append(register)

    def send(self, value: Value, passed: Passed, pieces: list[Piece]) -> None:
        selector = self.selector
        if passed.shape is not None:
            self.send_memory(selector.address(value), passed, pieces)
        elif len(pieces) == 1 and pieces[0].register == NONE:
            selector.store_value(on_stack(self.area, pieces[0].stack), value)
        elif matches_registers(selector, value.type, pieces):
            first = selector.register(value)
            for number, piece in enumerate(pieces):
                self.send_register(piece, first + number)
        else:
            self.send_memory(selector.memory(value), passed, pieces)

    def send_memory(self, address: Address, passed: Passed, pieces: list[Piece]) -> None:
        selector = self.selector
        alignment = alignment_of(passed)
        if needs_padding(selector, passed, pieces):
            room = padded_room(selector, passed)
            selector.copy(room, address, size_of(passed), alignment)
            address = room
        for piece in pieces:
            source = address.plus(piece.offset)
            if piece.register == NONE:
                size = min(piece.size, size_of(passed) - piece.offset)
                selector.copy(on_stack(OUTGOING, piece.stack), source, size, alignment)
            elif is_ordinary(selector, piece):
                register = selector.temporary(max(piece.type, I32))
                selector.load(piece.type, register, source)
                self.send_register(piece, register)
            else:
                selector.fetch(piece, source)

    def finish(self) -> int:
        """Gives the mask of the registers filled."""
        mask = 0
        for number, piece in enumerate(self.pieces):
            source = self.sources[number]
            self.selector.move(piece.register, source, self.selector.function.types[source])
            mask |= 1 << piece.register
        return mask


def take_registers(
    selector: Selector, pieces: list[Piece], scalar: Value | None = None
) -> list[int]:
    """Free the real registers that pieces arrive in. Gives a virtual one, or NONE, for each."""
    own = NONE
    if scalar is not None and matches_registers(selector, scalar.type, pieces):
        own = scalar.index
    registers = []
    for number, piece in enumerate(pieces):
        register = NONE
        if piece.register != NONE and is_ordinary(selector, piece):
            register = selector.temporary(max(piece.type, I32)) if own == NONE else own + number
            selector.move(register, piece.register, selector.function.types[register])
        registers.append(register)
    return registers


def receive_memory(
    selector: Selector, room: Address, pieces: list[Piece], registers: list[int]
) -> None:
    for number, piece in enumerate(pieces):
        to = room.plus(piece.offset)
        if registers[number] != NONE:
            selector.store(piece.type, to, registers[number])
        elif piece.register != NONE:
            selector.deposit(piece, to)
        else:
            selector.copy(to, on_stack(INCOMING, piece.stack), piece.size, 4)


def load_scalar(selector: Selector, value: Value, address: Address) -> None:
    if value.type == F80:
        selector.copy(selector.room(value.index), address, 10, 2)
        return
    type = selector.function.types[value.index]
    for number in range(selector.register_count(value.type)):
        selector.load(type, value.index + number, address.plus(number * selector.word))


def receive_scalar(
    selector: Selector, value: Value, passed: Passed, pieces: list[Piece], registers: list[int]
) -> None:
    if len(pieces) == 1 and pieces[0].register == NONE and value.type == F80:
        load_scalar(selector, value, on_stack(INCOMING, pieces[0].stack))
    elif len(pieces) == 1 and pieces[0].register == NONE:
        for number in range(selector.register_count(value.type)):
            leave_on_stack(selector, value.index + number, pieces[0].stack + number * selector.word)
    elif matches_registers(selector, value.type, pieces):
        for number, piece in enumerate(pieces):
            receive_word(selector, value.index + number, piece, registers[number])
    elif value.type == F80:
        receive_memory(selector, selector.room(value.index), pieces, registers)
    else:
        room = padded_room(selector, passed)
        receive_memory(selector, room, pieces, registers)
        load_scalar(selector, value, room)


def receive_word(selector: Selector, result: int, piece: Piece, register: int) -> int:
    if register == NONE:
        leave_on_stack(selector, result, piece.stack)
    elif register != result:
        selector.move(result, register, selector.function.types[result])
    return result


def leave_on_stack(selector: Selector, result: int, offset: int) -> None:
    """A parameter is read from its place when it is needed, unless a tail call writes there."""
    type = selector.function.types[result]
    selector.load(type, result, on_stack(INCOMING, offset))
    if selector.tail_calls.overwritten.isdisjoint(range(offset, offset + SIZES[type])):
        selector.code[-1].kind = LAZY


def receive_parameters(selector: Selector) -> None:
    """`selector.layout` must be set. A variadic function saves its registers before this."""
    source, layout = selector.function.source, selector.layout
    selector.function.popped = layout.popped
    if layout.result.by_reference:
        pieces = layout.result.pieces
        register = take_registers(selector, pieces)[0]
        result = selector.temporary(selector.word_type)
        selector.result_address = receive_word(selector, result, pieces[0], register)
    arrivals = []
    for value in source.parameters:
        if selector.uses[value.index]:
            passed = source.signature.parameters[value.number]
            placement = layout.parameters[value.number]
            is_scalar = passed.shape is None and not placement.by_reference
            registers = take_registers(selector, placement.pieces, value if is_scalar else None)
            arrivals.append((value, passed, placement, registers))
    for value, passed, placement, registers in arrivals:
        receive(selector, value, passed, placement, registers)


def receive(
    selector: Selector, value: Value, passed: Passed, placement: Placement, registers: list[int]
) -> None:
    pieces = placement.pieces
    if placement.by_reference:
        pointer = value.index if passed.shape else selector.temporary(selector.word_type)
        receive_word(selector, pointer, pieces[0], registers[0])
        if passed.shape is None:
            load_scalar(selector, value, Address(pointer))
    elif passed.shape is None:
        receive_scalar(selector, value, passed, pieces, registers)
    elif (
        len(pieces) == 1
        and pieces[0].register == NONE
        and pieces[0].stack % min(alignment_of(passed), 16) == 0
    ):
        selector.places[value.index] = on_stack(INCOMING, pieces[0].stack)
    else:
        room = selector.places[value.index] = padded_room(selector, passed)
        receive_memory(selector, room, pieces, registers)


def select_return(selector: Selector, value: Value) -> None:
    layout, passed = selector.layout, selector.function.source.signature.result
    sender = Sender(selector)
    if layout.result.by_reference:
        if value.operands:
            write_value(selector, Address(selector.result_address), value.operands[0], passed)
        if layout.returned_address != NONE:
            piece = Piece(0, selector.word, selector.word_type, layout.returned_address)
            sender.send_register(piece, selector.result_address)
    elif len(value.operands) == 2:
        for piece, word in zip(layout.result.pieces, value.operands, strict=True):
            sender.send_register(piece, selector.register(word))
    elif value.operands:
        sender.send(value.operands[0], passed, layout.result.pieces)
    else:
        for piece in layout.result.pieces:  # The caller will pop a register stack regardless.
            if not is_ordinary(selector, piece):
                selector.fetch(piece, padded_room(selector, passed))
    reads = sender.finish()
    instruction = selector.emit("", VOID)
    instruction.kind = RETURN
    instruction.reads = reads


def write_value(selector: Selector, to: Address, value: Value, passed: Passed) -> None:
    if passed.shape is None:
        selector.store_value(to, value)
    else:
        selector.copy(to, selector.address(value), size_of(passed), alignment_of(passed))


def select_call(selector: Selector, value: Value) -> None:
    signature, function = value.detail, selector.function
    assert isinstance(signature, Signature)
    layout = selector.convention.lay_out(signature)
    if value in selector.tail_calls.calls:
        select_tail_call(selector, value, signature, layout)
        return
    undo = None
    if layout.stack_alignment > 16:
        function.needs_frame_pointer = True
        undo = selector.realign_stack(layout.stack_size, layout.stack_alignment)
    else:
        size = align_up(layout.stack_size, 16)
        function.above_arguments.offset = max(function.above_arguments.offset, size)

    # Copies come first, since making one may be a call.
    copies = [
        copy_argument(selector, value.operands[number + 1], signature.parameters[number])
        if placement.by_reference
        else None
        for number, placement in enumerate(layout.parameters)
    ]
    sender = Sender(selector)
    room = None
    if layout.result.by_reference:
        if signature.result.shape is None:
            room = padded_room(selector, signature.result)
            pointer = selector.address_in_register(room)
        else:
            pointer = selector.register(value.operands[-1])
        sender.send_register(layout.result.pieces[0], pointer)
    is_pushed = selector.push_arguments(value, signature, layout)
    for number, placement in enumerate([] if is_pushed else layout.parameters):
        copy = copies[number]
        if copy is None:
            sender.send(value.operands[number + 1], signature.parameters[number], placement.pieces)
        else:
            sender.send_register(placement.pieces[0], selector.address_in_register(copy))

    instructions = selector.call(value.operands[0], signature, layout)
    call = instructions[-1]
    call.reads |= sender.finish()
    selector.code += instructions
    mark_call(selector, value.operands[0])
    if not layout.result.by_reference:
        receive_result(selector, value, signature.result, layout.result.pieces)
    elif room is not None:
        load_scalar(selector, value, room)
    if undo is not None:
        selector.code.append(undo)


def select_tail_call(
    selector: Selector, value: Value, signature: Signature, layout: Layout
) -> None:
    sender, machine, callee = Sender(selector, INCOMING), selector.machine, value.operands[0]
    for number, placement in enumerate(layout.parameters):
        argument = value.operands[number + 1]
        if not selector.tail_calls.is_in_place(argument, placement):
            sender.send(argument, signature.parameters[number], placement.pieces)
    instructions = selector.call(callee, signature, layout)
    jump = instructions[-1]
    jump.kind, jump.text = RETURN, machine.tail_jump
    if jump.first != NONE:  # The epilogue overwrites the saved registers.
        target = selector.temporary(selector.word_type)
        allowed = selector.function.limits.get(jump.first, machine.integer_mask)
        selector.function.limits[target] = allowed & ~machine.saved
        selector.move(target, jump.first, selector.word_type)
        jump.first, jump.text = target, machine.indirect_tail_jump
    jump.reads |= sender.finish()
    jump.clobbers |= machine.call_clobbers
    selector.code += instructions


def mark_call(selector: Selector, callee: Value | None = None) -> None:
    """Make the last instruction a call."""
    call = selector.code[-1]
    call.kind = CALL
    clobbers = selector.machine.call_clobbers
    selector.function.has_calls = True
    if callee is not None and callee.op == ops.GLOBAL and callee.symbol is not None:
        selector.function.calls_setjmp |= callee.symbol.returns_twice
        clobbers = selector.clobbers.get(callee.symbol, clobbers)
    call.clobbers |= clobbers


def copy_argument(selector: Selector, value: Value, passed: Passed) -> Address:
    room = padded_room(selector, passed)
    write_value(selector, room, value, passed)
    return room


def receive_result(selector: Selector, value: Value, passed: Passed, pieces: list[Piece]) -> None:
    if not pieces:
        return
    if passed.shape is None and is_ordinary(selector, pieces[0]) and not selector.uses[value.index]:
        return
    for piece in pieces:  # A callee that is known may leave them unwritten.
        selector.code[-1].clobbers |= is_ordinary(selector, piece) << piece.register
    registers = take_registers(selector, pieces, value if passed.shape is None else None)
    if passed.shape is None:
        receive_scalar(selector, value, passed, pieces, registers)
    elif needs_padding(selector, passed, pieces):
        room = padded_room(selector, passed)
        receive_memory(selector, room, pieces, registers)
        to = selector.address(value.operands[-1])
        selector.copy(to, room, size_of(passed), alignment_of(passed))
    else:
        receive_memory(selector, selector.address(value.operands[-1]), pieces, registers)
