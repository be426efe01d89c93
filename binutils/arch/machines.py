"""The table of machines, and the packages that serve them, which are imported on demand."""

import sys
from importlib import import_module
from types import ModuleType

from binutils.elf import constants as c

# What follows "elf32-" or "elf64-" for each byte order, little first, and the name for `-m`.
Target = tuple[str, str, str]


class Machine:
    """`family` is its package under `binutils.arch`.

    `short_names` is its name in a scan, or one for each class. `filler` is the traps and no-ops
    that linkers put between code, as they lie in a little-endian file. `stack_executes` says that
    a file which does not choose gets an executable stack from the kernel or from glibc.
    """

    def __init__(
        self,
        family: str | None = None,
        short_names: str = "",
        elf32: Target | None = None,
        elf64: Target | None = None,
        filler: str = "",
        stack_executes: bool = False,
    ) -> None:
        self.family = family
        self.short_names = short_names.split()
        self.targets = {bits: target for bits, target in ((32, elf32), (64, elf64)) if target}
        self.filler = filler.split()
        self.stack_executes = stack_executes


MACHINES = {
    c.EM_386: Machine("x86", "i386", elf32=("i386", "", "i386"), stack_executes=True),
    c.EM_IAMCU: Machine("x86", elf32=("iamcu", "", "iamcu")),
    c.EM_X86_64: Machine(
        "x86",
        "x86-64",
        elf32=("x86-64", "", "i386:x64-32"),
        elf64=("x86-64", "", "i386:x86-64"),
        stack_executes=True,
    ),
    c.EM_RISCV: Machine(
        "riscv",
        "riscv32 riscv64",
        elf32=("littleriscv", "bigriscv", "riscv:rv32"),
        elf64=("littleriscv", "bigriscv", "riscv:rv64"),
        filler="13000000 0100",
    ),
    c.EM_ARM: Machine(
        "arm",
        "arm",
        elf32=("littlearm", "bigarm", "arm"),
        filler="d4 0000a0e1 00f020e3 c046 00bf",
        stack_executes=True,
    ),
    c.EM_AARCH64: Machine(
        "aarch64",
        "aarch64",
        elf32=("littleaarch64", "bigaarch64", "aarch64:ilp32"),
        elf64=("littleaarch64", "bigaarch64", "aarch64"),
        filler="d4 1f2003d5",
    ),
    c.EM_MIPS: Machine(
        "mips",
        "mips mips64",
        elf32=("tradlittlemips", "tradbigmips", "mips"),
        elf64=("tradlittlemips", "tradbigmips", "mips"),
        filler="ef 01001704",
        stack_executes=True,
    ),
    c.EM_MIPS_RS3_LE: Machine("mips"),
    c.EM_PPC: Machine(
        "powerpc",
        "ppc",
        elf32=("powerpcle", "powerpc", "powerpc:common"),
        filler="00000060 0800e07f",
        stack_executes=True,
    ),
    c.EM_PPC64: Machine(
        "powerpc",
        "ppc64",
        elf64=("powerpcle", "powerpc", "powerpc:common64"),
        filler="00000060 0800e07f",
    ),
    c.EM_S390: Machine(
        "s390",
        "s390 s390x",
        elf32=("", "s390", "s390:31-bit"),
        elf64=("", "s390", "s390:64-bit"),
        filler="07",
        stack_executes=True,
    ),
    c.EM_BPF: Machine(short_names="bpf"),
}
_UNKNOWN = Machine()

# For each family, the names for `-m` that a message suggests, and a pattern for all that it takes.
# The x86 and RISC-V decoders judge the rest of a name themselves.
DECODED_NAMES = {
    "x86": ("i386 i386:x86-64 i8086", r"(i386|i8086|iamcu).*"),
    "riscv": ("riscv:rv32 riscv:rv64", r"riscv.*"),
    "arm": ("arm", r"arm(_any|v\d[a-z\d.-]*)?|xscale|iwmmxt2?|ep9312"),
    "aarch64": ("aarch64", r"aarch64(:(llp64|ilp32|armv8-r))?"),
    "mips": (
        "mips",
        r"mips(:(\d+|isa(32|64)(r\d)?|mips5|micromips|sb1|xlr|interaptiv-mr2"
        r"|loongson_2[ef]|gs[24]64e?|octeon[+23]?))?",
    ),
    "powerpc": (
        "powerpc",
        r"powerpc(:(common(64)?|\d+|ec603e|a35|rs64iii?|e\d+(mc(64)?)?|mpc8xx|titan|vle))?",
    ),
    "s390": ("s390", r"s390(:(31|64)-bit)?"),
}

# The package that names the relocations and flags of some machines that have no family.
OTHERS = "others"


def machine_of(number: int) -> Machine:
    """By `e_machine`. One that the table lacks has no family, names or habits."""
    return MACHINES.get(number, _UNKNOWN)


def family_of(machine: int) -> str | None:
    return machine_of(machine).family


def family_module(family: str, module: str) -> ModuleType:
    """One of the modules that every family has, such as "decode" or "relocations"."""
    name = f"binutils.arch.{family}.{module}"
    return sys.modules.get(name) or import_module(name)
