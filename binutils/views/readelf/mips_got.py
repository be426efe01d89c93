"""`readelf -A` for MIPS: the global offset tables."""

import sys
from collections.abc import Iterable, Iterator
from functools import cached_property

from binutils.arch.mips.got import Got, Slot, read_plt_got, read_primary_got, read_static_got
from binutils.elf.constants import SHN_LORESERVE
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol
from binutils.text import unicode_text
from binutils.views.readelf.spelling import NameColumn
from binutils.views.readelf.symbol_rows import place_text, type_text

_PURPOSES = ("Lazy resolver", "Module pointer (GNU extension)")
_PLT_PURPOSES = ("PLT lazy resolver", "Module pointer")


class DynamicSymbols:
    """The symbols that MIPS's tables refer to by index."""

    def __init__(self, elf: ElfFile) -> None:
        self._elf = elf

    @cached_property
    def table(self) -> list[Symbol]:
        elf = self._elf
        if elf.dynamic_symbols or not elf.dynamic:
            return elf.dynamic_symbols
        return elf.symbols_in(elf.dynamic.symbol_table())

    def get(self, index: int) -> Symbol | None:
        if index < len(self.table):
            return self.table[index]
        if self.table:
            self._elf.image.warn(f"a MIPS table refers to missing dynamic symbol {index}")
        return None

    def name_json(self, index: int | None) -> str | None:
        symbol = None if index is None else self.get(index)
        return unicode_text(symbol.name) if symbol else None


class _Table:
    """The columns of one GOT. Only that of the PLT is not reached through `gp`."""

    def __init__(self, elf: ElfFile, got: Got, value_title: str, through_gp: bool = True) -> None:
        self._elf = elf
        self._got = got
        self._digits = elf.bits // 4
        self._through_gp = through_gp
        access = "     Access" if through_gp else ""
        self._heading = f"  {'Address':>{self._digits}}{access} {value_title:>{self._digits}}"

    def opening(self, title: str) -> str:
        return f"\n{title} GOT:\n Canonical gp value: {self._hex(self._got.gp)}\n"

    def part(
        self, title: str, columns: str, slots: list[Slot], tails: Iterable[str]
    ) -> Iterator[str]:
        yield f" {title}:\n{self._heading}{columns}"
        for slot, tail in zip(slots, tails, strict=False):
            yield f"  {self._hex(slot.address)}{self._access(slot)} {self._hex(slot.value)}{tail}"
        yield ""

    def plain(self, title: str, slots: list[Slot]) -> Iterable[str]:
        return self.part(title, "", slots, [""] * len(slots)) if slots else ()

    def reserved(self, purposes: Iterable[str]) -> Iterator[str]:
        tails = [f" {purpose}" for purpose in purposes]
        return self.part("Reserved entries", " Purpose", self._got.reserved, tails)

    def symbolic(
        self, title: str, symbols: DynamicSymbols, column: NameColumn, width: int
    ) -> Iterator[str]:
        # A name gets what is left of 80 columns. With 64 bits nothing is, and it is not cut.
        width = width if self._elf.bits == 32 else sys.maxsize
        columns, slots = f" {'Sym.Val.':>{self._digits}} Type    Ndx Name", self._got.symbolic
        tails = (self._symbol(symbols, slot.symbol_index or 0, column, width) for slot in slots)
        return self.part(title, columns, slots, tails)

    def _hex(self, value: int) -> str:
        return f"{value % (1 << self._elf.bits):0{self._digits}x}"

    def _access(self, slot: Slot) -> str:
        if not self._through_gp:
            return ""
        offset = self._got.gp_offset(slot)
        return " " * 11 if offset is None else f" {offset:6}(gp)"

    def _place(self, symbol: Symbol) -> str:
        if 0 < symbol.shndx < min(self._elf.header.section_count, SHN_LORESERVE):
            return str(symbol.shndx)
        return place_text(self._elf, symbol) if symbol.is_defined else "UND"

    def _symbol(self, symbols: DynamicSymbols, index: int, column: NameColumn, width: int) -> str:
        symbol = symbols.get(index)
        if symbol is None:
            if not self._through_gp:
                return f" <corrupt symbol index: {index}>"
            if not symbols.table:
                return " <no dynamic symbols>"
            return f" <symbol index {index} exceeds number of dynamic symbols>"
        return (
            f" {self._hex(symbol.value)} {type_text(self._elf, symbol):7} "
            f"{self._place(symbol):>3} {column.fit(symbol.name, width)}"
        )


def got_lines(elf: ElfFile, symbols: DynamicSymbols, column: NameColumn) -> Iterator[str]:
    if got := read_static_got(elf):
        table = _Table(elf, got, "Value")
        yield table.opening("Static")
        yield from table.plain("Reserved entries", got.reserved)
        yield from table.plain("Local entries", got.local)
    if got := read_primary_got(elf):
        table = _Table(elf, got, "Initial")
        yield table.opening("Primary")
        yield from table.reserved(_PURPOSES)
        yield from table.plain("Local entries", got.local)
        if got.symbolic:
            yield from table.symbolic("Global entries", symbols, column, 27)
    if got := read_plt_got(elf):
        table = _Table(elf, got, "Initial", through_gp=False)
        yield "\nPLT GOT:\n"
        yield from table.reserved(_PLT_PURPOSES)
        yield from table.symbolic("Entries", symbols, column, 38)


def gots_json(elf: ElfFile) -> dict[str, object]:
    return {
        "static_got": _got_json(elf, read_static_got(elf), True),
        "primary_got": _got_json(elf, read_primary_got(elf), True),
        "plt_got": _got_json(elf, read_plt_got(elf), False),
    }


def _got_json(elf: ElfFile, got: Got | None, through_gp: bool) -> dict[str, object] | None:
    if got is None:
        return None
    symbols = DynamicSymbols(elf)
    entries = [
        {
            "kind": kind,
            **slot._asdict(),
            "symbol": symbols.name_json(slot.symbol_index),
            "gp_offset": got.gp_offset(slot) if through_gp else None,
        }
        for kind, slots in (
            ("reserved", got.reserved),
            ("local", got.local),
            ("global", got.symbolic),
        )
        for slot in slots
    ]
    return {"address": got.address, "gp": got.gp if through_gp else None, "entries": entries}
