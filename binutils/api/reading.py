"""Opening files and disassembling them from Python."""

from collections.abc import Iterable, Iterator

from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.instruction import Instruction
from binutils.arch.machines import family_of
from binutils.arch.relocation_names import relocation_names
from binutils.diagnostics import FormatError, UsageError
from binutils.disasm.decoders import decoder_for
from binutils.disasm.entry import EntryGuard, entry_symbols, unmark_entry
from binutils.disasm.labels import Labels, listing_symbols, symbols_by_section
from binutils.disasm.plt import synthetic_symbols
from binutils.elf import constants as c
from binutils.elf.archive import Archive
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.opening import Source, open_file
from binutils.elf.relocations import Relocation
from binutils.elf.symbols import Symbol
from binutils.views.objdump.target import UNKNOWN_MACHINE, machine_name


def open_elf(source: Source) -> ElfFile:
    """Open an ELF file, given its path or its bytes."""
    opened = open_file(source)
    if isinstance(opened, Archive):
        raise FormatError(opened.path, "is an archive; open it with open_archive")
    return opened


def open_archive(source: Source) -> Archive:
    """Open an `ar` archive, given its path or its bytes."""
    opened = open_file(source)
    if isinstance(opened, ElfFile):
        raise FormatError(opened.path, "is no archive; open it with open_elf")
    return opened


def relocation_name(elf: ElfFile, relocation: Relocation) -> str | None:
    """Such as "R_X86_64_PC32"; on 64-bit MIPS, the first of the three types."""
    kind = relocation.type & 0xFF if elf.machine == c.EM_MIPS else relocation.type
    return relocation_names(elf.machine, elf.bits).get(kind)


def disassemble(
    elf: ElfFile, what: Section | Symbol | str | None = None, options: Iterable[str] = ()
) -> Iterator[Instruction]:
    """The instructions of a section, a symbol, a symbol given by name or, by default, all code.

    `options` are the words of `-M`.
    """
    machine = machine_name(elf)
    if machine == UNKNOWN_MACHINE:
        raise FormatError(elf.path, f"cannot disassemble ELF machine {elf.machine}")
    decoder = decoder_for(DecoderSetup(machine, elf.big_endian, _words(options), elf))
    reader = _CodeReader(elf, decoder)
    if isinstance(what, Section):
        return reader.section(what)
    if isinstance(what, str | Symbol):
        return reader.symbol(reader.find(what) if isinstance(what, str) else what)
    if what is not None:
        raise UsageError(f"cannot disassemble {what!r}: give a section, a symbol or a name")
    code = [section for section in elf.sections if section.flags & c.SHF_EXECINSTR]
    return (instruction for section in code for instruction in reader.section(section))


def disassemble_bytes(
    code: bytes,
    machine: str,
    address: int = 0,
    options: Iterable[str] = (),
    big_endian: bool = False,
) -> Iterator[Instruction]:
    """The instructions in raw bytes that are loaded at `address`. `machine` is as for `-m`."""
    decoder = decoder_for(DecoderSetup(machine, big_endian, _words(options)))
    decoder.begin_section([], 0)
    return _decode(decoder, bytes(code), 0, len(code), address)


def _words(options: Iterable[str]) -> tuple[str, ...]:
    return tuple(options.split(",") if isinstance(options, str) else options)


def _decode(
    decoder: Decoder, code: bytes, start: int, stop: int, base: int
) -> Iterator[Instruction]:
    while start < stop:
        instruction = decoder.instruction(code, start, stop, base + start)
        yield instruction
        start += len(instruction.raw)


class _CodeReader:
    """Decodes afresh at each label and at the entry, so that data cannot hide what follows."""

    def __init__(self, elf: ElfFile, decoder: Decoder) -> None:
        self._elf = elf
        self._decoder = decoder
        symbols = listing_symbols(elf)
        self._symbols = symbols_by_section(symbols)
        self._synthetic = synthetic_symbols(elf)
        symbols = symbols + self._synthetic
        symbols += entry_symbols(elf, symbols)
        self._guard = EntryGuard(elf, machine_name(elf), Labels(elf, symbols, decoder))
        self._labels = self._guard.corrected_labels(symbols, decoder)
        unmark_entry(elf, self._symbols)

    def find(self, name: str) -> Symbol:
        symbols = self._elf.symbols + self._elf.dynamic_symbols + self._synthetic
        named = [symbol for symbol in symbols if symbol.name == name and symbol.section]
        if not named:
            raise UsageError(f"{self._elf.path} defines no symbol {name!r}")
        return min(named, key=lambda symbol: symbol.version_hidden)

    def section(self, section: Section) -> Iterator[Instruction]:
        return self._range(section, section.address, None)

    def symbol(self, symbol: Symbol) -> Iterator[Instruction]:
        if symbol.section is None:
            raise UsageError(f"{symbol.name!r} lies in no section of {self._elf.path}")
        if self._elf.machine == c.EM_PPC64 and symbol.section.name == ".opd":
            from binutils.arch.powerpc.descriptors import code_symbols

            for code in code_symbols(self._elf, [symbol]):
                return self.symbol(code)
        start = self._labels.label_of(symbol).address
        if symbol.size:
            return self._range(symbol.section, start, start + symbol.size)
        following = self._labels.of_section(symbol.section).after(start)
        return self._range(symbol.section, start, following.address if following else None)

    def _range(self, section: Section, start: int, stop: int | None) -> Iterator[Instruction]:
        code, base = self._guard.contents(section) or section.data(), section.address
        stop = base + len(code) if stop is None else min(stop, base + len(code))
        labels = self._labels.of_section(section)
        symbols = self._symbols.get(section, [])
        is_code = section.flags & c.SHF_EXECINSTR != 0
        self._decoder.begin_section(symbols, 0 if self._elf.is_relocatable else base, is_code)
        while base <= start < stop:
            following = labels.after(start)
            end = min(stop, following.address) if following else stop
            # Unlike a listing, this need not follow GNU out of step after an odd run of zeroes.
            if start < self._elf.header.e_entry < end and family_of(self._elf.machine) == "x86":
                end = self._elf.header.e_entry
            yield from _decode(self._decoder, code, start - base, end - base, base)
            start = end
