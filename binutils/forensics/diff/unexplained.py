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
from binutils.elf.relocations import RELOCATION_TABLES
from binutils.forensics import ownership
from binutils.forensics.diff.code import CodeComparison
from binutils.forensics.diff.hidden import CODE_IN, finding
from binutils.forensics.diff.metadata import is_metadata
from binutils.forensics.diff.model import Change, Finding, Region, Span
from binutils.forensics.diff.ranges import differing, overlaps, ranges_of
from binutils.forensics.diff.regions import Parts, owner_name, span_in
from binutils.intervals import Range, merged, without

_ENTRY_OFFSET = 24  # In the ELF header.
_LOADER_TABLES = (
    c.SHT_DYNSYM,
    c.SHT_STRTAB,
    c.SHT_HASH,
    c.SHT_GNU_HASH,
    c.SHT_GNU_VERSYM,
    c.SHT_DYNAMIC,
    c.SHT_GNU_VERDEF,
    c.SHT_GNU_VERNEED,
)


class Unexplained:
    """With `has_changes`, the tables that the linker derives may differ because of those."""

    def __init__(
        self,
        code: CodeComparison,
        parts: tuple[Parts, Parts],
        has_changes: bool,
        loader: tuple[Change, ...],
    ) -> None:
        self._loader = {change.what for change in loader}
        self._code = code
        self._parts = parts
        self._has_changes = has_changes
        self._areas = {area.section: area for area in code.new.memory.areas}

    def findings(self, content: list[Region]) -> Iterator[Finding]:
        code = self._code
        reported = ranges_of(span for region in content for span in (region.old, region.new))
        for before, part in self._still_parts:
            if self._may_differ(part):
                continue
            runs = differing(
                code.old.elf.image.data, code.new.elf.image.data, part.offset, part.end
            )
            for start, end in (piece for run in runs for piece in without(*run, reported)):
                if what := self._describe(part, start):
                    yield finding(
                        code, what, span_in(before, start, end), span_in(part, start, end)
                    )

    def loader_regions(self) -> Iterator[Region]:
        """The bytes behind the loader's changes, as far as they can be told from moved ones."""
        if "entry point" in self._loader:
            elfs = self._code.old.elf, self._code.new.elf
            old, new = (
                span_in(parts[0], _ENTRY_OFFSET, _ENTRY_OFFSET + elf.bits // 8)
                for elf, parts in zip(elfs, self._parts, strict=True)
            )
            yield Region("entry point in the ELF header", old, new)
        for before, part in self._still_parts if self._has_loader_changes else []:
            if part.name in ("program headers", ".interp") or self._is_loader_table(part):
                spans = (span_in(it, it.offset, it.end) for it in (before, part))
                yield Region(owner_name(part), next(spans), next(spans))

    @property
    def _has_loader_changes(self) -> bool:
        return bool(self._loader - {"entry point"})

    def _is_loader_table(self, part: ownership.Region) -> bool:
        if part.section is None or part.address is None:
            return False
        return self._code.new.elf.sections[part.section].type in _LOADER_TABLES

    @cached_property
    def _still_parts(self) -> list[tuple[ownership.Region, ownership.Region]]:
        """Those with the same place in both files; none if anything that is loaded has moved."""
        places = {part[:2]: part for part in self._parts[0]} if self._is_still() else {}
        return [(places[part[:2]], part) for part in self._parts[1] if part[:2] in places]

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
            if part.name == "program headers":
                return self._has_changes or _placed_segments(old) == _placed_segments(new)
            return part.name == "section headers"
        section = new.sections[part.section]
        if section.flags & c.SHF_ALLOC:
            return section.type == c.SHT_NOTE
        # An object's relocations name symbols by number, which stripping changes.
        is_renumbered = len(old.symbols) != len(new.symbols)
        is_relocations = section.type in RELOCATION_TABLES and not is_metadata(part.name)
        return self._has_changes or is_renumbered or not is_relocations

    def _describe(self, part: ownership.Region, offset: int) -> str:
        """Nothing if a reported change may be the cause."""
        program = self._code.new
        area = None if part.section is None else self._areas.get(program.elf.sections[part.section])
        if area is None:
            return f"bytes of {owner_name(part)}"
        if area.is_code and area.is_derived:
            return f"{CODE_IN} {owner_name(part)}" if self._has_same_slots else ""
        address = area.start + offset - area.section.offset
        if self._has_changes and self._may_follow_from_changes(part, address):
            return ""
        if function := program.owners.at(address):
            return (
                f"{CODE_IN} {program.label(function)} that reads the same but is encoded otherwise"
            )
        before = program.owners.before(address)
        if area.is_code and before and program.owners.before(area.end - 1) is not before:
            return f"{CODE_IN} padding after {program.label(before)}"
        return f"bytes of {owner_name(part)}"

    def _may_follow_from_changes(self, part: ownership.Region, address: int) -> bool:
        if self._is_loader_table(part):
            return self._has_loader_changes or not self._has_same_symbols
        if not part.name.startswith(".eh_frame") or self._changed_frames is None:
            return True
        return overlaps(Span(address, 1), self._changed_frames)

    @cached_property
    def _changed_frames(self) -> list[Range] | None:
        """The call frames of the changed functions; None if they may have moved the others."""
        code = self._code
        old, new = code.old.recovery.frames, code.new.recovery.frames
        if not new.entries or old.entries != new.entries:
            return None
        if any(found.old is None or found.new is None for found in code.found):
            return None
        kept = set(code.unchanged.values())
        return merged(
            entry
            for (address, _), entry in zip(new.ranges, new.entries, strict=True)
            if code.new.owners.at(address) not in kept
        )

    @cached_property
    def _has_same_symbols(self) -> bool:
        olds, news = (
            [(it.name, it.value, it.size) for it in program.elf.dynamic_symbols]
            for program in (self._code.old, self._code.new)
        )
        return olds == news

    @cached_property
    def _has_same_slots(self) -> bool:
        return _imported_slots(self._code.old) == _imported_slots(self._code.new)


def _imported_slots(program: Program) -> dict[int, str | None]:
    return {slot: program.memory.external_name(to) for slot, to in program.memory.slots.items()}


def _loader_fields(elf: ElfFile) -> tuple[object, ...]:
    """Those of the file header that neither locate section headers nor count as loader changes."""
    it = elf.header
    return it.ident, it.e_version, it.e_phoff, it.e_ehsize, it.e_phentsize, it.e_phnum


def _is_unloaded(segment: Segment) -> bool:
    """Stripping moves RISC-V's attributes, and mends mold's unused offset of RELRO."""
    is_attributes = segment.type == c.PT_RISCV_ATTRIBUTES and segment.address == 0
    is_unread = segment.memory_size == 0 or is_attributes or segment.type == c.PT_GNU_RELRO
    return segment.file_size > 0 and is_unread and segment.type != c.PT_LOAD


def _placed_segments(elf: ElfFile) -> list[tuple[str, int]]:
    return [
        (_segment_text(elf, it), it.offset if it.file_size and not _is_unloaded(it) else 0)
        for it in elf.segments
    ]


def segment_changes(old: ElfFile, new: ElfFile) -> tuple[Change, ...]:
    """For files in which nothing else differs, since any change in size shows here too."""
    before, after = ([_segment_text(elf, it) for it in elf.segments] for elf in (old, new))
    pairs = enumerate(zip_longest(before, after))
    return tuple(Change(f"segment {index}", a, b) for index, (a, b) in pairs if a != b)


def _segment_text(elf: ElfFile, it: Segment) -> str:
    """Stripping may move a segment in the file, so its offset counts only if it is astray."""
    is_astray = it.type != c.PT_LOAD and it.file_size and elf.offset_of(it.address) != it.offset
    offset = f" from offset {it.offset:#x}" if is_astray and not _is_unloaded(it) else ""
    place = f"at {it.address:#x} (physical {it.physical_address:#x}){offset}"
    sizes = f"{it.file_size} of {it.memory_size} bytes, aligned to {it.alignment}"
    return f"{SEGMENT_TYPES.get(it.type, hex(it.type))} {place}, {sizes}, flags {it.flags}"
