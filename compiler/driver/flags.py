"""The flags that pycc takes, and the cutting of a command line into them."""

from binutils.cli.options import Arguments, Choices, Option, expand_response_files
from binutils.diagnostics import UsageError


class Flag(Option):
    """A `value` that starts with a space may be the next word; any other must be joined on."""

    def __init__(self, spelling: str, value: str, help: str, choices: Choices = "") -> None:
        super().__init__(spelling, help, value, choices=choices)
        self.name = spelling.strip("-=,")

    def takes_next_word(self) -> bool:
        return self.value.startswith(" ")

    def before_value(self, spelling: str) -> str:
        return spelling + "=" * spelling.startswith(("--", "-save"))

    def synopsis(self) -> str:
        return self.spellings[0] + self.value


def _features() -> list[str]:
    from compiler.driver.features import feature_names

    return feature_names()


def _warnings() -> list[str]:
    from compiler.warning_levels import OFF_BY_DEFAULT

    return ["error", *(start + name for start in ("", "no-", "error=") for name in OFF_BY_DEFAULT)]


FLAGS: list[Option] = [
    Flag("-E", "", "Only preprocess"),
    Flag("-S", "", "Stop at assembly text"),
    Flag("-c", "", "Stop at objects"),
    Flag("-fsyntax-only", "", "Only check the source"),
    Flag("-o", " FILE", "Write the output to FILE"),
    Flag(
        "-x",
        " LANGUAGE",
        "Of the next inputs: c, cpp-output, assembler, assembler-with-cpp",
        choices="c cpp-output assembler assembler-with-cpp none",
    ),
    Flag("-save-temps", "[=cwd|obj]", "Keep the .i, .s and .o files", choices="cwd obj"),
    Flag("-pipe", "", "No effect: no temporary file is ever used"),
    Flag("-v", "", "Show the version, the header folders and the link"),
    Flag(
        "--emit",
        " STAGE",
        "Print tokens, ast, typed-ast, ir; ast-dot, typed-ast-dot or cfg-dot",
        choices="tokens ast typed-ast ir ast-dot typed-ast-dot cfg-dot",
    ),
    Flag("--print-after", " PASS,...", "Print each function after these passes, or after 'all'"),
    Flag("--print-before", " PASS,...", "Print each function before these passes"),
    Flag("--print-diff", "", "Print only what those passes change"),
    Flag("--print-function", " NAME,...", "Show only these functions"),
    Flag("--print-headers", "", "Show what comes from headers as well"),
    Flag("--print-passes", "", "List the passes"),
    Flag("--explain", " PAGE", "Write a web page that follows the file through every stage"),
    Flag("-m64", "", "Compile for x86-64 (the default)"),
    Flag("-m32", "", "Compile for i386"),
    Flag(
        "-march=",
        "ISA",
        "With rv32g, rv32imac and the like, compile for RISC-V",
        choices="rv32i rv32im rv32imac rv32g rv32gc x86-64 x86-64-v2 x86-64-v3",
    ),
    Flag("-mabi=", "ABI", "RISC-V's ilp32, ilp32f or ilp32d", choices="ilp32 ilp32f ilp32d"),
    Flag("-m", "[no-]NAME", "-mpopcnt, -mbmi2, -mcmodel=medany, -msmall-data-limit=N and others"),
    Flag("--libc", " WHICH", "Use the bundled or the system C library", choices="bundled system"),
    Flag("--sysroot", " DIR", "Look for the system's headers and libraries under DIR"),
    Flag(
        "-std=",
        "STANDARD",
        "c89, c99, c11, c17, or gnu89 to gnu17 (the default)",
        choices="c89 c99 c11 c17 gnu89 gnu99 gnu11 gnu17",
    ),
    Flag("-ansi", "", "The same as -std=c89"),
    Flag("-O", "[LEVEL]", "Optimise: 0, 1, 2, 3, s, z, g or fast", choices="0 1 2 3 s z g fast"),
    Flag("-g", "[LEVEL]", "Write debug information"),
    Flag(
        "-f",
        "[no-]FEATURE",
        "-fPIC, -fPIE, -fcommon, -ffreestanding, -fwrapv and others",
        choices=_features,
    ),
    Flag("--param", " NAME=VALUE", "Only ssp-buffer-size has an effect"),
    Flag("-specs=", "FILE", "Only the files by which Fedora and Debian ask for -fPIE and -pie"),
    Flag(
        "-W",
        "[no-]NAME",
        "Turn a warning on or off; -Werror[=NAME] makes it an error",
        choices=_warnings,
    ),
    Flag("-w", "", "Show no warnings"),
    Flag("-pedantic", "", "Warn of extensions"),
    Flag("-pedantic-errors", "", "Refuse extensions"),
    Flag("-D", " NAME[=TEXT]", "Define a macro"),
    Flag("-U", " NAME", "Remove a macro"),
    Flag("-undef", "", "Predefine only the standard's macros"),
    Flag("-I", " DIR", "Look for headers in DIR"),
    Flag("-iquote", " DIR", 'Look for "headers" in DIR first'),
    Flag("-isystem", " DIR", "Look for system headers in DIR"),
    Flag("-idirafter", " DIR", "Look for system headers in DIR last"),
    Flag("-include", " FILE", "Read FILE before the source"),
    Flag("-imacros", " FILE", "Like -include, but keep only the macros"),
    Flag("-nostdinc", "", "Do not look in the standard header folders"),
    Flag("-trigraphs", "", "Replace trigraphs"),
    Flag("-P", "", "With -E, write no line markers"),
    Flag("-dM", "", "With -E, write only the macros defined at the end"),
    Flag("-dD", "", "With -E, keep #define and #undef"),
    Flag("-M", "", "Write a rule for make instead of compiling"),
    Flag("-MM", "", "Like -M, without system headers"),
    Flag("-MD", "", "Write a rule for make to a .d file as well"),
    Flag("-MMD", "", "Like -MD, without system headers"),
    Flag("-MF", " FILE", "Write the rule to FILE"),
    Flag("-MT", " TARGET", "Name the rule's target"),
    Flag("-MQ", " TARGET", "Like -MT, quoted for make"),
    Flag("-MP", "", "Add an empty rule for each header"),
    Flag("-MG", "", "With -M, take a missing header for one yet to be made"),
    Flag("-Wp,", "WORDS", "Options for the preprocessor, between commas"),
    Flag("-Wa,", "WORDS", "Options for the assembler, between commas"),
    Flag("-Wl,", "WORDS", "Options for the linker, between commas"),
    Flag("-Xpreprocessor", " WORD", "One option for the preprocessor"),
    Flag("-Xassembler", " WORD", "One option for the assembler"),
    Flag("-Xlinker", " WORD", "One option for the linker"),
    Flag("-L", " DIR", "Look for libraries in DIR"),
    Flag("-l", " NAME", "Link with libNAME.so or libNAME.a"),
    Flag("-shared", "", "Make a shared library"),
    Flag("-static", "", "Make a static program"),
    Flag("-pie", "", "Make a position-independent program"),
    Flag("-no-pie", "", "Make a program with fixed addresses"),
    Flag("-static-pie", "", "Make a static, position-independent program"),
    Flag("-r", "", "Link objects into another object"),
    Flag("-rdynamic", "", "Export all of a program's symbols"),
    Flag("-pthread", "", "Compile and link for POSIX threads"),
    Flag("-s", "", "Leave the symbol table out"),
    Flag("-nostartfiles", "", "Link no start-up code"),
    Flag("-nodefaultlibs", "", "Link no C library and no arithmetic helpers"),
    Flag("-nostdlib", "", "Both of these"),
    Flag("-static-libgcc", "", "No effect: the arithmetic helpers are always static"),
    Flag("-shared-libgcc", "", "No effect"),
    Flag("-T", " SCRIPT", "Link with SCRIPT"),
    Flag("-Ttext", " ADDRESS", "Put .text at ADDRESS"),
    Flag("-Tdata", " ADDRESS", "Put .data at ADDRESS"),
    Flag("-Tbss", " ADDRESS", "Put .bss at ADDRESS"),
    Flag("-e", " SYMBOL", "Start the program at SYMBOL"),
    Flag("-u", " SYMBOL", "Link what defines SYMBOL"),
    Flag("-z", " KEYWORD", "Pass -z KEYWORD to the linker"),
    Flag("-dumpmachine", "", "Print the target's triple"),
    Flag("-dumpversion", "", "Print the version of GCC that __GNUC__ claims"),
    Flag("-dumpfullversion", "", "The same"),
    Flag("-print-file-name=", "NAME", "Print the path of a library or start file"),
    Flag("-print-prog-name=", "NAME", "Print the path of a tool"),
    Flag("-print-libgcc-file-name", "", "Print the path of the arithmetic helpers"),
    Flag("-print-search-dirs", "", "Print the folders of tools and libraries"),
    Flag("-print-sysroot", "", "Print the --sysroot"),
    Flag("-print-multiarch", "", "Print Debian's name for the target"),
    Flag("-print-multi-directory", "", "Print '.'"),
    Flag("-print-multi-os-directory", "", "Print '.'"),
    Flag("-print-multi-lib", "", "Print '.;'"),
    Flag("--help", "", "Show this help"),
    Flag("--version", "", "Show the version"),
]
_BY_SPELLING = {flag.spellings[0]: flag for flag in FLAGS}
_WITH_VALUES = sorted((word for word, flag in _BY_SPELLING.items() if flag.value), key=len)[::-1]
_ALIASES = {"--verbose": "-v", "--entry": "-e", "--output": "-o"}
# Flags of GCC's that would otherwise pass for a shorter one with a value.
_LOOK_ALIKES = ("-I-", "-Ttext-segment")


