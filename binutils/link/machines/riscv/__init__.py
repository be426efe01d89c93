"""RISC-V, in both widths."""

from binutils.link.machines.riscv.machine import RiscV


def create(bits: int) -> RiscV:
    return RiscV(bits)
