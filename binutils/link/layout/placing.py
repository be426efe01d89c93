"""Makes the output sections: what each holds, in what order, and which are left out."""

from binutils.elf import constants as c
from binutils.link.layout import kinds
from binutils.link.layout.matcher import NO_RULE, assign_rules
from binutils.link.layout.packing import settle_in
from binutils.link.layout.sorting import sort_sections
from binutils.link.model import InputSection
from binutils.link.script import tree
from binutils.link.script.tree import Assignment, Data, Expression, OutputStatement, Region
from binutils.link.state import Link

_NEVER_SORTED = (".init", ".fini")  # Their pieces make up one function.


def place_sections(link: Link) -> None:
    """Set `link.outputs`, each one's `inputs`, and each live section's `output`."""
    script, is_relocatable = link.script, link.options.relocatable
    _match_own_sections(link)
    orphans = _fill_rules(link)
    for statement in script.outputs():
        _gather(link, statement)
        if statement.output.inputs or _has_data(statement):
            kinds.describe_output(statement, is_relocatable)
    if orphans:
        from binutils.link.layout.orphans import place_orphans

        place_orphans(link, orphans)
    statements = script.outputs()
    for statement in statements:
        _complete(link, statement)
    leave_out_empty(link)
    _order_linked_sections(statements)
    _align_thread_data(statements)
    _choose_regions(link, statements)


def leave_out_empty(link: Link) -> None:
    """Set `link.outputs`. Packing the unwind tables may empty a section that had a size."""
    statements = link.script.outputs()
    for statement in statements:
        statement.is_dropped = statement.name == tree.DISCARD or _is_empty(link, statement)
    link.outputs = [statement.output for statement in statements if not statement.is_dropped]


def _match_own_sections(link: Link) -> None:
    """The linker has made sections since the others were matched."""
    late = [s for s in link.internal.sections if s.is_live and s.rule == NO_RULE]
    assign_rules(link, late)
    for section in late:
        if section.name in (".rel.dyn", ".rela.dyn"):
            _match_relocations(link, section)
    for section in late:
        if not section.is_live and section.name.startswith((".got", ".plt", ".iplt", ".dynbss")):
            raise link.report.fatal(f"the script discards {section.name}, which the code needs")


def _match_relocations(link: Link, table: InputSection) -> None:
    """Scripts expect a table for each relocated section; ours goes where the first would."""
    name = table.name
    for relocated in (".data", ".got", ".text"):
        if table.is_live and table.rule == NO_RULE:
            table.name = name.removesuffix(".dyn") + relocated
            assign_rules(link, [table])
            table.name, table.is_live = name, True


def _fill_rules(link: Link) -> list[InputSection]:
    """Returns the orphans."""
    lists = {r.number: r.sections for output in link.script.outputs() for r in output.rules()}
    lists[NO_RULE] = []
    for section in link.live_sections():
        lists[section.rule].append(section)
    return lists[NO_RULE]


def _gather(link: Link, statement: OutputStatement) -> None:
    option = "" if statement.name in _NEVER_SORTED else link.options.sort_section
    for rule in statement.rules():
        if len(rule.sections) > 1:
            sort_sections(rule, option)
        statement.output.inputs += rule.sections


def _has_data(statement: OutputStatement) -> bool:
    return any(isinstance(item, Data) for item in statement.items)


def _complete(link: Link, statement: OutputStatement) -> None:
    output, options = statement.output, link.options
    kinds.describe_output(statement, options.relocatable)
    if options.magic == "N" and statement.name == ".text":
        output.header.flags |= c.SHF_WRITE
    elif statement.name == ".text" and not options.relocatable:
        output.header.flags &= ~c.SHF_WRITE  # Firmware's scripts put constructors' lists there.
    statement.input_boundary = settle_in(output)
    for item in statement.items:
        if isinstance(item, Data):
            item.section = InputSection(link.internal, "", c.SHT_PROGBITS, c.SHF_ALLOC, 1, 0)
            item.section.output, item.section.size = output, item.size


