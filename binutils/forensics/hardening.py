"""The defences a file was built with, read from what the loader reads.

Each is "unknown" where the file cannot tell, and "n/a" where it has no meaning.
"""

# Compiled by mypyc.

from typing import Literal, NamedTuple

from binutils.arch.machines import machine_of
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment

Answer = Literal["yes", "no", "unknown", "n/a"]
Relro = Literal["full", "partial", "no", "unknown", "n/a"]

_CANARY_NAMES = {"__stack_chk_fail", "__stack_chk_fail_local", "__stack_chk_guard"}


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


def is_mainly_program(elf: ElfFile) -> bool:
    """Unlike for `ElfFile.is_program`, a library that can also be run does not count."""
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
    if not is_mainly_program(elf):
        return "n/a"
    return "yes" if elf.header.e_type == c.ET_DYN else "no"


def _last_segment(elf: ElfFile, kind: int) -> Segment | None:
    """Of several, the loader obeys the last."""
    return next((segment for segment in reversed(elf.segments) if segment.type == kind), None)


def _nx(elf: ElfFile) -> Answer:
    if stack := _last_segment(elf, c.PT_GNU_STACK):
        return "no" if stack.flags & c.PF_X else "yes"
    return "no" if machine_of(elf.machine).stack_executes else "unknown"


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
    dynamic_table = elf.section_of_type(c.SHT_DYNSYM)
    if dynamic_table is not None and not elf.is_relocatable:
        imports = _Names(dynamic_table, only_imports=True)
        if elf.needed_libraries or (imports.count and not is_mainly_program(elf)):
            return _dynamic_checks(dynamic_table, imports)
    table = elf.section_of_type(c.SHT_SYMTAB)
    # Linking may make those functions local, so a table without local symbols proves nothing.
    if table is None or not (elf.is_relocatable or _has_locals(table)):
        return "unknown", "unknown"
    names = _Names(table)
    # Linked statically, the C library brings them for its own use.
    found: Answer = "unknown" if names.has_libc and not elf.is_relocatable else "yes"
    return found if names.has_canary else "no", found if names.is_fortified else "no"


def _dynamic_checks(table: Section, imports: "_Names") -> tuple[Answer, Answer]:
    if not table.size:
        return "unknown", "unknown"
    canary: Answer = "yes" if imports.has_canary else "no"
    fortify: Answer = "yes" if imports.is_fortified else "no"
    # A C library exports those functions, which does not show that it calls them.
    strings = b"" if table.linked is None or canary == fortify == "yes" else table.linked.raw()
    if canary == "no" and b"__stack_chk" in strings and _Names(table).has_canary:
        canary = "unknown"
    if fortify == "no" and b"_chk\0" in strings and _Names(table).is_fortified:
        fortify = "unknown"
    return canary, fortify


def _has_locals(table: Section) -> bool:
    infos = table.image.layout.record(schemas.symbol).column(table.raw(), "st_info")
    return (c.STB_LOCAL << 4 | c.STT_FILE) in infos or (c.STB_LOCAL << 4 | c.STT_FUNC) in infos


class _Names:
    """What the names of a symbol table show. There may be millions, so none is kept."""

    def __init__(self, table: Section, only_imports: bool = False) -> None:
        self.count = 0
        self.has_canary = self.is_fortified = self.has_libc = False
        record = table.image.layout.record(schemas.symbol)
        entries, strings = table.table(record.size), table.linked_strings()
        offsets, homes = record.column(entries, "st_name"), record.column(entries, "st_shndx")
        strings.get(max(offsets, default=0))  # Warns if any name lies outside the table.
        for index, offset in enumerate(offsets):
            if offset and (not only_imports or homes[index] == c.SHN_UNDEF):
                self._take(strings.get(offset))

    def _take(self, name: str) -> None:
        self.count += 1
        if name.startswith("__"):
            name = name.partition("@")[0]
            self.has_canary |= name in _CANARY_NAMES
            self.is_fortified |= name.endswith(("_chk", "_chkieee128"))
            self.has_libc |= name == "__libc_start_main"
