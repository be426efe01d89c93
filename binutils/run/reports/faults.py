"""What went wrong, where, and how the program came there."""

import os
from itertools import groupby
from typing import TYPE_CHECKING, Final

from binutils.arch.instruction import Instruction
from binutils.arch.instruction import Memory as MemoryOperand
from binutils.run.cpu.base import Trap
from binutils.run.linux import signals
from binutils.run.loader.stack import STACK_GAP
from binutils.run.machines import PAGE
from binutils.run.memory import EXECUTE, READ, STACK, WRITE, Area
from binutils.run.reports.backtrace import MAX_FRAMES, callers
from binutils.run.reports.code import Code
from binutils.run.reports.memory_map import sections_in
from binutils.run.settings import Ended
from binutils.text import escape

if TYPE_CHECKING:
    from binutils.run.process import Process

_OTHER_FAULTS: Final = {
    "illegal": (signals.SIGILL, "illegal instruction, or one that the emulator lacks"),
    "breakpoint": (signals.SIGTRAP, "breakpoint"),
    "division": (signals.SIGFPE, "integer division by zero, or its overflow"),
    "floating point": (signals.SIGFPE, "floating-point exception"),
    "protection": (signals.SIGSEGV, "privileged instruction, or an address that cannot exist"),
    "foreign call": (signals.SIGSEGV, "i386's system calls are not served to a 64-bit program"),
    "misaligned": (signals.SIGBUS, "misaligned address"),
}
_ACCESSES: Final = {
    "read": "read of",
    "write": "write to",
    "execute": "jump to",
    "access": "access to",
}
_NEEDS: Final = {"read": READ | WRITE, "write": WRITE, "execute": EXECUTE}
_NEAR: Final = 0x10000
_FRAMES_SHOWN: Final = 12


def handle_fault(process: "Process", trap: Trap) -> None:
    """Enter the program's handler, or end it."""
    process.cpu.recover()
    process.cpu.set(process.cpu.pc_register, trap.pc)
    number, cause = _OTHER_FAULTS.get(trap.kind, (signals.SIGSEGV, ""))
    address = trap.pc
    if not cause:
        kind, address = _access(process, trap)
    is_mapped = not cause and process.memory.area_at(address) is not None
    if not process.signals.enter_handler(number, 2 if is_mapped else 1, address):
        cause = cause or f"{_ACCESSES[kind]} {address:#x}, {_explain(process, kind, address)}"
        cause = f"{signals.signal_name(number)}: {cause}{describe_place(process, trap.pc)}"
        raise Ended(signal=number, cause=cause)


def describe_signal(process: "Process", number: int, pc: int) -> str:
    cause = "aborted" if number == signals.SIGABRT else "the program sent itself this signal"
    return f"{signals.signal_name(number)}: {cause}{describe_place(process, pc)}"


def describe_place(process: "Process", pc: int) -> str:
    """Further lines: the instruction at `pc`, and the calls that led to it."""
    code = Code(process)
    instruction = code.instruction(pc) if process.memory.allows(pc, 1, EXECUTE) else None
    lines = [
        f"at {_place(process, code, pc)}" + (f": {code.text(instruction)}" if instruction else "")
    ]
    addresses = callers(process, code, pc)
    for address, run in groupby(addresses):
        count = len(list(run))
        times = f" ({'over ' * (len(addresses) == MAX_FRAMES)}{count} times)" * (count > 1)
        lines.append(f"called from {_place(process, code, address, is_return=True)}{times}")
    if len(lines) > _FRAMES_SHOWN:
        lines[_FRAMES_SHOWN:] = ["..."]
    return "".join(f"\n  {line}" for line in lines)


def _place(process: "Process", code: Code, address: int, is_return: bool = False) -> str:
    """A call that never returns may be its function's last instruction."""
    name, module = code.name(address, is_return), process.modules.at(address)
    if module and module is not process.program and code.label(address - is_return):
        name += f" ({escape(os.path.basename(module.path))})"
    return f"{address:#x} in {name}" if name else f"{address:#x}"


def _access(process: "Process", trap: Trap) -> tuple[str, int]:
    """The kind and the address. Unicorn tells only the one on RISC-V, and the other on x86."""
    if trap.kind == "execute":
        return trap.kind, trap.pc
    instruction = Code(process).instruction(trap.pc)
    if trap.address is not None:
        if process.memory.allows(trap.address, 1, READ | WRITE | EXECUTE):
            return "write", trap.address
        return _x86_direction(instruction), trap.address
    operands = instruction.operands if instruction else ()
    operand = next((o for o in operands if isinstance(o, MemoryOperand)), MemoryOperand())
    address = process.cpu.named_register(operand.base or "zero") + operand.displacement
    address %= 1 << process.machine.bits
    # An access that starts well has failed on the next page.
    return trap.kind, address + process.memory.reach(address, 8, _NEEDS[trap.kind])


def _x86_direction(instruction: Instruction | None) -> str:
    if instruction is None:
        return "access"
    name, operands = instruction.mnemonic, instruction.operands
    in_memory = [isinstance(operand, MemoryOperand) for operand in operands]
    if name.startswith(("push", "call")):
        return "access" if any(in_memory) else "write"
    if sum(in_memory) > 1 or not any(in_memory):
        return "access"
    if not in_memory[-1] or name.startswith(("cmp", "test", "fld", "fild", "jmp")):
        return "read"
    return "write" if len(operands) > 1 or name.startswith(("set", "fst", "fist")) else "access"


def _explain(process: "Process", kind: str, address: int) -> str:
    memory = process.memory
    if area := memory.area_at(address):
        what = "is read-only" if area.access else "allows no access"
        what = "is not executable" if kind == "execute" else what
        return f"in {_area_name(process, area, address)}, which {what}"
    if address < PAGE or (address < _NEAR and not memory.areas_in(0, 2 * _NEAR)):
        return "a null pointer" + (" with an offset" if address else "")
    above = memory.areas_in(address, address + STACK_GAP)
    if above and above[0].name == STACK:
        return f"below the stack of {process.settings.stack // 1024:,} KiB: stack overflow"
    near = [
        (address - a.end, "past the end of", a) for a in memory.areas_in(address - _NEAR, address)
    ]
    near += [(a.start - address, "before", a) for a in above if a.start - address <= _NEAR]
    if not near:
        return "which is not mapped"
    distance, side, area = min(near)
    gap = f"{distance:,} bytes" if distance > 1 else "just"
    return f"which is not mapped, {gap} {side} {_area_name(process, area, None)}"


def _area_name(process: "Process", area: Area, address: int | None) -> str:
    module = process.modules.at(area.start)
    if module is None:
        return escape(area.name) or "an anonymous mapping"
    name = escape(os.path.basename(module.path))
    for section in sections_in(module, address, address + 1) if address is not None else ():
        label = Code(process).label(address or 0)
        return f"{escape(section.name)} of {name}" + (f" ({escape(label.name)})" if label else "")
    return name
