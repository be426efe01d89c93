"""RV32GC and RV64GC in user mode."""

import struct
from collections.abc import Sequence
from typing import Final

import unicorn
from unicorn import riscv_const as riscv

from binutils.run.cpu.base import Cpu, Trap
from binutils.run.cpu.paging import TableFormat
from binutils.run.machines import PAGE, Machine

_VALID, _READABLE, _WRITABLE, _USER, _ACCESSED, _DIRTY = 1, 2, 4, 0x10, 0x40, 0x80
_BOOT_CODE: Final = struct.pack(
    "<7I",
    0x3B051073,  # csrw pmpaddr0, a0
    0x3A059073,  # csrw pmpcfg0, a1
    0x18061073,  # csrw satp, a2
    0x30069073,  # csrw mstatus, a3
    0x34171073,  # csrw mepc, a4
    0x12000073,  # sfence.vma
    0x30200073,  # mret
)
_KINDS: Final = {
    0: "misaligned",
    1: "execute",
    3: "breakpoint",
    4: "misaligned",
    5: "read",
    6: "misaligned",
    7: "write",
    8: "system call",
    12: "execute",
    13: "read",
    15: "write",
}


def _leaf_flags(access: int) -> int:
    flags = _VALID | _USER | _ACCESSED | _DIRTY | access << 1
    return flags | _READABLE if flags & _WRITABLE else flags


class RiscV(Cpu):
    pc_register = riscv.UC_RISCV_REG_PC
    sp_register = riscv.UC_RISCV_REG_SP
    frame_register = riscv.UC_RISCV_REG_S0
    result_register = exit_function_register = riscv.UC_RISCV_REG_A0
    number_register = riscv.UC_RISCV_REG_A7
    system_call_registers = tuple(range(riscv.UC_RISCV_REG_A0, riscv.UC_RISCV_REG_A6))
    argument_registers = system_call_registers
    service_code = struct.pack("<2I", 0x00000073, 0x00008067)  # ecall; ret
    spin_code = struct.pack("<2I", 0x00150513, 0xFFDFF06F)  # 1: addi a0, a0, 1; j 1b
    spin_step = 4

    def __init__(self, machine: Machine) -> None:
        mode = unicorn.UC_MODE_RISCV64 if machine.bits == 64 else unicorn.UC_MODE_RISCV32
        tables = TableFormat(3 if machine.bits == 64 else 2, machine.word, 2, _VALID, _leaf_flags)
        super().__init__(machine, unicorn.UC_ARCH_RISCV, mode, tables)

    def boot(self) -> None:
        top = self.machine.top
        self.pages.enter(top, top + PAGE, 0)
        self.pages.view(top)[: len(_BOOT_CODE)] = _BOOT_CODE
        paging = 8 << 60 if self.machine.bits == 64 else 1 << 31  # Sv39 or Sv32.
        # All physical memory is open, and the floating-point unit is on.
        self.link(0, (-1, 0x1F, paging | self.pages.root // PAGE, 0x6000, self.stubs))
        self.set(self.pc_register, self.pages.frame_of(top))
        self.run()
        self.link(0, [0] * 5)

    def set_global_pointer(self, address: int) -> None:
        self.set(riscv.UC_RISCV_REG_GP, address)

    def set_thread_pointer(self, address: int) -> None:
        self.set(riscv.UC_RISCV_REG_TP, address)

    def named_register(self, name: str) -> int:
        return self.get(getattr(riscv, f"UC_RISCV_REG_{name.upper()}"))

    def link(self, return_address: int, arguments: Sequence[int]) -> list[int]:
        self.set(riscv.UC_RISCV_REG_RA, return_address)
        for register, value in zip(self.argument_registers, arguments, strict=False):
            self.set(register, value)
        return []

    def describe_exception(self, number: int) -> Trap:
        # Unicorn has stepped over four bytes, whatever the trap and the instruction's size.
        pc = (self.pc - 4) % (1 << self.machine.bits)
        kind = _KINDS.get(number, "illegal")
        return Trap(kind, pc, pc if kind == "execute" else None)

    def describe_refusal(self) -> Trap:
        return Trap("breakpoint", self.pc)
