"""What nm and objdump make of section headers: which count as sections, and of what kind."""

# Compiled by mypyc.

from typing import Final

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section

DWARF_PREFIXES: Final = (".debug", ".zdebug", ".gnu.debuglto_.debug_", ".gnu.linkonce.wi.")

_SHT_MIPS_DEBUG: Final = 0x70000005
_SHF_MIPS_GPREL: Final = 0x10000000


class SectionTraits:
    def __init__(self, elf: ElfFile) -> None:
        self._elf = elf
        self._symbol_table = elf.section_of_type(c.SHT_SYMTAB)
        self._is_linked = elf.header.e_type == c.ET_EXEC or elf.header.e_type == c.ET_DYN

    def is_listed(self, section: Section) -> bool:
        """The symbol table, its strings and static relocations only describe other sections."""
        kind, symbols = section.type, self._symbol_table
        if section.index == 0 and not self._elf.raw_format:
            return False
        if kind == c.SHT_STRTAB:
            names_symbols = symbols is not None and symbols.link == section.index
            return not names_symbols and section.index != self._elf.header.section_names_index
        if kind == c.SHT_SYMTAB:
            return section.flags & c.SHF_ALLOC != 0 and self._elf.header.e_type == c.ET_DYN
        if kind == c.SHT_REL or kind == c.SHT_RELA:
            return self.target_of(section) is None
        return kind != c.SHT_NULL and kind != c.SHT_SHLIB and kind != c.SHT_SYMTAB_SHNDX

    def target_of(self, table: Section) -> Section | None:
        """The section that a table of static relocations applies to."""
        sections = self._elf.sections
        if table.type != c.SHT_REL and table.type != c.SHT_RELA:
            return None
        if self._is_linked and table.flags & c.SHF_ALLOC:
            return None
        if table.linked is None or table.linked is not self._symbol_table:
            return None
        if not 0 < table.info < len(sections):
            return None
        target = sections[table.info]
        return None if target.type == c.SHT_REL or target.type == c.SHT_RELA else target

    def is_debugging(self, section: Section) -> bool:
        if self._elf.machine == c.EM_MIPS and section.type == _SHT_MIPS_DEBUG:
            return True
        if section.flags & c.SHF_ALLOC:
            return False
        name = section.name
        return name.startswith((*DWARF_PREFIXES, ".line", ".stab")) or name == ".gdb_index"

    def shift(self, section: Section, adjustment: int) -> int:
        """How far `--adjust-vma` moves a section: debugging information stays where it is."""
        return 0 if self.is_debugging(section) else adjustment

    def is_small_data(self, section: Section) -> bool:
        """Whether code reaches it through a global pointer."""
        if self._elf.machine == c.EM_MIPS:
            return section.flags & _SHF_MIPS_GPREL != 0 and section.type >= c.SHT_LOPROC
        return self._elf.machine == c.EM_PPC64 and section.name.startswith((".sdata", ".sbss"))
