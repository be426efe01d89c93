"""pyas's options, and what they mean to the assembler."""

from binutils.asm.options import Options
from binutils.cli.options import Arguments, Option
from binutils.diagnostics import UsageError

_FOR_THE_MACHINE = [
    Option("--64", "Assemble for x86-64 (the default)"),
    Option("--32", "Assemble for i386"),
    Option("--x32", "Assemble x86-64 code into a 32-bit object"),
    Option(
        "-march",
        "Choose the instructions; rv32... or rv64... chooses RISC-V",
        "ISA",
        choices="rv32i rv32imac rv32g rv32gc rv64g rv64gc",
    ),
    Option(
        "-mabi",
        "Choose RISC-V and its ABI, such as ilp32 or lp64d",
        "ABI",
        choices="ilp32 ilp32f ilp32d lp64 lp64f lp64d",
    ),
    Option("-m", "Set one of the machine's options, such as -mno-relax", "OPTION"),
    Option("-fpic -fPIC", "RISC-V: make `la` go through the GOT"),
    Option("-fno-pic", "RISC-V: do not (the default)"),
    Option("-n", "x86: keep a filler of 0x90 as one-byte no-ops"),
    Option("-O", "x86: only -O0, which changes nothing, is supported", "LEVEL", optional=True),
]
OPTIONS = [
    Option("-o", "Write the object to FILE, not a.out", "FILE"),
    Option("-I", "Look in DIR for .include and .incbin", "DIR"),
    Option("--defsym", "Define a symbol as a number", "NAME=VALUE"),
    *_FOR_THE_MACHINE,
    Option("-g --gen-debug", "Describe the assembly source in DWARF"),
    Option("--gdwarf-2 --gdwarf2", "The same, in DWARF 2"),
    *(Option(f"--gdwarf-{version}", f"The same, in DWARF {version}") for version in (3, 4, 5)),
    Option("--gdwarf-cie-version", "Write call frames of version 1, 3 or 4", "N"),
    Option("--debug-prefix-map", "Record paths under OLD as under NEW", "OLD=NEW"),
    Option(
        "--compress-debug-sections",
        "Use zlib, zlib-gnu, zstd or none",
        "TYPE",
        optional=True,
        choices="zlib zlib-gnu zstd none",
    ),
    Option("--nocompress-debug-sections", "Leave debug sections as they are (the default)"),
    Option("-a", "Print a listing; LETTERS are of cdhlmns, then perhaps =FILE", "LETTERS", True),
    Option("--listing-lhs-width", "List so many words of bytes on a statement's line", "N"),
    Option("--listing-lhs-width2", "List so many on each line after it", "N"),
    Option("--listing-cont-lines", "List at most so many such lines", "N"),
    Option("--listing-rhs-width", "Cut listed text to this width", "N"),
    Option("--cross-check", "Have capstone and keystone check each instruction"),
    Option("--MD", "Write a rule for make, naming the files read", "FILE"),
    Option("-L --keep-locals", "Keep .L labels in the symbol table"),
    Option("--noexecstack", "Say that the code needs no executable stack"),
    Option("--execstack", "Say that it needs one"),
    Option(
        "--elf-stt-common", "Give common symbols the type STT_COMMON", "yes|no", choices="yes no"
    ),
    Option("--sectname-subst", "Read %S in a section's name as the present section's"),
    Option("--alternate", "Start with .altmacro"),
    Option("--traditional-format", "Leave hand-written call frames as they are"),
    Option("-W --no-warn", "Show no warnings"),
    Option("--warn", "Show warnings (the default)"),
    Option("--fatal-warnings", "Fail if there is a warning"),
    Option("-v -V", "Show the version on standard error, and go on"),
    Option("-D -f -J -k -K -q -s -w -X -nocpp --divide --reduce-memory-overheads", "Ignored"),
    Option("-Q --hash-size --size-check --multibyte-handling", "Ignored", "VALUE"),
    Option("--help", "Show this help"),
    Option("--version", "Show the version"),
    Option("-M --mri -R -Z --gstabs --gstabs+ --gsframe --gdwarf-sections --statistics", ""),
    Option("--strip-local-absolute -no-pad-sections", ""),
    Option("--generate-missing-build-notes", "", "yes|no"),
]

