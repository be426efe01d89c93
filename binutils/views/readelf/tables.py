"""Where the views look for tables."""

from binutils.elf.file import ElfFile
from binutils.elf.headers import Section


def listed_sections(elf: ElfFile) -> list[Section]:
    """The sections, with false headers corrected.

    A file that has none is shown as having none, as GNU shows it; `-D` finds its tables.
    """
    return elf.sections if elf.header.section_count else []
