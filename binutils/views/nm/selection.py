"""Which symbols nm lists, and in what order."""

# Compiled by mypyc.

from typing import Final

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import encode
from binutils.views.nm.options import ListOptions
from binutils.views.symbol_traits import ABSOLUTE, UNDEFINED, SymbolTraits, is_debugging, is_global

_LTO_TABLE: Final = ".gnu.lto_.symtab"


class Selection:
    """The symbols of one file, filtered and sorted."""

    def __init__(self, elf: ElfFile, options: ListOptions) -> None:
        self.traits = SymbolTraits(elf)
        self._options = options
        self._inferred_sizes: dict[Symbol, int] = {}
        self._lto_letters: dict[Symbol, str] = {}
        self.bits = elf.bits
        symbols = self._table(elf)
        self.has_table = len(symbols) > 0
        if options.synthetic and symbols:
            from binutils.disasm.plt import synthetic_symbols

            symbols += synthetic_symbols(elf, options.dynamic)
        self.symbols = self._sorted([symbol for symbol in symbols if self._keeps(symbol)])

    def _table(self, elf: ElfFile) -> list[Symbol]:
        """Like GNU's with its plugin, go by the compiler's own table if there is one."""
        tables = [section for section in elf.sections if section.name.startswith(_LTO_TABLE)]
        if not tables or not elf.is_relocatable:
            return (elf.dynamic_symbols if self._options.dynamic else elf.symbols)[1:]
        from binutils.elf.lto import read_lto_symbols

        self.bits = 32
        entries = [] if self._options.dynamic else read_lto_symbols(tables, elf.sections)
        for entry in entries:
            letter = "T" if not entry.is_variable else "B" if entry.is_zeroed else "D"
            self._lto_letters[entry.symbol] = letter
        return [entry.symbol for entry in entries]

    def size(self, symbol: Symbol) -> int:
        return symbol.size if states_size(symbol) else self._inferred_sizes.get(symbol, 0)

    def letter(self, symbol: Symbol) -> str:
        letter = self.traits.letter(symbol, self.traits.place(symbol))
        if letter == "A":
            return self._lto_letters.get(symbol, letter)
        chosen = self._options.ifunc_letters
        if chosen and letter == "i":
            return chosen[0] if is_global(symbol) else chosen[1:2] or letter
        return letter

    def _keeps(self, symbol: Symbol) -> bool:
        options, place = self._options, self.traits.place(symbol)
        if is_debugging(symbol) and not options.debugging:
            return False
        if not options.special_symbols and self.traits.is_special(symbol):
            return False
        if options.order == "size" and (place is UNDEFINED or place is ABSOLUTE):
            return False
        if options.undefined_only:
            return place is UNDEFINED
        if options.defined_only and place is UNDEFINED:
            return False
        if options.external_only:
            is_shared = symbol.binding in (c.STB_GLOBAL, c.STB_WEAK, c.STB_GNU_UNIQUE)
            return is_shared or place is UNDEFINED or place.is_common
        return not options.no_weak or symbol.binding != c.STB_WEAK

    def _sorted(self, symbols: list[Symbol]) -> list[Symbol]:
        """Every sort is stable, reversed ones too, so each refines the one before."""
        order, reverse = self._options.order, self._options.reverse
        if order == "none":
            return symbols
        if order == "size":
            symbols = self._sized(symbols)
        symbols.sort(key=_name_in_byte_order, reverse=reverse)
        if order != "name":
            symbols.sort(key=self.size if order == "size" else self._address, reverse=reverse)
        return symbols

    def _address(self, symbol: Symbol) -> int:
        place = self.traits.place(symbol)
        return -1 if place is UNDEFINED else self.traits.value(symbol, place)

    def _sized(self, symbols: list[Symbol]) -> list[Symbol]:
        """Those that have a size. One that states none reaches to its neighbour in memory."""
        symbols = sorted(sorted(symbols, key=_name_in_byte_order), key=self._position)
        for index, symbol in enumerate(symbols):
            section = self.traits.place(symbol).section
            if section is None or states_size(symbol):
                continue
            end = self.traits.widen(section.address) + section.size
            if index + 1 < len(symbols) and symbols[index + 1].section is section:
                end = self._address(symbols[index + 1])
            self._inferred_sizes[symbol] = (end - self._address(symbol)) % (1 << 64)
        return [symbol for symbol in symbols if self.size(symbol)]

    def _position(self, symbol: Symbol) -> tuple[int, int, bool]:
        section = self.traits.place(symbol).section
        names_file = symbol.type == c.STT_FILE or symbol.name[1:].endswith((".o", ".a"))
        base = self.traits.widen(section.address) if section else 0
        return self._address(symbol), base, not names_file


def states_size(symbol: Symbol) -> bool:
    """Section symbols do not, nor do the synthetic ones, which have no index."""
    return symbol.type != c.STT_SECTION and symbol.index >= 0


def _name_in_byte_order(symbol: Symbol) -> str:
    name = symbol_name(symbol)
    return name if name.isascii() else encode(name).decode("latin-1")
