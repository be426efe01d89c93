"""Which sections objdump counts as sections."""

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section


def listed_sections(elf: ElfFile) -> list[Section]:
    """Symbol tables, their strings and the relocations of other sections are not among them."""
    hidden = (c.SHT_NULL, c.SHT_SYMTAB, c.SHT_STRTAB, c.SHT_REL, c.SHT_RELA, c.SHT_SYMTAB_SHNDX)
    return [s for s in elf.sections if s.flags & c.SHF_ALLOC or s.type not in hidden]
