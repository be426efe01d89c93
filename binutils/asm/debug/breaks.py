"""Finds the advances of RISC-V call frames that GNU as relocates though nothing in them can move.

It relocates an advance whenever a fragment ends within it, and it also ends a fragment whenever a
block of its memory is full. The sizes below were measured on a 64-bit host. Such relocations are
harmless, and are written only so that objects compare equal.
"""

# Compiled by mypyc.

from typing import Final

from binutils.asm.model import Fragment, Section

_BLOCK: Final = 3928  # The room that a new block has for code.
_FRAGMENT: Final = 120  # What each further fragment takes of it.
_BRANCH: Final = 8
_PADDING: Final = 7


def find_breaks(section: Section, breaks: dict[Fragment, list[int]]) -> None:
    """Add, by fragment, the offsets of the instructions that start a block."""
    for fragments in section.subsections.values():
        room = _BLOCK
        for fragment in fragments:
            data, start = fragment.data, 0
            while len(data) - start > room:
                start = _first_outside(data, start, start + room)
                breaks.setdefault(fragment, []).append(start)
                room = _BLOCK
            room -= len(data) - start
            tail = fragment.tail
            if tail is not None:
                reserved = _BRANCH if tail.is_branch else _PADDING if tail.is_padding else 1
                room = (room if reserved <= room else _BLOCK) - reserved
            room &= -8
            room = room - _FRAGMENT if room >= _FRAGMENT else _BLOCK


def _first_outside(data: bytes, offset: int, end: int) -> int:
    while True:
        size = 4 if data[offset] & 3 == 3 else 2
        if offset + size > end:
            return offset
        offset += size
