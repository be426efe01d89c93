"""Compares two ELF files. `docs/internals/differ.md` tells how."""

from collections.abc import Callable, Iterator
from itertools import zip_longest

from binutils.collector import collector_paused
from binutils.disasm.program import Program
from binutils.elf.file import ElfFile
from binutils.elf.machine_names import MACHINES
from binutils.forensics import ownership
from binutils.forensics.diff.code import CodeComparison, Found
from binutils.forensics.diff.data import DataComparison
from binutils.forensics.diff.footing import Files, programs, with_borrowed_sections
from binutils.forensics.diff.hidden import CODE_IN, Hidden, code_span
from binutils.forensics.diff.loader_changes import Places, loader_changes
from binutils.forensics.diff.metadata import digest, is_metadata, metadata_changes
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
from binutils.forensics.diff.ranges import same_bytes
from binutils.forensics.diff.regions import Parts, complete
from binutils.forensics.diff.sources import add_sources
from binutils.forensics.diff.unexplained import Unexplained, segment_changes
from binutils.views.objdump.target import machine_name


def compare_elf(old: ElfFile, new: ElfFile) -> ElfDiff:
    if same_bytes(old.image.data, new.image.data):
        parts = ownership.regions(old)
        return ElfDiff("identical", _file_info(old, parts, 0), _file_info(new, parts, 0))
    with collector_paused():
        files = with_borrowed_sections(old, new)
        code = CodeComparison(*programs(*files))
        result = _explain(code, files)
    warnings = [*_warnings(old, code.old), *_warnings(new, code.new)]
    return result._replace(warnings=tuple(warnings))


def _file_info(elf: ElfFile, parts: Parts, function_count: int) -> FileInfo:
    layout = tuple((part.name, part.offset, part.size) for part in parts)
    return FileInfo(elf.path, elf.image.size, machine_name(elf), function_count, layout)


def _explain(code: CodeComparison, files: Files) -> ElfDiff:
    old, new = files
    parts = ownership.regions(old), ownership.regions(new)
    hidden = Hidden(code, files, parts)
    code.found = [found for found in code.found if not hidden.is_stray(found)]
    data = tuple(it for it in DataComparison(code).found if not hidden.covers(it.old, it.new))
    places = Places(code.addresses.same_code, _labeller(code.old), _labeller(code.new))
    loader = loader_changes(code.old.elf, code.new.elf, places)
    add_sources(code, old, new)
    content = [region for found in code.found for region in _function_regions(code, found)]
    content += [*map(_data_region, data), *map(_finding_region, hidden.findings)]
    has_changes = bool(code.found or data or loader)
    last_check = Unexplained(code, parts, has_changes, loader)
    unexplained = list(last_check.findings(content))
    content += [*map(_finding_region, unexplained), *last_check.loader_regions()]
    findings, moved = hidden.findings + unexplained, code.moved_count()
    if not (has_changes or findings or moved):
        loader = segment_changes(old, new)
    verdict = _verdict(code.found, findings, bool(data or loader))
    metadata = metadata_changes(code, files)
    if verdict == "metadata" and not metadata:
        metadata = [_layout_change(old, new)]
    is_described = _is_metadata_owner if verdict != "metadata" else lambda _: True
    return ElfDiff(
        verdict=verdict,
        old=_file_info(old, parts[0], len(code.old.functions)),
        new=_file_info(new, parts[1], len(code.new.functions)),
        functions=code.ranked(),
        data=data,
        loader=loader,
        findings=tuple(findings),
        metadata=tuple(metadata),
        regions=complete(content, (old.image.data, new.image.data), parts, is_described),
        unchanged_functions=len(code.unchanged),
        moved_functions=moved,
        compared_as_bytes=tuple(dict.fromkeys(_limits(code.old) + _limits(code.new))),
    )


def _layout_change(old: ElfFile, new: ElfFile) -> Change:
    """What is left to say of files that differ in nothing that has a name."""
    before, after = (digest(elf.image.data[:]) for elf in (old, new))
    return Change("layout, section headers or symbol details", before, after)


def _limits(program: Program) -> list[str]:
    limits = program.reader.lifter.limits
    machine = MACHINES.get(program.elf.machine, f"machine {program.elf.machine}")
    return [f"{machine}: {limits}"] if limits and program.functions else []


def _warnings(elf: ElfFile, program: Program) -> list[str]:
    """The program may have been read with other section headers, which are not the file's fault."""
    faults = [it for it in program.elf.warnings if it not in program.elf.disagreements]
    texts = dict.fromkeys(elf.disagreements + elf.warnings + faults)
    return [f"{elf.path}: {text}" for text in texts]


def _labeller(program: Program) -> Callable[[int], str | None]:
    def label(address: int) -> str | None:
        function = program.owners.at(address)
        return program.label(function) if function else None

    return label


def _verdict(functions: list[Found], findings: list[Finding], has_data: bool) -> Verdict:
    if any(not found.is_data_only for found in functions):
        return "code"
    if any(finding.what.startswith(CODE_IN) for finding in findings):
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
