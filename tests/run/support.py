"""Small programs made with our assembler and linker, so that no system package is needed."""

import struct
from pathlib import Path
from typing import NamedTuple

import pytest

import binutils
from binutils.run import machines
from binutils.run.linux.errors import NUMBERS
from binutils.run.linux.table import call_names

AT_FDCWD = -100
BUFFER = object()  # As an argument, the address of a page whose bytes are returned.


class Target(NamedTuple):
    name: str
    machine: machines.Machine
    registers: tuple  # For the number, the result and the arguments of a system call.
    trap: str

    def __str__(self):
        return self.name

    @property
    def word(self):
        return ".quad" if self.machine.bits == 64 else ".long"

    def pick(self, x86, riscv):
        return riscv if self.machine.is_riscv else x86

    def call(self, name, *arguments):
        """Text for a system call. An argument is a number, a label, or `*` and a label."""
        numbers = {name: number for number, name in call_names(self.machine).items()}
        number, _, *registers = self.registers
        pairs = [(number, numbers.get(name, name)), *zip(registers, arguments, strict=False)]
        return "".join(self._load(*pair) + "\n" for pair in pairs) + self.trap + "\n"

    def _load(self, register, value):
        if str(value).startswith("*"):
            load = "ld" if self.machine.bits == 64 else "lw"
            return self.pick(f"mov {value[1:]}, %{register}", f"{load} {register}, {value[1:]}")
        load = "li" if isinstance(value, int) else "lla"
        return self.pick(f"mov ${value}, %{register}", f"{load} {register}, {value}")

    def keep_result(self, label):
        store = "sd" if self.machine.bits == 64 else "sw"
        return self.pick(f"mov %{self.registers[1]}, {label}\n", f"{store} a0, {label}, t0\n")

    def exit(self, status):
        return self.call("exit_group", status)


_RISCV = tuple(f"a{number}" for number in (7, 0, 0, 1, 2, 3, 4, 5))
X86_64 = Target(
    "x86-64", machines.X86_64, ("rax", "rax", "rdi", "rsi", "rdx", "r10", "r8", "r9"), "syscall"
)
I386 = Target(
    "i386", machines.I386, ("eax", "eax", "ebx", "ecx", "edx", "esi", "edi", "ebp"), "int $0x80"
)
RV32 = Target("rv32gc", machines.RV32, _RISCV, "ecall")
RV64 = Target("rv64gc", machines.RV64, _RISCV, "ecall")
every_target = pytest.mark.parametrize("target", [X86_64, I386, RV32, RV64], ids=str)


def link(target, output, text, *options):
    part = Path(f"{output}.o")
    part.write_bytes(binutils.assemble(text, target.name, options=target.pick([], ["-mno-relax"])))
    binutils.link_files([part, "-z", "noexecstack", *options], output)
    return output


def build(target, folder, text, *options):
    """`text` starts at the entry."""
    return link(target, folder / "program", f".globl _start\n_start:\n{text}\n", *options)


class Earlier(NamedTuple):
    """As an argument, the result of the call at this place."""

    place: int


def make_calls(target, folder, calls, **settings):
    """Run (name, arguments...) in turn. Return the results, the buffer and the whole result.

    A failure's result is its error's name. A string or bytes stand for their address.
    """
    size = target.machine.word
    text, data = "", ""
    for index, (name, *arguments) in enumerate(calls):
        for place, argument in enumerate(arguments):
            if isinstance(argument, str | bytes):
                raw = argument.encode() if isinstance(argument, str) else argument
                arguments[place] = f"data{index}_{place}"
                data += f"{arguments[place]}: .byte {', '.join(map(str, [*raw, 0]))}\n"
            elif isinstance(argument, Earlier):
                arguments[place] = f"*results+{size * argument.place}"
            elif argument is BUFFER:
                arguments[place] = "buffer"
        text += target.call(name, *arguments) + target.keep_result(f"results+{size * index}")
    text += target.call("write", 1, "buffer", 4096 + size * len(calls)) + target.exit(0)
    text += f".data\n{data}.bss\nbuffer: .zero 4096\nresults: .zero {size * len(calls)}"
    done = binutils.run_program(build(target, folder, text), **settings)
    assert done.status == 0, done.report
    results = struct.unpack(f"<{len(calls)}{'q' if size == 8 else 'i'}", done.stdout[4096:])
    names = {-number: name for name, number in NUMBERS.items()}
    return [names.get(result, result) for result in results], done.stdout[:4096], done
