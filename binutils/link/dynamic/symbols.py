"""The table of dynamic symbols, with its strings and its hash tables."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, final

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.table_writers import StringWriter, SymbolWriter
from binutils.link.dynamic import hashing
from binutils.link.dynamic.slots import CANONICAL, Slots
from binutils.link.model import DEFINED, IMPORTED, Symbol
from binutils.link.output_symbols import symbol_fields
from binutils.link.relocations.values import Values

if TYPE_CHECKING:
    from binutils.link.state import Link


@final
class DynamicSymbols:
    """Others may add to `strings` until `seal`."""

    def __init__(self, link: "Link") -> None:
        self._link = link
        word, size = link.machine.bits // 8, link.layout.record(schemas.symbol).size
        self.sysv_hash = link.add_section(".hash", c.SHT_HASH, c.SHF_ALLOC, word, 4)
        self.gnu_hash = link.add_section(".gnu.hash", c.SHT_GNU_HASH, c.SHF_ALLOC, word, word % 8)
        self.table = link.add_section(".dynsym", c.SHT_DYNSYM, c.SHF_ALLOC, word, size)
        self.string_table = link.add_section(".dynstr", c.SHT_STRTAB, c.SHF_ALLOC, 1)
        self.sysv_hash.link = self.gnu_hash.link = self.table
        self.table.link, self.table.info = self.string_table, 1
        self.strings = StringWriter()
        self.symbols: list[Symbol] = []  # Without the null one.

    def choose(self) -> None:
        """Number the symbols. Those that the loader must be able to find come last."""
        link = self._link
        findable: list[Symbol] = []
        for symbol in link.symbols.all():
            if symbol.is_exported or (symbol.needs & CANONICAL and symbol.is_preemptible):
                findable.append(symbol)
            elif symbol.is_preemptible and (symbol.needs or self._is_listed_anyway(symbol)):
                self.symbols.append(symbol)
        if link.options.hash_style == "sysv":
            self.symbols += findable
        else:
            self._add_hashed(findable)
        for index, symbol in enumerate(self.symbols):
            symbol.dynamic_index = index + 1
            self.strings.add(symbol.name)
        if link.options.hash_style != "gnu":
            names = [symbol.name for symbol in self.symbols]
            self.sysv_hash.set_data(hashing.sysv_table(link.layout, names))
        self.table.size = (len(self.symbols) + 1) * self.table.entry_size

    def _is_listed_anyway(self, symbol: Symbol) -> bool:
        """A reference that no relocation bears out still says what the output needs."""
        options = self._link.options
        return not options.gc_sections and (symbol.kind == IMPORTED or options.shared)

    def _add_hashed(self, symbols: list[Symbol]) -> None:
        hashes = [hashing.gnu_hash(symbol.name) for symbol in symbols]
        count = hashing.bucket_count(len(symbols))
        buckets = [value % count for value in hashes]
        order = sorted(range(len(symbols)), key=buckets.__getitem__)
        first = len(self.symbols) + 1
        self.symbols += [symbols[index] for index in order]
        table = hashing.gnu_table(self._link.layout, [hashes[index] for index in order], first)
        self.gnu_hash.set_data(table)

    def seal(self) -> None:
        self.string_table.set_data(self.strings.build())

    def fill(self, slots: Slots, values: Values) -> None:
        link = self._link
        writer = SymbolWriter(link.layout, self.strings)
        for symbol in self.symbols:
            value, size, index = symbol_fields(link, symbol)
            type = symbol.type
            if symbol.needs & CANONICAL:
                value, size, type = values.stub_address(symbol), 0, c.STT_FUNC
                output = (slots.second_plt if slots.second_plt.size else slots.plt).output
                if symbol.kind == DEFINED and output is not None:
                    index = output.header.index
            if index >= c.SHN_LORESERVE:
                raise link.report.fatal(
                    f"`{symbol.name}' is exported from section {index}, and dynamic symbols can "
                    f"name only {c.SHN_LORESERVE - 1}"
                )
            other = symbol.other | symbol.visibility
            writer.add(symbol.name, value, size, type, symbol.binding, other, index)
        self.table.data = bytes(writer.build())
