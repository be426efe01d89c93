"""The last check: where nothing has moved, a loaded byte has no reason to differ but a change.

It catches what the comparison looks through, such as a patched PLT, hash table or call frame.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest

from binutils.disasm.program import Program
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Segment
from binutils.elf.names import SEGMENT_TYPES
from binutils.forensics import ownership
from binutils.forensics.diff.code import CodeComparison
from binutils.forensics.diff.hidden import CODE_IN, finding
from binutils.forensics.diff.metadata import is_metadata
from binutils.forensics.diff.model import Change, Finding, Region
from binutils.forensics.diff.regions import (
    Parts,
    differing,
    owner_name,
    ranges_of,
    span_in,
    without,
)


class Unexplained:
    """With `has_changes`, the tables that the linker derives may differ because of those."""

    def __init__(self, code: CodeComparison, parts: tuple[Parts, Parts], has_changes: bool) -> None:
        self._code = code
        self._parts = parts
        self._has_changes = has_changes
        self._areas = {area.section: area for area in code.new.memory.areas}

    def findings(self, content: list[Region]) -> Iterator[Finding]:
        code = self._code
        reported = ranges_of(span for region in content for span in (region.old, region.new))
        places = {part[:2]: part for part in self._parts[0]} if self._is_still() else {}
        for part in self._parts[1]:
            if part[:2] not in places or self._may_differ(part):
                continue
            runs = differing(
                code.old.elf.image.data, code.new.elf.image.data, part.offset, part.end
            )
            for start, end in (piece for run in runs for piece in without(*run, reported)):
                if what := self._describe(part, start):
                    old = span_in(places[part[:2]], start, end)
                    yield finding(code, what, old, span_in(part, start, end))

    def _is_still(self) -> bool:
        olds, news = (
            [(it.offset, it.size, it.address) for it in parts if it.address is not None]
            for parts in self._parts
        )
        pairs = self._code.matcher.pairs.items()
        return olds == news and all(old.parts == new.parts for old, new in pairs)

    def _may_differ(self, part: ownership.Region) -> bool:
        old, new = self._code.old.elf, self._code.new.elf
        if part.name == "ELF header":
            return _loader_fields(old) == _loader_fields(new)
        if part.section is None:
            return part.name == "section headers" or (part.kind == "header" and self._has_changes)
        section = new.sections[part.section]
        if section.flags & c.SHF_ALLOC:
            return section.type == c.SHT_NOTE
        # An object's relocations name symbols by number, which stripping changes.
        is_renumbered = len(old.symbols) != len(new.symbols)
        is_relocations = section.type in (c.SHT_REL, c.SHT_RELA) and not is_metadata(part.name)
        return self._has_changes or is_renumbered or not is_relocations

    def _describe(self, part: ownership.Region, offset: int) -> str:
        """Nothing if a reported change may be the cause."""
        program = self._code.new
        area = None if part.section is None else self._areas.get(program.elf.sections[part.section])
        if area is None:
            return f"bytes of {owner_name(part)}"
        if area.is_code and area.is_derived:
            return f"{CODE_IN} {owner_name(part)}" if self._has_same_slots else ""
        if self._has_changes:
            return ""
        address = area.start + offset - area.section.offset
        if function := program.owners.at(address):
            return (
                f"{CODE_IN} {program.label(function)} that reads the same but is encoded otherwise"
            )
        before = program.owners.before(address)
        if area.is_code and before and program.owners.before(area.end - 1) is not before:
            return f"{CODE_IN} padding after {program.label(before)}"
        return f"bytes of {owner_name(part)}"

    @cached_property
    def _has_same_slots(self) -> bool:
        return _imported_slots(self._code.old) == _imported_slots(self._code.new)


def _imported_slots(program: Program) -> dict[int, str | None]:
    return {slot: program.memory.external_name(to) for slot, to in program.memory.slots.items()}


def _loader_fields(elf: ElfFile) -> tuple[object, ...]:
    """Those of the file header that neither locate section headers nor count as loader changes."""
    it = elf.header
    return it.ident, it.e_version, it.e_phoff, it.e_ehsize, it.e_phentsize, it.e_phnum


def segment_changes(old: ElfFile, new: ElfFile) -> tuple[Change, ...]:
    """For files in which nothing else differs, since any change in size shows here too."""
    before, after = ([_segment_text(elf, it) for it in elf.segments] for elf in (old, new))
    pairs = enumerate(zip_longest(before, after))
    return tuple(Change(f"segment {index}", a, b) for index, (a, b) in pairs if a != b)


def _segment_text(elf: ElfFile, it: Segment) -> str:
    """Stripping may move a segment in the file, so its offset counts only if it is astray."""
    is_astray = it.type != c.PT_LOAD and it.file_size and elf.offset_of(it.address) != it.offset
    offset = f" from offset {it.offset:#x}" if is_astray else ""
    place = f"at {it.address:#x} (physical {it.physical_address:#x}){offset}"
    sizes = f"{it.file_size} of {it.memory_size} bytes, aligned to {it.alignment}"
    return f"{SEGMENT_TYPES.get(it.type, hex(it.type))} {place}, {sizes}, flags {it.flags}"
