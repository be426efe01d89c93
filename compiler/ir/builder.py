"""Making a function's IR, in the order in which it is laid out.

Operations on constants are folded, and what cannot be reached is left out, at every level of
optimisation: programs count on `if (0) undefined();` to link.
"""

# Compiled by mypyc.

from typing import final

from compiler.ir import ops
from compiler.ir.folding import (
    fold_binary,
    fold_unary,
    is_commutative,
    is_comparison,
    is_shift,
    signed,
    unsigned,
)
from compiler.ir.model import WEAK, Block, Cases, Function, Symbol, Value
from compiler.ir.reachability import join_straight_blocks, remove_unreachable_blocks
from compiler.ir.types import F32, I32, SIZES, VOID, Passed, Signature


def constant(type: int, number: int) -> Value:
    value = Value(ops.CONSTANT, type, [])
    value.number = signed(number, type) if type < F32 else number
    return value


def undefined(type: int) -> Value:
    return Value(ops.UNDEFINED, type, [])


def address_of(symbol: Symbol, type: int, offset: int = 0) -> Value:
    value = Value(ops.GLOBAL, type, [])
    value.symbol = symbol
    value.number = offset
    return value


def signature_for(type: int, arguments: list[Value]) -> Signature:
    """Of a function that takes just these scalars, and gives one of that type."""
    return Signature(Passed(type), [Passed(each.type) for each in arguments], False, len(arguments))


def is_zero(value: Value) -> bool:
    return value.op == ops.CONSTANT and value.number == 0


def _is_never_null(value: Value) -> bool:
    if value.op == ops.GLOBAL and value.symbol is not None:
        return value.symbol.is_defined and value.symbol.binding != WEAK
    return value.op == ops.SLOT


def _are_one_constant(values: list[Value]) -> bool:
    for value in values:
        if value.op != ops.CONSTANT or value.number != values[0].number:
            return False
    return True


@final
class Merge:
    """A block at which paths meet, and the value that each brings."""

    def __init__(self, type: int) -> None:
        self.type = type
        self.block = Block()
        self.values: list[Value] = []


