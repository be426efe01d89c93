"""What a file says about itself, in the words of a scan's columns."""

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.elf.notes import read_notes
from binutils.forensics.hardening import is_debug_only, is_program

_NT_GNU_BUILD_ID = 3
_MACHINES = {
    c.EM_386: "i386",
    c.EM_X86_64: "x86-64",
    c.EM_ARM: "arm",
    c.EM_AARCH64: "aarch64",
    c.EM_PPC: "ppc",
    c.EM_PPC64: "ppc64",
    c.EM_BPF: "bpf",
}
_MACHINES_BY_CLASS = {
    c.EM_RISCV: {32: "riscv32", 64: "riscv64"},
    c.EM_MIPS: {32: "mips", 64: "mips64"},
    c.EM_S390: {32: "s390", 64: "s390x"},
}


def machine(elf: ElfFile) -> str:
    if elf.machine in _MACHINES_BY_CLASS:
        return _MACHINES_BY_CLASS[elf.machine][elf.bits]
    if elf.machine in _MACHINES:
        return _MACHINES[elf.machine]
    from binutils.elf.machine_names import MACHINES

    return MACHINES.get(elf.machine, f"{elf.machine:#x}")


def file_type(elf: ElfFile) -> str:
    kind = elf.header.e_type
    if is_debug_only(elf):
        return "debug"
    if kind in (c.ET_EXEC, c.ET_DYN):
        if not is_program(elf):
            return "library"
        return "program" if elf.interpreter is not None or elf.needed_libraries else "static"
    return {c.ET_REL: "object", c.ET_CORE: "core"}.get(kind, f"{kind:#x}")


def build_id(elf: ElfFile) -> str | None:
    # Segments need no section headers, but a debug-only file's may point at nothing.
    sections = [section for section in elf.sections if section.type == c.SHT_NOTE]
    segments = [segment for segment in elf.segments if segment.type == c.PT_NOTE]
    holders: list[Section | Segment] = [*sections, *([] if is_debug_only(elf) else segments)]
    room = elf.image.size  # Holders that overlap are not read over and over.
    for holder in holders:
        for note in read_notes(holder):
            if note.type == _NT_GNU_BUILD_ID and note.owner == "GNU":
                return note.descriptor.hex()
        room -= holder.size if isinstance(holder, Section) else holder.file_size
        if room < -elf.image.size:
            break
    return None


def interpreter(elf: ElfFile) -> str | None:
    return None if is_debug_only(elf) else elf.interpreter


def run_path(elf: ElfFile) -> tuple[str, ...]:
    """The directories of DT_RUNPATH or, as for the loader only without it, of DT_RPATH."""
    dynamic = elf.dynamic
    for tag in c.DT_RUNPATH, c.DT_RPATH:
        if dynamic is not None and (offset := dynamic.get(tag)) is not None:
            directories = dynamic.strings.get(offset)
            return tuple(directories.split(":")) if directories else ()
    return ()
