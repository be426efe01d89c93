"""The steps from the section headers as written to the sections that the tools go by."""

from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.elf.headers import NO_STRINGS
from binutils.elf.loader import coverage
from binutils.elf.loader.draft import Draft
from binutils.elf.loader.placement import correct_placement, count_well_placed
from binutils.elf.loader.tables import correct_tables

if TYPE_CHECKING:
    from binutils.elf.file import ElfFile


def reconcile(elf: "ElfFile") -> Draft:
    """For a program or library that has loadable segments."""
    draft = Draft(elf.image, elf.address_space, elf.written_sections)
    _judge_table(elf, draft)
    if (page := draft.space.clash) is not None:
        draft.disagreements.append(f"one segment is mapped over another at {page:#x}")
    correct_placement(draft)
    if elf.dynamic:
        correct_tables(draft, elf.dynamic)
    if draft.from_scratch:
        coverage.add_described_segments(draft, elf.segments)
    coverage.mark_named_code(draft)
    coverage.cover_segments(draft, elf.header)
    for point in coverage.starting_points(draft, elf.header, elf.dynamic, elf.is_program):
        coverage.cover_starting_point(draft, *point)
    if draft.from_scratch:
        draft.sort_by_address()
    return draft


def _judge_table(elf: "ElfFile", draft: Draft) -> None:
    if len(draft.sections) < 2:
        is_absent = elf.header.e_shoff == 0 or elf.header.section_count < 2
        draft.start_afresh(f"the section headers are {'missing' if is_absent else 'unreadable'}")
        return
    mapped = len(draft.mapped())
    has_null_first = draft.sections[0].type == c.SHT_NULL
    # Sections outside every segment are legal, so a sound first entry needs just one that fits.
    needed = min(mapped, 1) if has_null_first else mapped // 2 + 1
    if count_well_placed(draft) < needed:
        draft.start_afresh("the section headers do not describe what the segments load")
    elif draft.sections[1].name == NO_STRINGS:
        draft.disagree("the sections have no names")
    # patchelf leaves Go's programs so. That alone casts no doubt on the other sections.
    if draft.sections[0].type != c.SHT_NULL:
        elf.diagnostics.disagree("section 0 is not null")
        draft.drop(draft.sections[0])
