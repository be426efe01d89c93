"""Decides which segments the output has, and which sections each one holds."""

from binutils.elf import constants as c
from binutils.elf.writer import NewSection, NewSegment, align_up, headers_size
from binutils.link.layout.data_segment import DataSegment, page_sizes
from binutils.link.layout.evaluation import Evaluator
from binutils.link.layout.kinds import extent, is_thread_zeros
from binutils.link.model import OutputSection
from binutils.link.script.default import has_separate_code
from binutils.link.state import Link

_STACK_ALIGNMENT = 16


class Plan:
    """A segment whose extent is yet to be worked out."""

    def __init__(self, type: int, sections: list[OutputSection], flags: int | None = None) -> None:
        self.segment = NewSegment(type, 0, 1)
        self.sections = sections
        self.flags = flags  # None takes them from the sections.
        self.has_file_header = False
        self.has_program_headers = False
        self.load_address: int | None = None
        self.end: int | None = None  # An address, if the sections do not say where it ends.


def plan_segments(link: Link, data_segment: DataSegment, wants_headers: bool) -> list[Plan]:
    """`wants_headers` says that the script has left room for the file's headers."""
    if link.script.program_headers:
        plans = _plan_from_script(link, data_segment)
    else:
        plans = _plan_unaided(link, data_segment, wants_headers)
    attributes = [o for o in link.outputs if o.header.name == ".riscv.attributes"]
    if attributes and all(plan.segment.type != c.PT_RISCV_ATTRIBUTES for plan in plans):
        leading = (c.PT_PHDR, c.PT_INTERP)
        index = next((i for i, p in enumerate(plans) if p.segment.type not in leading), len(plans))
        plans.insert(index, Plan(c.PT_RISCV_ATTRIBUTES, attributes[:1]))
    return plans


def _plan_from_script(link: Link, data_segment: DataSegment) -> list[Plan]:
    evaluator = Evaluator(link, data_segment)
    plans: list[Plan] = []
    by_name: dict[str, list[Plan]] = {"NONE": []}
    for header in link.script.program_headers:
        plan = Plan(evaluator.integer(header.type) & 0xFFFFFFFF, [])
        if header.flags is not None:
            plan.flags = evaluator.integer(header.flags) & 0xFFFFFFFF
        if header.load_address is not None:
            plan.load_address = evaluator.integer(header.load_address)
        plan.has_file_header = header.has_file_header
        plan.has_program_headers = header.has_program_headers
        plans.append(plan)
        by_name.setdefault(header.name, []).append(plan)
    statements = link.script.outputs()
    names = next((s.header_names for s in statements if s.header_names), [])
    if not names and any(output.header.flags & c.SHF_ALLOC for output in link.outputs):
        cause = "no sections are assigned to program headers; write `:NAME' after a section"
        evaluator.faults.append((link.script.program_headers[0].place, cause))
    for statement in statements:
        names = statement.header_names or names
        if statement.is_dropped or not statement.output.header.flags & c.SHF_ALLOC:
            continue
        if statement.is_noload and not statement.header_names:
            continue
        for name in dict.fromkeys(names):
            if name not in by_name:
                cause = f"section `{statement.name}' is assigned to `{name}', which PHDRS lacks"
                evaluator.faults.append((statement.place, cause))
            for plan in by_name.get(name, []):
                if plan.segment.type != c.PT_INTERP or not statement.is_orphan:
                    plan.sections.append(statement.output)
    link.script.faults += evaluator.faults
    return plans


def _plan_unaided(link: Link, data_segment: DataSegment, wants_headers: bool) -> list[Plan]:
    loaded = [output for output in link.outputs if output.header.flags & c.SHF_ALLOC]
    loaded.sort(key=load_order)
    named = {output.header.name: output for output in reversed(loaded) if output.header.size}
    interpreter = named.get(".interp")
    plans = _plan_loads(link, loaded, wants_headers or interpreter is not None)
    if interpreter is not None:
        table = Plan(c.PT_PHDR, [], c.PF_R)
        table.has_program_headers = True
        plans[:0] = [table] * plans[0].has_program_headers + [Plan(c.PT_INTERP, [interpreter])]
    if ".dynamic" in named:
        plans.append(Plan(c.PT_DYNAMIC, [named[".dynamic"]]))
    plans += _plan_notes(loaded)
    if thread_data := [output for output in loaded if output.header.flags & c.SHF_TLS]:
        plans.append(Plan(c.PT_TLS, thread_data, c.PF_R))
    for name, type in (
        (".note.gnu.property", c.PT_GNU_PROPERTY),
        (".eh_frame_hdr", c.PT_GNU_EH_FRAME),
        (".sframe", c.PT_GNU_SFRAME),
    ):
        if name in named:
            plans.append(Plan(type, [named[name]]))
    plans += _plan_stack(link)
    return plans if link.options.magic else plans + _plan_relro(loaded, data_segment)


