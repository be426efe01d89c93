"""The function attributes `interrupt` and `naked`, which change what a frame is."""

from compiler.backend.machine import CALL, BackendError, Machine, MachineFunction, mask_of
from compiler.backend.riscv.registers import F0, SCRATCH_INTEGERS, T6

FIXED = mask_of([0, 2, 3, 4])  # zero, sp, gp and tp.


def interrupt_mode(function: MachineFunction) -> str:
    """The privilege that the handler runs with, or "" for an ordinary function."""
    attributes = function.source.attributes
    if "interrupt" not in attributes:
        return ""
    return next((mode for mode in ("user", "supervisor") if mode in attributes), "machine")


def makes_calls(function: MachineFunction) -> bool:
    """Unlike `has_calls`, it leaves inline assembly out."""
    return any(each.kind == CALL for block in function.blocks for each in block.instructions)


def interrupted_registers(function: MachineFunction, machine: Machine, has_floats: bool) -> int:
    """The mask of all that a handler, or what it calls, may change."""
    mask = function.written | 1 << T6
    if makes_calls(function):
        floats = mask_of(list(range(F0, F0 + 32))) if has_floats else 0
        mask |= mask_of(SCRATCH_INTEGERS) | floats & ~machine.saved
    return mask & ~FIXED


def check_naked(function: MachineFunction) -> None:
    if function.slots or makes_calls(function) or function.needs_frame_pointer:
        name = function.source.symbol.name
        message = f"'{name}' is 'naked', so it has no frame for variables or calls"
        raise BackendError(message, function.source.position)
