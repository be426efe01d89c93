"""The names of relocation types, for any machine. The results are shared: do not change them."""

from functools import cache
from types import ModuleType

from binutils.arch.machines import OTHERS, family_module, family_of
from binutils.elf.constants import EM_MSP430
from binutils.elf.file import ElfFile


def _module(machine: int) -> ModuleType:
    return family_module(family_of(machine) or OTHERS, "relocations")


@cache
def relocation_names(machine: int, bits: int) -> dict[int, str]:
    """As readelf spells them; empty for an unknown machine."""
    names: dict[int, str] = _module(machine).names(machine, bits)
    return names


def relocation_names_in(elf: ElfFile) -> dict[int, str]:
    """Like `relocation_names`, but right also where a file's header chooses the numbering."""
    if elf.machine == EM_MSP430:
        from binutils.arch.others.relocations import msp430_names

        return msp430_names(elf.header.os_abi, elf.header.e_flags)
    return relocation_names(elf.machine, elf.bits)


@cache
def objdump_relocation_names(machine: int, bits: int) -> dict[int, str]:
    """As objdump spells them, which differs for a few types."""
    spellings = getattr(_module(machine), "OBJDUMP_SPELLINGS", {})
    names = relocation_names(machine, bits)
    return {number: spellings.get(name, name) for number, name in names.items()}
