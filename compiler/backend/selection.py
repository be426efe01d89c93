"""Instruction selection: the walk over a function, and the tools that a target's `select` uses.

Each block is walked backwards, and a value without effects is selected only if something has
asked for its register. So a target folds an operand into an instruction just by not asking for
it: it looks at the operand's own operands instead, where `is_near` or `can_fold_load` allows.
A block is selected after those that it dominates, so an operand from another may be folded too.

A value of a type that no register holds lies either in consecutive virtual registers, a word
in each and the lowest first, or (an F80) in a slot.
"""

from typing import Final

from compiler.backend.convention import Convention, Layout, Piece
from compiler.backend.emitter import Emitter
from compiler.backend.flow import aim, connect, make_detour, make_jump
from compiler.backend.machine import (
    BRANCH,
    FIRST_VIRTUAL,
    INDIRECT,
    JUMP,
    NONE,
    PHI_MOVE,
    Address,
    Instruction,
    Machine,
    MachineBlock,
    MachineFunction,
)
from compiler.backend.names import name_of
from compiler.backend.tail_calls import TailCalls
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Block, Cases, Function, Symbol, Value
from compiler.ir.types import F80, I32, SIZES, Signature
from compiler.options import CompileOptions

SIZE_EXPONENT: Final = 0.1


def has_effect(value: Value) -> bool:
    return value.op > ops.LOAD or (value.op == ops.LOAD and value.flags & ops.VOLATILE != 0)


def users_first(blocks: list[Block]) -> list[Block]:
    """Each block comes before those that dominate it. Their `index` must be their place."""
    order: list[Block] = []
    tried = [0] * len(blocks)  # Of each one's successors, plus one once it is seen.
    tried[0] = 1
    path = blocks[:1]
    while path:
        block = path[-1]
        if tried[block.index] > len(block.successors):
            order.append(path.pop())
            continue
        successor = block.successors[tried[block.index] - 1]
        tried[block.index] += 1
        if not tried[successor.index]:
            tried[successor.index] = 1
            path.append(successor)
    return [block for block in blocks if not tried[block.index]] + order


