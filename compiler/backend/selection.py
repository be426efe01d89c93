"""Instruction selection: the walk over a function, and the tools that a target's `select` uses.

Each block is walked backwards, and a value without effects is selected only if something has
asked for its register. So a target folds an operand into an instruction just by not asking for
it: it looks at the operand's own operands instead, where `is_near` or `can_fold_load` allows.
A block is selected after those that it dominates, so an operand from another may be folded too.

A value of a type that no register holds lies either in consecutive virtual registers, a word
in each and the lowest first, or (an F80) in a slot.
"""

from compiler.backend.convention import Convention, Layout, Piece
from compiler.backend.machine import (
    INDIRECT,
    NONE,
    Address,
    Instruction,
    Machine,
    MachineBlock,
    MachineFunction,
)
from compiler.backend.numbering import Numbering, add_backwards, users_first
from compiler.backend.routes import Router
from compiler.backend.tail_calls import TailCalls
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Block, Function, Symbol, Value
from compiler.ir.types import F80, SIZES, Signature
from compiler.options import CompileOptions


class GuardCode:
    """The texts of the stack protector's instructions. {m} is its slot, and {r} is free."""

    def __init__(self, setting: str, checking: str, branch: str, failing: str) -> None:
        self.setting = setting
        self.checking = checking
        self.branch = branch  # Taken if the check fails. {a} is the check's {r}.
        self.failing = failing


class Selector(Router):
    """One serves a whole module. A target supplies the first group of methods, and `copy_large`."""

    def __init__(self, machine: Machine, convention: Convention, options: CompileOptions) -> None:
        super().__init__(machine)
        self.convention = convention
        self.options = options
        self.layout = Layout()  # Of this function's own parameters and result.
        self.result_address = NONE
        self.following: Block | None = None
        # These are by `Value.index`, which is also the value's register.
        self.uses: list[int] = []
        self.wanted: list[bool] = []
        self.epochs: list[int] = []  # An epoch ends with each effect and each block.
        self.places: dict[int, Address] = {}  # What SLOTs and aggregate parameters point at; F80s.
        self.phi_inputs: dict[tuple[int, int], list[tuple[Value, Value]]] = {}  # By edge.
        self.is_selected: list[bool] = []  # By block. Only a loop's edge leads to one that is not.
        self.tail_calls = TailCalls(machine, convention, options)
        self.clobbers: dict[Symbol, int] = {}  # Of the static functions that are compiled.
        self.register_counts = [self.register_count(type) for type in range(len(SIZES))]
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

    def guard_code(self) -> GuardCode:
        raise NotImplementedError

    def clearing_code(self, registers: int, is_thorough: bool) -> list[str]:
        """Lines that zero a mask of registers. `is_thorough`: and those that none stands for."""
        raise NotImplementedError

    # The walk.

    def run(self, source: Function) -> MachineFunction:
        function = self.function = MachineFunction(source, self.labels)
        function.is_for_size = self.options.optimisation == "s"
        self.places, self.sequels = {}, {}
        self.is_selected = [False] * len(source.blocks)
        self.tail_calls.find(source)
        numbering = Numbering(function, self.register_counts, self.word_type)
        self.uses, self.epochs = numbering.uses, numbering.epochs
        self.phi_inputs = numbering.phi_inputs
        self.wanted = numbering.wanted
        if len(source.lifetimes) > 1 and "stack-reuse" not in self.options.turned_off:
            from compiler.backend.sharing import shared_places

            self.places = shared_places(function)
        self.position = source.position
        self.code = function.blocks[0].instructions
        self.scratches, self.spare_scratches = [], []
        self.enter()
        self.scratches = []  # Those of parameters last.
        for block in users_first(source.blocks):
            index = block.index + 1
            self.following = source.blocks[index] if index < len(source.blocks) else None
            self._select_block(block)
        self.connect_blocks()
        return function

    def _select_block(self, block: Block) -> None:
        self.block = block
        values = block.values
        self.block_epoch = self.epochs[values[0].index]
        code: list[Instruction] = []
        last = self.tail_calls.places.get(block.index, len(values) - 1)
        self.position = values[last].position
        self.epoch = self.epochs[values[last].index]
        self._select_end(values[last], code)
        ends, wanted = [len(code)], self.wanted
        for number in range(last - 1, -1, -1):
            value = values[number]
            if wanted[value.index] and value.op != ops.PHI:
                self.position = value.position
                self.epoch = self.epochs[value.index]
                self._select(value)
                ends.append(len(code))
        made = self.function.blocks[block.index]
        add_backwards(made, code, ends)
        self.add_end(made, code[: ends[0]])
        self.is_selected[block.index] = True

    def _select(self, value: Value) -> None:
        op = value.op
        if self.scratches:
            self.free_scratches()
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
                detour = self.detours[successor.index] = self.detour(blocks[successor.index])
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
            self.claim_labels()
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
        self.move_at_once(sources)
        for room, copy in rooms:
            self.copy(room, copy, 10, 2)
        for phi, operand in inputs:
            is_simple = phi.type != F80 and self.register_count(phi.type) == 1
            if is_simple and operand.op < ops.PARAMETER:
                self._materialise(operand, phi.index)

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
            self.places[-index] = Address(NONE, 0, self.function.new_slot(16, 16))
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


def symbol_of(value: Value) -> Symbol:
    symbol = value.symbol
    assert symbol is not None
    return symbol
