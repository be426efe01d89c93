"""Lowering statements, and so the body of a function."""

# Compiled by mypyc.

from typing import final

from compiler.ir import ops
from compiler.ir.builder import Builder, Merge, undefined
from compiler.ir.folding import signed
from compiler.ir.model import Block, Cases, Position, Value
from compiler.ir.types import I32, SIZES, VOID
from compiler.lower.expressions import ExpressionLowering
from compiler.lower.passing import Signatures, value_type
from compiler.options import CompileOptions
from compiler.sema import tree
from compiler.sema.tree import Entity, Expression, Extent, Function, Label, Statement
from compiler.sema.types import RECORD, RESTRICT
from compiler.tokens import Token


def block_of(label: Label | None) -> Block:
    assert label is not None
    block = label.block
    if not isinstance(block, Block):
        block = label.block = Block()
        block.symbol = label.symbol
    return block


@final
class FunctionLowering(ExpressionLowering):
    def __init__(self, code: Builder, options: CompileOptions, signatures: Signatures) -> None:
        super().__init__(code, options, signatures)
        self.has_positions = options.debug
        self.positions: dict[tuple[str, int], Position] = {}  # Those of the extent in hand.
        self.extent: Extent | None = None
        # Every computed goto leads through here, so that their edges do not multiply.
        self.dispatch = Merge(self.word_type)

    def run(self, function: Function) -> None:
        code = self.code
        if self.has_positions:
            self.extent = Extent(function, None, function.body.names or [])
        code.function.position = self.position_of(function.entity.token)
        self.locate(function.entity.token)
        for parameter in function.parameters:
            self._receive(parameter)
        entry = self.positions
        later: dict[tuple[str, int], Position] = {}
        for statement in function.body.body:
            # The prologue has a position of its own, and includes what parameters' types need.
            self.positions = entry if statement.token is function.entity.token else later
            self.statement(statement)
        self.positions = later
        if function.end is not None:
            self.locate(function.end)
        code.end(ops.RETURN, [], [])
        target = code.merged(self.dispatch)
        labels = [block_of(label) for label in function.addressed_labels]
        code.end(ops.JUMP_INDIRECT, [target], labels)
        code.finish()

    def _receive(self, entity: Entity) -> None:
        type, parameters = entity.type, self.code.function.parameters
        value = Value(ops.PARAMETER, value_type(type, self.word_type), [])
        value.number = len(parameters)
        if type.qualifiers & RESTRICT:
            value.flags = ops.RESTRICT
        parameters.append(value)
        if "naked" in self.code.function.attributes:  # Its assembly finds them in their registers.
            return
        assured = self.options.target.word if "realigns" in self.code.function.attributes else 16
        if type.kind != RECORD:
            operands = [self.variable(entity), value]
            self.code.access(ops.STORE, type.ir_type, operands, type.alignment, 0)
        elif type.alignment > min(type.plain.alignment, assured):  # More than its copy may have.
            operands = [self.variable(entity), value]
            self.code.bulk(ops.COPY_MEMORY, operands, type.size, min(type.plain.alignment, 4), 0)
        else:
            entity.slot = value
            self.note_room(value, entity)
            if self.options.optimisation == "0":  # So that a debugger finds it, however it came.
                word = self.options.target.word
                holder = entity.address_slot = self.code.slot(word, word, f"&{entity.name}")
                self.code.access(ops.STORE, self.word_type, [holder, value], word, 0)

    def position_of(self, token: Token) -> Position:
        place = token.place()
        key = (place.path, place.line)
        if key not in self.positions:
            self.positions[key] = Position(place.path, place.line, self.extent)
        return self.positions[key]

    def locate(self, token: Token) -> None:
        if self.has_positions:
            self.code.position = self.position_of(token)

    def statement(self, statement: Statement) -> None:
        form, code = statement.form, self.code
        if form == tree.BLOCK:
            self._block(statement)
            return
        if form == tree.LABEL:
            code.enter_open(block_of(statement.label))
            return
        self.locate(statement.token)
        rooms = len(self.busy_rooms)
        if form == tree.EVALUATE:
            self._evaluate(statement.expressions)
        elif form == tree.IF:
            self._if(statement)
        elif form == tree.RETURN:
            self._return(statement)
        elif form == tree.GOTO:
            self._evaluate(statement.cleanups)
            code.jump(block_of(statement.label))
        elif form == tree.LOOP:
            self._loop(statement)
        elif form == tree.SWITCH:
            self._switch(statement)
        elif form == tree.GOTO_ADDRESS:
            code.bring(self.dispatch, self.value(statement.expressions[0]))
        else:
            self._assembly(statement)
        self.release_rooms(rooms)

    def _assembly(self, statement: Statement) -> None:
        code, described = self.code, statement.assembly
        assert described is not None
        operands = [self.value(operand) for operand in statement.expressions]
        type, stored = VOID, []
        for place, operand in enumerate(described.operands):
            if operand.is_result:
                type, stored = operand.type, [operands[place]]
                operands[place] = undefined(type)
                if "+" in operand.constraint:
                    operands[place] = code.access(ops.LOAD, type, stored[:], SIZES[type], 0)
        assembly = code.add(ops.ASSEMBLY, type, operands)
        assembly.detail = described
        assembly.position = self.position_of(statement.token)  # For errors in it.
        if stored:
            code.access(ops.STORE, type, [*stored, assembly], SIZES[type], 0)

    def _block(self, block: Statement) -> None:
        outer, positions = self.extent, self.positions
        if outer is not None and block.names:
            self.extent, self.positions = Extent(outer.function, outer, block.names), {}
        for statement in block.body:
            self.statement(statement)
        self.extent, self.positions = outer, positions

    def _evaluate(self, expressions: list[Expression]) -> None:
        for expression in expressions:
            self.value(expression)

    def _if(self, statement: Statement) -> None:
        code, bodies, end = self.code, statement.body, Block()
        for index, condition in enumerate(statement.expressions):
            yes, no = Block(), Block() if index + 1 < len(bodies) else end
            if index:
                self.locate(condition.token)
            self.branch(condition, yes, no)
            code.enter(yes)
            self.statement(bodies[index])
            if no is not end:
                code.jump(end)
                code.enter(no)
        if len(bodies) > len(statement.expressions):
            self.statement(bodies[-1])
        code.enter(end)

    def _loop(self, loop: Statement) -> None:
        """The test is laid out last, so that each turn takes one jump."""
        code, body, test, condition = self.code, Block(), Block(), loop.expressions[0]
        is_endless = condition.form == tree.CONSTANT and condition.number != 0
        if not loop.is_tested_last and not is_endless:
            code.jump(test)
        code.enter_open(body)
        self.statement(loop.body[0])
        code.enter(block_of(loop.label))
        for step in loop.expressions[1:]:
            self.locate(step.token)
            self.value(step)
        code.enter(test)
        self.locate(condition.token)
        self.branch(condition, body, block_of(loop.end))
        code.enter(block_of(loop.end))

    def _switch(self, switch: Statement) -> None:
        value = self.value(switch.expressions[0])
        type = max(value.type, I32)
        numbers = {block_of(switch.label): 0}
        ranges: list[tuple[int, int, int]] = []
        for case in switch.cases or []:
            target = numbers.setdefault(block_of(case.label), len(numbers))
            low, high = signed(case.low, type), signed(case.high, type)
            if low > high:  # As signed numbers, the ends of an unsigned range may change places.
                least = signed(1 << (case.high.bit_length() - 1), type)
                ranges.append((low, ~least, target))
                low = least
            ranges.append((low, high, target))
        ranges.sort()
        cases = Cases([r[0] for r in ranges], [r[1] for r in ranges], [r[2] for r in ranges])
        self.code.switch(value, cases, list(numbers))
        self.statement(switch.body[0])
        self.code.enter(block_of(switch.end))

    def _return(self, statement: Statement) -> None:
        operands = [self.value(expression) for expression in statement.expressions]
        self._evaluate(statement.cleanups)
        self.locate(statement.token)
        self.code.end(ops.RETURN, operands, [])
