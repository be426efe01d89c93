"""RV32's registers: x0 to x31 are 0 to 31, and f0 to f31 follow."""

from typing import Final

from compiler.backend.machine import Machine, mask_of
from compiler.backend.riscv.traits import describe
from compiler.ir.types import F32, F64, I8, I16, I32
from compiler.target import Target

NAMES: Final = (  # noqa: SIM905
    "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 "
    "s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6 "
    "ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 "
    "fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11"
).split()

ZERO: Final = 0
RA: Final = 1
T0: Final = 5
S0: Final = 8  # The frame pointer.
A0: Final = 10
T5: Final = 30
T6: Final = 31  # Never allocated: any one instruction's text may use it, as far addresses do.
F0: Final = 32
FA0: Final = 42
ARGUMENT_REGISTERS: Final = 8

# a5 down to a0 come first, since compressed instructions reach them.
SCRATCH_INTEGERS: Final = [15, 14, 13, 12, 11, 10, 16, 17, 5, 6, 7, 28, 29, 30]
SAVED_INTEGERS: Final = [9, *range(18, 28)]
SCRATCH_FLOATS: Final = [47, 46, 45, 44, 43, 42, 48, 49, *range(32, 40), 60, 61]
SAVED_FLOATS: Final = [40, 41, *range(50, 60)]

LOAD_ADDRESS: Final = "addi\t{r}, {m}"  # The writer spells this one out.
JUMP: Final = "j\t{i}"


def fits_immediate(number: int) -> bool:
    return -2048 <= number < 2048


def lower_part(number: int) -> int:
    """What is left for an immediate once `lui` has made the rest."""
    return (number + 2048 & 4095) - 2048


def hardware_float_size(target: Target) -> int:
    return 8 if "d" in target.extensions else 4 if "f" in target.extensions else 0


def abi_float_size(target: Target) -> int:
    """How much of a float register carries an argument, or survives a call."""
    return 8 if target.abi == "ilp32d" else 4 if target.abi == "ilp32f" else 0


def make_machine(target: Target) -> Machine:
    size, abi_size = hardware_float_size(target), abi_float_size(target)
    floats = SCRATCH_FLOATS if size else []
    if size and abi_size in (0, size):  # A double is not safe where calls keep only a float.
        floats = floats + SAVED_FLOATS
    saved = mask_of([S0, *SAVED_INTEGERS, *(SAVED_FLOATS if abi_size else [])])
    machine = Machine(I32, SCRATCH_INTEGERS + SAVED_INTEGERS, floats, saved)
    machine.names = {0: NAMES}
    machine.suffixes = {F32: "s", F64: "d"}
    machine.moves = {I32: "mv\t{r}, {a}"}
    for type in (F32, F64)[: size // 4]:
        machine.moves[type] = "fmv.{s}\t{r}, {a}"
    for type, load, store in [
        (I8, "lbu", "sb"),
        (I16, "lhu", "sh"),
        (I32, "lw", "sw"),
        (F32, "flw", "fsw"),
        (F64, "fld", "fsd"),
    ]:
        machine.loads[type] = load + "\t{r}, {m}"
        machine.signed_loads[type] = load.rstrip("u") + "\t{r}, {m}"
        machine.stores[type] = store + "\t{a}, {m}"
    machine.load_address = LOAD_ADDRESS
    machine.jump = JUMP
    machine.tail_jump, machine.indirect_tail_jump = "tail\t{i}", "jr\t{a}"
    machine.describe = describe
    machine.short_registers = mask_of([*range(8, 16), *range(F0 + 8, F0 + 16)])
    machine.long_cost = 0.5 if "c" in target.extensions else 0.0
    machine.rotates = True
    machine.frame_register = S0
    machine.code_alignment = 2 if "c" in target.extensions else 4
    return machine
