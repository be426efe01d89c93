"""`readelf -d`: the dynamic entries."""

from binutils.arch.describe import describer
from binutils.elf import names
from binutils.elf.file import ElfFile
from binutils.elf.strings import CORRUPT
from binutils.text import display
from binutils.views.naming import naming
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import c_hex, counted

_OS_TAGS = range(0x6000000D, 0x6FFFF001)
_PROCESSOR_TAGS = range(0x70000000, 0x80000000)
_SIZES = {
    *("PLTRELSZ", "RELASZ", "RELAENT", "RELSZ", "RELENT", "RELRSZ", "RELRENT", "STRSZ", "SYMENT"),
    *("INIT_ARRAYSZ", "FINI_ARRAYSZ", "PREINIT_ARRAYSZ", "GNU_CONFLICTSZ", "GNU_LIBLISTSZ"),
    *("PLTPADSZ", "MOVEENT", "MOVESZ"),
}
_COUNTS = {"RELACOUNT", "RELCOUNT", "VERDEFNUM", "VERNEEDNUM"}
_ALWAYS_LABELLED = {"AUXILIARY", "FILTER", "CONFIG", "DEPAUDIT", "AUDIT"}


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    dynamic = elf.dynamic
    if dynamic is None:
        out.line("\nThere is no dynamic section in this file.")
        return
    count = counted(len(dynamic.entries))
    out.line(f"\nDynamic section at offset {c_hex(dynamic.offset)} contains {count}:")
    out.line("  Tag        Type                         Name/Value")
    own, digits, column = describer(elf), elf.bits // 4, 27 if elf.bits == 32 else 19
    interpreter = elf.interpreter
    for tag, value in dynamic.entries:
        name = _tag_text(elf, tag)
        text = own.dynamic_value(tag, value)
        if name in names.DYNAMIC_STRINGS:
            text = _string_text(name, dynamic.strings.get(value), value, interpreter)
        elif text is None:
            text = _value_text(elf, name, value)
        # A name that overflows its column is followed by as many spaces as it is over.
        gap = " " * max(1, abs(column - len(name)))
        out.line(f" 0x{tag:0{digits}x} ({name}){gap}{text}")


def _tag_text(elf: ElfFile, tag: int) -> str:
    if name := naming(elf).dynamic_tags.get(tag):
        return name
    if tag in _PROCESSOR_TAGS:
        return f"Processor Specific: {tag:x}"
    return f"Operating System specific: {tag:x}" if tag in _OS_TAGS else f"<unknown>: {tag:x}"


def _value_text(elf: ElfFile, name: str, value: int) -> str:
    if name in names.DYNAMIC_FLAGS:
        return _flags_text(name, value)
    if name in _SIZES:
        return f"{value} (bytes)"
    if name in _COUNTS:
        return str(value)
    if name == "PLTREL":
        return _tag_text(elf, value)
    if name == "GNU_PRELINKED":
        return time_text(value)
    return "" if name == "BIND_NOW" else f"{value:#x}"


def _string_text(name: str, string: str, offset: int, interpreter: str | None) -> str:
    label = names.DYNAMIC_STRINGS[name]
    if string == CORRUPT or (name == "USED" and not string):
        return f"{label}: {offset:#x}" if name in _ALWAYS_LABELLED else f"{offset:#x}"
    is_interpreter = name == "NEEDED" and string == interpreter
    return f"{label}: [{display(string)}]{' program interpreter' if is_interpreter else ''}"


def _flags_text(name: str, value: int) -> str:
    words, rest = names.split_flags(value, names.DYNAMIC_FLAGS[name])
    if name == "FLAGS":
        return " ".join(words + ["unknown"] * rest.bit_count())
    return "Flags: " + (" ".join([*words, f"{rest:x}"] if rest else words) or "None")


def time_text(seconds: int) -> str:
    import time

    try:
        return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
    except (OverflowError, OSError, ValueError):
        return f"<corrupt time val: {seconds:x}>"


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    from binutils.views.json_output import Rows
    from binutils.views.json_records import dynamic_entry_json

    if elf.dynamic is None:
        return None
    entries = Rows(dynamic_entry_json(elf, tag, value) for tag, value in elf.dynamic.entries)
    return {"offset": elf.dynamic.offset, "entries": entries}
