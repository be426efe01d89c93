"""Looks for differences where a comparison of functions and data does not.

These are the places in which to hide something: padding, the bytes between segments and after
the last, and sections that nothing loads.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from binutils.arch import lifting
from binutils.disasm.bodies import CODE, Function
from binutils.disasm.program import Program
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.leftovers import without_leftovers
from binutils.elf.relocations import RELOCATION_TABLES
from binutils.forensics import ownership
from binutils.forensics.diff.code import CodeComparison, Found
from binutils.forensics.diff.footing import Files, has_headers
from binutils.forensics.diff.matching import Side
from binutils.forensics.diff.metadata import is_metadata
from binutils.forensics.diff.model import Finding, Span
from binutils.forensics.diff.ranges import differing, overlaps, ranges_of
from binutils.forensics.diff.regions import Parts, owner_name, span_in
from binutils.intervals import Range, merged

# How the findings begin that make the verdict "code".
CODE_IN = "code in"

_SHOWN_BYTES = 32
_SHOWN_INSTRUCTIONS = 12
_FILLERS = b"\0\xcc"
_STRUCTURES = (c.SHT_SYMTAB, c.SHT_STRTAB, c.SHT_GROUP, c.SHT_SYMTAB_SHNDX, *RELOCATION_TABLES)


def finding(code: CodeComparison, what: str, old: Span | None, new: Span | None) -> Finding:
    program, span = (code.new, new) if new else (code.old, old)
    return Finding(
        what, old, new, _preview(program, span, what.startswith(CODE_IN)) if span else ""
    )


def _preview(program: Program, span: Span, as_code: bool) -> str:
    raw = program.elf.image.data[span.offset : span.offset + min(span.size, 4 * _SHOWN_BYTES)]
    if span.address is None or not as_code:
        return raw[:_SHOWN_BYTES].hex(" ") + (" ..." if span.size > _SHOWN_BYTES else "")
    ops = program.reader.lifter.lift(raw, span.address, [(span.address, span.address + len(raw))])
    ops = [op for op in ops if op.flow != lifting.JOINED]
    texts = [op.spelled([program.describe(ref) for ref in op.refs]) for op in ops]
    return "; ".join(texts[:_SHOWN_INSTRUCTIONS] + ["..."] * (len(texts) > _SHOWN_INSTRUCTIONS))


def code_span(program: Program, start: int, end: int) -> Span:
    area = program.memory.area_at(start)
    return Span(area.offset_of(start), end - start, start - area.shown) if area else Span(0, 0)


class Hidden:
    def __init__(self, code: CodeComparison, files: Files, parts: tuple[Parts, Parts]) -> None:
        self._code = code
        self.findings = [*_in_unowned_bytes(code, files, parts), *_in_padding(code)]
        self._old_ranges = ranges_of(it.old for it in self.findings)
        self._new_ranges = ranges_of(it.new for it in self.findings)

    def covers(self, old: Span | None, new: Span | None) -> bool:
        """Whether a finding tells of these bytes already."""
        return overlaps(old, self._old_ranges) or overlaps(new, self._new_ranges)

    def is_stray(self, found: Found) -> bool:
        """Whether an added or removed function is code in padding that nothing refers to."""
        program, function = (
            (self._code.new, found.new) if found.new else (self._code.old, found.old)
        )
        if not function or (found.old and found.new):
            return False
        span = code_span(program, *function.parts[0])
        is_covered = self.covers(None, span) if found.new else self.covers(span, None)
        return is_covered and not program.recovery.evidence.is_used(function.address)


def _in_unowned_bytes(
    code: CodeComparison, files: Files, parts: tuple[Parts, Parts]
) -> Iterator[Finding]:
    """Contents that both files have, wherever, have only moved."""
    olds, news = list(_unowned(files[0], parts[0])), list(_unowned(files[1], parts[1]))
    if has_headers(files[0]) and not has_headers(files[1]):
        news = _without_remains(news, files[0], parts[0])
    elif has_headers(files[1]) and not has_headers(files[0]):
        olds = _without_remains(olds, files[1], parts[1])
    shared = Counter(raw for _, _, raw in olds) & Counter(raw for _, _, raw in news)
    before, after = _not_shared(olds, shared.copy()), _not_shared(news, shared)
    for what in before | after:
        for old, new in zip_longest(before.get(what, []), after.get(what, [])):
            yield finding(code, what, old, new)


def _without_remains(
    found: list[tuple[str, Span, bytes]], other: ElfFile, parts: Parts
) -> list[tuple[str, Span, bytes]]:
    """Without section headers, bytes lack the owner that they have in the other file."""
    data = other.image.data
    described = {data[it.offset : it.end].strip(_FILLERS) for it in parts if is_metadata(it.name)}
    owned = merged((it.offset, it.end) for it in parts if it.kind in ("section", "header"))

    def is_remainder(span: Span, raw: bytes) -> bool:
        is_in_place = data[span.offset : span.offset + span.size] == raw
        return raw in described or (is_in_place and overlaps(span, owned))

    return [it for it in found if not is_remainder(*it[1:])]


def _not_shared(
    found: list[tuple[str, Span, bytes]], shared: Counter[bytes]
) -> dict[str, list[Span]]:
    left: dict[str, list[Span]] = {}
    for what, span, raw in found:
        shared[raw] -= 1
        if shared[raw] < 0:
            left.setdefault(what, []).append(span)
    return left


def _unowned(elf: ElfFile, parts: Parts) -> Iterator[tuple[str, Span, bytes]]:
    for part in parts:
        if part.kind == "header" or _is_compared_elsewhere(elf, part):
            continue
        raw, start = elf.image.data[part.offset : part.end], part.offset
        if part.kind in ("padding", "gap", "segment"):
            raw = without_leftovers(elf, raw)
            start += len(raw) - len(raw.lstrip(_FILLERS))
            raw = raw.strip(_FILLERS)
        is_code = part.flags & c.PF_X and part.kind == "padding"
        what = f"{CODE_IN} {part.name}" if is_code else owner_name(part)
        if raw:
            yield what, span_in(part, start, start + len(raw)), raw


def _is_compared_elsewhere(elf: ElfFile, part: ownership.Region) -> bool:
    if part.section is None:
        return False
    section = elf.sections[part.section]
    return (
        section.type in _STRUCTURES or is_metadata(section.name) or section.flags & c.SHF_ALLOC > 0
    )


def _in_padding(code: CodeComparison) -> Iterator[Finding]:
    """What follows a function, where the other file has only padding after the same one."""
    olds, news = _tails(code.matcher.old), _tails(code.matcher.new)
    for old, new in code.matcher.pairs.items():
        (first, first_end), (second, second_end) = olds[old], news[new]
        size = first_end - first
        if size <= 0 or size != second_end - second or old.size != new.size:
            continue
        runs = differing(
            code.old.memory.read(first, size), code.new.memory.read(second, size), 0, size
        )
        if runs and _is_padding(code.old, olds[old]) != _is_padding(code.new, news[new]):
            start, end = runs[0][0], runs[-1][1]
            yield finding(
                code,
                f"{CODE_IN} padding after {code.new.label(new)}",
                code_span(code.old, first + start, first + end),
                code_span(code.new, second + start, second + end),
            )


def _is_padding(program: Program, tail: Range) -> bool:
    return program.recovery.sweeper.skip_padding(*tail) >= tail[1]


def _tails(side: Side) -> dict[Function, Range]:
    """From the end of each matched function to the next code that is no stray."""
    program = side.program
    known = [it for it in program.functions if it in side.numbers or it.origin != CODE or it.names]
    parts = [*program.recovery.derived, *(part for function in known for part in function.parts)]
    starts = sorted(start for start, _ in parts)
    following = dict(pairwise(starts))
    tails = {}
    for function in side.numbers:
        start, end = function.parts[0]
        area = program.memory.area_at(start)
        limit = area.end if area else end
        tails[function] = end, min(following.get(start, limit), limit)
    return tails
