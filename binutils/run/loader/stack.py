"""The stack that Linux gives a new process: arguments, environment and auxiliary vector."""

import os
from typing import TYPE_CHECKING, Final

from binutils.elf import constants as c
from binutils.run.linux.errors import Failure
from binutils.run.linux.files import USER
from binutils.run.linux.process_calls import TICKS_A_SECOND
from binutils.run.loader.modules import Module
from binutils.run.machines import PAGE, round_up
from binutils.run.memory import EXECUTE, READ, STACK, WRITE
from binutils.run.settings import LoadError
from binutils.text import encode

if TYPE_CHECKING:
    from binutils.run.process import Process

STACK_GAP: Final = 16 << 20  # Nothing else is put this close below the stack.
_AT_PHDR, _AT_PHENT, _AT_PHNUM, _AT_PAGESZ, _AT_BASE, _AT_FLAGS, _AT_ENTRY = range(3, 10)
_AT_IDS: Final = range(11, 15)
_AT_PLATFORM, _AT_HWCAP, _AT_CLKTCK, _AT_SECURE, _AT_RANDOM, _AT_EXECFN = 15, 16, 17, 23, 25, 31
_RISCV_ABILITIES: Final = sum(1 << ord(letter) - ord("a") for letter in "imafdc")
_X86_ABILITIES: Final = 0x0780_8111  # FPU, TSC, CMPXCHG8B, CMOV, MMX, FXSR, SSE and SSE2.


def map_stack(process: "Process", program: Module) -> int:
    """Return its top."""
    memory, size = process.memory, round_up(process.settings.stack)
    note = program.elf.segment_of_type(c.PT_GNU_STACK)
    is_executable = note.flags & c.PF_X if note else process.machine.elf_machine == c.EM_386
    try:
        start = memory.find_room(STACK_GAP + size + PAGE) + STACK_GAP
        memory.map(start, start + size, READ | WRITE | (EXECUTE if is_executable else 0), STACK)
    except Failure:
        limit = f"the limit of {memory.limit:,} bytes"
        raise LoadError(
            f"{program.path}: with a stack of {size:,} bytes it passes {limit}"
        ) from None
    memory.ceiling = start - STACK_GAP
    return start + size


def fill_stack(process: "Process", top: int, program: Module, interpreter_base: int) -> int:
    """Return the stack pointer."""
    memory, settings, header = process.memory, process.settings, program.elf.header
    lowest = top - settings.stack // 2

    def push(data: bytes, alignment: int = 1) -> int:
        nonlocal top
        top = top - len(data) & -alignment
        if top < lowest:
            raise LoadError("the arguments and the environment take over half of the stack")
        memory.write(top, data)
        return top

    def push_strings(strings: list[str]) -> list[int]:
        return [push(encode(string) + b"\0") for string in reversed(strings)][::-1]

    platform, name = push_strings([process.machine.name, settings.program])
    environment = push_strings([f"{key}={value}" for key, value in settings.environment.items()])
    arguments = push_strings([settings.program, *settings.arguments])
    table = program.elf.image.data[header.e_phoff :][: header.e_phnum * header.segment_entry_size]
    vector = {
        _AT_PHDR: program.headers or push(table, 8),
        _AT_PHENT: header.segment_entry_size,
        _AT_PHNUM: header.segment_count,
        _AT_PAGESZ: PAGE,
        _AT_BASE: interpreter_base,
        _AT_FLAGS: 0,
        _AT_ENTRY: program.entry,
        **dict.fromkeys(_AT_IDS, USER),
        _AT_PLATFORM: platform,
        _AT_HWCAP: _RISCV_ABILITIES if process.machine.is_riscv else _X86_ABILITIES,
        _AT_CLKTCK: TICKS_A_SECOND,
        _AT_SECURE: 0,
        _AT_RANDOM: push(os.urandom(16), 16),
        _AT_EXECFN: name,
    }
    pairs = [word for pair in vector.items() for word in pair]
    return push(memory.pack([len(arguments), *arguments, 0, *environment, 0, *pairs, 0, 0]), 16)
