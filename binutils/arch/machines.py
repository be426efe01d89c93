"""Which package serves which machine. Its modules are imported only when asked for."""

import sys
from importlib import import_module
from types import ModuleType

from binutils.elf import constants as c

_FAMILIES = {
    c.EM_386: "x86",
    c.EM_IAMCU: "x86",
    c.EM_X86_64: "x86",
    c.EM_RISCV: "riscv",
    c.EM_ARM: "arm",
    c.EM_AARCH64: "aarch64",
    c.EM_MIPS: "mips",
    c.EM_MIPS_RS3_LE: "mips",
    c.EM_PPC: "powerpc",
    c.EM_PPC64: "powerpc",
    c.EM_S390: "s390",
}

# The package that names the relocations and flags of some machines that have no family.
OTHERS = "others"


def family_of(machine: int) -> str | None:
    """The package under `binutils.arch` for an `e_machine`."""
    return _FAMILIES.get(machine)


def family_module(family: str, module: str) -> ModuleType:
    """One of the modules that every family has, such as "decode" or "relocations"."""
    name = f"binutils.arch.{family}.{module}"
    return sys.modules.get(name) or import_module(name)
