"""Room in an executable for the libraries' variables that its code addresses directly."""

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol as ElfSymbol
from binutils.elf.writer import align_up
from binutils.link.dynamic import slots as s
from binutils.link.dynamic.slots import Slots
from binutils.link.model import InputFile, InputSection, Symbol
from binutils.link.report import shown_name
from binutils.link.state import Link

_DATA = c.SHF_ALLOC | c.SHF_WRITE
_UNKNOWN_ALIGNMENT = 64  # The most that is taken for a library without section headers.

_Aliases = dict[tuple[int, int], list[ElfSymbol]]


def allocate_copies(link: Link, slots: Slots) -> None:
    wanted = [symbol for symbol in slots.symbols if symbol.needs & s.COPY]
    if not wanted:
        return
    writable = link.add_section(".dynbss", c.SHT_NOBITS, _DATA, 1)
    constant = link.add_section(".data.rel.ro", c.SHT_PROGBITS, _DATA, 1)
    aliases: dict[InputFile, _Aliases] = {}
    for symbol in wanted:
        elf, entry = symbol.file.elf, symbol.original
        if elf is None or entry is None or symbol.section is not None:
            symbol.needs &= ~s.COPY  # It is another name of what has been copied.
            continue
        if not entry.size:
            link.report.warn(
                f"`{shown_name(symbol)}' has no size in {symbol.file.label}, "
                "so the program gets an empty copy of it"
            )
        if symbol.file not in aliases:
            aliases[symbol.file] = _by_place(elf)
        names = [symbol, *_symbols_for(link, aliases[symbol.file][entry.shndx, entry.value])]
        is_constant = link.options.relro and _is_read_only(elf, entry.value)
        _place(constant if is_constant else writable, names, _alignment(entry))
    writable.is_live = any(symbol.section is writable for symbol in wanted)
    constant.is_live = any(symbol.section is constant for symbol in wanted)


def _by_place(elf: ElfFile) -> _Aliases:
    places: _Aliases = {}
    for entry in elf.dynamic_symbols:
        places.setdefault((entry.shndx, entry.value), []).append(entry)
    return places


def _symbols_for(link: Link, entries: list[ElfSymbol]) -> list[Symbol]:
    """The library must find the copy under each of its names for the variable."""
    return [
        symbol
        for entry in entries
        for name in (entry.name, f"{entry.name}@{entry.version}")
        if (symbol := link.symbols.get(name)) and symbol.original is entry
        if entry.size and entry.type != c.STT_TLS
    ]


def _place(section: InputSection, names: list[Symbol], alignment: int) -> None:
    offset = align_up(section.size, alignment)
    section.size = offset + max(symbol.size for symbol in names)
    section.alignment = max(section.alignment, alignment)
    for symbol in names:
        symbol.section, symbol.value = section, offset
        symbol.is_exported = symbol.is_used = True
        if symbol.original is not None:
            symbol.binding = symbol.original.binding


def _alignment(entry: ElfSymbol) -> int:
    """Nothing records it, but it divides both the address and the section's alignment."""
    bits = entry.value | (max(entry.section.alignment, 1) if entry.section else _UNKNOWN_ALIGNMENT)
    return bits & -bits


def _is_read_only(elf: ElfFile, address: int) -> bool:
    return any(
        segment.type == c.PT_GNU_RELRO or (segment.type == c.PT_LOAD and not segment.flags & c.PF_W)
        for segment in elf.segments
        if 0 <= address - segment.address < segment.memory_size
    )
