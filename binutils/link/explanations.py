"""What the options ask to be told about a link."""

import os

from binutils.files import replace_file, spell_for_make
from binutils.link.report import shown_name
from binutils.link.state import Link
from binutils.text import encode, escape


def explain_inputs(link: Link) -> None:
    """These come early: they are most wanted when the link is about to fail."""
    options = link.options
    if options.why_extract_path:
        _deliver(link, options.why_extract_path, _why_extract(link))
    for name in sorted(options.traced_symbols):
        _trace(link, name)


def write_reports(link: Link) -> None:
    options = link.options
    if options.map_path or options.cross_reference:
        from binutils.link.layout.map_file import render_map

        path = options.map_path or "-"
        if "%" in path:
            before, _, after = path.partition("%")
            path = before + link.output_path + (after or ".map")
        elif os.path.isdir(path):
            path = os.path.join(path, os.path.basename(link.output_path) + ".map")
        _deliver(link, path, render_map(link))
    if options.print_memory_usage:
        from binutils.link.layout.map_file import render_memory_usage

        link.report.show(render_memory_usage(link))
    if options.dependency_path:
        _deliver(link, options.dependency_path, _dependencies(link))


def _deliver(link: Link, path: str, text: str) -> None:
    if path == "-":
        link.report.show(text)
    else:
        replace_file(path, [encode(text)])


def _why_extract(link: Link) -> str:
    """The columns are those of LLD's option."""
    rows = [("reference", "extracted", "symbol")]
    for extraction in link.extractions:
        symbol, by = extraction.symbol, extraction.by
        if symbol is None or by is None:
            rows.append(("--whole-archive", extraction.member.label, ""))
        else:
            rows.append((by.label, extraction.member.label, shown_name(symbol)))
    return "".join("\t".join(map(escape, row)) + "\n" for row in rows)


def _trace(link: Link, name: str) -> None:
    for file in link.objects + link.libraries:
        entries = (
            (file.elf.dynamic_symbols if file.soname else file.elf.symbols) if file.elf else []
        )
        for entry in entries:
            if entry.name == name and entry.binding:
                what = "definition of" if entry.is_defined else "reference to"
                link.report.tell(escape(f"{file.label}: {what} {name}"))


def _dependencies(link: Link) -> str:
    """A rule for make."""
    paths = [spell_for_make(path) for path in dict.fromkeys(link.paths_read)]
    rule = " \\\n  ".join([spell_for_make(link.output_path) + ":", *paths])
    return rule + "\n" + "".join(f"\n{path}:\n" for path in paths)