@final
class Builder:
    def __init__(self, function: Function, word_type: int) -> None:
        self.function = function
        self.word_type = word_type
        self.position = function.position
        self.block = Block()
        self.is_live = True  # Otherwise what is added is dropped.
        function.blocks.append(self.block)

    def finish(self) -> None:
        remove_unreachable_blocks(self.function)
        join_straight_blocks(self.function)

    def add(self, op: int, type: int, operands: list[Value]) -> Value:
        value = Value(op, type, operands)
        value.position = self.position
        if self.is_live:
            self.block.values.append(value)
        return value

    # Arithmetic.

    def unary(self, op: int, type: int, operand: Value) -> Value:
        if operand.op == ops.CONSTANT and operand.type < F32:
            number = fold_unary(op, operand.type, operand.number)
            if number is not None:
                return constant(type, number)
        return self.add(op, type, [operand])

    def binary(self, op: int, left: Value, right: Value, flags: int = 0) -> Value:
        type = I32 if is_comparison(op) else left.type
        if left.type < F32:
            if left.op == ops.CONSTANT and right.op == ops.CONSTANT:
                number = fold_binary(op, left.type, left.number, right.number)
                if number is not None:
                    return constant(type, number)
            elif left.op == ops.CONSTANT and is_commutative(op):
                left, right = right, left
            if right.op == ops.CONSTANT:
                simpler = self._simplified(op, left, right.number, flags)
                if simpler is not None:
                    return simpler
        value = self.add(op, type, [left, right])
        value.flags = flags
        return value

    def _simplified(self, op: int, left: Value, number: int, flags: int) -> Value | None:
        if number == 0:
            if op == ops.MULTIPLY or op == ops.AND:
                return constant(left.type, 0)
            if op == ops.BELOW or op == ops.ABOVE_EQUAL:
                return constant(I32, int(op == ops.ABOVE_EQUAL))
            is_neutral = op <= ops.SHIFT_RIGHT_SIGNED
            return left if is_neutral or (op == ops.NOT_EQUAL and is_comparison(left.op)) else None
        if op == ops.ADD:
            return self._displaced(left, number)
        is_scaling = op in (ops.MULTIPLY, ops.DIVIDE_UNSIGNED, ops.REMAINDER_UNSIGNED)
        if not is_scaling or number < 0 or number & number - 1:
            return None
        if op == ops.REMAINDER_UNSIGNED:
            return self.with_number(ops.AND, left, number - 1)
        shift = ops.SHIFT_LEFT if op == ops.MULTIPLY else ops.SHIFT_RIGHT
        return self.binary(shift, left, constant(I32, number.bit_length() - 1), flags)

    def _displaced(self, left: Value, number: int) -> Value | None:
        if left.op == ops.GLOBAL and left.symbol is not None:
            offset = left.number + number  # A relocation's reach is limited.
            return address_of(left.symbol, left.type, offset) if abs(offset) < 1 << 24 else None
        if left.op == ops.ADD and left.operands[1].op == ops.CONSTANT and not left.flags:
            return self.with_number(ops.ADD, left.operands[0], left.operands[1].number + number)
        return None

    def with_number(self, op: int, left: Value, number: int) -> Value:
        return self.binary(op, left, constant(I32 if is_shift(op) else left.type, number))

    def offset(self, address: Value, distance: int) -> Value:
        return self.with_number(ops.ADD, address, distance) if distance else address

    def resize(self, value: Value, type: int, is_signed: bool) -> Value:
        """An integer as one of another size."""
        if type >= value.type:
            return value if type == value.type else self.extend(value, value.type, type, is_signed)
        if value.op == ops.CONSTANT:
            return constant(type, value.number)
        return self.add(ops.TRUNCATE, type, [value])

    def extend(self, value: Value, part: int, type: int, is_signed: bool) -> Value:
        if value.op == ops.CONSTANT:
            number = signed(value.number, part) if is_signed else unsigned(value.number, part)
            return constant(type, number)
        extended = self.add(ops.EXTEND_SIGNED if is_signed else ops.EXTEND, type, [value])
        extended.memory_type = part
        return extended

    def low_bits(self, value: Value, count: int, is_signed: bool) -> Value:
        """The value's lowest bits, extended to fill it."""
        spare = 8 * SIZES[value.type] - count
        if not is_signed:
            return self.with_number(ops.AND, value, (1 << count) - 1) if spare else value
        raised = self.with_number(ops.SHIFT_LEFT, value, spare)
        return self.with_number(ops.SHIFT_RIGHT_SIGNED, raised, spare)

    # Memory.

    def slot(self, size: int, alignment: int, name: str) -> Value:
        slot = Value(ops.SLOT, self.word_type, [])
        slot.number = max(size, 1)
        slot.alignment = alignment
        slot.detail = name
        self.function.slots.append(slot)
        return slot

    def access(
        self, op: int, type: int, operands: list[Value], alignment: int, flags: int
    ) -> Value:
        """A load, a store or an atomic operation, in memory of this type."""
        is_store = op == ops.STORE or op == ops.ATOMIC_STORE
        value = self.add(op, VOID if is_store else max(type, I32), operands)
        value.memory_type = type
        value.alignment = alignment
        value.flags = flags
        return value

    def bulk(self, op: int, operands: list[Value], size: int, alignment: int, flags: int) -> None:
        """COPY_MEMORY or ZERO_MEMORY."""
        if size > 0:
            value = self.add(op, VOID, operands)
            value.number = size
            value.alignment = alignment
            value.flags = flags

    # Control.

    def enter(self, block: Block) -> None:
        """Go on in a block to which all the jumps have been made, but for that from here."""
        self.jump(block)
        if block.predecessors:
            self._lay_out(block)

    def enter_open(self, block: Block) -> None:
        """Go on in a block to which later code may jump."""
        self.jump(block)
        self._lay_out(block)

    def _lay_out(self, block: Block) -> None:
        self.function.blocks.append(block)
        self.block = block
        self.is_live = True

    def end(self, op: int, operands: list[Value], successors: list[Block]) -> Value:
        value = self.add(op, VOID, operands)
        if self.is_live:
            self.block.successors = successors
            for successor in successors:
                successor.predecessors.append(self.block)
            self.is_live = False
        return value

    def jump(self, block: Block) -> None:
        if self.is_live:
            self.end(ops.JUMP, [], [block])

    def branch(self, value: Value, yes: Block, no: Block, likelihood: int) -> None:
        if value.op == ops.CONSTANT or yes is no:
            self.jump(yes if value.number else no)
            return
        if _is_never_null(value):
            self.jump(yes)
            return
        if value.type != I32:
            value = self.with_number(ops.NOT_EQUAL, value, 0)
        self.end(ops.BRANCH, [value], [yes, no]).number = likelihood

    def switch(self, value: Value, cases: Cases, successors: list[Block]) -> None:
        if value.op != ops.CONSTANT and len(successors) > 1:
            self.end(ops.SWITCH, [value], successors).detail = cases
            return
        chosen = 0
        for number, target in enumerate(cases.targets):
            if cases.lows[number] <= value.number <= cases.highs[number]:
                chosen = target
        self.jump(successors[chosen])

    def bring(self, merge: Merge, value: Value) -> None:
        if self.is_live:
            merge.values.append(value)
            self.jump(merge.block)

    def merged(self, merge: Merge) -> Value:
        """Go on where the paths meet, with the value of the one that was taken."""
        self.enter(merge.block)
        if merge.type == VOID or not merge.values:
            return undefined(merge.type)
        if len(merge.values) == 1 or _are_one_constant(merge.values):
            return merge.values[0]
        return self.add(ops.PHI, merge.type, merge.values)
