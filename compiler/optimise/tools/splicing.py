"""Putting copies of functions in the place of calls to them."""

from typing import Final

from compiler.ir import ops
from compiler.ir.builder import undefined
from compiler.ir.cloning import Cloner, copy_of
from compiler.ir.edges import make_jump
from compiler.ir.model import PASSING, Block, Function, Local, Position, Value, add_local
from compiler.ir.reachability import remove_unreachable_blocks
from compiler.ir.types import VOID, Shape

SMALLEST_SHARED: Final = 128  # A smaller slot may yet be split, which sharing would hinder.


class Splicer:
    def __init__(
        self, function: Function, callees: dict[Value, Function], word_type: int, is_outermost: bool
    ) -> None:
        self.is_outermost = is_outermost  # No call lies in the copy of another callee.
        self.function = function
        self.callees = callees  # By call.
        self.word_type = word_type
        self.shared: dict[Value, Value] = {}  # Two copies of one callee never run at once.
        self.blocks: list[Block] = []
        self.revealed: set[Value] = set()  # Calls through a parameter, whose callee is now known.

    def run(self, homes: set[Block]) -> None:
        """`homes` are the blocks that hold the calls."""
        ends: dict[Block, Block] = {}
        for block in self.function.blocks:
            self.blocks.append(block)
            if block in homes:
                ends[block] = self._rebuild(block)
        for block in self.function.blocks:
            block.predecessors = [ends.get(each, each) for each in block.predecessors]
        self.function.blocks = self.blocks
        self.function.apply_replacements()
        remove_unreachable_blocks(self.function)

    def _rebuild(self, block: Block) -> Block:
        """Gives the block that now has this one's end."""
        values, successors = block.values, block.successors
        block.values = []
        for value in values:
            if value in self.callees:
                block = self._splice(block, value)
            else:
                block.values.append(value)
        block.successors = successors
        return block

    def _splice(self, block: Block, call: Value) -> Block:
        callee, cloner = self.callees[call], Cloner()
        self.function.attributes |= callee.attributes & {"stack_protect"}
        for slot in callee.slots:
            copy = cloner.values[slot] = self._slot_like(slot)
            if self.is_outermost and slot in callee.lifetimes:
                self.function.lifetimes[copy] = (callee.symbol, *callee.lifetimes[slot])
        for place, parameter in enumerate(callee.parameters):
            argument, shape = call.operands[place + 1], callee.signature.parameters[place].shape
            if shape is not None:
                slot = Value(ops.SLOT, self.word_type, [])
                slot.number, slot.alignment = max(shape.size, 1), shape.alignment
                self.function.slots.append(slot)
                block.values += _copying(slot, argument, shape, call)
                argument = slot
            cloner.values[parameter] = argument
        body = cloner.copy_blocks(callee.blocks)
        if call.position is not None and call.position.scope is not None:
            _note_call(callee, cloner, body, call.position)
        if any(each.symbol and each.symbol.is_function for each in call.operands[1:]):
            self.revealed.update(
                copy
                for old, copy in cloner.values.items()
                if old.op == ops.CALL and old.operands[0].op == ops.PARAMETER
            )
        block.values.append(make_jump(call))
        block.successors = [body[0]]
        body[0].predecessors.append(block)
        self.blocks += body
        self.blocks.append(_gather_returns(body, call, callee.signature.result.shape))
        return self.blocks[-1]

    def _slot_like(self, slot: Value) -> Value:
        if slot not in self.shared or slot.number < SMALLEST_SHARED:
            self.shared[slot] = copy_of(slot, [])
            self.shared[slot].locals = None
            self.function.slots.append(self.shared[slot])
        return self.shared[slot]


def _note_call(callee: Function, cloner: Cloner, body: list[Block], call: Position) -> None:
    """Give the copied values positions and variables that say where they were inlined."""
    site = Position(call.path, call.line, call.scope, call.call)
    moved: dict[Position | None, Position] = {None: site}

    def inlined(old: Position | None) -> Position:
        if old is not None and old not in moved:
            moved[old] = Position(old.path, old.line, old.scope, inlined(old.call))
        return moved[old]

    for block in body:
        for value in block.values:
            value.position = inlined(value.position)
            if value.locals is not None:
                value.locals = [Local(x.variable, inlined(x.call), x.role) for x in value.locals]
    for old in callee.slots + callee.parameters:
        for local in old.locals or []:
            if local.role != PASSING:
                add_local(
                    cloner.values[old], Local(local.variable, inlined(local.call), local.role)
                )


def _gather_returns(body: list[Block], call: Value, shape: Shape | None) -> Block:
    after = Block()
    results: list[Value] = []
    for block in body:
        end = block.values[-1]
        if end.op == ops.RETURN:
            block.values.pop()
            if shape is not None and end.operands:
                block.values += _copying(call.operands[-1], end.operands[0], shape, end)
            results.append(end.operands[0] if end.operands else undefined(call.type))
            block.values.append(make_jump(end))
            block.successors = [after]
            after.predecessors.append(block)
    if call.type != VOID and len(results) > 1:
        call.replacement = Value(ops.PHI, call.type, results)
        call.replacement.position = call.position
        after.values.append(call.replacement)
    elif call.type != VOID:
        call.replacement = results[0] if results else undefined(call.type)
    return after


def _copying(to: Value, source: Value, shape: Shape, like: Value) -> list[Value]:
    copy = Value(ops.COPY_MEMORY, VOID, [to, source])
    copy.number, copy.alignment, copy.position = shape.size, shape.alignment, like.position
    return [copy] if shape.size else []
