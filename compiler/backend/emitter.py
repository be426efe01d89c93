"""Making machine instructions: the part of a selector that knows nothing of the IR's values."""

from typing import Final

from compiler.backend.machine import (
    MOVE,
    NONE,
    Address,
    BackendError,
    Instruction,
    Labels,
    Machine,
    MachineFunction,
    Slot,
)
from compiler.ir.model import Position
from compiler.ir.types import I8, I32, SIZES

MOST_COPY_STEPS: Final = 8
MOST_SCRATCHES_TRIED: Final = 16


class Emitter:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.word = SIZES[machine.word_type]
        self.word_type = machine.word_type
        self.labels = Labels()
        self.constants: dict[bytes, str] = {}
        self.function: MachineFunction
        self.code: list[Instruction] = []
        self.scratches: list[Slot] = []
        self.spare_scratches: list[Slot] = []
        self.position: Position | None = None

    def temporary(self, type: int) -> int:
        return self.function.new_register(type)

    def scratch(self, size: int, alignment: int) -> Address:
        """Room that is needed only within the code of one value."""
        for slot in self.spare_scratches[:MOST_SCRATCHES_TRIED]:
            if size <= slot.size < 2 * size and slot.alignment >= alignment:
                self.spare_scratches.remove(slot)
                break
        else:
            slot = self.function.new_slot(size, max(alignment, 1))
        self.scratches.append(slot)
        return Address(NONE, 0, slot)

    def free_scratches(self) -> None:
        self.spare_scratches[:0] = self.scratches
        self.scratches = []

    def emit(
        self,
        text: str,
        type: int,
        result: int = NONE,
        first: int = NONE,
        second: int = NONE,
        immediate: str = "",
    ) -> Instruction:
        instruction = Instruction(text, type, result, first, second)
        instruction.immediate = immediate
        instruction.position = self.position
        self.code.append(instruction)
        return instruction

    def access(
        self, text: str, type: int, result: int, address: Address, first: int = NONE
    ) -> Instruction:
        instruction = self.emit(text, type, result, first)
        instruction.address = address
        instruction.base = address.base
        instruction.index = address.index
        return instruction

    def detach(self, count: int) -> list[Instruction]:
        """Take back the last instructions, to emit them later."""
        start = len(self.code) - count
        taken = self.code[start:]
        del self.code[start:]
        return taken

    def move(self, to: int, source: int, type: int) -> Instruction:
        instruction = self.emit(self.machine.moves[type], type, to, source)
        instruction.kind = MOVE
        return instruction

    def load(self, type: int, result: int, address: Address) -> None:
        self.access(self.machine.loads[type], max(type, I32), result, address)

    def store(self, type: int, address: Address, register: int) -> None:
        if type == I8:
            register = self.as_byte(register)
        self.access(self.machine.stores[type], type, NONE, address, register)

    def as_byte(self, register: int) -> int:
        """The same value in a register whose lowest byte has a name."""
        if not self.machine.byte_registers:
            return register
        limited = self.byte_temporary()
        self.move(limited, register, I32)
        return limited

    def byte_temporary(self) -> int:
        register = self.temporary(I32)
        if self.machine.byte_registers:
            self.function.limits[register] = self.machine.byte_registers
        return register

    def store_words(self, address: Address, first: int, size: int) -> None:
        for offset in range(0, size, self.word):
            self.store(self.word_type, address.plus(offset), first + offset // self.word)

    def address_in_register(self, address: Address) -> int:
        result = self.temporary(self.word_type)
        self.access(self.machine.load_address, self.word_type, result, address)
        return result

    def copy(self, to: Address, source: Address, size: int, alignment: int) -> None:
        if size > MOST_COPY_STEPS * max(self.machine.copy_types):
            self.copy_large(to, source, size)
            return
        for offset, type in self.copy_steps(size, alignment):
            register = self.temporary(max(type, I32))
            self.load(type, register, source.plus(offset))
            self.store(type, to.plus(offset), register)

    def copy_steps(self, size: int, alignment: int) -> list[tuple[int, int]]:
        """The offset and type of each access that it takes to cover so many bytes."""
        types = self.machine.copy_types
        step = max(types) if self.machine.allows_misalignment else min(max(types), alignment)
        steps, offset = [], 0
        while offset < size:
            while step > size - offset:
                step //= 2
            steps.append((offset, types[step]))
            offset += step
        return steps

    def copy_large(self, to: Address, source: Address, size: int) -> None:
        """It may be a call only if the convention passes nothing large on the stack."""
        raise NotImplementedError

    def new_label(self) -> str:
        return self.labels.new()

    def constant_label(self, bits: int, size: int) -> str:
        """The label of a read-only copy of a number."""
        data = (bits & ((1 << 8 * size) - 1)).to_bytes(size, "little")
        if data not in self.constants:
            self.constants[data] = f".LK{len(self.constants)}"
        return self.constants[data]

    def error(self, message: str) -> BackendError:
        return BackendError(message, self.position)
