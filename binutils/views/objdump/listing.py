"""The lines of `-d`, as text. This is the hottest loop of all, so it builds no objects."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from binutils.arch.decoder import Decoder
from binutils.arch.relocation_names import objdump_relocation_names
from binutils.demangling import demangle_name
from binutils.digits import write_hex, write_hex_byte, write_spaces
from binutils.disasm.blocks import Block
from binutils.disasm.labels import Label, Labels
from binutils.disasm.walk import DATA_BYTES_PER_LINE, Code, Walk
from binutils.elf.constants import EM_MIPS
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.relocations import Relocation
from binutils.text import display, encode
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.relocations import mips_operations, relocation_target
from binutils.views.symbol_names import version_suffix

_ADDRESS_COLOR: Final = b"\x1b[33m"
_SYMBOL_COLOR: Final = b"\x1b[32m"
_PLAIN: Final = b"\x1b[0m"


@final
class Style:
    """The options that shape a line, in a form that compiled code reads quickly."""

    def __init__(self, elf: ElfFile, options: DumpOptions, bits: int) -> None:
        self.wide = options.wide
        self.raw_bytes = options.show_raw_insn
        self.addresses = options.show_addresses
        self.prefix_addresses = options.prefix_addresses
        self.file_offsets = options.file_offsets
        self.all_symbols = options.show_all_symbols
        self.demangling_style = options.demangling_style
        self.skips_zeroes = not options.disassemble_zeroes
        self.instruction_width: i64 = options.insn_width or 0
        self.digits: i64 = bits // 4
        self.is_linked = not elf.is_relocatable
        self.machine = elf.machine
        self.bits = elf.bits
        self.paint: Callable[[bytes], bytes] | None = None


@final
class TextWalk(Walk):
    def __init__(self, code: Code, labels: Labels, decoder: Decoder, style: Style) -> None:
        super().__init__(code, labels, decoder, style.skips_zeroes)
        self._style = style
        self._address_width = _address_column_width(code, style.digits)
        # Each of these two is asked again only when its last answer has run out.
        self.notes: Callable[[Section, int], tuple[bytes, bytes, int]] | None = None
        self.margins: Callable[[Block, int], tuple[bytes, int]] | None = None
        self._note = self._margin = b""
        self._note_end: i64 = 0
        self._margin_start: i64 = 0
        self._margin_end: i64 = 0

    def begin_block(self, block: Block) -> None:
        if self._style.prefix_addresses:
            return
        address = self.code.base + int(block.start)
        self.out.append(0x0A)
        self._write_heading(address, block.label)
        if self._style.all_symbols and block.label is not None and block.label.address == address:
            for label in self.local_labels.all_at(block.label.address):
                if label is not block.label:
                    self._write_heading(address, label)

    def _write_heading(self, address: int, label: Label | None) -> None:
        self._write_named_address(address, label, self._style.digits)
        self.out.write(b":\n")

    def zeroes(self, offset: i64, length: i64, block: Block) -> None:
        end = offset + length
        self.out.write(b"\t...")
        if self._style.file_offsets and end < block.stop:
            resume = self.code.section.offset + int(end)
            self.out.write(encode(f" (skipping {length} zeroes, resuming at file offset: "))
            self.out.write(encode(f"{resume:#x})"))
        self.out.append(0x0A)
        if self.has_relocation_before(end):
            self._write_relocations(end)

    def data(self, offset: i64, block: Block) -> i64:
        style, out, data = self._style, self.out, self.code.data
        per_line = style.instruction_width or DATA_BYTES_PER_LINE
        length = min(per_line, block.stop - offset)
        self._write_note(offset)
        self._begin_line(offset, block)
        if style.raw_bytes:
            self._write_bytes(offset, length, block.stop)
            self._pad_bytes(length, per_line)
            out.write(b"    ")
        for place in range(offset, offset + length):
            out.append(data[place] if 0x20 <= data[place] < 0x7F else 0x2E)
        self._end_line(offset + length)
        return length

    def instruction(self, offset: i64, block: Block) -> i64:
        style, out, decoder = self._style, self.out, self.decoder
        address = self.code.base + int(offset)
        self._seek_margin(offset, block)  # That of a new block uses the decoder.
        length = decoder.decode(self.code.data, offset, self.readable_end(block), address)
        self._write_note(offset)
        self._begin_line(offset, block)
        if length == 0:
            decoder.text = encode(f"Address {decoder.target:#x} is out of bounds.\n")
            length = decoder.fault_length
            if length == 0:
                out.write(decoder.text + b"\n")
                return 0
        per_line = style.instruction_width or decoder.bytes_per_line
        shown = length
        if style.raw_bytes:
            if length > per_line and not style.wide and not style.prefix_addresses:
                shown = per_line
            self._write_bytes(offset, shown, block.stop)
            self._pad_bytes(shown, per_line)
            out.append(0x09)
        self._write_text(offset)
        while shown < length:
            out.append(0x0A)
            self._begin_line(offset + shown, block)
            self._write_bytes(offset + shown, min(per_line, length - shown), block.stop)
            shown += per_line
        self._end_line(offset + length)
        return length

    def _write_text(self, offset: i64) -> None:
        decoder, paint = self.decoder, self._style.paint
        self.out.write(decoder.text if paint is None else paint(decoder.text))
        if decoder.has_target:
            digits = self._style.digits * self._style.prefix_addresses
            if decoder.follows_relocations and int(offset) in self.code.referents:
                self._write_relocated_target(int(offset), digits)
            else:
                self._write_reference(decoder.target, digits)
            if decoder.tail:
                self.out.write(decoder.tail)

    def _write_relocated_target(self, offset: int, digits: i64) -> None:
        target, label = self.relocated_target(offset)
        target = self._wrapped(target)
        if label.symbol.is_defined:
            self._write_reference(target, digits)
        else:
            self._write_named_address(target, label, digits)

    def _write_note(self, offset: i64) -> None:
        if self.notes is None:
            return
        if offset < self._note_end:
            self.out.write(self._note)
        else:
            note, self._note, self._note_end = self.notes(self.code.section, int(offset))
            self.out.write(note)

    def _begin_line(self, offset: i64, block: Block) -> None:
        self._write_place(offset)
        if self.margins is not None:
            self._seek_margin(offset, block)
            self.out.write(self._margin)

    def _seek_margin(self, offset: i64, block: Block) -> None:
        if self.margins is not None and not self._margin_start <= offset < self._margin_end:
            self._margin_start = offset
            self._margin, self._margin_end = self.margins(block, int(offset))

    def _write_place(self, offset: i64) -> None:
        style, out = self._style, self.out
        address = self.code.base + int(offset)
        if style.prefix_addresses:
            if self.labels.is_empty:
                self._write_reference(address, style.digits)
            else:
                self._write_named_address(address, self.local_labels.nearest(address), style.digits)
            out.append(0x20)
            return
        if style.addresses:
            write_hex(out, self._wrapped(address), self._address_width, 0x20)
            out.append(0x3A)
        out.append(0x09)

    def _end_line(self, end: i64) -> None:
        if not self.has_relocation_before(end):
            self.out.append(0x0A)
            return
        if not self._style.wide:
            self.out.append(0x0A)
        self._write_relocations(end)

    def _write_bytes(self, offset: i64, length: i64, stop: i64) -> None:
        out, data, decoder = self.out, self.code.data, self.decoder
        chunk = decoder.bytes_per_chunk
        end = offset + length
        while offset < end:
            if chunk == 1 and offset < stop:
                write_hex_byte(out, data[offset])
            elif offset + chunk <= stop:
                for step in range(chunk):
                    place = step if decoder.chunks_big_endian else chunk - 1 - step
                    write_hex_byte(out, data[offset + place])
            out.append(0x20)
            offset += chunk

    def _pad_bytes(self, shown: i64, per_line: i64) -> None:
        chunk = self.decoder.bytes_per_chunk
        missing = per_line - shown if chunk == 1 else (per_line - shown + chunk - 1) // chunk
        write_spaces(self.out, missing * (2 * chunk + 1))

    def _write_relocations(self, end: i64) -> None:
        style, out, code = self._style, self.out, self.code
        names = objdump_relocation_names(style.machine, style.bits)
        relocations: list[Relocation] = []
        while self.has_relocation_before(end):
            relocations.append(self.take_relocation())
        if style.machine == EM_MIPS and style.bits == 64:
            relocations = mips_operations(relocations)
        for relocation in relocations:
            out.write(b"\t" if style.wide else b"\t\t\t")
            if style.addresses:
                write_hex(out, self._wrapped(code.base + relocation.offset - code.relocation_base))
                out.write(b": ")
            name = names.get(relocation.type) or f"*unknown*({relocation.type})"
            out.write(encode(f"{name}\t{relocation_target(relocation, style.demangling_style)}\n"))

    def _wrapped(self, address: int) -> int:
        if self._style.digits == 8:
            return address & 0xFFFFFFFF
        return address if 0 <= address < 0x2000000000000000 else address & 0xFFFFFFFFFFFFFFFF

    def _write_reference(self, address: int, digits: i64) -> None:
        if not self.labels.is_empty:
            self._write_named_address(address, self.label_for(address), digits)
            return
        if self._style.addresses:
            self.out.write(b"0x")
            write_hex(self.out, self._wrapped(address), digits)
        self._write_file_offset(address)

    def _write_named_address(self, address: int, label: Label | None, digits: i64) -> None:
        style, out = self._style, self.out
        colored = style.paint is not None
        if style.addresses:
            if colored:
                out.write(_ADDRESS_COLOR)
            write_hex(out, self._wrapped(address), digits)
            out.append(0x20)
        if colored:
            out.write(_SYMBOL_COLOR)
        out.append(0x3C)
        if label is None:
            out.write(encode(display(self.code.section.name)))
            self._write_distance(address - self.code.base)
        else:
            out.write(label.spelling or self._spell(label))
            if label.symbol.is_defined or not style.is_linked:
                self._write_distance(address - label.address)
        out.append(0x3E)
        if colored:
            out.write(_PLAIN)
        if style.file_offsets:
            self._write_file_offset(address)

    def _write_file_offset(self, address: int) -> None:
        if self._style.file_offsets:
            offset = (self.code.section.offset + address - self.code.base) % (1 << 64)
            self.out.write(encode(f" (File Offset: {offset:#x})"))

    def _spell(self, label: Label) -> bytes:
        style = self._style
        demangling = style.demangling_style
        name = demangle_name(label.name, demangling) if demangling else label.name
        spelling = label.spelling = encode(display(name + version_suffix(label.symbol)))
        return spelling

    def _write_distance(self, distance: int) -> None:
        if distance:
            self.out.write(b"+0x" if distance > 0 else b"-0x")
            write_hex(self.out, self._wrapped(abs(distance)))


def _address_column_width(code: Code, digits: i64) -> i64:
    """The fewest groups of four digits that leave room to spare for the section's last address."""
    end = (code.base + len(code.data)) % (1 << 4 * int(digits))
    if end == 0 and code.base:
        return digits
    needed: i64 = (end.bit_length() + 3) // 4
    return min(digits, (needed + 4) & ~3)
