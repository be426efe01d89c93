"""Which symbol names an address."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from binutils.arch.decoder import Decoder
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.symbols import Symbol, plain_value, symbol_name

# The symbols of these sections are labels; those of others say nothing that a heading does not.
_NAMED_SECTIONS: Final = (".plt", ".got")


@final
class Label:
    def __init__(self, symbol: Symbol, name: str, address: int) -> None:
        self.symbol = symbol
        self.name = name
        self.address = address
        self.spelling: bytes | None = None  # For a listing to keep what it prints.


def _preference(label: Label) -> tuple[int, int, int, bool, str]:
    """Orders labels by address, then with the most telling name first."""
    symbol, name = label.symbol, label.name
    rank = 0
    if "_compiled" in name and ("gnu_compiled" in name or "gcc2_compiled" in name):
        rank |= 64
    if symbol.type == c.STT_FILE or (len(name) > 2 and name.endswith((".o", ".a"))):
        rank |= 32
    if symbol.type == c.STT_SECTION:
        rank |= 16
    elif symbol.type != c.STT_FUNC:
        rank |= 4 if symbol.type == c.STT_OBJECT or symbol.type == c.STT_COMMON else 8
    if symbol.binding != c.STB_GLOBAL:
        rank |= 2 if symbol.binding == c.STB_LOCAL else 1
    return label.address, rank, -symbol.size, name.startswith("."), name


@final
class LabelList:
    """Labels in order of address, with the preferred one first among equals."""

    def __init__(self) -> None:
        self.labels: list[Label] = []
        self._addresses: list[int] = []  # Each distinct address,
        self._firsts: list[int] = []  # and where its labels begin.

    def append(self, label: Label) -> None:
        if not self._addresses or self._addresses[-1] != label.address:
            self._addresses.append(label.address)
            self._firsts.append(len(self.labels))
        self.labels.append(label)

    def _count_up_to(self, address: int) -> i64:
        addresses = self._addresses
        low: i64 = 0
        high: i64 = len(addresses)
        while low < high:
            middle = (low + high) >> 1
            if addresses[middle] <= address:
                low = middle + 1
            else:
                high = middle
        return low

    def nearest(self, address: int) -> Label | None:
        """The last label at or before `address`; failing that, the first of all."""
        if not self.labels:
            return None
        count = self._count_up_to(address)
        return self.labels[self._firsts[count - 1 if count else 0]]

    def after(self, address: int) -> Label | None:
        count = self._count_up_to(address)
        return self.labels[self._firsts[count]] if count < len(self._firsts) else None

    def all_at(self, address: int) -> list[Label]:
        count = self._count_up_to(address)
        if not count or self._addresses[count - 1] != address:
            return []
        end = self._firsts[count] if count < len(self._firsts) else len(self.labels)
        return self.labels[self._firsts[count - 1] : end]


_NO_LABELS: Final = LabelList()


def listing_symbols(elf: ElfFile) -> list[Symbol]:
    """The symbol table or, in a stripped file, the dynamic one."""
    return elf.symbols if len(elf.symbols) > 1 else elf.dynamic_symbols


def symbols_by_section(symbols: list[Symbol]) -> dict[Section, list[Symbol]]:
    groups: dict[Section, list[Symbol]] = {}
    for symbol in symbols:
        if symbol.section is not None:
            groups.setdefault(symbol.section, []).append(symbol)
    return groups


@final
class Labels:
    """The labels of one file.

    `shift` says how far a section is moved. The symbols of a linked file hold whole
    addresses and stay where they are.
    """

    def __init__(
        self,
        elf: ElfFile,
        symbols: list[Symbol],
        decoder: Decoder,
        shift: Callable[[Section], int] | None = None,
    ) -> None:
        self._relocatable = elf.is_relocatable
        self._machine = elf.machine
        self._shift = shift
        self._mask = (1 << elf.bits) - 1
        self._everywhere = LabelList()
        self._by_section: dict[Section, LabelList] = {}
        self._by_section_name: dict[str, LabelList] = {}
        self._slots: dict[int, Symbol] = {}
        self._slot_labels: dict[Symbol, Label] = {}
        candidates = [self.label_of(symbol) for symbol in symbols if _is_label(symbol)]
        self.is_empty = not candidates
        for label in sorted(candidates, key=_preference):
            if not decoder.hides_symbol(label.name):
                self._add(label)
        for relocation in reversed(elf.dynamic_relocations):
            symbol = relocation.symbol
            if symbol is not None and symbol.shndx != c.SHN_ABS:
                self._slots[relocation.offset] = symbol

    def label_of(self, symbol: Symbol) -> Label:
        section, address = symbol.section, plain_value(symbol, self._machine)
        if section is None:
            return Label(symbol, symbol.name, address)
        if self._relocatable:
            address += section.address
        if self._shift is not None and (self._relocatable or symbol.index < 0):
            address = (address + self._shift(section)) & self._mask
        return Label(symbol, symbol_name(symbol), address)

    def _add(self, label: Label) -> None:
        self._everywhere.append(label)
        section = label.symbol.section
        if section is None:
            return
        if section not in self._by_section:
            self._by_section[section] = LabelList()
            if section.name not in self._by_section_name:
                self._by_section_name[section.name] = LabelList()
        self._by_section[section].append(label)
        self._by_section_name[section.name].append(label)

    def of_section(self, section: Section) -> LabelList:
        return self._by_section.get(section, _NO_LABELS)

    def of_sections_named(self, name: str) -> LabelList:
        return self._by_section_name.get(name, _NO_LABELS)

    def for_reference(self, address: int, section: Section, local: LabelList) -> Label | None:
        """The name for an address that code in `section`, with labels `local`, refers to."""
        label = self._everywhere.nearest(address)
        if label is None or label.symbol.section is section:
            return label
        rival = local.nearest(label.address)
        if rival is not None and rival.address == label.address:
            return rival
        if label.symbol.index < 0:
            return label
        # A place that the loader fills, such as a GOT slot, goes by the symbol that it will hold.
        symbol = self._slots.get(address)
        if symbol is None:
            return label
        if symbol not in self._slot_labels:
            self._slot_labels[symbol] = self.label_of(symbol)
        return self._slot_labels[symbol]


def _is_label(symbol: Symbol) -> bool:
    if not symbol.is_defined or symbol.shndx == c.SHN_COMMON:
        return False
    if symbol.type == c.STT_SECTION or symbol.type == c.STT_FILE:
        section = symbol.section
        return (symbol.name or (section.name if section else "")).startswith(_NAMED_SECTIONS)
    return symbol.name != ""
