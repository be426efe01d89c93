"""pynm: the symbols of object files, programs, libraries and archives."""

from binutils.cli.command import Command, Console
from binutils.cli.flags.demangling import DEMANGLING_OPTIONS, demangling_style
from binutils.cli.inputs import show_json, show_text
from binutils.cli.options import Arguments, Option
from binutils.diagnostics import UsageError
from binutils.views.nm.options import ListOptions
from binutils.views.nm.text import TextList

OPTIONS = [
    Option("-D --dynamic", "List the dynamic symbols instead of the symbol table"),
    Option("-a --debug-syms", "List file and section symbols too"),
    Option("--special-syms", "List mapping symbols such as $x and $d too"),
    Option("--synthetic", "List the name@plt symbols of PLT stubs too"),
    Option("-g --extern-only", "List only external symbols"),
    Option("-u --undefined-only", "List only undefined symbols"),
    Option("-U --defined-only", "List only defined symbols"),
    Option("-W --no-weak", "Leave weak symbols out"),
    Option("-n -v --numeric-sort", "Sort by address instead of name"),
    Option("--size-sort", "Sort by size, and show sizes in place of addresses"),
    Option("-p --no-sort", "Keep the order of the symbol table"),
    Option("-r --reverse-sort", "Reverse the sort"),
    Option(
        "-f --format",
        "bsd (the default), posix, sysv or just-symbols",
        "FORMAT",
        choices="bsd posix sysv just-symbols",
    ),
    Option("-B", "The same as --format=bsd"),
    Option("-P --portability", "The same as --format=posix"),
    Option("-j --just-symbols", "The same as --format=just-symbols"),
    Option("--json", "Write JSON"),
    Option(
        "-t --radix",
        "Print numbers in x (hexadecimal), d (decimal) or o (octal)",
        "RADIX",
        choices="x d o",
    ),
    Option("-S --print-size", "Show sizes as well as addresses"),
    Option("-A -o --print-file-name", "Put the name of the file before each symbol"),
    Option("-l --line-numbers", "Show the file and line that define each symbol, or first use it"),
    Option("--inlines", "With -l, show each call that the place is inlined into"),
    Option("-s --print-armap", "Show the index of each archive"),
    *DEMANGLING_OPTIONS,
    Option("--with-symbol-versions", "Show @VERSION after names (the default)"),
    Option("--without-symbol-versions", "Do not show @VERSION after names"),
    Option("--ifunc-chars", "The classes of global and of local indirect functions", "CHARS"),
    Option("--quiet", "Do not report files that have no symbols"),
    Option("-e", "Ignored, as in GNU nm"),
    Option("-X", "Ignored, as in GNU nm; MODE must be 32_64", "MODE"),
    Option("-h -H --help", "Show this help"),
    Option("-V --version", "Show the version"),
]

UNSUPPORTED = [
    Option(spellings, "", "VALUE", optional=True)
    for spellings in ("--plugin", "--target", "--unicode", "--stats")
]

# The fields of `ListOptions` that each option sets; a later option overrules an earlier one.
_SETTINGS: dict[str, dict[str, object]] = {
    "dynamic": {"dynamic": True},
    "debug-syms": {"debugging": True},
    "special-syms": {"special_symbols": True},
    "synthetic": {"synthetic": True},
    "extern-only": {"external_only": True},
    "undefined-only": {"undefined_only": True, "defined_only": False},
    "defined-only": {"defined_only": True, "undefined_only": False},
    "no-weak": {"no_weak": True},
    "numeric-sort": {"order": "value"},
    "size-sort": {"order": "size"},
    "no-sort": {"order": "none"},
    "reverse-sort": {"reverse": True},
    "B": {"format": "bsd"},
    "portability": {"format": "posix"},
    "just-symbols": {"format": "just-symbols"},
    "print-size": {"sizes": True},
    "print-file-name": {"file_names": True},
    "line-numbers": {"line_numbers": True},
    "inlines": {"inlines": True},
    "print-armap": {"archive_index": True},
    "with-symbol-versions": {"versions": True},
    "without-symbol-versions": {"versions": False},
    "quiet": {"quiet": True},
}


def _choice(option: str, value: str, choices: tuple[str, ...]) -> str:
    """As in GNU nm, only the first letter counts."""
    for choice in choices:
        if value[:1].lower() == choice[0]:
            return choice
    raise UsageError(f"--{option}: '{value}' is not one of {', '.join(choices)}")


def read_options(arguments: Arguments) -> ListOptions:
    options = ListOptions()
    for name, value in arguments.given:
        for field, setting in _SETTINGS.get(name, {}).items():
            setattr(options, field, setting)
        if name == "format":
            options.format = _choice(name, value, ("bsd", "posix", "sysv", "just-symbols"))
        elif name == "radix":
            options.radix = _choice(name, value, ("x", "d", "o"))
        elif name == "X" and value != "32_64":
            raise UsageError("only -X 32_64 is supported")
    options.ifunc_letters = arguments.last("ifunc-chars") or ""
    if not (options.ifunc_letters.isascii() and options.ifunc_letters.isprintable()):
        raise UsageError("--ifunc-chars takes printable ASCII characters")
    options.demangling_style = demangling_style(arguments)
    options.several_files = len(arguments.files) > 1
    return options


def _run(arguments: Arguments, console: Console) -> None:
    options = read_options(arguments)
    if "json" in arguments:
        from binutils.views.nm.structured import JsonList

        show_json(arguments.files, console, JsonList(options))
    elif options.order == "size" and options.undefined_only:
        console.say("--size-sort with --undefined-only lists nothing: those symbols have no size")
    else:
        view = TextList(options, console.out, console.say)
        refused: set[str] = set()
        show_text(
            arguments.files,
            console,
            view,
            only_elf_members=True,
            refused=lambda path, *_: refused.add(path),
        )
        # GNU's nm counts its failures in its exit status; shells keep the values above this.
        console.status = max(console.status, min(len(refused), 125))


COMMAND = Command("pynm", "List the symbols of ELF files.", OPTIONS + UNSUPPORTED, _run)
main = COMMAND.main

if __name__ == "__main__":
    main()
