"""`-d` and `-D`: which bytes are listed, and for which machine."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter

from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.demangling import demangle_name
from binutils.diagnostics import FormatError
from binutils.disasm.blocks import Block, blocks_of_symbol, cut_into_blocks
from binutils.disasm.decoders import decoder_for
from binutils.disasm.entry import EntryGuard, entry_symbols, reveal_entry, unmark_entry
from binutils.disasm.labels import Label, Labels, listing_symbols, symbols_by_section
from binutils.disasm.plt import synthetic_symbols
from binutils.disasm.walk import Code, Walk
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.parallel import worker_count, write_in_turns
from binutils.text import display, unicode_text
from binutils.views.objdump.listing import Style, TextWalk
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.sections import listed_sections, static_relocation_tables
from binutils.views.objdump.target import UNKNOWN_MACHINE, machine_name
from binutils.views.output import Output
from binutils.views.section_traits import SectionTraits

# A section without contents is listed as zeroes, however large its header says it is.
MAX_ZERO_FILL = 1 << 28
# With fewer pieces than this, forking costs more than it saves.
_PIECES_WORTH_SHARING = 3


class _Disassembly:
    """The decoder and labels of one file, and its sections as they come to be listed."""

    def __init__(self, elf: ElfFile, options: DumpOptions) -> None:
        self._elf = elf
        self._options = options
        self.machine = _choose_machine(elf, options)
        self.decoder = _make_decoder(elf, options, self.machine)
        self.bits = _raw_address_bits(self.machine) if elf.raw_format else elf.bits
        self._shift: Callable[[Section], int] | None = None
        if options.adjust_vma:
            self._shift = partial(SectionTraits(elf).shift, adjustment=options.adjust_vma)
        symbols = listing_symbols(elf)
        self._symbols_by_section = symbols_by_section(symbols)
        if not (options.adjust_vma and _has_relative_stubs(elf)):
            symbols = symbols + synthetic_symbols(elf)
        symbols = symbols + entry_symbols(elf, symbols)
        self.labels = Labels(elf, symbols, self.decoder, self._shift)
        self._relocation_tables = static_relocation_tables(elf)
        self._guard: EntryGuard | None = None
        if not options.machine and not options.adjust_vma and not options.disassemble_all:
            self._guard = EntryGuard(elf, self.machine, self.labels)
            self.labels = self._guard.corrected_labels(symbols, self.decoder)
            unmark_entry(elf, self._symbols_by_section)

    def sections(self) -> Iterator[Code]:
        for section in listed_sections(self._elf):
            if self._wants(section) and (code := self._prepare(section)):
                base = 0 if self._elf.is_relocatable else code.base
                symbols = self._symbols_by_section.get(section, [])
                self.decoder.begin_section(symbols, base, section.flags & c.SHF_EXECINSTR != 0)
                yield code

    def _wants(self, section: Section) -> bool:
        options = self._options
        if options.sections:
            return section.name in options.sections
        is_code = section.flags & c.SHF_EXECINSTR != 0 and section.type != c.SHT_NOBITS
        return is_code or options.disassemble_all

    def _prepare(self, section: Section) -> Code | None:
        options = self._options
        data = (self._guard and self._guard.contents(section)) or _contents(section)
        base = (section.address + (self._shift(section) if self._shift else 0)) % (1 << self.bits)
        start = max(0, (options.start_address or 0) - base)
        stop = len(data)
        if options.stop_address is not None:
            stop = min(stop, options.stop_address - base)
        if start >= stop:
            return None
        blocks = cut_into_blocks(section, self.labels, base, start, stop, options.disassemble_all)
        if not options.adjust_vma:
            reveal_entry(self._elf, section, blocks)
        if options.disassemble_symbol is not None:
            blocks = self._only_chosen_symbol(section, blocks)
        code = Code(section, base, data, blocks)
        code.keeps_references = bool(self._relocation_tables)
        code.crosses_labels = options.disassemble_all
        code.start = start
        self._attach_relocations(code)
        return code

    def _name(self, label: Label) -> str:
        style = self._options.demangling_style
        return demangle_name(label.name, style) if style else label.name

    def _only_chosen_symbol(self, section: Section, blocks: list[Block]) -> list[Block]:
        options = self._options
        for position, block in enumerate(blocks):
            name = self._name(block.label) if block.label else ""
            if name == options.disassemble_symbol:
                options.found_symbol = True
                return blocks_of_symbol(blocks, position)
            if block.label and not options.symbol_listed_as:
                aliases = self.labels.of_section(section).all_at(block.label.address)
                if any(self._name(alias) == options.disassemble_symbol for alias in aliases[1:]):
                    options.symbol_listed_as = name
        return []

    def _attach_relocations(self, code: Code) -> None:
        elf, section = self._elf, code.section
        if self.decoder.follows_relocations and elf.is_relocatable:
            for table in self._relocation_tables.get(section, []):
                entries = reversed(elf.relocations_in(table))
                code.referents |= {entry.offset: entry.symbol for entry in entries if entry.symbol}
        if self._options.dynamic_relocations and elf.dynamic_relocations:
            relocations = elf.dynamic_relocations
        elif self._options.relocations:
            tables = self._relocation_tables.get(section, [])
            relocations = [entry for table in tables for entry in elf.relocations_in(table)]
        else:
            return
        code.relocations = sorted(relocations, key=attrgetter("offset"))
        code.relocation_base = 0 if elf.is_relocatable else section.address


def _has_relative_stubs(elf: ElfFile) -> bool:
    """Such a stub is known by the slot that it jumps through, and no longer reaches once moved."""
    is_pic_i386 = elf.machine == c.EM_386 and elf.header.e_type == c.ET_DYN
    return is_pic_i386 or elf.machine == c.EM_X86_64


def _choose_machine(elf: ElfFile, options: DumpOptions) -> str:
    machine = options.machine or machine_name(elf)
    if machine == UNKNOWN_MACHINE:
        what = "raw bytes" if elf.raw_format else f"ELF machine {elf.machine}"
        raise FormatError(elf.path, f"cannot disassemble {what}; name a machine with -m")
    return machine


def _make_decoder(elf: ElfFile, options: DumpOptions, machine: str) -> Decoder:
    big_endian = elf.big_endian if options.big_endian is None else options.big_endian
    source = None if elf.raw_format else elf
    words = options.disassembler_options
    return decoder_for(DecoderSetup(machine, big_endian, words, source, options.disassemble_all))


def _raw_address_bits(machine: str) -> int:
    return (
        64
        if machine in ("riscv", "powerpc") or ("64" in machine and "ilp32" not in machine)
        else 32
    )


def _contents(section: Section) -> bytes:
    if section.type != c.SHT_NOBITS:
        return section.data()
    if section.size > MAX_ZERO_FILL:
        section.image.warn(f"listing only the first {MAX_ZERO_FILL} bytes of {section.label}")
    return bytes(min(section.size, MAX_ZERO_FILL))


def _write_walk(out: Output, walk: Walk, in_order: bool = False) -> None:
    pieces = walk.piece_count()
    shared = pieces >= _PIECES_WORTH_SHARING and not walk.decoder.remembers and not in_order
    write_in_turns(out.stream, walk.piece, pieces, worker_count() if shared else 1)


def show_disassembly(elf: ElfFile, options: DumpOptions, out: Output) -> None:
    disassembly = _Disassembly(elf, options)
    style = Style(elf, options, disassembly.bits)
    if options.color:
        from binutils.views.objdump.colors import paint

        style.paint = paint
    notes = None
    if options.source:
        from binutils.views.objdump.source_notes import SourceNotes

        notes = SourceNotes(elf, options.source, options.demangling_style).before
    for code in disassembly.sections():
        out.line(f"\nDisassembly of section {display(code.section.name)}:")
        walk = TextWalk(code, disassembly.labels, disassembly.decoder, style)
        walk.notes = notes
        if options.jumps:
            from binutils.views.objdump.jumps import Jumps

            walk.margins = Jumps(code, disassembly.decoder, options.jumps).margin
        _write_walk(out, walk, in_order=notes is not None)


def describe_disassembly(elf: ElfFile, options: DumpOptions) -> dict[str, object]:
    from binutils.views.json_output import Streamed
    from binutils.views.objdump.listing_json import JsonWalk

    disassembly = _Disassembly(elf, options)
    locate = None
    if options.source:
        from binutils.views.source_json import json_locator

        locate = json_locator(elf, options.demangling_style)

    def write_items(code: Code, out: Output) -> None:
        out.write("[")
        walk = JsonWalk(code, disassembly.labels, disassembly.decoder, elf, options)
        walk.locate = locate
        _write_walk(out, walk)
        out.write("]")

    sections = (
        {
            "name": unicode_text(code.section.name),
            "index": code.section.index,
            "address": code.base,
            "items": Streamed(partial(write_items, code)),
        }
        for code in disassembly.sections()
    )
    return {"machine": disassembly.machine, "sections": sections}
