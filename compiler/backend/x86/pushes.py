"""Arguments as pushes, which on i386 are a third the size of stores.

The stack pointer first goes up over the frame's room for them, so the pushes bring it back to
where it was and nothing follows the call. The frame is reached through its own pointer meanwhile.
"""

from typing import Final

from compiler.backend.convention import Layout, size_of
from compiler.backend.machine import NONE, Address
from compiler.backend.x86.operands import Forms, Operands
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Value
from compiler.ir.types import F32, F64, I32, SIZES, Signature

PUSH: Final = Forms("pushl", "")
MOST_WORDS: Final = 8  # Of one aggregate.


def can_push(signature: Signature, layout: Layout) -> bool:
    """Do whole words fill the room, with nothing in a register?"""
    if layout.result.by_reference or layout.stack_alignment > 16 or not signature.parameters:
        return False
    offset = 0
    for passed, placement in zip(signature.parameters, layout.parameters, strict=True):
        size, pieces = max(size_of(passed), 4 * (passed.shape is None)), placement.pieces
        if len(pieces) != 1 or pieces[0].register != NONE or pieces[0].stack != offset:
            return False
        if size % 4 or size > 4 * MOST_WORDS or (passed.shape is None and size > 8):
            return False
        offset += size
    return offset == layout.stack_size


def push_arguments(selector: Operands, call: Value, signature: Signature, size: int) -> None:
    selector.function.needs_frame_pointer = True
    if size <= 8:
        selector.emit("\n".join(["popl\t{r}"] * (size // 4)), I32, selector.temporary(I32))
    else:
        selector.emit("addl\t${i}, %esp", I32, NONE, NONE, NONE, str(size))
    for number in range(len(signature.parameters) - 1, -1, -1):
        value, shape = call.operands[number + 1], signature.parameters[number].shape
        if shape is None:
            _push_scalar(selector, value)
        else:
            _push_memory(selector, selector.address(value), shape.size)


def _push_memory(selector: Operands, address: Address, size: int) -> None:
    for offset in range(size - 4, -1, -4):
        selector.access(PUSH.memory, I32, NONE, address.plus(offset))


def _push_scalar(selector: Operands, value: Value) -> None:
    size = SIZES[value.type]
    if value.type == I32:
        selector.operate(PUSH, I32, NONE, NONE, value)
    elif value.op == ops.CONSTANT:
        for offset in range(size - 4, -1, -4):
            _push_scalar(selector, constant(I32, value.number >> 8 * offset))
    elif value.op == ops.JOIN:
        for word in reversed(value.operands):
            _push_scalar(selector, word)
    elif selector.can_fold_load(value):
        _push_memory(selector, selector.memory(value), size)
    elif value.type == F32 or value.type == F64:
        text = "pushl\t%eax\n" * (size // 4) + "mov{s}\t{a}, (%esp)"
        selector.emit(text, value.type, NONE, selector.register(value))
    else:
        first = selector.register(value)
        for register in (first + 1, first):
            selector.emit(PUSH.register, I32, NONE, NONE, register)
