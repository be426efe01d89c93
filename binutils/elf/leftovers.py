"""What patchelf leaves in the places from which it moves sections and their headers."""

import re

from binutils.elf import schemas
from binutils.elf.file import ElfFile

# It blanks a section with one of two letters. More program headers then cover the start of that.
_BLANKS = rb"\A\0*+(?:X+|Z+)(?![^\0])|X{16,}|Z{16,}"
# Linked files have dozens, and each gap is held against all of them.
_MAX_SECTIONS = 256


def without_leftovers(elf: ElfFile, data: bytes) -> bytes:
    """The bytes of a gap between structures, with zeros in place of the leftovers."""
    data = re.sub(_BLANKS, lambda run: bytes(len(run[0])), data)
    end = _end_of_former_headers(elf, data)
    return bytes(end) + data[end:] if end else data


def _end_of_former_headers(elf: ElfFile, data: bytes) -> int:
    """Each must describe a section that the file still has, so that little can pass for one."""
    record, sections = elf.layout.record(schemas.section_header), elf.written_sections
    if len(data) < record.size or not 1 < len(sections) <= _MAX_SECTIONS:
        return 0
    sizes = {(it.name_offset, it.type, it.flags, it.entry_size): it.size for it in sections[1:]}
    top = max(section.address for section in sections)

    def is_header(start: int) -> bool:
        name, kind, flags, address, offset, size, link, info, alignment, entry_size = record.row(
            data, start
        )
        present_size = sizes.get((name, kind, flags, entry_size))
        is_in_file = max(offset, info, 0 if size == present_size else size) <= elf.image.size
        is_sound = address <= top and link < len(sections) and alignment.bit_count() <= 1
        return present_size is not None and is_in_file and is_sound

    end, nonzero = 0, re.compile(rb"[^\0]")
    while byte := nonzero.search(data, end):
        # That byte is one of the four of `sh_name`.
        starts = range(max(end, byte.start() - 3), min(byte.start(), len(data) - record.size) + 1)
        start = next(filter(is_header, starts), None)
        if start is None:
            break
        end = start + record.size
    return end