class Selector(Emitter):
    """One serves a whole module. A target supplies the first group of methods, and `copy_large`."""

    def __init__(self, machine: Machine, convention: Convention, options: CompileOptions) -> None:
        super().__init__(machine)
        self.convention = convention
        self.options = options
        self.layout = Layout()  # Of this function's own parameters and result.
        self.result_address = NONE
        self.block = Block()
        self.following: Block | None = None
        # These are by `Value.index`, which is also the value's register.
        self.uses: list[int] = []
        self.wanted: list[bool] = []
        self.epochs: list[int] = []  # An epoch ends with each effect and each block.
        self.places: dict[int, Address] = {}  # What SLOTs and aggregate parameters point at; F80s.
        self.phi_inputs: dict[tuple[int, int], list[tuple[Value, Value]]] = {}  # By edge.
        self.detours: dict[int, MachineBlock] = {}  # Where this block's jumps to each really go.
        self.labelled: dict[str, MachineBlock] = {}
        self.table: list[MachineBlock] = []
        self.is_selected: list[bool] = []  # By block. Only a loop's edge leads to one that is not.
        self.sequels: dict[int, list[MachineBlock]] = {}  # What comes after a block's first jumps.
        self.tail_calls = TailCalls(machine, convention, options)
        self.clobbers: dict[Symbol, int] = {}  # Of the static functions that are compiled.
        self.epoch = 0
        self.block_epoch = 0

    # What a target supplies.

    def enter(self) -> None:
        """Make the code that starts a function, by way of `calls.receive_parameters`."""
        raise NotImplementedError

    def select(self, value: Value) -> None:
        """Put the result in register `value.index`. PHI, JUMP, COPY, JOIN and PART are done."""
        raise NotImplementedError

    def materialise(self, value: Value, result: int) -> None:
        """Put a CONSTANT or a GLOBAL in a register."""
        raise NotImplementedError

    def address(self, value: Value) -> Address:
        """A pointer as an operand. A target folds more."""
        place = self.place(value)
        return Address(self.register(value)) if place is None else place

    def call(self, callee: Value, signature: Signature, layout: Layout) -> list[Instruction]:
        """Prepare a call. What is returned is emitted once the arguments are in their places,
        and ends with the call itself; see `detach`. Its kind and masks are filled in."""
        raise NotImplementedError

    def push_arguments(self, call: Value, signature: Signature, layout: Layout) -> bool:
        """Put all of a call's arguments on the stack in the target's own way, or decline."""
        return False

    def fetch(self, piece: Piece, address: Address) -> None:
        """Load a piece into its register. This and the next may know of other registers."""
        self.load(piece.type, piece.register, address)

    def deposit(self, piece: Piece, address: Address) -> None:
        self.store(piece.type, address, piece.register)

    def realign_stack(self, size: int, alignment: int) -> Instruction:
        """Make aligned room for stack arguments. Gives the instruction that undoes it."""
        raise self.error(f"an argument aligned to {alignment} bytes is not supported")

    # The walk.

    def run(self, source: Function) -> MachineFunction:
        function = self.function = MachineFunction(source, self.labels)
        function.is_for_size = self.options.optimisation == "s"
        self.places, self.sequels = {}, {}
        self.is_selected = [False] * len(source.blocks)
        self.tail_calls.find(source)
        self._number(source)
        self.position = source.position
        self.code = function.blocks[0].instructions
        self.enter()
        for block in users_first(source.blocks):
            index = block.index + 1
            self.following = source.blocks[index] if index < len(source.blocks) else None
            self._select_block(block)
        if self.sequels:
            later = {each.index for sequel in self.sequels.values() for each in sequel}
            firsts = [each for each in function.blocks if each.index not in later]
            function.blocks = [
                each for first in firsts for each in [first, *self.sequels.get(first.index, ())]
            ]
        connect(function)
        return function

    def _number(self, source: Function) -> None:
        function = self.function
        self.epochs = [-1] * FIRST_VIRTUAL
        for value in source.slots + source.parameters:
            self._add(value, -1)
        epoch = 0
        for block in source.blocks:
            block.index = len(function.blocks)
            made = function.new_block(self._weight(block))
            if block.symbol is not None:
                made.symbol = name_of(block.symbol)
            for value in block.values:
                self._add(value, epoch)
                if has_effect(value):
                    epoch += 1
                    if value.op <= ops.FENCE and (
                        value.op > ops.STORE or value.flags & ops.VOLATILE
                    ):
                        function.has_volatile = True
        uses = self.uses = [0] * len(function.types)
        self.wanted = [False] * len(function.types)
        for block in source.blocks:
            for value in block.values:
                for operand in value.operands:
                    if operand.op >= ops.PARAMETER:
                        uses[operand.index] += 1
        self._pair_phis(source)

    def _weight(self, block: Block) -> float:
        """For size, an instruction costs much the same however often it runs."""
        return (
            float(block.frequency**SIZE_EXPONENT) if self.function.is_for_size else block.frequency
        )

    def _add(self, value: Value, epoch: int) -> None:
        types = self.function.types
        value.index = len(types)
        count = self.register_count(value.type)
        for _ in range(count):
            types.append(value.type if count == 1 else self.word_type)
            self.epochs.append(epoch)

    def _pair_phis(self, source: Function) -> None:
        self.phi_inputs = {}
        for block in source.blocks:
            for phi in block.values:
                if phi.op != ops.PHI:
                    break
                if self.uses[phi.index]:
                    for number, before in enumerate(block.predecessors):
                        pairs = self.phi_inputs.setdefault((before.index, block.index), [])
                        pairs.append((phi, phi.operands[number]))

    def _select_block(self, block: Block) -> None:
        self.block = block
        values = block.values
        self.block_epoch = self.epochs[values[0].index]
        code: list[Instruction] = []
        last = self.tail_calls.places.get(block.index, len(values) - 1)
        self.position = values[last].position
        self.epoch = self.epochs[values[last].index]
        self._select_end(values[last], code)
        ends = [0, len(code)]
        for number in range(last - 1, -1, -1):
            value = values[number]
            if (self.wanted[value.index] and value.op != ops.PHI) or has_effect(value):
                self.position = value.position
                self.epoch = self.epochs[value.index]
                self._select(value)
                ends.append(len(code))
        made = self.function.blocks[block.index]
        instructions = made.instructions
        for number in range(len(ends) - 1, 1, -1):
            for index in range(ends[number - 1], ends[number]):
                instructions.append(code[index])
        self._add_end(made, code[: ends[1]])
        self.is_selected[block.index] = True

    def _select(self, value: Value) -> None:
        op = value.op
        if op == ops.COPY:  # Only an F80's is asked for.
            self.copy(self.room(value.index), self.memory(value.operands[0]), 10, 2)
        elif op == ops.JOIN:
            for number, operand in enumerate(value.operands):
                self.put(value.index + number, operand)
        else:
            self.select(value)

    # Edges.

    def _select_end(self, end: Value, code: list[Instruction]) -> None:
        block, blocks = self.block, self.function.blocks
        self.detours, self.labelled, self.table = {}, {}, []
        for successor in block.successors:
            inputs = self.phi_inputs.get((block.index, successor.index))
            self.code = code
            if inputs and end.op == ops.JUMP:
                self._copy_to_phis(inputs)
            elif inputs:
                detour = self.detours[successor.index] = self._detour(blocks[successor.index])
                inputs = self._set_early(inputs, successor, detour)
                self.code = []
                self._copy_to_phis(inputs)
                detour.instructions[:0] = self.code
        self.code = code
        if end.op == ops.JUMP:
            self.jump(block.successors[0])
        elif end.op != ops.UNREACHABLE:
            self.select(end)
        if end.op == ops.JUMP_INDIRECT:
            self._claim_labels()
        if self.table:
            code[-1].kind = INDIRECT

    def _set_early(
        self, inputs: list[tuple[Value, Value]], successor: Block, detour: MachineBlock
    ) -> list[tuple[Value, Value]]:
        """A constant set before the branch may spare its edge a block. Gives the other inputs."""
        function = self.function
        if self.block.values[-1].op != ops.BRANCH or not self.is_selected[successor.index]:
            return inputs
        is_rare = detour.frequency < function.blocks[self.block.index].frequency * 0.3
        early = [each for each in inputs if each[1].op < ops.PARAMETER]
        if len(early) != 1 or (is_rare and not function.is_for_size):
            return inputs
        self._copy_to_phis(early)
        return [each for each in inputs if each[1].op >= ops.PARAMETER]

    def _claim_labels(self) -> None:
        """A label whose address is taken moves to the code for its edge. There is one such jump."""
        for successor in self.block.successors:
            made, entry = self.function.blocks[successor.index], self._entry(successor, False)
            assert made.symbol, "a function has one indirect jump at most"
            if entry is not made:
                entry.symbol, made.symbol = made.symbol, ""
            self.table.append(entry)

    def _detour(self, target: MachineBlock) -> MachineBlock:
        source = self.function.blocks[self.block.index]
        detour = make_detour(self.function, self.machine, source, target)
        successors = self.block.successors
        share = source.frequency / len(successors)
        if len(successors) == 2:
            is_first = self.function.blocks[successors[0].index] is target
            other = successors[1] if is_first else successors[0]
            if len(other.predecessors) == 1:
                share = max(source.frequency - other.frequency, source.frequency / 1000)
            elif target.index <= source.index:
                share = source.frequency * 0.9
        if not self.function.is_for_size:
            detour.frequency = min(share, target.frequency)
        return detour

    def _entry(self, block: Block, is_shared: bool) -> MachineBlock:
        """What a table holds for a block: one that nothing else leads to."""
        target = self.detours.get(block.index) or self.function.blocks[block.index]
        if is_shared or (len(block.predecessors) > 1 and not target.is_detour):
            return self._detour(target)
        return target

    def _add_end(self, made: MachineBlock, code: list[Instruction]) -> None:
        """Mark the jumps. What follows a BRANCH, other than more jumps, starts another block."""
        first, has_branched = made, False
        for each in code:
            target = self.labelled.get(each.immediate) if each.kind != INDIRECT else None
            if has_branched and (target is None or each.first != NONE or "\n" in each.text):
                sequel = self.function.new_block(made.frequency)
                self.sequels.setdefault(first.index, []).append(sequel)
                made.instructions.append(make_jump(self.machine, sequel))
                made = sequel
            has_branched = target is not None
            if target is not None:
                each.kind = JUMP if each.text == self.machine.jump else BRANCH
                aim(each, target)
            made.instructions.append(each)
        made.table = self.table

    def _copy_to_phis(self, inputs: list[tuple[Value, Value]]) -> None:
        """As if all at once."""
        sources: dict[int, int] = {}  # By the register to be written.
        rooms = []
        for phi, operand in inputs:
            count = self.register_count(phi.type)
            if phi.type == F80:
                rooms.append((self.room(phi.index), self.scratch(16, 16)))
                self.copy(rooms[-1][1], self.memory(operand), 10, 2)
            elif operand.op >= ops.PARAMETER or count > 1:
                first = self.register(operand)
                for number in range(count if first != phi.index else 0):
                    sources[phi.index + number] = first + number
        self._move_at_once(sources)
        for room, copy in rooms:
            self.copy(room, copy, 10, 2)
        for phi, operand in inputs:
            is_simple = phi.type != F80 and self.register_count(phi.type) == 1
            if is_simple and operand.op < ops.PARAMETER:
                self._materialise(operand, phi.index)

    def _move_at_once(self, sources: dict[int, int]) -> None:
        types = self.function.types
        readers: dict[int, int] = {}
        for source in sources.values():
            readers[source] = readers.get(source, 0) + 1
        for to in [each for each in sources if each not in readers]:
            while to in sources and not readers.get(to):
                source = sources.pop(to)
                self.move(to, source, types[to]).kind = PHI_MOVE
                readers[source] -= 1
                to = source
        for start in list(sources):  # Only cycles are left.
            if start in sources:
                to, kept = start, self.temporary(types[start])
                self.move(kept, start, types[start])
                while to in sources:
                    source = sources.pop(to)
                    self.move(to, kept if source == start else source, types[to]).kind = PHI_MOVE
                    to = source

    # Operands.

    def register_count(self, type: int) -> int:
        if SIZES[type] <= self.word or type == F80 or type in self.machine.moves:
            return 1
        return SIZES[type] // self.word

    def register(self, value: Value) -> int:
        """The register that holds a value, or the first of them. It must not be written."""
        op = value.op
        if op == ops.PART:
            return self.register(value.operands[0]) + value.number
        if op == ops.COPY or (op == ops.TRUNCATE and self._is_in_register(value.operands[0])):
            return self.register(value.operands[0])
        if op > ops.PARAMETER or (value.op == ops.PARAMETER and not self.place(value)):
            self.wanted[value.index] = True
            return value.index
        count = self.register_count(value.type)
        if count > 1:
            return self._split_constant(value, count)
        result = self.temporary(value.type)
        self._materialise(value, result)
        return result

    def _is_in_register(self, value: Value) -> bool:
        """Will it be anyway, so that its low part needs no instruction?"""
        return value.op >= ops.PARAMETER and (value.op != ops.LOAD or self.uses[value.index] > 1)

    def _split_constant(self, value: Value, count: int) -> int:
        registers = [self.temporary(self.word_type) for _ in range(count)]
        for number, register in enumerate(registers):
            self.put_number(register, value.number >> (8 * self.word * number), self.word_type)
        return registers[0]

    def _materialise(self, value: Value, result: int) -> None:
        place = self.place(value)
        if place is not None:
            self.access(self.machine.load_address, self.word_type, result, place)
        elif value.op == ops.UNDEFINED:
            self.put_number(result, 0, value.type)
        else:
            self.materialise(value, result)

    def put(self, result: int, value: Value) -> None:
        """Get a value into a certain virtual register."""
        if value.op < ops.PARAMETER:
            self._materialise(value, result)
        else:
            self.move(result, self.register(value), self.function.types[result])

    def put_number(self, result: int, number: int, type: int) -> None:
        self.materialise(constant(type, number), result)

    def place(self, value: Value) -> Address | None:
        """What a pointer points at, if that is a fixed part of the frame."""
        if value.op != ops.SLOT and value.op != ops.PARAMETER:
            return None
        place = self.places.get(value.index)
        if place is None and value.op == ops.SLOT:
            slot = self.function.new_slot(value.number, max(value.alignment, 1))
            slot.name = value.detail if isinstance(value.detail, str) else ""
            place = self.places[value.index] = Address(NONE, 0, slot)
        return place

    def room(self, index: int) -> Address:
        """The slot of the F80 value with this index."""
        if -index not in self.places:
            self.places[-index] = self.scratch(16, 16)
        return self.places[-index]

    def memory(self, value: Value) -> Address:
        """Where a scalar can be read from memory; it is put there if need be."""
        if self.can_fold_load(value):
            return self.address(value.operands[0])
        if value.type == F80 and value.op >= ops.PARAMETER:
            self.wanted[value.index] = True
            return self.room(value.index)
        room = self.scratch(16, 16) if SIZES[value.type] > 8 else self.scratch(8, 8)
        if value.type != F80:  # A target that has them keeps its own F80 constants.
            self.store_value(room, value)
        return room

    def is_near(self, value: Value) -> bool:
        """Is it computed in this block, so that its operands may be used instead?"""
        return (
            value.op > ops.PARAMETER and self.block_epoch <= self.epochs[value.index] <= self.epoch
        )

    def is_only_use(self, value: Value) -> bool:
        return self.is_near(value) and self.uses[value.index] == 1

    def can_fold_load(self, value: Value) -> bool:
        """Is it a whole load that only this needs, of memory that has not changed since?"""
        return value.memory_type == value.type and self.can_fold_narrow(value)

    def can_fold_narrow(self, value: Value) -> bool:
        """The same, but it may extend what it loads."""
        return (
            value.op == ops.LOAD
            and self.epochs[value.index] == self.epoch
            and self.uses[value.index] == 1
        )

    def store_value(self, address: Address, value: Value) -> None:
        if value.type == F80:
            self.copy(address, self.memory(value), 10, 2)
        elif self.register_count(value.type) > 1:
            self.store_words(address, self.register(value), SIZES[value.type])
        else:
            self.store(value.type, address, self.register(value))

    # Control.

    def label(self, block: Block) -> str:
        """For the `immediate` of a jump to one of this block's successors."""
        made = self.detours.get(block.index) or self.function.blocks[block.index]
        self.labelled[made.label] = made
        return made.label

    def jump(self, block: Block) -> None:
        self.emit(self.machine.jump, I32, NONE, NONE, NONE, self.label(block))

    def jump_table(self, cases: Cases) -> tuple[str, int, int]:
        """The table's label, the value of its first entry, and how many entries it has.

        The last instruction of the SWITCH jumps by it, and does not also check the range.
        """
        successors = self.block.successors
        targets = [self._entry(block, block is successors[0]) for block in successors]
        low = cases.lows[0]
        entries = self.table = [targets[0]] * (cases.highs[-1] - low + 1)
        for number, target in enumerate(cases.targets):
            for case in range(cases.lows[number], cases.highs[number] + 1):
                entries[case - low] = targets[target]
        label = self.new_label()
        self.function.tables.append((label, entries))
        return label, low, len(entries)


def symbol_of(value: Value) -> Symbol:
    symbol = value.symbol
    assert symbol is not None
    return symbol
