"""`-l`: where each symbol is defined or, if it is not, first used."""

from collections.abc import Callable
from functools import cached_property

from binutils.demangling import demangle_name
from binutils.dwarf.definitions import Definitions
from binutils.dwarf.locating import Locator, SourceLocation
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import display, encode
from binutils.views.nm.options import ListOptions
from binutils.views.objdump.sections import listed_sections, static_relocation_tables
from binutils.views.source_lines import GnuLocator
from binutils.views.symbol_traits import SymbolTraits

# After so many symbols, GNU gives up on a function whose entry names no file.
_BEFORE_INDEX = 100


class Sources:
    """`as_gnu` gives GNU's answers even where the file has better ones."""

    def __init__(self, elf: ElfFile, options: ListOptions, as_gnu: bool) -> None:
        self._elf = elf
        self._options = options
        self._as_gnu = as_gnu
        self._asked = 0
        self._traits = SymbolTraits(elf)
        self._locate: Callable[[int, Section], list[SourceLocation]]
        self._locator = GnuLocator(elf) if as_gnu else Locator(elf)
        if isinstance(gnu := self._locator, GnuLocator):
            self._locate = lambda offset, section: gnu.nearest(section, offset, True)[0]
        else:
            self._locate = self._locator.locate
        self._definitions = Definitions(self._locator)

    def find(self, symbol: Symbol) -> list[SourceLocation]:
        """The place, then under `--inlines` each call that it is inlined into."""
        found = self._definition(symbol) if symbol.is_defined else self._use(symbol)
        return found if self._options.inlines else found[:1]

    def _definition(self, symbol: Symbol) -> list[SourceLocation]:
        section = symbol.section
        if section is None:
            return []
        offset = self._traits.value(symbol, self._traits.place(symbol)) - section.address
        offset %= 1 << self._elf.bits
        address = (self._locator.address_of(section) + offset) % (1 << self._elf.bits)
        if symbol.type == c.STT_FUNC:
            declared = self._definitions.function(symbol.name, address)
        else:
            is_local = symbol.type == c.STT_TLS and not self._as_gnu
            declared = self._definitions.variable(symbol_name(symbol), 0 if is_local else address)
        found = [declared] if declared else []
        self._asked += 1
        is_indexed = self._as_gnu and self._asked > _BEFORE_INDEX
        if section.flags & c.SHF_ALLOC and not (declared and (declared.file or is_indexed)):
            found = self._locate(offset, section)
        return found if found and found[0].file and found[0].line else []

    def _use(self, symbol: Symbol) -> list[SourceLocation]:
        for offset, section in self._uses.get(symbol.name, ()):
            if (found := self._locate(offset, section)) and found[0].file:
                return found
        return []

    @cached_property
    def _uses(self) -> dict[str, list[tuple[int, Section]]]:
        elf, tables = self._elf, static_relocation_tables(self._elf)
        uses: dict[str, list[tuple[int, Section]]] = {}
        for section in listed_sections(elf):
            base = 0 if elf.is_relocatable else section.address
            for table in tables.get(section, ()):
                for relocation in elf.relocations_in(table):
                    if (symbol := relocation.symbol) and not symbol.is_defined:
                        uses.setdefault(symbol.name, []).append((relocation.offset - base, section))
        return uses

    def text(self, symbol: Symbol) -> bytes:
        text, style = "", self._options.demangling_style
        for function, file, line, _, _ in self.find(symbol):
            place = display(f"{file or '??'}:{line}")
            if text and function:
                place += f" ({display(demangle_name(function, style) if style else function)})"
            text += f"\tinlined by {place}" if text else f"\t{place}"
        return encode(text)
