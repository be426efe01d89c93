"""The walk through a file or a pipe, a block at a time."""

import os
from io import BufferedIOBase
from typing import BinaryIO

from binutils.parallel import worker_count, write_in_turns
from binutils.views.strings.search import Search

BLOCK = 1 << 18
_WORTH_WORKERS = 1 << 23


def show_stream(search: Search, source: BufferedIOBase, out: BinaryIO) -> None:
    window, first, base = b"", 0, 0
    wanted = max(BLOCK, 2 * search.margin)
    while fresh := source.read(wanted) if wanted > BLOCK else source.read1(wanted):
        window += fresh
        last = max(first, len(window) - search.margin)
        out.write(search.render(window, first, last, base))
        spent = max(0, last - search.margin)
        window, first, base = window[spent:], last - spent, base + spent
    out.write(search.render(window, first, len(window), base))


def show_range(search: Search, source: BinaryIO, start: int, end: int, out: BinaryIO) -> None:
    """Part of a regular file. Workers share the open file, so they must not move its position."""
    step = max(BLOCK, 2 * search.margin)
    can_share = hasattr(os, "pread")

    def job(number: int, _: int | None) -> tuple[bytes, int, int]:
        first = start + number * step
        low, high = max(start, first - search.margin), min(end, first + step + search.margin)
        if can_share:
            window = os.pread(source.fileno(), high - low, low)
        else:
            source.seek(low)
            window = source.read(high - low)
        return search.render(window, first - low, min(end, first + step) - low, low), 0, 0

    workers = worker_count() if can_share and end - start > _WORTH_WORKERS else 1
    write_in_turns(out, job, -((start - end) // step), workers)


def data_ranges(path: str) -> list[tuple[int, int]]:
    """Where the loaded sections lie. There are none in what is no ELF object or program."""
    from binutils.diagnostics import Diagnostics, FormatError
    from binutils.elf import constants as c
    from binutils.elf.file import ElfFile
    from binutils.elf.image import map_file
    from binutils.views.objdump.sections import listed_sections

    try:
        elf = ElfFile(map_file(path), Diagnostics(path))
    except FormatError:
        return []
    return [
        (s.offset, min(s.offset + s.size, elf.image.size))
        for s in ([] if elf.header.e_type == c.ET_CORE else listed_sections(elf))
        if s.flags & c.SHF_ALLOC and s.type != c.SHT_NOBITS and s.size and s.offset < elf.image.size
    ]
