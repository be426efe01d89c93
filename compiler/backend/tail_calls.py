"""Which of the calls that the optimiser has flagged as last can be jumps on this target."""

from typing import final

from compiler.backend.convention import Convention, Layout, Placement, size_of
from compiler.backend.machine import NONE, Machine
from compiler.backend.names import binds_locally
from compiler.ir import ops
from compiler.ir.model import Function, Value
from compiler.ir.types import F80, Signature
from compiler.options import CompileOptions

MOST_VALUES_AFTER = 8  # Those that take a wide result apart and join it again.
# A function that realigns the stack would hand on the misaligned one.
BARRING = frozenset(("interrupt", "naked", "realigns"))


@final
class TailCalls:
    def __init__(self, machine: Machine, convention: Convention, options: CompileOptions) -> None:
        self.machine = machine
        self.convention = convention
        self.options = options
        self.own = Layout()
        self.calls: set[Value] = set()
        self.places: dict[int, int] = {}  # Of each in its block, by the block's place.
        self.overwritten: set[int] = set()  # The bytes of the function's own stack arguments.

    def find(self, function: Function) -> None:
        self.calls, self.places, self.overwritten = set(), {}, set()
        if self.options.optimisation == "0" or function.attributes & BARRING:
            return
        for index, block in enumerate(function.blocks):
            values = block.values
            if values[-1].op != ops.RETURN:
                continue
            place = len(values) - 2
            while place > max(len(values) - MOST_VALUES_AFTER, 0) and _only_copies(values[place]):
                place -= 1
            call = values[max(place, 0)]
            if call.op == ops.CALL and call.flags & ops.TAIL and self._take(function, call):
                self.calls.add(call)
                self.places[index] = place

    def _take(self, function: Function, call: Value) -> bool:
        signature, callee = call.detail, call.operands[0]
        assert isinstance(signature, Signature)
        symbol = callee.symbol if callee.op == ops.GLOBAL else None
        if symbol is not None and symbol.returns_twice:
            return False
        uses_plt = symbol is not None and not binds_locally(symbol, self.options.pic)
        if uses_plt and self.machine.got_register != NONE:  # The epilogue would overwrite that.
            return False
        self.own = self.convention.lay_out(function.signature)
        layout = self.convention.lay_out(signature)
        if not self._returns_alike(layout) or any(each.by_reference for each in layout.parameters):
            return False
        is_indirect = symbol is None or callee.number != 0
        if (
            is_indirect
            and layout.integer_count
            >= (self.machine.call_clobbers & self.machine.integer_mask).bit_count()
        ):
            return False
        return not layout.stack_size or self._take_stack(function, call, signature, layout)

    def _returns_alike(self, layout: Layout) -> bool:
        own = self.own
        if layout.result.by_reference or own.result.by_reference or layout.popped or own.popped:
            return False
        mine, theirs = ([each.register for each in one.result.pieces] for one in (own, layout))
        managed = self.machine.integer_mask | self.machine.float_mask
        return mine == theirs or (not mine and all(managed >> each & 1 for each in theirs))

    def _take_stack(
        self, function: Function, call: Value, signature: Signature, layout: Layout
    ) -> bool:
        """The callee's stack arguments go where the function's own were."""
        if layout.stack_size > self.own.stack_size or function.signature.is_variadic:
            return False
        for passed in function.signature.parameters + signature.parameters:
            if passed.shape is not None or passed.type == F80:
                return False
        if any(
            len(each.pieces) > 1 and each.pieces[-1].register == NONE for each in layout.parameters
        ):
            return False
        for number, placement in enumerate(layout.parameters):
            piece = placement.pieces[0]
            if piece.register == NONE and not self.is_in_place(
                call.operands[number + 1], placement
            ):
                size = max(size_of(signature.parameters[number]), 4)
                self.overwritten.update(range(piece.stack, piece.stack + size))
        return True

    def is_in_place(self, argument: Value, placement: Placement) -> bool:
        """Is it a parameter that goes on the stack just where it came?"""
        if argument.op != ops.PARAMETER or len(placement.pieces) != 1:
            return False
        piece, own = placement.pieces[0], self.own.parameters[argument.number]
        if piece.register != NONE or len(own.pieces) != 1 or own.by_reference:
            return False
        return own.pieces[0].register == NONE and own.pieces[0].stack == piece.stack


def _only_copies(value: Value) -> bool:
    return value.op in (ops.PART, ops.JOIN, ops.COPY)
