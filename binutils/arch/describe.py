"""What a machine calls the numbers that the generic ABI leaves to the processor."""

from binutils.arch.machines import OTHERS, family_module, family_of
from binutils.arch.numbering import Names
from binutils.elf.file import ElfFile


class Describer:
    """Knows nothing; each family's `describe` module has subclasses. Spellings are readelf's."""

    os_abis: Names = {}
    section_types: Names = {}
    section_flag_letters: Names = {}  # By bit mask, as `-S` shows them.
    section_flag_names: Names = {}  # By bit mask, as `-t` shows them.
    section_flag_key = ""  # Its part of the key under `-S`, such as "l (large), ".
    segment_types: Names = {}
    dynamic_tags: Names = {}
    symbol_types: Names = {}
    section_indexes: Names = {}

    def __init__(self, elf: ElfFile) -> None:
        self.elf = elf

    def flag_names(self) -> list[str]:
        """What `e_flags` says."""
        return []

    def flags_text(self) -> str:
        """What follows the number on the "Flags:" line of `readelf -h`."""
        return "".join(f", {name}" for name in self.flag_names()) if self.elf.header.e_flags else ""

    def dynamic_value(self, tag: int, value: int) -> str | None:
        """The value of a dynamic entry, fit to print, if the machine has its own form for it."""
        return None

    def symbol_other(self, other: int) -> str | None:
        """What goes in brackets for `st_other` without its visibility; None for "<other>"."""
        return None

    def objdump_dynamic_tag(self, tag: int) -> str | None:
        """The name of a machine's own dynamic tag in `objdump -p`."""
        return None

    def private_flags(self) -> str:
        """The lines on `e_flags` that end `objdump -p`."""
        return ""


def describer(elf: ElfFile) -> Describer:
    known = family_module(family_of(elf.machine) or OTHERS, "describe").DESCRIBERS
    found: Describer = known.get(elf.machine, Describer)(elf)
    return found


def bracketed(names: list[str]) -> str:
    """Flags the way objdump lists them."""
    return "".join(f" [{name}]" for name in names)
