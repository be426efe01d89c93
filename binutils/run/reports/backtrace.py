"""The calls that led to an instruction: by call frame information, or else by frame pointers."""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Final

from binutils.dwarf.unwinding import Row, Unwinder
from binutils.run.linux.errors import Failure
from binutils.run.machines import I386, X86_64
from binutils.run.memory import EXECUTE
from binutils.run.reports.code import Code

if TYPE_CHECKING:
    from binutils.run.process import Process

MAX_FRAMES: Final = 1000
_LARGEST_FRAME: Final = 1 << 20
# DWARF's numbers for the stack pointer, the frame pointer and the return address.
_NUMBERS: Final = {X86_64: (7, 6, 16), I386: (4, 5, 8)}
_RISCV_NUMBERS: Final = 2, 8, 1


def callers(process: "Process", code: Code, pc: int) -> list[int]:
    """Return addresses, from the innermost as far as `main`."""
    walk = _Walk(process, code)
    found: list[int] = []
    with suppress(Failure, KeyError, ValueError):
        while len(found) < MAX_FRAMES:
            label = code.label(pc - bool(found))
            if (label and label.name == "main") or not (pc := walk.step(pc, not found)):
                break
            found.append(pc)
    return found


class _Walk:
    def __init__(self, process: "Process", code: Code) -> None:
        cpu = process.cpu
        self._process = process
        self._code = code
        self._sp, self._fp, self._ra = _NUMBERS.get(process.machine, _RISCV_NUMBERS)
        self._registers = {self._sp: cpu.sp, self._fp: cpu.get(cpu.frame_register)}
        if process.machine.is_riscv:
            self._registers[self._ra] = cpu.named_register("ra")
        self._unwinder = cache(Unwinder)
        self._described = cache(self._describe)

    def step(self, pc: int, is_innermost: bool) -> int:
        """Go to the caller's frame, and return its pc; 0 if there is none."""
        registers, memory = self._registers, self._process.memory
        if not is_innermost:
            del registers[self._ra]
        row = self._described(pc if is_innermost else pc - 1) or self._guess(pc, is_innermost)
        frame = registers[row.register] + row.offset
        if frame < registers[self._sp] + (not is_innermost):
            return 0
        for number in {self._fp, self._ra} & row.saved.keys():
            if (offset := row.saved[number]) is None:
                registers.pop(number, None)
            else:
                (registers[number],) = memory.read_words(frame + offset, 1)
        registers[self._sp] = frame
        return registers[self._ra] if self._follows_call(registers[self._ra]) else 0

    def _describe(self, address: int) -> Row | None:
        module = self._process.modules.at(address)
        return self._unwinder(module.elf).row_at(address - module.bias) if module else None

    def _guess(self, pc: int, is_innermost: bool) -> Row:
        machine, row = self._process.machine, Row()
        word = machine.word
        row.register, row.offset = self._fp, 0 if machine.is_riscv else 2 * word
        row.saved = {self._ra: -word, self._fp: -2 * word}
        if not is_innermost:
            return row
        # A function that has made no frame still has the address where the call put it.
        address = self._registers[self._ra] if machine.is_riscv else self._word_at(self._sp, 0)
        label = self._code.label(pc)
        if not self._follows_call(address) or (label and label.start < address <= label.end):
            return row
        top = self._word_at(self._fp, -word)
        if not machine.is_riscv:
            row.register, row.offset, row.saved = self._sp, word, {self._ra: -word}
        elif 0 < top - self._registers[self._fp] < _LARGEST_FRAME:
            row.saved = {self._fp: -word}  # A leaf keeps only the frame pointer.
        elif top != address:
            row.register, row.saved = self._sp, {}
        return row

    def _word_at(self, register: int, offset: int) -> int:
        memory = self._process.memory
        data = memory.read_some(self._registers[register] + offset, memory.machine.word)
        return int.from_bytes(data, "little")

    def _follows_call(self, address: int) -> bool:
        if not self._process.memory.allows(address - 2, 2, EXECUTE):
            return False
        for size in (4, 2) if self._process.machine.is_riscv else (5, 2, 3, 6, 7, 4):
            instruction = self._code.instruction(address - size)
            if instruction and instruction.flow == "call" and len(instruction.raw) == size:
                return True
        return False
