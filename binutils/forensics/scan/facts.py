"""What a file says about itself, in the words of a scan's columns."""

from binutils.arch.machines import machine_of
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.elf.notes import read_notes
from binutils.forensics.hardening import is_mainly_program

_MAX_NOTES_SIZE = 1 << 22  # Only a core has more, and it has no build ID of its own.


def machine(elf: ElfFile) -> str:
    if names := machine_of(elf.machine).short_names:
        return names[0 if elf.bits == 32 else -1]
    from binutils.elf.machine_names import MACHINES

    return MACHINES.get(elf.machine, f"{elf.machine:#x}")


def file_type(elf: ElfFile) -> str:
    kind = elf.header.e_type
    if elf.is_debug_only:
        return "debug"
    if kind in (c.ET_EXEC, c.ET_DYN):
        if not is_mainly_program(elf):
            return "library"
        is_linked = elf.interpreter is not None or elf.needed_libraries
        return "program" if is_linked or not elf.address_space.loads else "static"
    return {c.ET_REL: "object", c.ET_CORE: "core"}.get(kind, f"{kind:#x}")


def build_id(elf: ElfFile) -> str | None:
    """Reads all the notes, so that damage to any of them is met."""
    holders: list[Section | Segment] = [s for s in elf.sections if s.type == c.SHT_NOTE]
    if not holders and not elf.is_debug_only:  # Its segments may point at nothing.
        holders += [segment for segment in elf.segments if segment.type == c.PT_NOTE]
    found = None
    room = 2 * elf.image.size  # Holders that overlap are not read over and over.
    for holder in holders:
        size = holder.size if isinstance(holder, Section) else holder.file_size
        if (room := room - min(size, elf.image.size)) < 0:
            break
        for note in read_notes(holder) if size <= _MAX_NOTES_SIZE else ():
            if found is None and note.type == c.NT_GNU_BUILD_ID and note.owner == "GNU":
                found = note.descriptor.hex()
    return found


def interpreter(elf: ElfFile) -> str | None:
    return None if elf.is_debug_only else elf.interpreter


def run_path(elf: ElfFile) -> tuple[str, ...]:
    """The directories of DT_RUNPATH or, as for the loader only without it, of DT_RPATH."""
    dynamic = elf.dynamic
    for tag in c.DT_RUNPATH, c.DT_RPATH:
        if dynamic is not None and (offset := dynamic.get(tag)) is not None:
            directories = dynamic.strings.get(offset)
            return tuple(directories.split(":")) if directories else ()
    return ()
