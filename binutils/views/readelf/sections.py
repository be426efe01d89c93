"""`readelf -S` and `-t`: the section headers."""

from functools import lru_cache

from binutils.arch.describe import describer
from binutils.elf import constants as c
from binutils.elf import names
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.views.naming import Naming, naming
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.section_rows import OS_FLAGS, PROCESSOR_FLAGS, show_rows, type_text
from binutils.views.readelf.spelling import c_hex, section_name, there_are

# For each shape: ELF32, ELF64 on one line, ELF64 on two.
_SUMMARY_HEADINGS = (
    "  [Nr] Name              Type            Addr     Off    Size   ES Flg Lk Inf Al",
    "  [Nr] Name              Type            Address          Off    Size   ES Flg Lk Inf Al",
    "  [Nr] Name              Type             Address           Offset\n"
    "       Size              EntSize          Flags  Link  Info  Align",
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
    if not elf.written_sections:
        return
    out.line("\nSection Headers:" if header.section_count > 1 else "\nSection Header:")
    shape = 0 if elf.bits == 32 else 1 if options.wide else 2
    (_show_details if options.section_details else _show_summary)(elf, options, out, shape)


def _show_summary(elf: ElfFile, options: ReadelfOptions, out: Output, shape: int) -> None:
    out.line(_SUMMARY_HEADINGS[shape])
    show_rows(elf, options, out)
    letters = naming(elf).flag_letters.values()
    extras = ("R (retain), " if "R" in letters else "") + ("D (mbind), " if "D" in letters else "")
    out.line(f"{_KEY}{extras}{describer(elf).section_flag_key}p (processor specific)")


def _show_details(elf: ElfFile, options: ReadelfOptions, out: Output, shape: int) -> None:
    known, digits = naming(elf), elf.bits // 4
    heading, row = _DETAILS[shape]
    out.line(f"  [Nr] Name\n{heading}\n       Flags")
    for section in elf.written_sections:
        kind = type_text(known.section_types, section.type, options.wide)
        out.line(
            f"  [{section.index:2}] {section_name(section.name)}\n"
            f"       {kind} {row.format(s=section)}\n"
            f"       [{section.flags:0{digits}x}]: {_flag_words(known, section.flags, digits)}"
        )
        if section.flags & c.SHF_COMPRESSED:
            out.line(f"       {_compression(section, digits)}")


@lru_cache(maxsize=256)
def _flag_words(known: Naming, flags: int, digits: int) -> str:
    words, rest = names.split_flags(flags, known.flag_words)
    others = ~(OS_FLAGS | PROCESSOR_FLAGS)
    for label, mask in ("OS", OS_FLAGS), ("PROC", PROCESSOR_FLAGS), ("UNKNOWN", others):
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

    return Rows(section_json(elf, section) for section in elf.written_sections)