def _is_empty(link: Link, statement: OutputStatement) -> bool:
    inputs = statement.output.inputs
    if inputs and (link.options.relocatable or link.options.emit_relocations):
        return False
    if any(section.size or section.file is link.internal for section in inputs):
        return False
    moves = [i for i in statement.items if isinstance(i, Assignment) and i.name == tree.DOT]
    return not _has_data(statement) and all(_is_idle_move(move.value) for move in moves)


def _is_idle_move(value: Expression) -> bool:
    """The manual's ways to assign to the counter that do not keep an empty section."""
    if value.kind == tree.CHAIN and value.operators == ["+"]:
        return value.operands[0].name == tree.DOT and _is_idle_move(value.operands[1])
    if value.kind == tree.CALL and value.name == "ALIGN" and value.operands[0].kind == tree.CHOICE:
        test, _, otherwise = value.operands[0].operands
        return test.operators == ["!="] and otherwise.number == 1
    return value.kind == tree.NUMBER and value.number == 0


def _order_linked_sections(statements: list[OutputStatement]) -> None:
    """Sections with SHF_LINK_ORDER lie in the order of those that they describe."""
    linked = [s for s in statements if s.output.header.flags & c.SHF_LINK_ORDER]
    if not linked:
        return
    everything = [section for statement in statements for section in statement.output.inputs]
    ranks: dict[InputSection | None, int] = {s: rank for rank, s in enumerate(everything)}
    for statement in linked:
        for rule in statement.rules():
            rule.sections.sort(key=lambda section: ranks.get(section.link, -1))


def _align_thread_data(statements: list[OutputStatement]) -> None:
    """A thread's block is aligned as its most demanding part, so its image must start so."""
    parts = [s for s in statements if s.output.header.flags & c.SHF_TLS]
    asked = [part.alignment.number for part in parts if part.alignment]
    boundary = max([1, *asked, *[part.input_boundary for part in parts]])
    for first in [part for part in parts if not part.is_dropped][:1]:
        first.input_boundary = 1 << (boundary - 1).bit_length()


def _choose_regions(link: Link, statements: list[OutputStatement]) -> None:
    previous: OutputStatement | None = None
    for statement in statements:
        statement.region = _region_named(link, statement, statement.region_name)
        statement.load_region = _region_named(link, statement, statement.load_region_name)
        if statement.address is None:
            statement.region = statement.region or statement.load_region
            goes_on = previous is not None and previous.region is statement.region
            if previous and goes_on and not (statement.load_region or statement.load_address):
                statement.load_region = previous.load_region
        previous = statement
    for statement in statements:
        if statement.region is None and statement.address is None:
            statement.region = _fitting_region(link.script.regions, statement)


def _region_named(link: Link, statement: OutputStatement, name: str) -> Region | None:
    regions = link.script.regions_by_name
    if name and name not in regions and name != tree.DEFAULT_REGION:
        known = f" (MEMORY has {', '.join(list(regions)[:10])})" if regions else ""
        where = statement.place
        link.report.warn(f"{where.label()}: memory region `{name}' is not declared{known}")
        regions[name] = Region(name, tree.number(0, where), tree.number(tree.ADDRESS_MASK, where))
        link.script.regions.append(regions[name])
    return regions.get(name)


def _fitting_region(regions: list[Region], statement: OutputStatement) -> Region | None:
    """The first whose attributes accept it."""
    traits = kinds.traits(statement.output.header)
    if not traits & kinds.ALLOCATED:
        return None
    letters = {"a", "r" if traits & kinds.READONLY else "w"}
    letters |= {"x"} if traits & kinds.CODE else set()
    letters |= {"l"} if traits & kinds.LOADED else set()
    fitting = (r for r in regions if letters & set(r.accepted) and not letters & set(r.refused))
    return next(fitting, None)
