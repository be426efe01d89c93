"""GNU's names for a file's format ("elf64-x86-64") and its machine ("i386:x86-64")."""

from binutils.arch.machines import MACHINES
from binutils.elf import constants as c
from binutils.elf.file import ElfFile

UNKNOWN_MACHINE = "UNKNOWN!"

_TARGETS = {
    (number, bits): target
    for number, machine in MACHINES.items()
    for bits, target in machine.targets.items()
}


def _own_format(elf: ElfFile) -> str:
    return _TARGETS.get((elf.machine, elf.bits), ("", ""))[elf.big_endian]


def is_known_target(elf: ElfFile) -> bool:
    return bool(_own_format(elf))


def generic_format_name(elf: ElfFile) -> str:
    return f"elf{elf.bits}-{'big' if elf.big_endian else 'little'}"


def format_name(elf: ElfFile) -> str:
    name = _own_format(elf)
    if not name:
        return generic_format_name(elf)
    is_n32 = elf.machine == c.EM_MIPS and elf.bits == 32 and elf.header.e_flags & c.EF_MIPS_ABI2
    return f"elf{elf.bits}-{'n' if is_n32 else ''}{name}"


def machine_name(elf: ElfFile) -> str:
    """As `-m` spells it."""
    if not is_known_target(elf):
        return UNKNOWN_MACHINE
    if elf.machine in (c.EM_ARM, c.EM_MIPS, c.EM_PPC):
        from binutils.views.objdump.processors import BY_MACHINE

        return BY_MACHINE[elf.machine](elf)
    return _TARGETS[elf.machine, elf.bits][2]


def shown_format(elf: ElfFile) -> str:
    return elf.raw_format or format_name(elf)


def address_bits(elf: ElfFile) -> int:
    return 32 if elf.raw_format else elf.bits


def known_formats() -> set[str]:
    own = {f"elf{bits}-{name}" for (_, bits), row in _TARGETS.items() for name in row[:2] if name}
    generic = {f"elf{bits}-{order}" for bits in (32, 64) for order in ("little", "big")}
    return own | generic | {"elf32-ntradlittlemips", "elf32-ntradbigmips"}


def read_format(name: str) -> tuple[int, int, bool] | None:
    """The machine (0 for a generic format), class and big-endianness that a format's name means."""
    if name not in known_formats():
        return None
    bits, own = int(name[3:5]), name[6:].replace("ntrad", "trad")
    for (machine, size), row in _TARGETS.items():
        if size == bits and own in row[:2]:
            return machine, bits, own == row[1]
    return 0, bits, own == "big"


def known_architectures() -> set[str]:
    """The names that `-m` takes, up to any colon."""
    return {row[2].partition(":")[0] for row in _TARGETS.values()}


def apply_format(elf: ElfFile, name: str | None) -> None:
    """A generic format hides the machine. Any other is a hint that the file's header overrules."""
    if name == generic_format_name(elf):
        elf.machine = 0