def read_flags(words: list[str]) -> Arguments:
    """An input is ("", path). What is for the preprocessor is read as if it were given directly."""
    ordered: list[tuple[str, str]] = []
    pending = expand_response_files(words)[::-1]
    while pending:
        name, value = _next_flag(pending)
        if name == "Wp":
            pending += reversed(_preprocessor_words(value.split(",")))
        elif name == "Xpreprocessor":
            pending = [word for word in pending if word != "-Xpreprocessor"] + [value]
        else:
            ordered.append((name, value))
    return Arguments(ordered)


def _preprocessor_words(words: list[str]) -> list[str]:
    """To the preprocessor itself, -MD and -MMD are followed by the file."""
    return [each for word in words for each in [word, "-MF"][: 1 + (word in ("-MD", "-MMD"))]]


def _next_flag(pending: list[str]) -> tuple[str, str]:
    given = pending.pop()
    if given == "-" or not given.startswith("-"):
        return "", given
    if given == "-export-dynamic":
        return "rdynamic", ""
    word = _without_second_dash(given)
    spelling = word if word in _BY_SPELLING else next(filter(word.startswith, _WITH_VALUES), "")
    if not spelling or word in _LOOK_ALIKES:
        raise UsageError(f"unrecognized command-line option '{given}'")
    flag, value = _BY_SPELLING[spelling], word[len(spelling) :]
    if flag.takes_next_word() and not value:
        if not pending:
            raise UsageError(f"missing argument to '{given}'")
        return flag.name, pending.pop()
    takes_equals = spelling.startswith(("--", "-T", "-save"))
    return flag.name, value.removeprefix("=") if takes_equals else value


def _without_second_dash(word: str) -> str:
    """GCC takes most of its long flags with two dashes as well."""
    start, equals, value = word.partition("=")
    if start in _ALIASES:
        return _ALIASES[start] + value
    is_long = len(start) > 4 and start[1] == "-"
    if is_long and start[1:] + equals in _BY_SPELLING:
        return word[1:]
    return start[1:] + value if is_long and start[1:] in _WITH_VALUES else word
