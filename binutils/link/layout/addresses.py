"""Lays the output out: passes over the script until the addresses settle, then the segments."""

from binutils.elf import constants as c
from binutils.elf.writer import MAX_FILE_SIZE
from binutils.link.layout.data_segment import DataSegment
from binutils.link.layout.evaluation import SOMEWHERE
from binutils.link.layout.offsets import place_in_file
from binutils.link.layout.placing import leave_out_empty
from binutils.link.layout.script_symbols import locate_bounds
from binutils.link.layout.segments import Plan, plan_segments
from binutils.link.layout.walk import Spans, Walk
from binutils.link.model import InputSection, OutputSection
from binutils.link.script import tree
from binutils.link.script.tree import Assignment, Data, Fill, InputRule, OutputStatement
from binutils.link.state import Link

MAX_PASSES = 100  # A chain of references to later symbols takes a pass for each link.
_MAX_HEADER_TRIES = 4  # After these, the room for program headers may only grow.


def lay_out(link: Link) -> None:
    """It can be called again whenever the sizes of input sections have changed.

    It leaves the objects' symbols alone: there are many, and few matter before the last layout.
    """
    script, spans = link.script, Spans()
    leave_out_empty(link)
    neighbours = _neighbours(link)
    plans: list[Plan] = []
    script.header_count = script.header_count or len(script.program_headers)
    for attempt in range(MAX_PASSES):
        data_segment = DataSegment(link)
        walk = _settle(link, data_segment, spans, neighbours)
        if data_segment.adjust():
            walk = _settle(link, data_segment, spans, neighbours)
        script.faults = walk.faults
        if link.options.relocatable:
            break
        plans = plan_segments(link, data_segment, walk.has_sized_headers)
        has_room = attempt >= _MAX_HEADER_TRIES and len(plans) < script.header_count
        if len(plans) == script.header_count or has_room:
            break
        script.header_count = len(plans)
        if not walk.has_sized_headers:
            plans = plan_segments(link, data_segment, False)
            break
    for statement in script.outputs():
        _list_contents(link, statement)
    place_in_file(link, plans)
    locate_bounds(link)
    _rehome_symbols(link)


def _settle(
    link: Link, data_segment: DataSegment, spans: Spans, neighbours: list[OutputSection]
) -> Walk:
    before: list[tuple[object, ...]] = []
    for _ in range(MAX_PASSES):
        walk = Walk(link, data_segment, spans)
        walk.run(neighbours)
        if not walk.has_looked_ahead:
            return walk
        earlier, before = before, _outcome(link)
        if earlier == before:
            return walk
    settled = set(earlier)
    names = dict.fromkeys(str(row[0]) for row in before if row not in settled)
    raise link.report.fatal(
        f"the layout does not settle: after {MAX_PASSES} passes, "
        f"{', '.join(list(names)[:5])} still change",
        "an address or a symbol in the script probably depends on itself",
    )


def _outcome(link: Link) -> list[tuple[object, ...]]:
    outputs = [statement.output for statement in link.script.outputs()]
    return [
        *[(o.header.name, o.header.address, o.header.size, o.load_address) for o in outputs],
        *link.script.values.items(),
    ]


def _neighbours(link: Link) -> list[OutputSection]:
    """For each statement, the section that a symbol there belongs to.

    That is the one before it, unless the counter has been moved since, and another follows.
    """
    neighbours: list[OutputSection] = []
    waiting: list[int] = []
    last, has_moved = None, False
    for index, statement in enumerate(link.script.statements):
        if isinstance(statement, OutputStatement) and _is_a_home(statement):
            last, has_moved = statement.output, False
            for earlier in waiting:
                neighbours[earlier] = last
            waiting.clear()
        elif _is_move(statement):
            has_moved = True
        elif has_moved or last is None:
            waiting.append(index)
        neighbours.append(last or SOMEWHERE)
    return neighbours


def _is_move(item: tree.Statement | tree.Item) -> bool:
    return isinstance(item, Assignment) and item.name == tree.DOT


def _is_a_home(statement: OutputStatement) -> bool:
    flags = statement.output.header.flags
    is_allocated = flags & c.SHF_ALLOC or not (statement.output.inputs or statement.is_unallocated)
    return bool(is_allocated) and not flags & c.SHF_TLS and not statement.is_dropped


def _list_contents(link: Link, statement: OutputStatement) -> None:
    """Put the script's data and its fill among the inputs."""
    output, pattern = statement.output, statement.fill_pattern
    has_extras = any(isinstance(item, Data | Fill) or _is_move(item) for item in statement.items)
    if not pattern and not has_extras:
        return
    contents: list[InputSection] = []
    end = output.header.address

    def pad(address: int) -> None:
        """Without a pattern, an empty section marks where the gap ends."""
        if end < address < end + MAX_FILE_SIZE and output.header.type != c.SHT_NOBITS:
            padding = InputSection(link.internal, "", c.SHT_PROGBITS, 0, 1, 0)
            if pattern:
                padding.set_data((pattern * -((end - address) // len(pattern)))[: address - end])
            padding.output, padding.address = output, address - padding.size
            contents.append(padding)

    for item in statement.items:
        if isinstance(item, Fill):
            pattern = item.pattern
        elif isinstance(item, Assignment) and item.name == tree.DOT:
            pad(item.result)
            end = item.result
        elif isinstance(item, InputRule | Data):
            for section in item.sections if isinstance(item, InputRule) else [item.section]:
                assert section is not None
                if pattern:
                    pad(section.address)
                contents.append(section)
                end = section.address + section.size
    output.inputs = contents


def _rehome_symbols(link: Link) -> None:
    """What lies in a section that is left out goes to the nearest one that is not."""
    statements = link.script.outputs()
    homes = [statement.output for statement in statements if _is_a_home(statement)]
    first = next(iter(homes + link.outputs), None)
    moved: dict[OutputSection | None, OutputSection | None] = {SOMEWHERE: first}
    passed = 0
    for statement in statements:
        passed += _is_a_home(statement)
        if statement.is_dropped:
            address, choices = (
                statement.output.header.address,
                homes[max(passed - 1, 0) : passed + 1],
            )
            home = min(choices, key=lambda output: _distance(output, address), default=first)
            moved[statement.output] = home
            for section in statement.output.inputs:
                section.output = home
    for name in link.script.values:
        symbol = link.symbols.by_name[name]
        symbol.output = moved.get(symbol.output, symbol.output)


def _distance(output: OutputSection, address: int) -> int:
    start = output.header.address
    return max(start - address, address - start - output.header.size, 0)
