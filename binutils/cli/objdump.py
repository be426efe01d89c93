"""pyobjdump: headers, symbols, relocations, contents and disassembly."""

from binutils.cli.command import Command, Console
from binutils.cli.flags.demangling import DEMANGLING_OPTIONS, demangling_style
from binutils.cli.flags.dwarf import dwarf_options, read_dwarf_options
from binutils.cli.inputs import show_json, show_text
from binutils.cli.options import Arguments, Option
from binutils.diagnostics import UsageError
from binutils.elf.opening import RAW_FORMATS, image_opener
from binutils.views.objdump.options import DumpOptions, SourceOptions
from binutils.views.objdump.target import known_formats
from binutils.views.objdump.text import TextDump

OPTIONS = [
    Option("-a --archive-headers", "Show the archive header of each member"),
    Option("-f --file-headers", "Show the machine, file flags and start address"),
    Option("-p --private-headers", "Show program headers, dynamic entries and versions"),
    Option("-h --section-headers --headers", "Show the section headers"),
    Option("-x --all-headers", "The same as -a -f -p -h -t -r"),
    Option("-t --syms", "Show the symbol table"),
    Option("-T --dynamic-syms", "Show the dynamic symbol table"),
    Option("-r --reloc", "Show the relocations; with -d, inside the listing"),
    Option("-R --dynamic-reloc", "Show the dynamic relocations; with -d, inside the listing"),
    Option("-s --full-contents", "Show the contents of sections in hexadecimal"),
    Option("-d --disassemble", "Disassemble the code, or only SYMBOL", "SYMBOL", optional=True),
    Option("-D --disassemble-all", "Disassemble every section"),
    *dwarf_options("-W", "--dwarf"),
    Option("--json", "Write the chosen views as JSON"),
    Option("-j --section", "Show only this section; may be repeated", "NAME"),
    Option("--start-address", "Skip what lies below ADDRESS", "ADDRESS"),
    Option("--stop-address", "Skip what lies at or above ADDRESS", "ADDRESS"),
    Option("--adjust-vma", "Add OFFSET to the addresses of sections", "OFFSET"),
    Option(
        "-b --target",
        "Read files as FORMAT: binary, ihex, srec or an ELF format",
        "FORMAT",
        choices="binary ihex srec",
    ),
    Option("-m --architecture", "Disassemble for MACHINE, such as riscv:rv32", "MACHINE"),
    Option(
        "-E --endian",
        "Disassemble in this byte order: big (-EB) or little (-EL)",
        "ORDER",
        choices="big little",
    ),
    Option(
        "-M --disassembler-options",
        "Such as intel, no-aliases or numeric",
        "OPTIONS",
        choices="intel att no-aliases numeric",
    ),
    *DEMANGLING_OPTIONS,
    Option("-w --wide", "Do not fold lines to fit 80 columns"),
    Option("-F --file-offsets", "Show file offsets beside addresses"),
    Option("-z --disassemble-zeroes", "Do not skip runs of zeroes"),
    Option("--special-syms", "Show mapping symbols such as $x and $d too"),
    Option("--show-raw-insn", "Show the bytes of each instruction"),
    Option("--no-show-raw-insn", "Do not show the bytes of instructions"),
    Option("--no-addresses", "Do not show the addresses of instructions"),
    Option("--prefix-addresses", "Put the address and its symbol before each instruction"),
    Option("--insn-width", "Show up to WIDTH bytes of an instruction on a line", "WIDTH"),
    Option("--show-all-symbols", "Show every symbol at an address, not just one"),
    Option(
        "--disassembler-color",
        "on, off, terminal (the default) or extended",
        "WHEN",
        choices="on off terminal extended",
    ),
    Option(
        "--visualize-jumps",
        "Draw jumps; also color, extended-color or off",
        "HOW",
        True,
        choices="color extended-color off",
    ),
    Option("-l --line-numbers", "With -d or -r, name functions, files and lines"),
    Option("--inlines", "With -l, name each call that the code is inlined into"),
    Option("-S --source", "Disassemble, with the source text among the code"),
    Option("--source-comment", "The same, with TEXT or '# ' before the source", "TEXT", True),
    Option("--file-start-context", "Show a source file from its start when it first appears"),
    Option("-I --include", "Seek source files in FOLDER too; may be repeated", "FOLDER"),
    Option("--prefix", "Put FOLDER before the absolute paths of source files", "FOLDER"),
    Option("--prefix-strip", "With --prefix, first take COUNT folders off the paths", "COUNT"),
    Option("-H --help", "Show this help"),
    Option("-v -V --version", "Show the version"),
]

