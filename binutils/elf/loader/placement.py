"""Sections must lie where the segments put their addresses, and must not overlap."""

# Compiled by mypyc.

from bisect import bisect_right
from itertools import pairwise

from binutils.elf import constants as c
from binutils.elf.headers import Section
from binutils.elf.loader.draft import Draft


def count_well_placed(draft: Draft) -> int:
    return len(_well_placed(draft, draft.mapped()))


def correct_placement(draft: Draft) -> None:
    sections = draft.mapped()
    placed = _well_placed(draft, sections)
    _separate(draft, placed)
    sound = set(placed)
    starts = [section.address for section in placed]
    for section in sections:
        if section.flags & c.SHF_COMPRESSED:
            draft.disagree(f"{section.label} is said to be compressed, but is loaded as it is")
            section.flags &= ~c.SHF_COMPRESSED
        if section not in sound:
            following = bisect_right(starts, section.address)
            before = placed[following - 1] if following else None
            is_taken = before is not None and section.address < before.address + before.size
            _put_right(draft, section, is_taken, starts[following : following + 1])


def _well_placed(draft: Draft, sections: list[Section]) -> list[Section]:
    """Of sections in order of address, those that fit any segment: overlays share addresses."""
    waiting = sorted(draft.space.loads, key=lambda load: -load.address)
    ends: dict[int, int] = {}  # By the distance from offset to address.
    placed = []
    for section in sections:
        while waiting and waiting[-1].address <= section.address:
            load = waiting.pop()
            skew = load.address - load.offset
            ends[skew] = max(ends.get(skew, 0), load.address + load.file_size)
        if section.address + section.size <= ends.get(section.address - section.offset, 0):
            placed.append(section)
    return placed


def _separate(draft: Draft, placed: list[Section]) -> None:
    for first, second in pairwise(sorted(placed, key=lambda s: (s.offset, -s.size))):
        if first.offset + first.size > second.offset:
            draft.disagree(f"{first.label} overlaps {second.label}")
            first.size = second.offset - first.offset


def _put_right(draft: Draft, section: Section, is_taken: bool, next_start: list[int]) -> None:
    place = draft.space.locate(section.address)
    if place is None or not 0 <= section.address - place.segment.address < place.segment.file_size:
        # Linker scripts may leave a section out of every segment; it then has bytes of its own.
        if draft.space.loads_offset(section.offset):
            draft.disagree(f"{section.label} is at {section.address:#x}, where nothing loads it")
            draft.drop(section)
        return
    if place.offset != section.offset:
        draft.disagree(
            f"{section.label} is at offset {section.offset:#x} by its header, "
            f"but its address is loaded from {place.offset:#x}"
        )
    elif _spans_segments(draft, section):
        return
    else:
        draft.disagree(f"{section.label} ({section.size:#x} bytes) runs past its segment")
    if is_taken:
        draft.drop(section)
        return
    section.offset = place.offset
    section.size = min(section.size, place.room, *(at - section.address for at in next_start))


def _spans_segments(draft: Draft, section: Section) -> bool:
    """Tools that rewrite programs may split a segment in the middle of a section."""
    last = draft.space.locate(section.address + section.size - 1)
    return last is not None and last.offset == section.offset + section.size - 1
