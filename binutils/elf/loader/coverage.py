"""Every byte that can run must be in a section of code, and the entry point above all."""

from bisect import bisect_right
from collections.abc import Iterator

from binutils.elf import constants as c
from binutils.elf.address_space import PAGE_SIZE, Place
from binutils.elf.dynamic import Dynamic
from binutils.elf.headers import FileHeader, Section, Segment
from binutils.elf.loader.draft import TEXT_FLAGS, Draft, is_code, is_mapped

_PPC64_ABI_MASK = 3
# Padding is one byte or one instruction repeated, or what a tool blanked out.
_FILLER_VALUES = 4
_SHORTEST_CODE = 16
# Any number of segments can load the same bytes, so the search is bounded by the file's size.
_SEARCH_FACTOR = 8
_PIECE = 1 << 22  # A gap can be gigabytes long.
_DESCRIBED_SEGMENTS = {
    c.PT_INTERP: (".interp", c.SHT_PROGBITS),
    c.PT_NOTE: (".note", c.SHT_NOTE),
    c.PT_GNU_EH_FRAME: (".eh_frame_hdr", c.SHT_PROGBITS),
}

# A range of offsets that nothing describes, and the alignment of what follows it.
Gap = tuple[int, int, int]


def starting_points(
    draft: Draft, header: FileHeader, dynamic: Dynamic | None, is_program: bool
) -> list[tuple[str, int, Place]]:
    """The addresses that the loader jumps to, with their names."""
    if calls_through_descriptors(header):
        return []
    addresses = {"the entry point": header.e_entry}
    if dynamic:
        addresses |= {
            "DT_INIT": dynamic.get(c.DT_INIT) or 0,
            "DT_FINI": dynamic.get(c.DT_FINI) or 0,
        }
    points = []
    for name, address in addresses.items():
        if header.e_machine in (c.EM_ARM, c.EM_MIPS):
            address &= ~1
        place = draft.space.locate(address) if address else None
        if place is None:
            continue
        # Old x86 programs run with all readable memory executable.
        may_run_data = is_program and header.e_machine in (c.EM_386, c.EM_X86_64)
        if not place.segment.flags & c.PF_X and not may_run_data:
            continue
        # A library's entry point defaults to the start of its code, even if it has none.
        is_vacant = any(s.address == address and is_code(s) and not s.size for s in draft.sections)
        if is_program or not is_vacant:
            points.append((name, address, place))
    return points


def calls_through_descriptors(header: FileHeader) -> bool:
    if header.e_machine == c.EM_PPC64:
        return header.e_flags & _PPC64_ABI_MASK < 2
    return header.e_machine in (c.EM_PARISC, c.EM_IA_64)


def add_described_segments(draft: Draft, segments: list[Segment]) -> None:
    for segment in segments:
        if segment.type in _DESCRIBED_SEGMENTS and segment.file_size:
            name, kind = _DESCRIBED_SEGMENTS[segment.type]
            place = (segment.address, segment.offset, segment.file_size)
            draft.add(name, kind, c.SHF_ALLOC, *place).alignment = segment.alignment


def cover_segments(draft: Draft, header: FileHeader) -> None:
    """Give stand-ins to what the segments load and no section describes."""
    gaps = list(_gaps(draft, header))
    ends = [gap[1] for gap in gaps]
    budget = _SEARCH_FACTOR * max(draft.image.size, PAGE_SIZE)
    for load in draft.space.loads:
        executable = load.flags & c.PF_X
        if not executable and not draft.disagreements:
            continue
        for start, end, alignment in _gaps_in(load, gaps, bisect_right(ends, load.offset)):
            budget -= max(end - start, _SHORTEST_CODE)
            if budget < 0:
                draft.disagreements.append("the segments load the same bytes over and over")
                return
            if _is_all_padding(draft, start, end, alignment):
                continue
            address = load.address + start - load.offset
            if executable:
                draft.disagree(
                    f"no section holds the {end - start:#x} bytes of code at {address:#x}"
                )
            _add_stand_in(draft, load, address, start, end - start)
        if draft.from_scratch and load.memory_size > load.file_size:
            place = (load.address + load.file_size, load.offset + load.file_size)
            size = load.memory_size - load.file_size
            draft.add(".bss", c.SHT_NOBITS, c.SHF_ALLOC | c.SHF_WRITE, *place, size)