UNSUPPORTED = [
    Option(spellings, "", "VALUE", optional=True)
    for spellings in (
        *("-g --debugging", "-e --debugging-tags", "-G --stabs", "-L --process-links"),
        *("--ctf", "--ctf-parent", "--sframe", "-i --info", "--private", "--unicode", "-P", "-U"),
    )
]

# The field of `DumpOptions` that each option turns on.
_VIEWS = {
    "archive-headers": "archive_headers",
    "file-headers": "file_headers",
    "private-headers": "private_headers",
    "section-headers": "section_headers",
    "syms": "symbols",
    "reloc": "relocations",
    "dynamic-syms": "dynamic_symbols",
    "dynamic-reloc": "dynamic_relocations",
    "full-contents": "contents",
    "disassemble": "disassemble",
    "disassemble-all": "disassemble_all",
}
_JUMP_LOOKS = {
    "": "plain",
    "off": "",
    **dict.fromkeys(("color", "colour"), "color"),
    **dict.fromkeys(("extended", "extended-color", "extended-colour"), "extended"),
}
_NOTHING_TO_SHOW = 2
_ALL_HEADERS = ("archive-headers", "file-headers", "private-headers", "section-headers")
_SWITCHES = {
    "wide": "wide",
    "file-offsets": "file_offsets",
    "disassemble-zeroes": "disassemble_zeroes",
    "special-syms": "special_symbols",
    "prefix-addresses": "prefix_addresses",
    "show-all-symbols": "show_all_symbols",
}


def _choose_views(arguments: Arguments, options: DumpOptions) -> None:
    given = {name for name, _ in arguments.given}
    if "all-headers" in given:
        given |= {*_ALL_HEADERS, "syms", "reloc"}
    for name, field in (_VIEWS | _SWITCHES).items():
        setattr(options, field, name in given)
    options.disassemble |= options.disassemble_all


def _choose_range(arguments: Arguments, options: DumpOptions) -> None:
    start, stop = arguments.number("start-address"), arguments.number("stop-address")
    options.start_address = start = None if start is None else start % (1 << 64)
    options.stop_address = stop = None if stop is None else stop % (1 << 64)
    if start is not None and stop is not None and start >= stop:
        raise UsageError("the stop address must lie after the start address")
    options.adjust_vma = arguments.number("adjust-vma") or 0
    options.sections = arguments.values("section")


def _choose_target(arguments: Arguments, options: DumpOptions) -> None:
    target = arguments.last("target")
    options.raw_format = target if target in RAW_FORMATS else ""
    options.format = None if target in (*RAW_FORMATS, "default") else target
    if options.format is not None and options.format not in known_formats():
        choices = f"{', '.join(RAW_FORMATS)} or an ELF one"
        raise UsageError(f"the format '{target}' is not supported; -b takes {choices}")
    options.machine = arguments.last("architecture")
    order = arguments.last("endian")
    if order is not None:
        options.big_endian = order == "B" or "big".startswith(order)
        if not (options.big_endian or order == "L" or "little".startswith(order)):
            raise UsageError(f"the byte order '{order}' is neither big nor little")


