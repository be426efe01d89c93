"""IR that depends on the frame or the convention, written in simpler IR just before selection."""

from compiler.backend.convention import Convention, size_of
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Function, Value
from compiler.ir.types import SIZES, VOID, Passed, Signature, align_up

FRAME_ALIGNMENT = 16


class Sequence:
    """Makes straight-line IR on words."""

    def __init__(self, word_type: int) -> None:
        self.type = word_type
        self.values: list[Value] = []

    def add(self, op: int, type: int, *operands: Value | int) -> Value:
        """A number has the type of the value before it."""
        made: list[Value] = []
        for operand in operands:
            made.append(constant(made[-1].type, operand) if isinstance(operand, int) else operand)
        self.values.append(Value(op, type, made))
        return self.values[-1]

    def plus(self, value: Value, other: Value | int) -> Value:
        return self.add(ops.ADD, value.type, value, other) if other else value

    def aligned(self, pointer: Value, alignment: int) -> Value:
        if alignment <= SIZES[self.type]:
            return pointer
        return self.add(ops.AND, self.type, self.plus(pointer, alignment - 1), -alignment)

    def load(self, type: int, address: Value) -> Value:
        value = self.add(ops.LOAD, type, address)
        value.memory_type, value.alignment = type, SIZES[type]
        return value

    def store(self, address: Value, stored: Value) -> None:
        value = self.add(ops.STORE, VOID, address, stored)
        value.memory_type, value.alignment = stored.type, SIZES[stored.type]

    def slot(self, size: int, alignment: int) -> Value:
        slot = Value(ops.SLOT, self.type, [])
        slot.number, slot.alignment = size, alignment
        return slot


def next_in_memory(convention: Convention, value: Value) -> list[Value]:
    """`Convention.next_argument` where a `va_list` is a pointer to the next argument."""
    passed, code = value.detail, Sequence(value.type)
    assert isinstance(passed, Passed)
    word = SIZES[value.type]
    layout = convention.lay_out(Signature(Passed(VOID), [passed], True, 0))
    by_reference = layout.parameters[0].by_reference
    pointer = code.load(value.type, value.operands[0])
    if not by_reference:
        pointer = code.aligned(pointer, convention.stack_alignment(passed))
    size = word if by_reference else align_up(size_of(passed), word)
    code.store(value.operands[0], code.plus(pointer, size))
    if by_reference:
        code.load(value.type, pointer)
    else:
        code.add(ops.COPY, value.type, pointer)
    return code.values


def expand(function: Function, convention: Convention) -> None:
    changed = align_slots(function)
    for block in function.blocks:
        if ops.VA_ARGUMENT in [value.op for value in block.values]:
            values: list[Value] = []
            for value in block.values:
                is_argument = value.op == ops.VA_ARGUMENT
                values += expand_argument(function, convention, value) if is_argument else [value]
            block.values = values
            changed = True
    if changed:
        function.apply_replacements()


def expand_argument(function: Function, convention: Convention, value: Value) -> list[Value]:
    values = convention.next_argument(value)
    for made in values:
        made.position = value.position
        # Slots that the function has already are numbered afresh, so naming one twice is harmless.
        function.slots += [operand for operand in made.operands if operand.op == ops.SLOT]
    value.replacement = values[-1]
    return values


def align_slots(function: Function) -> bool:
    """A variable aligned beyond the frame lies somewhere in a larger slot.

    A function that realigns the stack does so only for its calls, below the slots.
    """
    added: list[Value] = []
    for number, slot in enumerate(function.slots):
        given = SIZES[slot.type] if "realigns" in function.attributes else FRAME_ALIGNMENT
        if slot.alignment > given:
            code = Sequence(slot.type)
            room = code.slot(slot.number + slot.alignment - given, given)
            room.flags = slot.flags
            function.slots[number] = room
            slot.replacement = code.aligned(room, slot.alignment)
            added += code.values
    function.blocks[0].values[:0] = added
    return bool(added)
