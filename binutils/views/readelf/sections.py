"""`readelf -S` and `-t`: the section headers."""

from functools import lru_cache

from binutils.arch.describe import describer
from binutils.elf import constants as c
from binutils.elf import names
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import encode
from binutils.views.naming import Naming, naming
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import NameColumn, c_hex, section_name, there_are

_OS_FLAGS = 0x0FF00000
_PROCESSOR_FLAGS = 0xF0000000
_TYPE_RANGES = (c.SHT_LOUSER, "LOUSER"), (c.SHT_LOPROC, "LOPROC"), (c.SHT_LOOS, "LOOS")

# A heading and a row for each shape: ELF32, ELF64 on one line, ELF64 on two.
_SUMMARIES = (
    (
        "  [Nr] Name              Type            Addr     Off    Size   ES Flg Lk Inf Al",
        b"  [%2d] %s %-15s %08x %06x %06x %02x %3s %2d %3d %2d\n",
    ),
    (
        "  [Nr] Name              Type            Address          Off    Size   ES Flg Lk Inf Al",
        b"  [%2d] %s %-15s %016x %06x %06x %02x %3s %2d %3d %2d\n",
    ),
    (
        "  [Nr] Name              Type             Address           Offset\n"
        "       Size              EntSize          Flags  Link  Info  Align",
        b"  [%2d] %s %-15s  %016x  %08x\n       %016x  %016x %3s      %2d   %3d     %d\n",
    ),
)
_DETAILS = (
    (
        "       Type            Addr     Off    Size   ES   Lk Inf Al",
        "{s.address:08x} {s.offset:06x} {s.size:06x} {s.entry_size:02x}  "
        "{s.link:2} {s.info:3} {s.alignment:2}",
    ),
    (
        "       Type            Address          Off    Size   ES   Lk Inf Al",
        "{s.address:016x} {s.offset:06x} {s.size:06x} {s.entry_size:02x}  "
        "{s.link:2} {s.info:3} {s.alignment:2}",
    ),
    (
        "       Type              Address          Offset            Link\n"
        "       Size              EntSize          Info              Align",
        " {s.address:016x}  {s.offset:016x}  {s.link}\n"
        "       {s.size:016x} {s.entry_size:016x}  {s.info:<16}  {s.alignment}",
    ),
)
_KEY = """\
Key to Flags:
  W (write), A (alloc), X (execute), M (merge), S (strings), I (info),
  L (link order), O (extra OS processing required), G (group), T (TLS),
  C (compressed), x (unknown), o (OS specific), E (exclude),
  """


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    header = elf.header
    if not header.section_count:
        out.line("\nThere are no sections in this file.")
        return
    if "header" not in options.views:
        count = there_are(header.section_count, "section header")
        out.line(f"{count}, starting at offset {c_hex(header.e_shoff)}:")
    if not elf.sections:
        return
    out.line("\nSection Headers:" if header.section_count > 1 else "\nSection Header:")
    shape = 0 if elf.bits == 32 else 1 if options.wide else 2
    (_show_details if options.section_details else _show_summary)(elf, options, out, shape)


def _show_summary(elf: ElfFile, options: ReadelfOptions, out: Output, shape: int) -> None:
    known, fit, wide = naming(elf), NameColumn(options).fit, options.wide
    heading, row = _SUMMARIES[shape]
    out.line(heading)
    write = out.stream.write
    for s in elf.sections:
        kind, flags = _type_and_flags(known, s.type, s.flags, wide)
        name = encode(fit(s.name, -17))
        place = (s.index, name, kind, s.address, s.offset, s.size, s.entry_size)
        write(row % (*place, flags, s.link, s.info, s.alignment))
    letters = known.flag_letters.values()
    extras = ("R (retain), " if "R" in letters else "") + ("D (mbind), " if "D" in letters else "")
    out.line(f"{_KEY}{extras}{describer(elf).section_flag_key}p (processor specific)")


@lru_cache(maxsize=256)
def _type_and_flags(known: Naming, kind: int, flags: int, wide: bool) -> tuple[bytes, bytes]:
    return encode(_type_text(known, kind, wide)), encode(_flag_letters(known, flags))


def _type_text(known: Naming, kind: int, wide: bool) -> str:
    ranges = (f"{name}+{c_hex(kind - start)}" for start, name in _TYPE_RANGES if kind >= start)
    text = known.section_types.get(kind) or next(ranges, f"{kind:08x}: <unknown>")
    return text if wide else text[:15]


def _flag_letters(known: Naming, flags: int) -> str:
    letters = ""
    while flags:
        lowest = flags & -flags
        flags ^= lowest
        # One letter stands for all that is left of its range.
        if letter := known.flag_letters.get(lowest.bit_length() - 1):
            letters += letter
        elif lowest & _OS_FLAGS:
            letters += "o"
            flags &= ~_OS_FLAGS
        elif lowest & _PROCESSOR_FLAGS:
            letters += "p"
            flags = 0
        else:
            letters += "x"
    return letters


def _show_details(elf: ElfFile, options: ReadelfOptions, out: Output, shape: int) -> None:
    known, digits = naming(elf), elf.bits // 4
    heading, row = _DETAILS[shape]
    out.line(f"  [Nr] Name\n{heading}\n       Flags")
    for section in elf.sections:
        out.line(
            f"  [{section.index:2}] {section_name(section.name)}\n"
            f"       {_type_text(known, section.type, options.wide):15} {row.format(s=section)}\n"
            f"       [{section.flags:0{digits}x}]: {_flag_words(known, section.flags, digits)}"
        )
        if section.flags & c.SHF_COMPRESSED:
            out.line(f"       {_compression(section, digits)}")


@lru_cache(maxsize=256)
def _flag_words(known: Naming, flags: int, digits: int) -> str:
    words, rest = names.split_flags(flags, known.flag_words)
    others = ~(_OS_FLAGS | _PROCESSOR_FLAGS)
    for label, mask in ("OS", _OS_FLAGS), ("PROC", _PROCESSOR_FLAGS), ("UNKNOWN", others):
        if rest & mask:
            words.append(f"{label} ({rest & mask:0{digits}x})")
    return ", ".join(words)


def _compression(section: Section, digits: int) -> str:
    from binutils.elf.compression import compression_header

    header = compression_header(section)
    if header is None:
        return "[<corrupt>]"
    kind = names.COMPRESSION_TYPES.get(header.type) or f"[<unknown>: {header.type:#x}]"
    return f"{kind}, {header.size:0{digits}x}, {header.alignment}"


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    from binutils.views.json_output import Rows
    from binutils.views.json_records import section_json

    return Rows(section_json(elf, section) for section in elf.sections)
