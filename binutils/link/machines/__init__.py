"""The machines that the linker knows, each imported when a link needs it."""

from importlib import import_module
from typing import TYPE_CHECKING

from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.elf.file import ElfFile

if TYPE_CHECKING:
    from binutils.link.machines.machine import Machine

# An emulation's e_machine and class, and the module whose `create(bits)` makes its `Machine`.
EMULATIONS = {
    "elf_x86_64": (c.EM_X86_64, 64, "x86.x86_64"),
    "elf_i386": (c.EM_386, 32, "x86.i386"),
    "elf64lriscv": (c.EM_RISCV, 64, "riscv"),
    "elf32lriscv": (c.EM_RISCV, 32, "riscv"),
}
# These differ from the above only in the folders that GNU ld searches.
_ALIASES = {
    "elf64lriscv_lp64": "elf64lriscv",
    "elf64lriscv_lp64f": "elf64lriscv",
    "elf32lriscv_ilp32": "elf32lriscv",
    "elf32lriscv_ilp32f": "elf32lriscv",
}


def machine_named(emulation: str) -> "Machine":
    entry = EMULATIONS.get(_ALIASES.get(emulation, emulation))
    if entry is None:
        raise BinutilsError(f"unknown emulation `{emulation}'; there are {', '.join(EMULATIONS)}")
    machine: Machine = import_module(f"{__name__}.{entry[2]}").create(entry[1])
    return machine


def emulation_of(elf: ElfFile) -> str:
    """Empty if the linker does not know the file's machine."""
    for name, (machine, bits, _) in EMULATIONS.items():
        if elf.machine == machine and elf.bits == bits and not elf.big_endian:
            return name
    return ""
