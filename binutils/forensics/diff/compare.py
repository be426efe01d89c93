"""Compares two ELF files. `docs/diff-method.md` tells how."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import zip_longest

from binutils.disasm.program import Program
from binutils.elf.file import ElfFile
from binutils.elf.image import Buffer
from binutils.forensics import ownership
from binutils.forensics.diff.code import CodeComparison, Found
from binutils.forensics.diff.data import DataComparison
from binutils.forensics.diff.hidden import Hidden, code_span, segment_changes
from binutils.forensics.diff.loader_changes import Places, loader_changes
from binutils.forensics.diff.metadata import is_metadata, metadata_changes
from binutils.forensics.diff.model import (
    Change,
    DataChange,
    ElfDiff,
    FileInfo,
    Finding,
    Region,
    Span,
    Verdict,
)
from binutils.forensics.diff.regions import complete
from binutils.views.objdump.target import machine_name

_BLOCK = 1 << 20


def compare_elf(old: ElfFile, new: ElfFile, workers: int = 1) -> ElfDiff:
    """`workers` above 1 allows a second process for big files."""
    parts = ownership.regions(old), ownership.regions(new)
    if _are_equal(old.image.data, new.image.data):
        return ElfDiff("identical", _file_info(old, parts[0], 0), _file_info(new, parts[1], 0))
    with _collector_paused():
        return _explain(CodeComparison(*map(_program, (old, new))), parts)


def _program(elf: ElfFile) -> Program:
    return Program(elf, machine_name(elf))


def _are_equal(old: Buffer, new: Buffer) -> bool:
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(old), _BLOCK))
    return len(old) == len(new) and all(old[block] == new[block] for block in blocks)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Millions of objects are made and hardly a cycle, so collecting only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _file_info(elf: ElfFile, parts: list[ownership.Region], function_count: int) -> FileInfo:
    layout = tuple((part.name, part.offset, part.size) for part in parts)
    return FileInfo(elf.path, elf.image.size, machine_name(elf), function_count, layout)


def _explain(
    code: CodeComparison, parts: tuple[list[ownership.Region], list[ownership.Region]]
) -> ElfDiff:
    old, new = code.old, code.new
    hidden = Hidden(code, parts)
    code.found = [found for found in code.found if not hidden.is_stray(found)]
    data = tuple(it.change for it in DataComparison(code).found if not hidden.is_covered(it))
    places = Places(code.addresses.same_code, _labeller(old), _labeller(new))
    loader = loader_changes(old.elf, new.elf, places)
    content = [region for found in code.found for region in _function_regions(code, found)]
    content += [*map(_data_region, data), *map(_finding_region, hidden.findings)]
    content += map(
        _finding_region, hidden.add_unexplained(content, bool(code.found or data or loader))
    )
    moved = sum(
        old.shown_address(a.address) != new.shown_address(b.address)
        for a, b in code.unchanged.items()
    )
    if not (code.found or data or loader or hidden.findings or moved):
        loader = segment_changes(old.elf, new.elf)
    verdict = _verdict(code.found, hidden.findings, bool(data or loader))
    metadata = metadata_changes(code)
    if verdict == "metadata" and not metadata:
        metadata.append(
            Change(
                "order, padding or symbol details",
                *(f"{it.elf.image.size} bytes" for it in (old, new)),
            )
        )
    files = old.elf.image.data, new.elf.image.data
    return ElfDiff(
        verdict,
        _file_info(old.elf, parts[0], len(old.functions)),
        _file_info(new.elf, parts[1], len(new.functions)),
        code.ranked(),
        data,
        loader,
        tuple(hidden.findings),
        tuple(metadata),
        complete([it for it in content if it.old or it.new], files, parts, _is_metadata_owner),
        len(code.unchanged),
        moved,
        tuple(
            dict.fromkeys(
                f"{it.memory.around.machine}: {it.reader.lifter.limits}"
                for it in (old, new)
                if it.reader.lifter.limits and it.functions
            )
        ),
        tuple(
            f"{it.path}: {text}"
            for it in (old.elf, new.elf)
            for text in dict.fromkeys(it.disagreements + it.warnings)
        ),
    )


def _labeller(program: Program) -> Callable[[int], str | None]:
    def label(address: int) -> str | None:
        function = program.owners.at(address)
        return program.label(function) if function else None

    return label


def _verdict(functions: list[Found], findings: list[Finding], has_data: bool) -> Verdict:
    if any(not found.is_data_only for found in functions):
        return "code"
    if any(finding.what.startswith("code in") for finding in findings):
        return "code"
    return "data" if functions or findings or has_data else "metadata"


def _function_regions(code: CodeComparison, found: Found) -> Iterator[Region]:
    olds, news = (
        [code_span(program, *part) for part in function.parts] if function else []
        for program, function in ((code.old, found.old), (code.new, found.new))
    )
    if not found.is_data_only:
        for old, new in zip_longest(olds, news):
            yield Region(f"function {found.change.label}", old, new)


def _stored(span: Span | None) -> Span | None:
    return span if span and span.size else None


def _data_region(change: DataChange) -> Region:
    owner = f"{change.kind} {change.name}" if change.name else f"{change.kind} in {change.section}"
    return Region(owner, _stored(change.old), _stored(change.new))


def _finding_region(finding: Finding) -> Region:
    return Region(finding.what, finding.old, finding.new)


def _is_metadata_owner(owner: str) -> bool:
    return is_metadata(owner.removeprefix("section "))