def _wants_color(arguments: Arguments, console: Console) -> bool:
    when = arguments.last("disassembler-color")
    if when is None:
        return console.welcomes_color()
    if when == "terminal":
        return console.out.stream.isatty()
    if when not in ("on", "off", "color", "colour", "extended", "extended-color"):
        raise UsageError(f"--disassembler-color: '{when}' is not on, off, terminal or extended")
    return when != "off"


def _choose_listing(arguments: Arguments, options: DumpOptions) -> None:
    options.disassemble_symbol = arguments.last("disassemble") or None
    words = ",".join(arguments.values("disassembler-options")).replace(",", " ").split()
    options.disassembler_options = tuple(words)
    options.show_addresses = "no-addresses" not in arguments
    raw = [name for name, _ in arguments.given if name.endswith("show-raw-insn")]
    options.show_raw_insn = raw[-1] == "show-raw-insn" if raw else not options.prefix_addresses
    options.insn_width = arguments.number("insn-width")
    if options.insn_width is not None and not 0 < options.insn_width <= 4096:
        raise UsageError("--insn-width must be between 1 and 4096")


def _choose_source(arguments: Arguments, options: DumpOptions, console: Console) -> None:
    source, comment = SourceOptions(console.say), arguments.last("source-comment")
    source.numbers = "line-numbers" in arguments
    source.inlines = "inlines" in arguments
    source.text = "source" in arguments or comment is not None
    source.comment = "" if comment is None else comment or "# "
    source.from_start = "file-start-context" in arguments
    source.folders = arguments.values("include")
    source.prefix = arguments.last("prefix") or None
    source.strip = min(arguments.number("prefix-strip") or 0, 1 << 30)
    if source.strip < 0:
        raise UsageError("--prefix-strip must not be negative")
    options.source = source if source.numbers or source.text else None
    options.disassemble |= source.text


def _choose_jumps(arguments: Arguments, options: DumpOptions) -> None:
    for look in arguments.values("visualize-jumps"):
        if look not in _JUMP_LOOKS:
            raise UsageError(f"--visualize-jumps: '{look}' is not color, extended-color or off")
        options.jumps = _JUMP_LOOKS[look]


def read_options(arguments: Arguments, console: Console) -> DumpOptions:
    options = DumpOptions()
    for choose in _choose_views, _choose_range, _choose_target, _choose_listing, _choose_jumps:
        choose(arguments, options)
    _choose_source(arguments, options, console)
    options.demangling_style = demangling_style(arguments)
    options.dwarf = read_dwarf_options(arguments, console, "W", "dwarf")
    options.color = _wants_color(arguments, console)
    return options


def _run(arguments: Arguments, console: Console) -> None:
    options = read_options(arguments, console)
    if not options.dwarf and not any(getattr(options, field) for field in _VIEWS.values()):
        console.fail("nothing to show: give an option such as -d or -x; see 'pyobjdump --help'")
        console.status = _NOTHING_TO_SHOW
        return
    opener = image_opener(options.raw_format, bool(options.big_endian))
    if "json" in arguments:
        from binutils.views.objdump.structured import JsonDump

        show_json(arguments.files, console, JsonDump(options), opener)
    else:
        show_text(arguments.files, console, TextDump(options, console.out), opener)
    for name in [] if options.found_section else dict.fromkeys(options.sections):
        console.fail(f"section '{name}' mentioned in a -j option, but not found in any input file")
    if options.disassemble_symbol is not None and not options.found_symbol:
        console.say(_explain_missing_symbol(options))


def _explain_missing_symbol(options: DumpOptions) -> str:
    name, other = options.disassemble_symbol, options.symbol_listed_as
    if other:
        return f"'{name}' is listed under its alias: use --disassemble='{other}'"
    spelling = "as pynm shows them"
    if options.demangling_style:
        spelling = "demangled, with their parameters"
    return f"no label '{name}' in the listed code; names are matched {spelling}"


COMMAND = Command(
    "pyobjdump", "Show what ELF files and archives hold.", OPTIONS + UNSUPPORTED, _run
)
main = COMMAND.main

if __name__ == "__main__":
    main()
