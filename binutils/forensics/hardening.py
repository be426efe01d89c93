"""The defences a file was built with, read from what the loader reads.

Each is "unknown" where the file cannot tell, and "n/a" where it has no meaning.
"""

# Compiled by mypyc.

from typing import Literal, NamedTuple

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.elf.symbols import Symbol

Answer = Literal["yes", "no", "unknown", "n/a"]
Relro = Literal["full", "partial", "no", "unknown", "n/a"]

_CANARY_NAMES = {"__stack_chk_fail", "__stack_chk_fail_local", "__stack_chk_guard"}
# On these, a file that does not say gets an executable stack from the kernel or from glibc.
_STACK_EXECUTES_BY_DEFAULT = {c.EM_386, c.EM_X86_64, c.EM_ARM, c.EM_MIPS, c.EM_PPC, c.EM_S390}


class Hardening(NamedTuple):
    relro: Relro = "n/a"
    nx: Answer = "n/a"
    pie: Answer = "n/a"  # "n/a" for a library.
    canary: Answer = "n/a"
    fortify: Answer = "n/a"


def hardening(elf: ElfFile) -> Hardening:
    if elf.header.e_type == c.ET_CORE or elf.is_debug_only:
        return Hardening()
    canary, fortify = _checks(elf)
    if elf.is_relocatable:
        return Hardening(nx=_object_nx(elf), canary=canary, fortify=fortify)
    if elf.segment_of_type(c.PT_LOAD) is None:
        return Hardening("unknown", "unknown", "unknown", canary, fortify)
    return Hardening(_relro(elf), _nx(elf), _pie(elf), canary, fortify)


def is_program(elf: ElfFile) -> bool:
    """Whether it is meant to be run, unlike a library or an object."""
    if elf.header.e_type != c.ET_DYN:
        return elf.header.e_type == c.ET_EXEC
    dynamic = elf.dynamic
    if dynamic is None:
        return elf.header.e_entry != 0
    if (dynamic.get(c.DT_FLAGS_1) or 0) & c.DF_1_PIE:
        return True
    # Linkers before that flag gave DT_DEBUG to programs alone. libc.so.6 has an interpreter too.
    if dynamic.get(c.DT_SONAME) is not None:
        return False
    return dynamic.get(c.DT_DEBUG) is not None or elf.interpreter is not None


def _pie(elf: ElfFile) -> Answer:
    if not is_program(elf):
        return "n/a"
    return "yes" if elf.header.e_type == c.ET_DYN else "no"


def _last_segment(elf: ElfFile, kind: int) -> Segment | None:
    """Of several, the loader obeys the last."""
    return next((segment for segment in reversed(elf.segments) if segment.type == kind), None)


def _nx(elf: ElfFile) -> Answer:
    if stack := _last_segment(elf, c.PT_GNU_STACK):
        return "no" if stack.flags & c.PF_X else "yes"
    return "no" if elf.machine in _STACK_EXECUTES_BY_DEFAULT else "unknown"


def _object_nx(elf: ElfFile) -> Answer:
    if note := elf.section(".note.GNU-stack"):
        return "no" if note.flags & c.SHF_EXECINSTR else "yes"
    return "unknown"


def _relro(elf: ElfFile) -> Relro:
    segment = _last_segment(elf, c.PT_GNU_RELRO)
    if segment is None or not segment.memory_size:
        return "no"
    protected = range(segment.address, segment.address + segment.memory_size)
    if elf.dynamic is not None and not _binds_now(elf):
        return "partial" if elf.dynamic.entries else "unknown"
    slots = _call_slots(elf)
    if slots is None:
        return "unknown"
    return "full" if all(slot in protected for slot in slots) else "partial"


def _binds_now(elf: ElfFile) -> bool:
    dynamic = elf.dynamic
    return dynamic is not None and bool(
        dynamic.get(c.DT_BIND_NOW) is not None
        or (dynamic.get(c.DT_FLAGS) or 0) & c.DF_BIND_NOW
        or (dynamic.get(c.DT_FLAGS_1) or 0) & c.DF_1_NOW
    )


def _call_slots(elf: ElfFile) -> list[int] | None:
    """Addresses in the tables that calls go through, or None if nothing says where they are."""
    dynamic = elf.dynamic
    if dynamic is None:
        tables = [s for s in elf.sections if s.name in (".got", ".got.plt") and s.size]
        return [table.address + table.size - 1 for table in tables] or None
    if elf.machine == c.EM_MIPS:  # Its calls go through the GOT, with no relocations.
        return [dynamic.get(c.DT_PLTGOT) or 0]
    address = dynamic.get(c.DT_JMPREL)
    offset = elf.offset_of(address) if address and dynamic.get(c.DT_PLTRELSZ) else None
    if offset is None:
        return []
    record = elf.layout.record(schemas.rel)
    return record.values(elf.image.read(offset, record.size, "the first PLT relocation"))


def _checks(elf: ElfFile) -> tuple[Answer, Answer]:
    """Canary and fortify, from the functions that the compiler's checks call."""
    if elf.is_relocatable:
        return _checks_among([symbol.name for symbol in elf.symbols], "yes")
    table = elf.section_of_type(c.SHT_DYNSYM)
    imports = [] if table is None else _imports(table)
    if not elf.needed_libraries and (is_program(elf) or not any(imports)):
        return _static_checks(elf.symbols)
    canary, fortify = _checks_among(imports, "yes")
    if table is None or table.linked is None or canary == fortify == "yes":
        return canary, fortify
    # A C library exports those functions, which does not show that it calls them.
    strings = table.linked.raw()
    if (canary == "no" and b"__stack_chk" in strings) or (fortify == "no" and b"_chk\0" in strings):
        named = _checks_among([symbol.name for symbol in elf.dynamic_symbols], "unknown")
        return canary if canary == "yes" else named[0], fortify if fortify == "yes" else named[1]
    return canary, fortify


def _imports(table: Section) -> list[str]:
    """Without building a symbol for each export, of which there are many more."""
    record = table.image.layout.record(schemas.symbol)
    entries, strings = table.table(record.size), table.linked_strings()
    offsets, homes = record.column(entries, "st_name"), record.column(entries, "st_shndx")
    strings.get(max(offsets, default=0))  # Warns if any name lies outside the table.
    return [strings.get(at) for at, home in zip(offsets, homes, strict=True) if home == c.SHN_UNDEF]


def _static_checks(symbols: list[Symbol]) -> tuple[Answer, Answer]:
    # Linking may make those functions local, so a table without local symbols proves nothing.
    if not any(s.binding == c.STB_LOCAL and s.type in (c.STT_FILE, c.STT_FUNC) for s in symbols):
        return "unknown", "unknown"
    # The C library brings them for its own use, however the program was compiled.
    names = [symbol.name for symbol in symbols]
    return _checks_among(names, "unknown" if "__libc_start_main" in names else "yes")


def _checks_among(names: list[str], if_found: Answer) -> tuple[Answer, Answer]:
    if not names:
        return "unknown", "unknown"
    checks = {name.partition("@")[0] for name in names if "_chk" in name}
    has_canary = not checks.isdisjoint(_CANARY_NAMES)
    is_fortified = any(n.startswith("__") and n.endswith(("_chk", "_chkieee128")) for n in checks)
    return if_found if has_canary else "no", if_found if is_fortified else "no"