_COMPRESSIONS = {"": "zlib", "zlib-gabi": "zlib", "none": ""} | {
    name: name for name in ("zlib", "zlib-gnu", "zstd")
}
_RISCV_ABIS = ("ilp32", "lp64")


def interpret(arguments: Arguments, program: str) -> Options:
    options = Options(*_machine(arguments, program))
    options.include_folders = arguments.values("I")
    options.definitions = dict(map(_definition, arguments.values("defsym")))
    options.prefix_map = [
        _pair("--debug-prefix-map", v) for v in arguments.values("debug-prefix-map")
    ]
    options.keep_locals = "keep-locals" in arguments
    options.alternate_macros = "alternate" in arguments
    options.substitutes_section_names = "sectname-subst" in arguments
    options.traditional_format = "traditional-format" in arguments
    for name, value in arguments.given:
        _apply(options, name, value)
    return options


def _apply(options: Options, name: str, value: str) -> None:
    """The options of which the last one given counts."""
    if name in ("warn", "no-warn", "fatal-warnings"):
        options.warnings, options.fatal_warnings = name != "no-warn", name == "fatal-warnings"
    elif name in ("execstack", "noexecstack"):
        options.executable_stack = name == "execstack"
    elif name == "gdwarf-cie-version":
        options.cie_version = int(_choice(name, value, ["1", "3", "4"]))
    elif name == "gen-debug" or name.startswith("gdwarf-"):
        options.debug = True
        options.dwarf_version = int(name[-1]) if name[-1].isdigit() else options.dwarf_version
    elif name == "compress-debug-sections":
        options.compression = _COMPRESSIONS[_choice(name, value, list(_COMPRESSIONS))]
    elif name == "nocompress-debug-sections":
        options.compression = ""
    elif name == "elf-stt-common":
        options.common_type = _choice(name, value, ["yes", "no"]) == "yes"


def _choice(name: str, value: str, choices: list[str]) -> str:
    if value not in choices:
        raise UsageError(f"--{name} takes {', '.join(filter(None, choices))}, not '{value}'")
    return value


def _pair(option: str, text: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not equals:
        raise UsageError(f"{option} needs an '=' in '{text}'")
    return left, right


def _definition(text: str) -> tuple[str, int]:
    from binutils.asm.errors import SourceError
    from binutils.asm.parser import read_integer

    name, value = _pair("--defsym", text)
    digits = value.strip().removeprefix("-").removeprefix("+")
    try:
        if name and digits[:1].isdigit():
            return name, read_integer(digits) * (-1 if "-" in value else 1)
    except SourceError as error:
        raise UsageError(f"--defsym {text}: {error}") from error
    raise UsageError(f"--defsym takes NAME=NUMBER, not '{text}'")


def _machine(arguments: Arguments, program: str) -> tuple[str, list[str]]:
    """The machine and its options. A name like `riscv32-unknown-elf-as` gives the default."""
    spellings = {option.name: option.spellings[0] for option in _FOR_THE_MACHINE}
    words = [
        spellings[name] + "=" * (name in ("march", "mabi")) + value
        for name, value in arguments.given
        if name in spellings
    ]
    is_x86 = any(word in ("--32", "--64", "--x32") for word in words)
    isa, abi = arguments.last("march") or "", arguments.last("mabi") or ""
    if (
        isa.lower().startswith("rv")
        or abi.startswith(_RISCV_ABIS)
        or (program.startswith("riscv") and not is_x86)
    ):
        is_32 = abi.startswith("ilp32") if abi else program.startswith("riscv32")
        return "riscv", ["-march=rv32g"] * (is_32 and not isa) + words
    return "x86", ["--32"] * (program[:1] == "i" and program[2:5] == "86-" and not is_x86) + words
