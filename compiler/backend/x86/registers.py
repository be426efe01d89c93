"""The registers of x86, numbered as instructions encode them, and the simplest instructions."""

from typing import Final

from compiler.backend.machine import NONE, Machine, mask_of
from compiler.backend.x86.traits import describe
from compiler.ir.types import F32, F64, F128, I8, I16, I32, I64

AX: Final = 0
CX: Final = 1
DX: Final = 2
BX: Final = 3
SP: Final = 4
BP: Final = 5
SI: Final = 6
DI: Final = 7
XMM0: Final = 16
ST0: Final = 32  # Only results pass through it; the allocator does not know it.

SUFFIXES: Final = {I8: "b", I16: "w", I32: "l", I64: "q", F32: "ss", F64: "sd", F128: "ups"}


def register_names() -> dict[int, list[str]]:
    old = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"]
    names = {
        1: [f"%{name.rstrip('x')}l" for name in old],
        2: [f"%{name}" for name in old],
        4: [f"%e{name}" for name in old],
        8: [f"%r{name}" for name in old],
    }
    for size, letter in ((1, "b"), (2, "w"), (4, "d"), (8, "")):
        names[size] += [f"%r{number}{letter}" for number in range(8, 16)]
        names[size] += [f"%xmm{number}" for number in range(16)]
    return names


def make_machine(is_64: bool, is_pic: bool) -> Machine:
    if is_64:
        saved = [BX, 12, 13, 14, 15]
        integers = [AX, DX, CX, SI, DI, 8, 9, 10, 11, *saved]
    else:
        # Position-independent code keeps the address of the GOT in %ebx, as the PLT expects.
        saved = [BX, SI, DI]
        integers = [AX, DX, CX, SI, DI] if is_pic else [AX, DX, CX, *saved]
    floats = list(range(XMM0, XMM0 + (16 if is_64 else 8)))
    machine = Machine(I64 if is_64 else I32, integers, floats, mask_of([*saved, BP]))
    machine.names = register_names()
    machine.names[0] = machine.names[8 if is_64 else 4]
    machine.suffixes = SUFFIXES
    for type in (I32, I64, F32, F64, F128) if is_64 else (I32, F32, F64, F128):
        machine.moves[type] = "movaps\t{a}, {r}" if type >= F32 else "mov{s}\t{a}, {r}"
        machine.loads[type] = "mov{s}\t{m}, {r}"
    machine.stores = dict.fromkeys(SUFFIXES, "mov{s}\t{a}, {m}")
    machine.loads[I8] = "movzbl\t{m}, {r4}"
    machine.loads[I16] = "movzwl\t{m}, {r4}"
    machine.loads[I32] = "movl\t{m}, {r4}"
    for type in (I8, I16, I32):
        machine.signed_loads[type] = f"movs{SUFFIXES[type]}{{s}}\t{{m}}, {{r}}"
    machine.load_address = "lea{s}\t{m}, {r}"
    machine.jump = "jmp\t{i}"
    machine.tail_jump, machine.indirect_tail_jump = "jmp\t{i}", "jmp\t*{a}"
    machine.describe = describe
    machine.frame_register = BP
    machine.got_register = BX if is_pic and not is_64 else NONE
    machine.takes_memory = True
    machine.move_cost, machine.save_cost = 0.5, 1.2
    machine.short_registers, machine.long_cost = mask_of([*range(8), *range(XMM0, XMM0 + 8)]), 0.1
    machine.least_scheduled = 3.0
    machine.hot_alignment = 16
    machine.allows_misalignment = True
    machine.copy_types = {1: I8, 2: I16, 4: I32, 8: I64 if is_64 else F64, 16: F128}
    if not is_64:
        machine.byte_registers = mask_of([AX, CX, DX, BX]) & machine.integer_mask
    return machine
