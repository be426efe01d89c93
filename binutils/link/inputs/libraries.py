"""Taking in a shared library: what it defines, what it refers to and what it needs."""

# Compiled by mypyc.

from typing import final

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol as ElfSymbol
from binutils.link.inputs.objects import WARNING_PREFIX
from binutils.link.model import UNDEFINED, InputFile
from binutils.link.symbols import SymbolTable


@final
class Library:
    """`name` is what the output will call it if it has no name of its own."""

    def __init__(self, elf: ElfFile, name: str) -> None:
        self.file = InputFile(elf.path, elf)
        self.file.soname = _string(elf, c.DT_SONAME) or name
        self.file.warnings = [s for s in elf.sections if s.name.startswith(WARNING_PREFIX)]
        self.needed = elf.needed_libraries
        self.run_path = _string(elf, c.DT_RUNPATH) or _string(elf, c.DT_RPATH)
        self.definitions: dict[str, ElfSymbol] = {}  # Those that a plain name refers to.
        self.old_versions: list[ElfSymbol] = []
        self.references: list[ElfSymbol] = []
        for entry in elf.dynamic_symbols:
            if entry.binding == c.STB_LOCAL or c.STV_INTERNAL <= entry.other & 3 <= c.STV_HIDDEN:
                continue
            if entry.shndx == c.SHN_UNDEF:
                self.references.append(entry)
            elif entry.version_hidden:
                self.old_versions.append(entry)
            elif entry.version_index != c.VER_NDX_LOCAL:
                self.definitions[entry.name] = entry

    def find(self, name: str, version: str) -> ElfSymbol | None:
        default = self.definitions.get(name)
        if not version or (default is not None and default.version == version):
            return default
        for entry in self.old_versions:
            if entry.name == name and entry.version == version:
                return entry
        return None

    def is_wanted(self, symbols: SymbolTable, is_loaded_anyway: bool) -> bool:
        """For --as-needed. Another library's wish counts unless some library names this one."""
        for symbol in symbols.wanted:
            counts = symbol.binding != c.STB_WEAK or not is_loaded_anyway
            is_open = symbol.kind == UNDEFINED and not symbol.is_assigned
            if counts and is_open and self.find(symbol.name, symbol.version) is not None:
                return True
        return False

    def add_symbols(self, symbols: SymbolTable) -> None:
        for name, entry in self.definitions.items():
            symbols.add_import(name, entry, self.file)
        for entry in self.references:
            symbols.add_library_reference(entry, self.file)
        self.add_versions(symbols)

    def add_versions(self, symbols: SymbolTable) -> None:
        """Meet the references that name a version. They are few, so only they are looked up."""
        for symbol in symbols.versioned:
            entry = self.find(symbol.name, symbol.version) if symbol.kind == UNDEFINED else None
            if entry is not None:
                symbols.add_import(symbol.key, entry, self.file)


def _string(elf: ElfFile, tag: int) -> str:
    dynamic = elf.dynamic
    offset = None if dynamic is None else dynamic.get(tag)
    return "" if dynamic is None or offset is None else dynamic.strings.get(offset)
