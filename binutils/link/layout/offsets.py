"""Gives the segments their extents, and the sections in them their places in the file."""

from binutils.elf import constants as c
from binutils.elf.writer import UNPLACED, align_up, headers_size
from binutils.link.layout.data_segment import page_sizes
from binutils.link.layout.kinds import extent
from binutils.link.layout.segments import Plan, load_order
from binutils.link.script.scanner import NOWHERE
from binutils.link.state import Link


def place_in_file(link: Link, plans: list[Plan]) -> None:
    """Set `link.segments` and `link.tls`."""
    for output in link.outputs:
        output.header.offset = UNPLACED
    end = headers_end = headers_size(link.layout, len(plans))
    for plan in plans:
        plan.sections.sort(key=load_order)
        plan.segment.flags = _flags(plan) if plan.flags is None else plan.flags
    loads = [plan for plan in plans if plan.segment.type == c.PT_LOAD]
    for plan in sorted(loads, key=_file_order):
        end = _place_load(link, plan, end, headers_end)
    for plan in plans:
        for output in plan.sections:
            header = output.header
            if header.offset == UNPLACED:
                header.offset = align_up(end, header.alignment)
                end = header.offset + (0 if header.type == c.SHT_NOBITS else header.size)
    for plan in plans:
        if plan.segment.type != c.PT_LOAD:
            _span(link, plan, loads, headers_end)
    link.segments = [plan.segment for plan in plans]
    link.tls = None
    if thread_data := [output for output in link.outputs if output.header.flags & c.SHF_TLS]:
        # Offsets within a thread's block are needed even if PHDRS has no segment for it.
        block = Plan(c.PT_TLS, thread_data)
        _span(link, block, loads, headers_end)
        link.tls = block.segment


def _flags(plan: Plan) -> int:
    flags = c.PF_R if plan.sections or plan.has_program_headers or plan.has_file_header else 0
    for output in plan.sections:
        flags |= c.PF_W if output.header.flags & c.SHF_WRITE else 0
        flags |= c.PF_X if output.header.flags & c.SHF_EXECINSTR else 0
    return flags


def _file_order(plan: Plan) -> tuple[bool, int]:
    has_headers = plan.has_file_header or plan.has_program_headers
    return not has_headers, plan.sections[0].load_address if plan.sections else 0


def _place_load(link: Link, plan: Plan, end: int, headers_end: int) -> int:
    """`end` is where the file ends so far; the new end is returned."""
    segment, page = plan.segment, 1 if link.options.magic else page_sizes(link)[0]
    segment.alignment = max([page, *[output.header.alignment for output in plan.sections]])
    if plan.has_file_header or plan.has_program_headers:
        segment.offset = 0 if plan.has_file_header else headers_size(link.layout, 0)
        segment.file_size = segment.memory_size = headers_end - segment.offset
    if plan.sections:
        first = plan.sections[0]
        offset = end + (first.header.address - end) % segment.alignment
        lead = offset - segment.offset if segment.file_size else 0
        if lead > min(first.header.address, first.load_address):
            cause = f"there is not enough room for the program headers before {first.header.name}"
            link.script.faults.append((NOWHERE, cause))
        segment.offset, segment.address = offset - lead, first.header.address - lead
        segment.physical_address = first.load_address - lead
        _cover(plan)
    if plan.load_address is not None:
        segment.physical_address = plan.load_address
    if segment.file_size:
        return max(end, segment.offset + segment.file_size)
    segment.offset %= segment.alignment  # Nothing is read, so it must not point past the end.
    return end


def _cover(plan: Plan) -> None:
    """A loaded segment is an image of its sections' load addresses."""
    segment = plan.segment
    for output in plan.sections:
        header = output.header
        start = output.load_address - segment.physical_address
        if header.type == c.SHT_NOBITS:
            start = header.address - segment.address if header.address >= segment.address else start
        elif header.size:
            segment.file_size = max(segment.file_size, start + header.size)
        header.offset = segment.offset + start
        if header.type == c.SHT_NOBITS and not header.flags & c.SHF_TLS:
            header.offset = segment.offset + min(start, segment.file_size or start)
        if extent(header) or header.type != c.SHT_NOBITS:
            segment.memory_size = max(segment.memory_size, start + header.size)


def _span(link: Link, plan: Plan, loads: list[Plan], headers_end: int) -> None:
    """Make a segment that is not loaded describe a part of those that are."""
    segment, headers = plan.segment, [output.header for output in plan.sections]
    if headers:
        first, start = headers[0], headers[0].address
        segment.offset, segment.address = first.offset, start
        segment.physical_address = plan.sections[0].load_address
        ends = [(h.address + h.size - start, h.type) for h in headers]
        segment.file_size = max([0, *[end for end, type in ends if type != c.SHT_NOBITS]])
        segment.memory_size = max(ends)[0] if first.flags & c.SHF_ALLOC else 0
        segment.alignment = max(header.alignment for header in headers)
    elif segment.type != c.PT_GNU_STACK:
        segment.alignment = link.layout.bits // 8
    if plan.end is not None:
        segment.memory_size, segment.alignment = plan.end - segment.address, 1
        home = next(load.segment for load in loads if plan.sections[0] in load.sections)
        segment.file_size = min(segment.memory_size, home.offset + home.file_size - segment.offset)
        # The loader protects whole pages, and they must all be mapped.
        if align_up(home.address + home.memory_size, link.machine.page_size) < plan.end:
            home.memory_size = plan.end - home.address
    if plan.has_program_headers or segment.type == c.PT_PHDR:
        segment.offset = 0 if plan.has_file_header else headers_size(link.layout, 0)
        segment.file_size = segment.memory_size = headers_end - segment.offset
        for home in [load.segment for load in loads if load.has_program_headers][:1]:
            segment.address = home.address + segment.offset - home.offset
            segment.physical_address = home.physical_address + segment.offset - home.offset
    if plan.load_address is not None:
        segment.physical_address = plan.load_address
