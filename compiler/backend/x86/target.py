"""The parts of the x86 back end, put together."""

from compiler.backend.selection import Selector
from compiler.backend.writer import Writer
from compiler.backend.x86.convention import Convention32, Convention64
from compiler.backend.x86.registers import make_machine
from compiler.backend.x86.selection import X86Selector
from compiler.backend.x86.writer import X86Writer
from compiler.options import CompileOptions


def make_backend(options: CompileOptions) -> tuple[Selector, Writer]:
    is_64 = options.target.word == 8
    machine = make_machine(is_64, bool(options.pic))
    convention = Convention64() if is_64 else Convention32()
    return X86Selector(machine, convention, options), X86Writer(machine, options)