def _gaps_in(load: Segment, gaps: list[Gap], first: int) -> Iterator[Gap]:
    limit = load.offset + load.file_size
    for index in range(first, len(gaps) if load.file_size else 0):
        start, end, alignment = gaps[index]
        if start >= limit:
            return
        yield max(start, load.offset), min(end, limit), alignment if end < limit else 1


def _gaps(draft: Draft, header: FileHeader) -> Iterator[Gap]:
    # Only the last segment that maps an address counts for it, so offsets alone can tell.
    taken = [(s.offset, s.size, _honoured_alignment(s)) for s in draft.mapped()]
    taken += [(s.offset, s.size, 1) for s in draft.sections if _is_unloaded_data(draft, s)]
    taken.append((0, header.size, 1))
    taken.append((header.e_phoff, header.segment_count * header.segment_entry_size, 1))
    if not draft.from_scratch:
        taken.append((header.e_shoff, header.section_count * header.e_shentsize, 1))
    reached, end = 0, draft.image.size
    for offset, size, alignment in sorted(taken):
        if reached < offset < end:
            yield reached, offset, alignment
        if offset < end:
            reached = max(reached, offset + size)
    if reached < end:
        yield reached, end, 1


def _honoured_alignment(section: Section) -> int:
    """0 for code that breaks its own alignment, as it does when its start was moved."""
    alignment = max(section.alignment, 1)
    return 0 if is_code(section) and section.address % alignment else alignment


def _is_unloaded_data(draft: Draft, section: Section) -> bool:
    """Go's linker, for one, keeps the section names inside the text segment."""
    return section.type in (c.SHT_STRTAB, c.SHT_NOTE) and not draft.disagreements


def _is_all_padding(draft: Draft, start: int, end: int, alignment: int) -> bool:
    for at in range(start, end, _PIECE):
        piece = draft.image.data[at : min(at + _PIECE, end)]
        if not _is_padding(piece, alignment, draft.from_scratch):
            return False
    return True


def _is_padding(gap: bytes, alignment: int, from_scratch: bool) -> bool:
    if from_scratch or alignment == 0:
        return (alignment == 0 or len(gap) < _SHORTEST_CODE) and not any(gap)
    if len(gap) < max(alignment, _SHORTEST_CODE):
        return True
    for _ in range(_FILLER_VALUES):
        gap = gap.replace(gap[:1], b"")
    return not gap


def _add_stand_in(draft: Draft, load: Segment, address: int, offset: int, size: int) -> None:
    flags = c.SHF_ALLOC | (c.SHF_WRITE if load.flags & c.PF_W else 0)
    name = ".data" if load.flags & c.PF_W else ".rodata"
    if load.flags & c.PF_X:
        name, flags = ".text", flags | c.SHF_EXECINSTR
    draft.add(name, c.SHT_PROGBITS, flags, address, offset, size)


def mark_named_code(draft: Draft) -> None:
    for section in draft.sections:
        if section.name == ".text" and is_mapped(section) and not is_code(section):
            place = draft.space.locate(section.address)
            if place and place.segment.flags & c.PF_X and section.flags & c.SHF_ALLOC:
                draft.disagree(f"{section.label} is not marked as code, but is loaded as code")
                section.type, section.flags = c.SHT_PROGBITS, section.flags | TEXT_FLAGS


def cover_starting_point(draft: Draft, name: str, address: int, place: Place) -> None:
    sections = draft.mapped()
    holders = [
        section
        for section in sections
        if 0 <= address - section.address < section.size
        and section.offset + address - section.address == place.offset
    ]
    if any(map(is_code, holders)):
        return
    holder = holders[0] if holders else None
    where = f"{holder.label}, which is not marked as code" if holder else "no section"
    draft.disagree(f"{name} ({address:#x}) lies in {where}")
    if holder and holder.type == c.SHT_PROGBITS:
        holder.flags |= TEXT_FLAGS
        return
    later = [s.address - address for s in sections if s.address > address and is_code(s)]
    draft.add(".text", c.SHT_PROGBITS, TEXT_FLAGS, address, place.offset, min([place.room, *later]))
