"""A link, told as its passes in order."""

# Compiled by mypyc.

# Imported from here, a compiled module needs no search for its file and no loading of it.
# Each comes before whatever uncompiled module would import it.
import binutils.link.model
import binutils.link.symbols

# isort: split
import binutils.link.dynamic.got
import binutils.link.dynamic.symbols
import binutils.link.inputs.archives
import binutils.link.inputs.libraries
import binutils.link.layout.packing
import binutils.link.script.patterns

# isort: split
import binutils.link.layout.matcher  # noqa: F401
from binutils.diagnostics import BinutilsError
from binutils.elf.writer import Part
from binutils.link.contents import gather_contents
from binutils.link.dynamic.exports import decide_exports
from binutils.link.dynamic.tables import DynamicTables
from binutils.link.explanations import explain_inputs, write_reports
from binutils.link.inputs.loading import load_inputs
from binutils.link.layout.addresses import lay_out
from binutils.link.layout.checks import check_layout
from binutils.link.layout.matching import match_sections
from binutils.link.layout.packing import locate_symbols
from binutils.link.layout.placing import place_sections
from binutils.link.layout.script_symbols import define_script_symbols
from binutils.link.options import LinkOptions
from binutils.link.output import add_symbol_table, finish, making_room, number_sections
from binutils.link.relocations.apply import apply_relocations
from binutils.link.relocations.scan import scan_relocations
from binutils.link.report import LinkError, Report
from binutils.link.saving import save
from binutils.link.script.tree import Script
from binutils.link.sections.commons import allocate_commons
from binutils.link.sections.eh_frame import Frames
from binutils.link.sections.garbage import collect_garbage, find_stack_tables
from binutils.link.sections.merging import merge_constants
from binutils.link.sections.notes import BuildId, add_package_note
from binutils.link.sections.stub_frames import describe_stubs
from binutils.link.state import Link
from binutils.link.undefined import report_unresolved


def run_link(options: LinkOptions, report: Report) -> Link:
    """Write the output, or raise a `LinkError` that lists what went wrong."""
    report.warnings_are_fatal, report.is_silent = options.fatal_warnings, options.silent
    link = Link(options, report, Script())
    try:
        save(link, _link(link))
    except LinkError:
        raise
    except BinutilsError as error:
        raise report.fatal(str(error)) from error
    return link


def _link(link: Link) -> list[Part]:
    options, report = link.options, link.report
    load_inputs(link)
    explain_inputs(link)
    link.machine.merge_properties(link)
    allocate_commons(link)
    report.stop_on_errors()
    if options.relocatable:
        from binutils.link.relocatable import link_relocatable

        return link_relocatable(link)

    # What goes into the output, and what the linker must add to it.
    match_sections(link)
    define_script_symbols(link)
    tables = DynamicTables(link)
    decide_exports(link)
    frames = Frames(link)
    stack_tables = find_stack_tables(link)
    collect_garbage(link, frames)
    if stack_tables:
        stack_tables.merge()
    frames.drop_dead()
    scan_relocations(link, tables)
    report_unresolved(link)
    report.stop_on_errors()
    tables.set_sizes()
    describe_stubs(link, tables.slots, frames)
    build_id = BuildId(link)
    add_package_note(link)

    # Where it goes.
    place_sections(link)
    merge_constants(link)
    frames.pack()
    link.releases += [frames.release, vars(tables).clear]
    lay_out(link)
    while link.machine.relax(link, tables) | tables.resize():
        lay_out(link)
    locate_symbols(link.objects, link.symbols.all())
    if stack_tables:
        stack_tables.sort()
    check_layout(link)
    write_reports(link)
    report.stop_on_errors()

    # Its bytes.
    writer = number_sections(link)
    with making_room(link):
        frames.fill()
        tables.fill()
        add_symbol_table(link, writer)
    gather_contents(link)
    link.machine.rewrite_code(link)
    link.unresolved = []
    apply_relocations(link, tables, loaded=True)
    frames.fill_header()
    build_id.begin(loaded=True)
    apply_relocations(link, tables, loaded=False)
    if link.unresolved:
        report_unresolved(link)
    build_id.begin(loaded=False)
    parts = finish(link, writer)
    report.stop_on_errors()
    build_id.fill(parts)
    return parts
