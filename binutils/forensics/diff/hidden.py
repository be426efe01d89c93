"""Looks for differences where a comparison of functions and data does not.

These are the places in which to hide something: padding, the bytes between segments and after
the last, sections that nothing loads, and the tables that the linker derives.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest

from binutils.arch import lifting
from binutils.disasm.bodies import CODE, Function
from binutils.disasm.program import Program
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Segment
from binutils.elf.names import SEGMENT_TYPES
from binutils.forensics import ownership
from binutils.forensics.diff.code import CodeComparison, Found
from binutils.forensics.diff.data import DataFound
from binutils.forensics.diff.metadata import is_metadata
from binutils.forensics.diff.model import Change, Finding, Region, Span
from binutils.forensics.diff.regions import differing, owner_name, ranges_of, span_in, without

CODE_IN_PADDING = "code in padding"

_SHOWN_BYTES = 32
_SHOWN_INSTRUCTIONS = 12
_FILLERS = b"\0\xcc"
_STRUCTURES = (c.SHT_SYMTAB, c.SHT_STRTAB, c.SHT_REL, c.SHT_RELA, c.SHT_GROUP, c.SHT_SYMTAB_SHNDX)

Parts = list[ownership.Region]


def preview(program: Program, span: Span | None, address: int | None = None) -> str:
    """As instructions if the `address` of code is given, and else in hex."""
    if span is None:
        return ""
    raw = program.elf.image.data[span.offset : span.offset + min(span.size, 4 * _SHOWN_BYTES)]
    if address is None:
        return raw[:_SHOWN_BYTES].hex(" ") + (" ..." if span.size > _SHOWN_BYTES else "")
    ops = program.reader.lifter.lift(raw, address, [(address, address + len(raw))])
    texts = [
        op.spelled([program.describe(ref) for ref in op.refs])
        for op in ops
        if op.flow != lifting.JOINED
    ]
    return "; ".join(texts[:_SHOWN_INSTRUCTIONS] + ["..."] * (len(texts) > _SHOWN_INSTRUCTIONS))


def code_span(program: Program, start: int, end: int) -> Span:
    area = program.memory.area_at(start)
    return Span(area.offset_of(start), end - start, start - area.shown) if area else Span(0, 0)


def _loader_fields(elf: ElfFile) -> tuple[object, ...]:
    """Those of the file header that neither locate section headers nor count as loader changes."""
    it = elf.header
    return it.ident, it.e_version, it.e_phoff, it.e_ehsize, it.e_phentsize, it.e_phnum


def segment_changes(old: ElfFile, new: ElfFile) -> tuple[Change, ...]:
    """For files in which nothing else differs, since any change in size shows here too."""
    before, after = (
        [_segment_text(elf, segment) for segment in elf.segments] for elf in (old, new)
    )
    pairs = enumerate(zip_longest(before, after))
    return tuple(Change(f"segment {index}", a, b) for index, (a, b) in pairs if a != b)


def _segment_text(elf: ElfFile, it: Segment) -> str:
    """Stripping may move a segment in the file, so its offset counts only if it is astray."""
    is_astray = it.file_size and elf.offset_of(it.address) != it.offset
    offset = f" from offset {it.offset:#x}" if is_astray else ""
    place = f"at {it.address:#x} (physical {it.physical_address:#x}){offset}"
    sizes = f"{it.file_size} of {it.memory_size} bytes, aligned to {it.alignment}"
    return f"{SEGMENT_TYPES.get(it.type, hex(it.type))} {place}, {sizes}, flags {it.flags}"


class Hidden:
    def __init__(self, code: CodeComparison, parts: tuple[Parts, Parts]) -> None:
        self._code = code
        self._programs = code.old, code.new
        self._data = code.old.elf.image.data, code.new.elf.image.data
        self._parts = parts
        self.findings: list[Finding] = []
        self._compare_unowned()
        self._compare_padding()

    def _compare_unowned(self) -> None:
        """Contents that both files have, wherever, have only moved."""
        olds, news = (list(self._unowned(side)) for side in (0, 1))
        shared = Counter(content for _, _, content in olds) & Counter(
            content for _, _, content in news
        )
        left: list[dict[str, list[Span]]] = [{}, {}]
        for side, found in enumerate((olds, news)):
            allowance = shared.copy()
            for what, span, content in found:
                allowance[content] -= 1
                if allowance[content] < 0:
                    left[side].setdefault(what, []).append(span)
        for what in left[0] | left[1]:
            before, after = left[0].get(what, []), left[1].get(what, [])
            for index in range(max(len(before), len(after))):
                self._add(what, *(of[index] if index < len(of) else None for of in (before, after)))

    def _unowned(self, side: int) -> Iterator[tuple[str, Span, bytes]]:
        program, data = self._programs[side], self._data[side]
        for part in self._parts[side]:
            if not self._is_unowned(program, part):
                continue
            raw, start = data[part.offset : part.end], part.offset
            if part.kind in ("padding", "gap"):
                start += len(raw) - len(raw.lstrip(_FILLERS))
                raw = raw.strip(_FILLERS)
            if raw:
                span = span_in(part, start, start + len(raw))
                is_code = part.flags & c.PF_X and part.kind == "padding"
                yield f"code in {part.name}" if is_code else owner_name(part), span, raw

    def _is_unowned(self, program: Program, part: ownership.Region) -> bool:
        if part.section is not None:
            section = program.elf.sections[part.section]
            is_known = section.type in _STRUCTURES or is_metadata(section.name)
            return not is_known and not section.flags & c.SHF_ALLOC
        if part.kind == "segment":
            return any(program.elf.image.data[part.offset : part.end])
        return part.kind != "header"

    def _add(self, what: str, old: Span | None, new: Span | None) -> None:
        program, span = (self._code.new, new) if new else (self._code.old, old)
        address = span.address if span and what.startswith("code in") else None
        self.findings.append(Finding(what, old, new, preview(program, span, address)))

    def _compare_padding(self) -> None:
        """What follows a function, where the other file has only padding after the same one."""
        olds, news = (self._tails(program) for program in self._programs)
        for old, new in self._code.matcher.pairs.items():
            first, second = olds[old], news[new]
            if first[1] - first[0] != second[1] - second[0] or first[0] == first[1]:
                continue
            raws = [
                it.memory.read(a, b - a)
                for it, (a, b) in zip(self._programs, (first, second), strict=True)
            ]
            if raws[0] == raws[1]:
                continue
            clean = [
                it.recovery.sweeper.skip_padding(*of) >= of[1]
                for it, of in zip(self._programs, (first, second), strict=True)
            ]
            if clean[0] != clean[1] and old.size == new.size:
                runs = differing(raws[0], raws[1], 0, len(raws[0]))
                start, end = runs[0][0], runs[-1][1]
                spans = [
                    code_span(it, at + start, at + end)
                    for it, (at, _) in zip(self._programs, (first, second), strict=True)
                ]
                side = clean.index(False)
                shown = preview(self._programs[side], spans[side], (first, second)[side][0] + start)
                what = f"{CODE_IN_PADDING} after {self._code.new.label(new)}"
                self.findings.append(Finding(what, spans[0], spans[1], shown))

    def _tails(self, program: Program) -> dict[Function, tuple[int, int]]:
        """From the end of each matched function to the next function that is no stray."""
        side = self._code.matcher.old if program is self._code.old else self._code.matcher.new
        parts = sorted(
            (part, index)
            for index, it in enumerate(program.functions)
            if it in side.numbers or it.origin != CODE or it.names
            for part in it.parts
        )
        tails = {}
        for place, ((start, end), index) in enumerate(parts):
            function, area = program.functions[index], program.memory.area_at(start)
            if area and start == function.address:
                following = parts[place + 1][0][0] if place + 1 < len(parts) else area.end
                tails[function] = end, min(following, area.end)
        return tails

    def is_found(self, old: Span | None, new: Span | None) -> bool:
        """Whether a finding tells of these bytes already."""
        return any(
            span
            and span.size
            and list(without(span.offset, span.offset + span.size, holes))
            != [(span.offset, span.offset + span.size)]
            for span, holes in zip((old, new), self._found_ranges, strict=True)
        )

    @cached_property
    def _found_ranges(self) -> list[list[tuple[int, int]]]:
        return [
            ranges_of(it.old for it in self.findings),
            ranges_of(it.new for it in self.findings),
        ]

    def is_stray(self, found: Found) -> bool:
        """Whether an added or removed function is code in padding that nothing refers to."""
        program, function = (
            (self._code.new, found.new) if found.new else (self._code.old, found.old)
        )
        if function is None or (found.old and found.new):
            return False
        if program.recovery.evidence.is_used(function.address):
            return False
        span = code_span(program, *function.parts[0])
        return self.is_found(None, span) if found.new else self.is_found(span, None)

    def is_covered(self, found: DataFound) -> bool:
        return self.is_found(found.change.old, found.change.new)

    def add_unexplained(self, content: list[Region], has_changes: bool) -> list[Finding]:
        """Where nothing has moved, no byte has a reason to differ but a change."""
        if not self._is_still():
            return []
        count = len(self.findings)
        reported = ranges_of(span for region in content for span in (region.old, region.new))
        places = {(part.offset, part.size): part for part in self._parts[1]}
        for part in self._parts[0]:
            other = places.get((part.offset, part.size))
            if other is None or self._may_differ(other, has_changes):
                continue
            for run in differing(*self._data, part.offset, part.end):
                for start, end in without(*run, reported):
                    if what := self._unexplained(other, start, end, has_changes):
                        self._add(what, span_in(part, start, end), span_in(other, start, end))
        return self.findings[count:]

    def _is_still(self) -> bool:
        olds, news = (
            [
                (it.offset, it.size, it.address)
                for it in of
                if it.address is not None or not it.offset
            ]
            for of in self._parts
        )
        pairs = self._code.matcher.pairs.items()
        return olds == news and all(old.parts == new.parts for old, new in pairs)

    def _may_differ(self, part: ownership.Region, has_changes: bool) -> bool:
        if part.section is None:
            old, new = (_loader_fields(program.elf) for program in self._programs)
            return part.name == "section headers" or (part.name == "ELF header" and old == new)
        section = self._code.new.elf.sections[part.section]
        if not section.flags & c.SHF_ALLOC:
            return (
                has_changes or section.type not in (c.SHT_REL, c.SHT_RELA) or is_metadata(part.name)
            )
        return section.type == c.SHT_NOTE

    def _unexplained(self, part: ownership.Region, start: int, end: int, has_changes: bool) -> str:
        program = self._code.new
        area = next(
            (
                it
                for it in program.memory.areas
                if it.data and 0 <= start - it.section.offset < len(it.data)
            ),
            None,
        )
        if area is None:
            return "" if part.kind == "header" and has_changes else f"bytes of {owner_name(part)}"
        address = area.start + start - area.section.offset
        if function := program.owners.at(address):
            if has_changes and function.refs:
                return ""
            return (
                f"code in {program.label(function)} that reads the same but is encoded differently"
            )
        if area.is_code and area.is_derived:
            return f"code in {owner_name(part)}" if self._same_imports else ""
        if has_changes:
            return ""
        before = program.owners.before(address)
        if area.is_code and before and program.owners.before(area.end) is not before:
            return f"{CODE_IN_PADDING} after {program.label(before)}"
        return f"bytes of {owner_name(part)}"

    @cached_property
    def _same_imports(self) -> bool:
        old, new = (
            [
                (at, it.describe(lifting.Ref(to)))
                for at, to in it.memory.slots.items()
                if it.memory.external_name(to)
            ]
            for it in self._programs
        )
        return old == new
