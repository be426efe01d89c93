"""The back end's steps, in order.

A target is a package whose `target.py` has `make_backend(options)`. That gives its `Selector`
(see `selection.py`), which holds its `Machine` and `Convention`, and its `Writer`.
"""

from collections.abc import Sequence

from compiler.backend.allocation import allocate_registers
from compiler.backend.data import ModuleWriter
from compiler.backend.expansion import expand
from compiler.backend.machine import NONE, MachineFunction
from compiler.backend.selection import Selector
from compiler.backend.tidying import Tidier
from compiler.backend.writer import Writer
from compiler.ir.model import LOCAL, Function, Module
from compiler.options import CompileOptions
from compiler.target import RV32

# What an `Onlooker` is shown: the levels at which each step is taken, and what it does.
STEPS = {
    "select": ("012s", "Chooses the machine's instructions, on virtual registers"),
    "allocate": ("012s", "Gives each value a real register or a place in the frame"),
    "peephole": ("12s", "Improves short runs of instructions"),
    "schedule": ("2s", "Orders each block's instructions so that they wait less"),
    "tidy": ("012s", "Removes needless jumps and labels"),
}
_SCHEDULING = ("schedule-insns", "schedule-insns2")


class Onlooker:
    """Follows the back end: for debug information, or to show its steps."""

    def start(self) -> None:
        """The module is as it will be written."""

    def selected(self, function: MachineFunction, selector: Selector) -> None:
        """Its instructions are chosen, and its registers still virtual."""

    def step(self, name: str, function: MachineFunction, writer: Writer) -> None:
        """A step has been taken."""

    def written(self, function: MachineFunction, selector: Selector, writer: Writer) -> None:
        """Its last instruction is the last of the writer's lines."""

    def finish(self, writer: Writer) -> None:
        """All else is written."""


def make_backend(options: CompileOptions) -> tuple[Selector, Writer]:
    if options.target.name == RV32:
        from compiler.backend.riscv import target as riscv

        return riscv.make_backend(options)
    from compiler.backend.x86 import target as x86

    return x86.make_backend(options)


def emit_assembly(
    module: Module, options: CompileOptions, onlookers: Sequence[Onlooker] = ()
) -> str:
    """The module must have been fitted to the target. Raises `BackendError`."""
    selector, writer = make_backend(options)
    output = ModuleWriter(module, writer)
    output.start()
    for onlooker in onlookers:
        onlooker.start()
    for source in module.functions:
        function = _compile(source, selector, writer, onlookers)
        output.write_function(function)
        for onlooker in onlookers:
            onlooker.written(function, selector, writer)
        output.end_function(function)
    output.finish(selector.constants)
    for onlooker in onlookers:
        onlooker.finish(writer)
    return "\n".join(writer.lines) + "\n"


def _compile(
    source: Function, selector: Selector, writer: Writer, onlookers: Sequence[Onlooker]
) -> MachineFunction:
    machine, options = selector.machine, selector.options
    expand(source, selector.convention)
    function = selector.run(source)
    guard = None
    if options.stack_protector:
        from compiler.backend.stack_guard import add_failure, add_guard

        guard = add_guard(function, selector)
    _reserve_registers(function, selector)

    def show(name: str) -> None:
        for onlooker in onlookers:
            onlooker.step(name, function, writer)

    for onlooker in onlookers:
        onlooker.selected(function, selector)
    show("select")
    optimises = options.optimisation != "0"
    if optimises:
        from compiler.backend import wrapping
        from compiler.backend.scheduling import schedule
    wraps = optimises and wrapping.foresee(function, options)
    allocate_registers(function, machine, optimises)
    show("allocate")
    if optimises:
        writer.polish(function)
        show("peephole")
    if options.optimisation in "2s" and options.turned_off.isdisjoint(_SCHEDULING):
        schedule(function, machine)
        show("schedule")
    if guard is not None:
        add_failure(function, selector, guard)
    tidier = Tidier(function, machine, options)
    if optimises:
        tidier.simplify()
    if wraps:
        wrapping.wrap(function, machine)
    tidier.finish()
    if options.zeroed_registers != "skip":
        from compiler.backend.clearing import clear_registers

        clear_registers(function, selector)
    show("tidy")
    is_known = optimises and source.symbol.binding == LOCAL and not function.has_assembly
    if is_known and "ipa-ra" not in options.turned_off:
        selector.clobbers[source.symbol] = function.written & machine.call_clobbers
    return function


def _reserve_registers(function: MachineFunction, selector: Selector) -> None:
    machine, options = selector.machine, selector.options
    omits = options.optimisation != "0" and "omit-frame-pointer" not in options.turned_off
    function.needs_frame_pointer |= function.has_calls and "realigns" in function.source.attributes
    function.has_frame_pointer = function.needs_frame_pointer or not omits
    if function.has_assembly:  # Its operands have their registers already.
        return
    if machine.got_register != NONE and not function.uses_got:
        function.spare_registers.append(machine.got_register)
    if not function.has_frame_pointer:
        function.spare_registers.append(machine.frame_register)
