"""What a target says of its calling convention: only where things go. `calls.py` moves them."""

from typing import final

from compiler.backend.machine import NONE
from compiler.ir.model import Value
from compiler.ir.types import SIZES, VOID, Passed, Signature


@final
class Piece:
    """`size` bytes from `offset` of an argument or result, in a register or on the stack.

    In a register they have `type`, which may be larger. On the stack any size will do.
    """

    def __init__(self, offset: int, size: int, type: int, register: int, stack: int = 0) -> None:
        self.offset = offset
        self.size = size
        self.type = type
        self.register = register
        self.stack = stack  # Without a register, the distance from the caller's stack pointer.


@final
class Placement:
    """If `by_reference`, the one piece is the address of a copy, or of room for the result."""

    def __init__(self, pieces: list[Piece], by_reference: bool = False) -> None:
        self.pieces = pieces
        self.by_reference = by_reference


@final
class Layout:
    def __init__(self) -> None:
        self.result = Placement([])
        self.parameters: list[Placement] = []
        self.stack_size = 0
        self.stack_alignment = 16
        self.integer_count = 0  # The registers that the arguments take.
        self.float_count = 0
        self.returned_address = NONE  # Where a result by reference has its address handed back.
        self.popped = 0  # The bytes that the callee takes off the stack.


class Convention:
    def lay_out(self, signature: Signature) -> Layout:
        raise NotImplementedError

    def stack_alignment(self, passed: Passed) -> int:
        """Of a variable argument in memory; at least a word."""
        raise NotImplementedError

    def next_argument(self, value: Value) -> list[Value]:
        """The IR that does a VA_ARGUMENT; the last value is its result."""
        raise NotImplementedError


def size_of(passed: Passed) -> int:
    shape = passed.shape
    return SIZES[passed.type] if shape is None else shape.size


def is_void(passed: Passed) -> bool:
    return passed.type == VOID and passed.shape is None
