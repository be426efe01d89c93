"""The parts of the RV32 back end, put together."""

from compiler.backend.riscv.convention import RiscvConvention
from compiler.backend.riscv.registers import abi_float_size, make_machine
from compiler.backend.riscv.selection import RiscvSelector
from compiler.backend.riscv.writer import RiscvWriter
from compiler.backend.selection import Selector
from compiler.backend.writer import Writer
from compiler.options import CompileOptions


def make_backend(options: CompileOptions) -> tuple[Selector, Writer]:
    machine = make_machine(options.target)
    convention = RiscvConvention(abi_float_size(options.target))
    return RiscvSelector(machine, convention, options), RiscvWriter(machine, convention, options)
