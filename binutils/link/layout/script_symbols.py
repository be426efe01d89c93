"""Settles which symbols the script defines, and those that mark the bounds of sections."""

from binutils.elf import constants as c
from binutils.link.layout.data_segment import DataSegment
from binutils.link.layout.evaluation import SOMEWHERE, Evaluator
from binutils.link.model import DEFINED, Symbol
from binutils.link.script import tree
from binutils.link.script.expressions import names_read
from binutils.link.script.scanner import NOWHERE
from binutils.link.script.tree import Assertion, Assignment, Expression, OutputStatement
from binutils.link.state import Link

_FILE_HEADER = "__ehdr_start"
_BOUND_PREFIXES = ("__start_", "__stop_")
_SIZE, _START = ".sizeof.", ".startof."  # What the assembler makes of its operators.
_MAX_REHEARSALS = 100


def define_script_symbols(link: Link) -> None:
    """Afterwards each is defined, and is absolute or not, though its value is yet to come."""
    active = _active_assignments(link)
    for assignment in active:
        _define(link, assignment)
    for assignment in active:
        _copy_type(link, assignment)
    if not link.options.relocatable:
        _define_bounds(link)
    _rehearse(link)


def _active_assignments(link: Link) -> list[Assignment]:
    """A PROVIDE counts if something needs its symbol, and nothing has defined that."""
    assignments = [a for a in link.script.assignments() if a.name != tree.DOT]
    firsts = {assignment.name: assignment for assignment in reversed(assignments)}
    offers = {
        name: a for name, a in firsts.items() if a.is_provided and not _is_defined(link, name)
    }
    active = {a for a in assignments if not a.is_provided}
    needed = [name for name in offers if _is_referred_to(link.symbols.get(name))]
    for expression in [a.value for a in assignments if a in active] + _other_expressions(link):
        needed += names_read(expression, lambda name: name in firsts or _is_defined(link, name))
    while needed:
        name = needed.pop()
        symbol, offer = link.symbols.get(name), offers.pop(name, None)
        if symbol is not None:
            symbol.is_used = True
            if symbol.section is not None:
                symbol.section.is_kept = True
        if offer is not None:
            active.add(offer)
            needed += names_read(offer.value, lambda n: n in firsts or _is_defined(link, n))
    return [assignment for assignment in assignments if assignment in active]


def _is_defined(link: Link, name: str) -> bool:
    symbol = link.symbols.get(name)
    return symbol is not None and symbol.kind == DEFINED


def _is_referred_to(symbol: Symbol | None) -> bool:
    return symbol is not None and (symbol.is_used or symbol.is_seen_in_library)


def _other_expressions(link: Link) -> list[Expression]:
    """All but those that are assigned to symbols."""
    script = link.script
    found: list[Expression | None] = []
    items: list[tree.Statement | tree.Item] = list(script.statements)
    for output in script.outputs():
        found += [output.address, output.load_address, output.alignment, output.input_alignment]
        found += [output.fill, output.type]
        items += output.items
    for item in items:
        if isinstance(item, Assertion):
            found.append(item.test)
        elif isinstance(item, tree.Data | tree.Fill) or (
            isinstance(item, Assignment) and item.name == tree.DOT
        ):
            found.append(item.value)
    for region in script.regions:
        found += [region.origin, region.length]
    for header in script.program_headers:
        found += [header.type, header.load_address, header.flags]
    return [expression for expression in found if expression is not None]


def _define(link: Link, assignment: Assignment) -> None:
    symbol = assignment.symbol = link.symbols.intern(assignment.name, link.internal)
    if symbol.kind == DEFINED and symbol.file is not link.internal:
        link.script.overridden[assignment.name] = original = Symbol(symbol.name, symbol.file)
        original.kind, original.section, original.value = DEFINED, symbol.section, symbol.value
    link.symbols.define(symbol, None, 0)
    symbol.is_assigned = True
    if assignment.is_hidden:
        symbol.visibility = c.STV_HIDDEN


def _copy_type(link: Link, assignment: Assignment) -> None:
    """Another name for a function is a function."""
    value = assignment.value
    if value.kind == tree.CHAIN and all(term.kind == tree.NUMBER for term in value.operands[1:]):
        value = value.operands[0]
    source = link.symbols.get(value.name) if value.kind == tree.SYMBOL else None
    if source is not None and assignment.symbol is not None:
        assignment.symbol.type = source.type


def _define_bounds(link: Link) -> None:
    """__start_X and __stop_X bound an output section whose name could be C's."""
    wanted = [s for s in link.symbols.all() if s.kind != DEFINED and s.name[:1] in "_."]
    names: set[str] = set()
    if any(map(_bounded, wanted)):
        outputs = link.script.outputs()
        owners = {rule.number: output.name for output in outputs for rule in output.rules()}
        names = {owners.get(section.rule, section.name) for section in link.live_sections()}
    for symbol in filter(_is_referred_to, wanted):
        is_operator = symbol.name.startswith((_SIZE, _START)) and _bounded(symbol) in names
        if is_operator or symbol.name == _FILE_HEADER:
            symbol.visibility = c.STV_HIDDEN
        elif (name := _bounded(symbol)).isidentifier() and name in names:
            symbol.visibility = symbol.visibility or link.options.bounds_visibility
        else:
            continue
        link.symbols.define(symbol, None, 0)
        symbol.output = None if symbol.name.startswith(_SIZE) else SOMEWHERE
        link.script.bounds.append(symbol)


def _bounded(symbol: Symbol) -> str:
    if symbol.name.startswith((_SIZE, _START)):
        return symbol.name[1:].partition(".")[2]
    return symbol.name[2:].partition("_")[2] if symbol.name.startswith(_BOUND_PREFIXES) else ""


def locate_bounds(link: Link) -> None:
    statements = {statement.name: statement for statement in reversed(link.script.outputs())}
    first = link.outputs[0] if link.outputs else None
    for symbol in link.script.bounds:
        symbol.value, symbol.output = 0, first
        if symbol.name == _FILE_HEADER:
            loads = [s for s in link.segments if s.type == c.PT_LOAD and s.file_size]
            starts = [segment.address for segment in loads if segment.offset == 0]
            symbol.value, symbol.output = (starts[0], first) if starts else (0, None)
            if not starts and symbol.wanted_by is not None:
                cause = f"`{symbol.name}' is undefined: no segment loads the file's header"
                link.script.faults.append((NOWHERE, cause))
        elif (statement := statements.get(_bounded(symbol))) is not None:
            header = statement.output.header
            symbol.value = header.address + header.size * symbol.name.startswith("__stop_")
            symbol.output = first if statement.is_dropped else statement.output
            if symbol.name.startswith(_SIZE):
                symbol.value, symbol.output = header.size, None


def _rehearse(link: Link) -> None:
    """Make the assignments before anything has an address, to learn which are absolute."""
    script = link.script
    for _ in range(_MAX_REHEARSALS):
        known = len(script.values)
        evaluator = Evaluator(link, DataSegment(link))
        evaluator.measure_regions()
        for statement in script.statements:
            evaluator.inside = statement.output if isinstance(statement, OutputStatement) else None
            for assignment in tree.assignments_in([statement]):
                if assignment.symbol is not None:
                    if assignment.name not in script.values:
                        assignment.symbol.output = SOMEWHERE
                    evaluator.assign(assignment, assignment.symbol)
        if not evaluator.faults or len(script.values) == known:
            break
