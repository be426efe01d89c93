"""Telling what linkers put between sections from what someone else put there."""

import re
from typing import BinaryIO

from binutils.arch.machines import machine_of
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.leftovers import without_leftovers
from binutils.forensics.ownership import Region
from binutils.forensics.scan.contents import pieces

# Real programs have a handful of segments, and each gap is held against all of them.
_MAX_LOADS = 256
_ZEROS = bytes(4096)  # Most padding is shorter, and needs no system call.

_X86_NOPS = (
    rb"\x66{0,6}\x2e?\x0f\x1f(?:\x00|\x40\x00|\x44\x00\x00|\x80\x00{4}|\x84\x00{5})"
    rb"|\x66\x90|[\x90\xcc]"
)


def _filler_pattern(machine: int) -> "re.Pattern[bytes]":
    """Either byte order is accepted."""
    words = [bytes.fromhex(word) for word in machine_of(machine).filler]
    choices = [re.escape(spelling) for word in words for spelling in (word, word[::-1])]
    if machine in (c.EM_386, c.EM_X86_64):
        choices.append(_X86_NOPS)
    return re.compile(b"(?:%b)*+" % b"|".join([*choices, rb"\x00+"]))


def _is_near_code(elf: ElfFile, region: Region) -> bool:
    """Instructions serve as filler among code, and up to the end of its last page."""
    return any(
        load.flags & c.PF_X and 0 <= region.offset - load.offset < load.file_size + load.alignment
        for load in elf.address_space.loads[:_MAX_LOADS]
    )


def first_foreign_byte(elf: ElfFile, file: BinaryIO, region: Region) -> int | None:
    """The offset of the first byte of `region` that is neither zero nor a linker's filler."""
    offset = region.offset
    if region.size <= len(_ZEROS) and _ZEROS.startswith(elf.image.data[offset : region.end]):
        return None
    for piece in pieces(file, offset, region.size):
        if piece != bytes(len(piece)):
            pattern = _filler_pattern(elf.machine if _is_near_code(elf, region) else 0)
            filler = pattern.match(without_leftovers(elf, piece))
            if filler and filler.end() < len(piece):
                return offset + filler.end()
        offset += len(piece)
    return None
