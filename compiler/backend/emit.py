"""The back end's steps, in order.

A target is a package whose `target.py` has `make_backend(options)`. That gives its `Selector`
(see `selection.py`), which holds its `Machine` and `Convention`, and its `Writer`.
"""

from compiler.backend.allocation import allocate_registers
from compiler.backend.data import ModuleWriter
from compiler.backend.expansion import expand
from compiler.backend.selection import Selector
from compiler.backend.writer import Writer
from compiler.ir.model import Module
from compiler.options import CompileOptions
from compiler.target import RV32


def make_backend(options: CompileOptions) -> tuple[Selector, Writer]:
    if options.target.name == RV32:
        from compiler.backend.riscv import target as riscv

        return riscv.make_backend(options)
    from compiler.backend.x86 import target as x86

    return x86.make_backend(options)


def emit_assembly(module: Module, options: CompileOptions) -> str:
    """The module must have been fitted to the target. Raises `BackendError`."""
    selector, writer = make_backend(options)
    output = ModuleWriter(module, writer)
    output.start()
    for source in module.functions:
        expand(source, selector.convention)
        function = selector.run(source)
        allocate_registers(function, selector.machine)
        if options.optimisation != "0":
            writer.polish(function)
        output.write_function(function)
    output.finish(selector.constants)
    return "\n".join(writer.lines) + "\n"
