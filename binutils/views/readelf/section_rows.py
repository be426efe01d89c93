"""The lines of `readelf -S`, and the texts for a section's type and flags."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.digits import write_decimal, write_hex, write_spaces
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import encode
from binutils.views.naming import naming
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import NameColumn, c_hex, flush_if_full

OS_FLAGS: Final = 0x0FF00000
PROCESSOR_FLAGS: Final = 0xF0000000

_TYPE_RANGES: Final = {c.SHT_LOUSER: "LOUSER", c.SHT_LOPROC: "LOPROC", c.SHT_LOOS: "LOOS"}
_MAX_REMEMBERED: Final = 4096
# The texts of a type and of flags, by the file's kind and `-W`, and then by both numbers.
_TEXTS: Final[dict[tuple[object, bool], dict[int, list[bytes]]]] = {}


def show_rows(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    column, known = NameColumn(options), naming(elf)
    texts = _TEXTS.setdefault((known, column.wide), {})
    text = BytesWriter()
    for section in elf.written_sections:
        key = section.flags << 32 | section.type
        pair = texts.get(key)
        if pair is None:
            kind = type_text(known.section_types, section.type, column.wide)
            letters = _flag_letters(known.flag_letters, section.flags)
            pair = [encode(f" {kind} "), encode(f" {letters:>3} ")]
            if len(texts) < _MAX_REMEMBERED:
                texts[key] = pair
        text.write(b"  [")
        write_decimal(text, section.index, 2)
        text.write(b"] ")
        text.write(encode(column.fit(section.name, -17)))
        text.write(pair[0])
        if elf.bits == 32 or column.wide:
            _write_one_line(text, section, pair[1], elf.bits // 4)
        else:
            _write_two_lines(text, section, pair[1])
        text.append(0x0A)
        flush_if_full(text, out)
    out.write_bytes(text.getvalue())


def _write_one_line(text: BytesWriter, section: Section, flags: bytes, digits: int) -> None:
    write_hex(text, section.address, digits)
    text.append(0x20)
    write_hex(text, section.offset, 6)
    text.append(0x20)
    write_hex(text, section.size, 6)
    text.append(0x20)
    write_hex(text, section.entry_size, 2)
    text.write(flags)
    write_decimal(text, section.link, 2)
    text.append(0x20)
    write_decimal(text, section.info, 3)
    text.append(0x20)
    write_decimal(text, section.alignment, 2)


def _write_two_lines(text: BytesWriter, section: Section, flags: bytes) -> None:
    text.append(0x20)
    write_hex(text, section.address, 16)
    write_spaces(text, 2)
    write_hex(text, section.offset, 8)
    text.write(b"\n       ")
    write_hex(text, section.size, 16)
    write_spaces(text, 2)
    write_hex(text, section.entry_size, 16)
    text.write(flags)
    write_spaces(text, 5)
    write_decimal(text, section.link, 2)
    write_spaces(text, 3)
    write_decimal(text, section.info, 3)
    write_spaces(text, 5)
    write_decimal(text, section.alignment, 0)


def type_text(names: dict[int, str], kind: int, wide: bool) -> str:
    text = names.get(kind) or _unnamed_type(kind)
    return (text if wide else text[:15]).ljust(15)


def _unnamed_type(kind: int) -> str:
    for start, name in _TYPE_RANGES.items():
        if kind >= start:
            return f"{name}+{c_hex(kind - start)}"
    return f"{kind:08x}: <unknown>"


def _flag_letters(names: dict[int, str], flags: int) -> str:
    letters = ""
    while flags:
        lowest = flags & -flags
        flags ^= lowest
        # One letter stands for all that is left of its range.
        if letter := names.get(lowest.bit_length() - 1):
            letters += letter
        elif lowest & OS_FLAGS:
            letters += "o"
            flags &= ~OS_FLAGS
        elif lowest & PROCESSOR_FLAGS:
            letters += "p"
            flags = 0
        else:
            letters += "x"
    return letters
