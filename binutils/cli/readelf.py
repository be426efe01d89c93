"""pyreadelf: show what an ELF file's headers and tables hold."""

from binutils.cli.command import Command, Console
from binutils.cli.flags.demangling import DEMANGLING_OPTIONS, demangling_style
from binutils.cli.flags.dwarf import dwarf_options, read_dwarf_options
from binutils.cli.inputs import show_json, show_text
from binutils.cli.options import Arguments, Option
from binutils.diagnostics import UsageError
from binutils.numerals import c_number
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.report import VIEWS, Report

OPTIONS = [
    Option("-a --all", "The same as -h -l -S -g -s -r -d -u -V -A -I -n"),
    Option("-h --file-header", "Show the file header"),
    Option("-l --program-headers --segments", "Show the program headers"),
    Option("-S --section-headers --sections", "Show the section headers"),
    Option("-t --section-details", "Show the section headers with flags spelled out"),
    Option("-g --section-groups", "Show the section groups"),
    Option("-e --headers", "The same as -h -l -S"),
    Option("-s --syms --symbols", "Show the symbol tables"),
    Option("--dyn-syms", "Show only the dynamic symbol table"),
    Option("-r --relocs", "Show the relocations"),
    Option("-d --dynamic", "Show the dynamic section"),
    Option("-n --notes", "Show the notes"),
    Option("-V --version-info", "Show the symbol version sections"),
    Option("-A --arch-specific", "Show attributes and the machine's own tables"),
    Option("-I --histogram", "Show the chain lengths of the hash tables"),
    Option("-u --unwind", "Show the machine's own unwind tables"),
    Option("-c --archive-index", "Show an archive's symbol index"),
    Option("-x --hex-dump", "Dump a section, by name or number, as bytes", "SECTION"),
    Option("-p --string-dump", "Dump a section, by name or number, as strings", "SECTION"),
    Option("-z --decompress", "Decompress a section before dumping it"),
    *dwarf_options("-w", "--debug-dump"),
    Option("-D --use-dynamic", "Find symbols and relocations as the loader does"),
    *DEMANGLING_OPTIONS,
    Option(
        "--sym-base",
        "Show symbol sizes in base 8, 10 or 16",
        "BASE",
        optional=True,
        choices="8 10 16",
    ),
    Option("-W --wide", "Do not cut names or fold lines"),
    Option("-T --silent-truncation", "Do not mark cut names with [...]"),
    Option("--json", "Write JSON instead of text"),
    Option("-H --help", "Show this help"),
    Option("-v --version", "Show the version"),
    Option("-R --relocated-dump", "", "SECTION"),
    Option("-U --unicode", "", "STYLE"),
    Option("-L --lint --enable-checks", ""),
    Option("-P --process-links", ""),
    Option("-N --full-section-name", ""),
    Option("--lto-syms", ""),
    Option("--ctf --ctf-parent --ctf-symbols --ctf-strings", "", "SECTION"),
    Option("--sframe", "", "SECTION", optional=True),
]

_VIEWS_OF_OPTION = {
    "all": [view for view in VIEWS if view not in ("dumps", "debug")],
    "file-header": ["header"],
    "program-headers": ["segments"],
    "section-headers": ["sections"],
    "section-details": ["sections"],
    "section-groups": ["groups"],
    "headers": ["header", "segments", "sections"],
    "syms": ["symbols"],
    "dyn-syms": ["symbols"],
    "relocs": ["relocations"],
    "dynamic": ["dynamic"],
    "notes": ["notes"],
    "version-info": ["versions"],
    "arch-specific": ["arch_specific"],
    "histogram": ["histograms"],
    "unwind": ["unwind_tables"],
    "w": ["debug"],
    "debug-dump": ["debug"],
    "hex-dump": ["dumps"],
    "string-dump": ["dumps"],
}
_SIZE_BASES = (0, 8, 10, 16)


def _read_options(arguments: Arguments) -> ReadelfOptions:
    options = ReadelfOptions()
    for name, value in arguments.given:
        options.views.update(_VIEWS_OF_OPTION.get(name, ()))
        if name == "sym-base":
            base = c_number(value)
            options.size_base = base if base in _SIZE_BASES else 0
    options.demangling_style = demangling_style(arguments)
    options.wide = "wide" in arguments
    options.silent_truncation = "silent-truncation" in arguments
    options.use_dynamic = "use-dynamic" in arguments
    options.section_details = "section-details" in arguments
    options.all_symbols = "syms" in arguments or "all" in arguments
    options.dynamic_symbols = "dyn-syms" in arguments
    options.decompress = "decompress" in arguments
    options.archive_index = "archive-index" in arguments
    options.hex_dumps = [*map(_section, arguments.values("hex-dump"))]
    options.string_dumps = [*map(_section, arguments.values("string-dump"))]
    return options


def _section(text: str) -> int | str:
    index = c_number(text or "0") if text.isalnum() or not text else None
    return text if index is None else index


def _run(arguments: Arguments, console: Console) -> None:
    options = _read_options(arguments)
    options.remark = console.say
    options.dwarf = read_dwarf_options(arguments, console, "w", "debug-dump")
    if not options.views and not options.archive_index:
        raise UsageError("nothing to show: give at least one option such as -h or -a")
    report = Report(options, console.out, len(arguments.files) > 1)
    if "json" in arguments:
        show_json(arguments.files, console, report)
    else:
        show_text(arguments.files, console, report, refused=report.announce_refused)


COMMAND = Command("pyreadelf", "Show the contents of ELF files and archives.", OPTIONS, _run)
main = COMMAND.main

if __name__ == "__main__":
    main()
