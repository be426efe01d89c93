"""-r: combine objects into one object, for a later link to finish.

Sections of one name are joined, unless a group or link order keeps them apart. Nothing is
merged, relaxed or resolved: the relocations are restated against the joined sections.
"""

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.writer import NewSection, Part
from binutils.link import output
from binutils.link.contents import gather_contents, os_abi
from binutils.link.explanations import write_reports
from binutils.link.layout.addresses import lay_out
from binutils.link.layout.checks import check_layout
from binutils.link.layout.matching import match_sections
from binutils.link.layout.packing import locate_symbols
from binutils.link.layout.placing import place_sections
from binutils.link.layout.script_symbols import define_script_symbols
from binutils.link.model import DEFINED, Group, InputFile, OutputSection, Symbol
from binutils.link.output_symbols import SymbolTableBuilder
from binutils.link.relocations.copying import add_relocation_tables, named_symbols
from binutils.link.relocations.scan import MAY_DANGLE
from binutils.link.sections.eh_frame import Frames
from binutils.link.sections.garbage import collect_garbage, find_stack_tables
from binutils.link.sections.notes import BuildId, add_package_note
from binutils.link.state import Link
from binutils.link.undefined import report_unresolved


def link_relocatable(link: Link) -> list[Part]:
    link.script.dissolves_groups |= link.options.dissolves_groups
    if link.script.dissolves_groups:
        _dissolve_groups(link)
    match_sections(link)
    define_script_symbols(link)
    frames = Frames(link)
    stack_tables = find_stack_tables(link)
    collect_garbage(link, frames)
    if stack_tables:
        stack_tables.merge()
    frames.drop_dead()
    _check_references(link)
    _add_stack_note(link)
    build_id = BuildId(link)
    add_package_note(link)

    place_sections(link)
    if link.machine.shrinks_code:
        from binutils.link.machines.riscv.realigning import mark_alignments

        mark_alignments(link)
    frames.pack()
    lay_out(link)
    locate_symbols(link.objects, link.symbols.all())
    check_layout(link)
    write_reports(link)
    addresses = _make_relative(link)
    groups = _add_groups(link)
    link.report.stop_on_errors()

    writer = output.number_sections(link)
    with output.making_room(link):
        frames.fill()
    gather_contents(link)
    needed = named_symbols(link) | {group.signature for group in groups}
    symbols = SymbolTableBuilder(link, needed).build()
    tables = add_relocation_tables(link, writer)
    for group, section in groups.items():
        _fill_group(link, group, section.header, tables)
    for section, address in addresses.items():
        section.header.address = address
    output.compress_debug_sections(link)
    # Under any other ABI, the flag that retains a section would mean nothing.
    retains = any(section.header.flags & c.SHF_GNU_RETAIN for section in link.outputs)
    writer.os_abi = c.ELFOSABI_GNU if retains else os_abi(link)
    writer.add_symbols(symbols)
    link.report.stop_on_errors()
    parts = writer.parts()
    build_id.fill(parts)
    return parts


def _dissolve_groups(link: Link) -> None:
    for section in link.live_sections():
        section.group = None
        section.flags &= ~c.SHF_GROUP


def _check_references(link: Link) -> None:
    """Undefined symbols may wait, but loaded code cannot refer to what is discarded."""
    for section in link.live_sections():
        if section.flags & c.SHF_ALLOC and not section.name.startswith(MAY_DANGLE):
            dangling = [r for r in section.relocations() if r.symbol.is_discarded and r.type]
            link.unresolved += [(section, relocation) for relocation in dangling]
    report_unresolved(link)
    link.report.stop_on_errors()


def _add_stack_note(link: Link) -> None:
    wishes = [file.wants_executable_stack for file in link.objects]
    if link.options.executable_stack is not None:
        wishes = [link.options.executable_stack]
    if any(wish is not None for wish in wishes):
        link.add_section(".note.GNU-stack", c.SHT_PROGBITS, c.SHF_EXECINSTR * any(wishes), 1)


def _make_relative(link: Link) -> dict[OutputSection, int]:
    """An object counts from the start of each section. Return the addresses that a script gave."""
    for symbol in link.symbols.all():
        if symbol.section is None and symbol.output is not None:
            symbol.value -= symbol.output.header.address
    addresses = {section: section.header.address for section in link.outputs}
    for joined, address in addresses.items():
        joined.header.address = 0
        for section in joined.inputs:
            section.address -= address
    link.tls = None
    locate_symbols(link.objects, link.symbols.all())
    return addresses


def _add_groups(link: Link) -> dict[Group, OutputSection]:
    """Their sections come first, since each must come before its members."""
    groups: dict[Group, OutputSection] = {}
    added: dict[InputFile, list[Symbol]] = {}
    for section in link.live_sections():
        group = section.group
        if group is None or group in groups or section.output is None:
            continue
        groups[group] = table = OutputSection(NewSection(".group", c.SHT_GROUP, alignment=4))
        if not _names_group(group):
            symbol = group.signature = Symbol(group.name, section.file)
            symbol.kind, symbol.binding, symbol.output = DEFINED, c.STB_LOCAL, table
            added.setdefault(section.file, []).append(symbol)
    # Relocations name symbols by index, so they are read before the indexes change.
    for section in link.live_sections():
        section.relocations()
    for file, symbols in added.items():
        file.symbols[file.first_global : file.first_global] = symbols
        file.first_global += len(symbols)
    link.outputs[:0] = groups.values()
    return groups


def _names_group(group: Group) -> bool:
    """Whether its signature will be in the output under the group's name."""
    symbol = group.signature
    is_plain = symbol.type != c.STT_SECTION and not symbol.version
    return is_plain and not symbol.is_discarded and symbol.name == group.name


def _fill_group(
    link: Link, group: Group, header: NewSection, tables: dict[OutputSection, NewSection]
) -> None:
    words = [c.GRP_COMDAT if group.is_comdat else 0]
    for joined in dict.fromkeys(m.output for m in group.members if m.is_live):
        if joined is not None:
            words.append(joined.header.index)
            words += [tables[joined].index] if joined in tables else []
    header.data = link.layout.record(schemas.word).build_table(value=words)
    header.info, header.entry_size = group.signature.output_index, 4
