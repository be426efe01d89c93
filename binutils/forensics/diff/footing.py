"""Puts two files on one footing, so that what only one of them tells of itself is no change.

Section headers and symbols decide where code, data and functions are taken to lie. If only one
file has them, the other borrows them where it is laid out alike. Otherwise both go without.
"""

from binutils.disasm.bodies import CODE
from binutils.disasm.program import Program
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.forensics.diff.ranges import differing
from binutils.forensics.ownership import has_usable_sections
from binutils.views.objdump.target import machine_name

Files = tuple[ElfFile, ElfFile]

_LARGEST_PATCH = 64


def has_headers(elf: ElfFile) -> bool:
    """Stand-ins and borrowed headers tell only of what is loaded."""
    return any(it.size and not it.flags & c.SHF_ALLOC for it in elf.sections)


def lacks_sections(elf: ElfFile) -> bool:
    return bool(_loads(elf)) and not has_usable_sections(elf)


def with_borrowed_sections(old: ElfFile, new: ElfFile) -> Files:
    if lacks_sections(old) == lacks_sections(new) or _loads(old) != _loads(new):
        return old, new
    return (_borrower(old, new), new) if lacks_sections(old) else (old, _borrower(new, old))


def _loads(elf: ElfFile) -> list[tuple[int, ...]]:
    return [
        (it.offset, it.address, it.file_size, it.memory_size, it.flags)
        for it in elf.segments
        if it.type == c.PT_LOAD
    ]


def _borrower(elf: ElfFile, lender: ElfFile) -> ElfFile:
    """The borrowed headers are held against its segments and dynamic entries like any others."""
    sections = [section.copy() for section in lender.sections]
    for section in sections:
        if not section.flags & c.SHF_ALLOC:
            section.type, section.size = c.SHT_NULL, 0
    return elf.with_sections(sections)


def programs(old: ElfFile, new: ElfFile) -> tuple[Program, Program]:
    if lacks_sections(old) != lacks_sections(new) and _loads(old) and _loads(new):
        old, new = old.with_sections([]), new.with_sections([])
    if new.symbols and not old.symbols:
        return _in_turn(new, old)[::-1]
    return _in_turn(old, new)


def _in_turn(first: ElfFile, second: ElfFile) -> tuple[Program, Program]:
    """A patch can cut the path through a function, so a patched file keeps the other's bounds."""
    is_patch = _is_patch(first, second)
    is_uneven = bool(first.symbols) and not second.symbols
    lender = Program(first, machine_name(first), as_if_stripped=is_uneven and not is_patch)
    lent = [it for it in lender.functions if is_patch and (is_uneven or it.origin == CODE)]
    bounds = [(start, end - start) for it in lent for start, end in it.parts]
    return lender, Program(second, machine_name(second), bounds)


def _is_patch(old: ElfFile, new: ElfFile) -> bool:
    olds, news = (
        [it for it in elf.sections if it.flags & c.SHF_EXECINSTR and it.size] for elf in (old, new)
    )
    if [(it.address, it.size) for it in olds] != [(it.address, it.size) for it in news]:
        return False
    # Only sections that overlap, or reach beyond the file, hold more than it does.
    if sum(it.size for it in olds) > min(old.image.size, new.image.size):
        return False
    room = _LARGEST_PATCH
    for first, second in zip(olds, news, strict=True):
        room -= sum(end - at for at, end in differing(first.raw(), second.raw(), 0, first.size))
    return room >= 0