def load_order(output: OutputSection) -> tuple[int, int, bool, int]:
    header = output.header
    is_zeros = header.type == c.SHT_NOBITS
    comes_last = is_zeros and extent(header) > 0
    return output.load_address, header.address, comes_last, 0 if is_zeros else header.size


def _plan_loads(link: Link, loaded: list[OutputSection], wants_headers: bool) -> list[Plan]:
    page = 1 if link.options.magic else page_sizes(link)[0]
    separates_code = has_separate_code(link.options, link.machine)
    plans: list[Plan] = []
    flags = 0
    regions = {statement.output: statement.region for statement in link.script.outputs()}
    for output in loaded:
        last = plans[-1].sections[-1] if plans else output
        is_elsewhere = not plans or regions[last] is not regions[output]
        if is_elsewhere or _breaks(link, last, output, flags, separates_code):
            plans.append(Plan(c.PT_LOAD, []))
            flags = 0
        plans[-1].sections.append(output)
        flags |= output.header.flags
    plans = [p for p in plans if not all(is_thread_zeros(o.header) for o in p.sections)]
    if not plans or page == 1:
        return plans
    first, size = plans[0].sections[0], headers_size(link.layout, link.script.header_count)
    has_room = min(first.load_address, first.header.address) >= size
    if has_room and (wants_headers or first.load_address % page >= size % page):
        if separates_code and first.header.flags & c.SHF_EXECINSTR:
            plans.insert(0, Plan(c.PT_LOAD, [], c.PF_R))
            plans[0].load_address = first.load_address - size & -page
            plans[0].segment.address = first.header.address - size & -page
        plans[0].has_file_header = plans[0].has_program_headers = True
    return plans


def _breaks(
    link: Link, last: OutputSection, output: OutputSection, flags: int, separates_code: bool
) -> bool:
    """Whether it needs a new segment, after one that ends with `last` and has these flags."""
    header, start, page = output.header, output.load_address, page_sizes(link)[0]
    end, is_paged = last.load_address + extent(last.header), not link.options.magic
    if start - header.address != last.load_address - last.header.address or start < end:
        return True
    if is_paged and (end - 1) // page == start // page:
        return False  # One page cannot be mapped in two ways.
    if align_up(end, page) + page <= start:
        return True
    if _is_only_room(last.header) and not _is_only_room(header):
        return True
    if separates_code and (flags ^ header.flags) & c.SHF_EXECINSTR:
        return True
    return is_paged and header.flags & ~flags & c.SHF_WRITE != 0


def _is_only_room(header: NewSection) -> bool:
    return header.type == c.SHT_NOBITS and not is_thread_zeros(header)


def _plan_notes(loaded: list[OutputSection]) -> list[Plan]:
    """Notes share a segment if they adjoin and are aligned alike."""
    plans: list[Plan] = []
    following = None
    for output in loaded:
        header = output.header
        if header.type == c.SHT_NOTE:
            if following != (output.load_address, header.alignment):
                plans.append(Plan(c.PT_NOTE, []))
            plans[-1].sections.append(output)
            end = align_up(output.load_address + header.size, header.alignment)
            following = end, header.alignment
    return plans


def _plan_stack(link: Link) -> list[Plan]:
    options = link.options
    wishes = {file.wants_executable_stack for file in link.objects}
    is_asked = options.executable_stack is not None or options.stack_size or wishes != {None}
    # Firmware has no loader to tell, and RISC-V's stack is not executable unless one is told.
    is_firmware = link.script.replaces_default and not link.is_dynamic
    if is_firmware and not is_asked and link.machine.elf_machine == c.EM_RISCV:
        return []
    runs = True in wishes if options.executable_stack is None else options.executable_stack
    plan = Plan(c.PT_GNU_STACK, [], c.PF_R | c.PF_W | c.PF_X * runs)
    plan.segment.memory_size, plan.segment.alignment = options.stack_size, _STACK_ALIGNMENT
    return [plan]


def _plan_relro(loaded: list[OutputSection], data_segment: DataSegment) -> list[Plan]:
    start, end = data_segment.start, data_segment.relro_end
    guarded = [o for o in loaded if start <= o.header.address < end and extent(o.header)]
    if not data_segment.has_relro or not guarded:
        return []
    plan = Plan(c.PT_GNU_RELRO, guarded, c.PF_R)
    plan.end = end
    return [plan]
