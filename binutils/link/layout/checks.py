"""What can be wrong with a finished layout."""

from itertools import pairwise

from binutils.elf import constants as c
from binutils.link.layout.kinds import extent
from binutils.link.model import OutputSection
from binutils.link.report import place, shown_name
from binutils.link.script.tree import CrossReferenceBan, OutputStatement, Region
from binutils.link.state import Link

_SHOWN_CONTRIBUTORS = 5


def check_layout(link: Link) -> None:
    for message in dict.fromkeys(tuple(at.message(cause)) for at, cause in link.script.faults):
        link.report.error(*message)
    placed = [
        statement
        for statement in link.script.outputs()
        if not statement.is_dropped and statement.output.header.flags & c.SHF_ALLOC
    ]
    _check_address_space(link)
    if link.options.check_sections and not link.options.relocatable:
        _check_for_regions(link, placed)
        for region in link.script.regions:
            _check_region(link, region, placed)
        _check_overlaps(link, [s.output for s in placed if extent(s.output.header)])
    if link.script.program_headers:
        _check_mapping(link, [statement.output for statement in placed])
    elif not link.options.relocatable:
        _check_thread_data(link, [statement.output for statement in placed])
    for ban in link.script.bans:
        _check_references(link, ban)


def _check_address_space(link: Link) -> None:
    bits = link.layout.bits
    for output in link.outputs:
        header = output.header
        for start in dict.fromkeys((header.address, output.load_address)):
            if start + header.size > 1 << bits:
                link.report.error(
                    f"section `{header.name}' of {header.size:#x} bytes at {start:#x} "
                    f"does not fit in the {bits}-bit address space"
                )


def _check_thread_data(link: Link, outputs: list[OutputSection]) -> None:
    """One segment must describe it all."""
    headers = [output.header for output in outputs if output.header.size]
    indexes = [index for index, header in enumerate(headers) if header.flags & c.SHF_TLS]
    for before, after in pairwise(indexes):
        if after > before + 1:
            first, between, last = (headers[index].name for index in (before, before + 1, after))
            link.report.error(
                f"TLS sections {first} and {last} are not adjacent: {between} is between"
            )


def _check_mapping(link: Link, outputs: list[OutputSection]) -> None:
    """PHDRS can join sections that are not the same distance apart in the file and in memory."""
    loads = [segment for segment in link.segments if segment.type == c.PT_LOAD]
    for header in [o.header for o in outputs if o.header.size and o.header.type != c.SHT_NOBITS]:
        for segment in loads:
            start = header.offset - segment.offset
            if 0 <= start < segment.file_size and segment.address + start != header.address:
                link.report.warn(
                    f"the segment of `{header.name}' maps it at {segment.address + start:#x}, not "
                    f"at {header.address:#x}; give it ALIGN_WITH_INPUT or a segment of its own"
                )


def _check_for_regions(link: Link, placed: list[OutputStatement]) -> None:
    for statement in placed if link.script.regions else []:
        is_given = statement.name in link.options.section_starts
        has_place = is_given or statement.region or statement.address
        if not has_place and statement.output.inputs and extent(statement.output.header):
            cause = f"no memory region specified for loadable section `{statement.name}'"
            link.report.error(*statement.place.message(cause))


def _check_region(link: Link, region: Region, placed: list[OutputStatement]) -> None:
    tenants = [(s, s.output.header.address) for s in placed if s.region is region]
    tenants += [
        (statement, statement.output.load_address)
        for statement in placed
        if statement.load_region is region and statement.region is not region
        if statement.output.header.type != c.SHT_NOBITS
    ]
    limit = region.start + region.size
    spills: list[tuple[int, str]] = []
    for statement, start in tenants:
        end = start + extent(statement.output.header)
        if end < region.start or (start > limit and statement.address and not spills):
            link.report.error(
                f"address {start:#x} of section `{statement.name}' is not within "
                f"region `{region.name}' ({region.start:#x} to {limit:#x})"
            )
        elif end > limit:
            spills.append((end, statement.name))
    if spills:
        excess = max(spills)[0] - limit
        link.report.error(
            f"region `{region.name}' overflowed by {excess} byte{'s' * (excess != 1)}",
            f"section `{min(spills)[1]}' will not fit in region `{region.name}', "
            f"which holds {region.size} bytes",
            "the largest contributors are:",
            *_contributors([statement.output for statement, _ in tenants]),
        )


def _contributors(outputs: list[OutputSection]) -> list[str]:
    parts: list[tuple[int, str]] = []
    for output in outputs:
        inputs = [section for section in output.inputs if section.name]
        parts += [(section.size, f"{section.file.label}:({section.name})") for section in inputs]
        rest = output.header.size - sum(section.size for section in inputs)
        parts.append((rest, f"padding and room reserved in {output.header.name}"))
    parts.sort(key=lambda part: -part[0])
    return [f"{size:>10}  {what}" for size, what in parts[:_SHOWN_CONTRIBUTORS] if size]


def _check_overlaps(link: Link, outputs: list[OutputSection]) -> None:
    stored = [(o.load_address, o) for o in outputs if o.header.type != c.SHT_NOBITS]
    has_reported = _report_overlaps(link, "LMA", stored)
    running = [(output.header.address, output) for output in outputs]
    # Sections that start at one address are overlays, which are meant to overlap.
    if not has_reported and len({start for start, _ in running}) == len(running):
        _report_overlaps(link, "VMA", running)


def _report_overlaps(link: Link, kind: str, spans: list[tuple[int, OutputSection]]) -> bool:
    has_reported, reach, holder = False, 0, ""
    for start, output in sorted(spans, key=lambda span: span[0]):
        end, digits = start + output.header.size, link.layout.bits // 4
        text = f"section {output.header.name} {kind} [{start:0{digits}x},{end - 1:0{digits}x}]"
        if start < reach:
            link.report.error(f"{text} overlaps {holder}")
            has_reported = True
        if end > reach:
            reach, holder = end, text
    return has_reported


def _check_references(link: Link, ban: CrossReferenceBan) -> None:
    guarded = ban.names[:1] if ban.is_one_way else ban.names
    sources = [output for output in link.outputs if output.header.name in ban.names]
    for output in sources:
        for section in output.inputs:
            for relocation in section.relocations():
                home = relocation.symbol.home()
                if home is not None and home is not output and home.header.name in guarded:
                    link.report.error(
                        f"{place(section, relocation.offset)}: prohibited cross reference from "
                        f"{output.header.name} to `{shown_name(relocation.symbol)}' "
                        f"in {home.header.name}"
                    )
