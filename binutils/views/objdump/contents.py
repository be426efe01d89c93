"""`-s`."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.elf.constants import SHT_NOBITS
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import display
from binutils.views.objdump.options import DumpOptions
from binutils.views.objdump.sections import listed_sections, stored_size
from binutils.views.objdump.target import address_bits
from binutils.views.output import Output
from binutils.views.section_traits import SectionTraits

_ROW = 16
_GROUP = 4
_HEX_ROW = 36  # Four groups of eight digits, each with a space after it.
_BLOCK = 1 << 16
_AS_TEXT = bytes(code if 0x20 <= code < 0x7F else ord(".") for code in range(256))


class Span(NamedTuple):
    """The part of a section that lies between the start and stop addresses."""

    section: Section
    address: int
    offset: int
    size: int

    def read(self, start: int, size: int) -> bytes:
        size = min(size, self.size - start)
        return self.section.image.data[self.offset + start : self.offset + start + size]


def chosen_spans(elf: ElfFile, options: DumpOptions) -> Iterator[Span]:
    traits = SectionTraits(elf)
    for section in listed_sections(elf):
        if not options.wants_section(section.name) or section.type == SHT_NOBITS:
            continue
        base = (section.address + traits.shift(section, options.adjust_vma)) % (1 << 64)
        start, stop = max(0, (options.start_address or 0) - base), stored_size(section)
        if options.stop_address is not None:
            stop = min(stop, options.stop_address - base)
        if start < stop:
            yield Span(section, base + start, section.offset + start, stop - start)


def show_contents(elf: ElfFile, options: DumpOptions, out: Output) -> None:
    limit = 1 << address_bits(elf)
    for span in chosen_spans(elf, options):
        place = f"  (Starting at file offset: {span.offset:#x})" if options.file_offsets else ""
        out.line(f"Contents of section {display(span.section.name)}:{place}")
        highest = max(span.address % limit, (span.address + span.size - 1) % limit)
        digits = max(4, len(f"{highest:x}"))
        skew = (span.offset - span.section.offset) % _GROUP
        for start in range(0, span.size, _BLOCK):
            data = span.read(start, _BLOCK)
            out.write_bytes(_rows(data, skew, span.address + start, limit, digits))


def _rows(data: bytes, skew: int, address: int, limit: int, digits: int) -> bytes:
    """Groups are counted from the start of the section, so the first lacks `skew` bytes."""
    count = -(-len(data) // _ROW)
    numbers = (bytes(skew) + data).hex(" ", -_GROUP)[2 * skew :].encode().ljust(count * _HEX_ROW)
    text = data.translate(_AS_TEXT).ljust(count * _ROW)
    row = b" %%0%dx %%s %%s\n" % digits
    starts = zip(range(0, len(numbers), _HEX_ROW), range(0, len(text), _ROW), strict=True)
    return b"".join(
        [
            row % ((address + at) % limit, numbers[left : left + _HEX_ROW], text[at : at + _ROW])
            for left, at in starts
        ]
    )
