"""What a command line asks for: the inputs, the last step, the C library and the options."""

import os

from binutils.cli.options import Arguments
from binutils.diagnostics import UsageError
from compiler.driver import hardening
from compiler.driver.features import apply_feature, check_machine_flag, check_specs
from compiler.driver.system import Glibc, find_glibc
from compiler.driver.targets import choose_target
from compiler.options import CompileOptions
from compiler.runtime import COMPILER_HEADERS, FORTIFY_HEADERS, LIBC_HEADERS
from compiler.target import RV32

# The steps, in order. If SHOW is the last, stages are shown and nothing else is written.
SHOW, PREPROCESS, CHECK, COMPILE, ASSEMBLE, LINK = range(6)
SHOWING = ("emit", "print-after", "print-before", "explain")
# The languages, by the names that -x has for them.
C, HEADER, PREPROCESSED = "c", "c-header", "cpp-output"
ASSEMBLY, ASSEMBLY_WITH_CPP = "assembler", "assembler-with-cpp"
FOR_THE_LINKER = "none"

_LANGUAGES = {".c": C, ".h": HEADER, ".i": PREPROCESSED, ".s": ASSEMBLY}
_LANGUAGES |= {".S": ASSEMBLY_WITH_CPP, ".sx": ASSEMBLY_WITH_CPP}
_OTHER_SUFFIXES = ".cc .cp .cxx .cpp .CPP .c++ .C .ii .hpp .hh .m .mm .f .F .f90 .F90"
_LAST_STEPS = {"E": PREPROCESS, "M": PREPROCESS, "MM": PREPROCESS, "fsyntax-only": CHECK}
_LAST_STEPS |= {"S": COMPILE, "c": ASSEMBLE}
_YEARS = {"89": 1989, "90": 1989, "99": 1999, "9x": 1999, "11": 2011, "1x": 2011}
_YEARS |= {"17": 2017, "18": 2017}
_LEVELS = {"": "1", "g": "1", "0": "0", "1": "1", "s": "s", "z": "s", "fast": "2"}
_DEBUG_KINDS = ("gdb", "dwarf", "line-tables-only")
_DEBUG_DETAILS = ("no-", "z", "record-gcc-switches", "strict-dwarf", "column-info")


class Input:
    def __init__(self, path: str, language: str) -> None:
        self.path = path
        self.language = language
        self.name = "<stdin>" if path == "-" else path
        self.stem = os.path.splitext(os.path.basename(path))[0]


class Request:
    def __init__(self, arguments: Arguments) -> None:
        self.arguments = arguments
        self.target = choose_target(arguments)
        steps = [step for name, step in _LAST_STEPS.items() if name in arguments]
        self.last_step = min(steps, default=LINK)
        self.output = arguments.last("o")
        self.shows_stages = any(name in arguments for name in SHOWING)
        if self.shows_stages and ("emit" in arguments or not (steps or self.output)):
            self.last_step = SHOW
        self.sysroot = (arguments.last("sysroot") or "").rstrip("/")
        self.inputs = self._inputs()
        self.glibc = self._choose_libc()
        self.options = CompileOptions(self.target)
        self._set_language()
        self._set_code()
        self._set_preprocessor()

    def options_for(self, source: Input) -> CompileOptions:
        options = self.options.copy()
        options.is_preprocessed |= source.language == PREPROCESSED
        options.is_assembly = source.language == ASSEMBLY_WITH_CPP
        return options

    def _inputs(self) -> list[Input]:
        inputs, language = [], FOR_THE_LINKER
        for name, value in self.arguments.ordered:
            if name == "x":
                if value != FOR_THE_LINKER and value not in _LANGUAGES.values():
                    raise UsageError(f"language '{value}' is not supported")
                language = value
            elif not name:
                is_given = language != FOR_THE_LINKER
                inputs.append(Input(value, language if is_given else self._language_of(value)))
        return inputs

    def _language_of(self, path: str) -> str:
        suffix = os.path.splitext(path)[1]
        if suffix in _OTHER_SUFFIXES.split():
            raise UsageError(f"{path}: pycc compiles only C and assembly; -x c takes it as C")
        if path == "-" and self.last_step > PREPROCESS:
            raise UsageError("-E or -x is required when input is from standard input")
        return C if path == "-" else _LANGUAGES.get(suffix, FOR_THE_LINKER)

    def _choose_libc(self) -> Glibc | None:
        choice = self.arguments.last("libc")
        if choice not in (None, "bundled", "system"):
            raise UsageError(f"--libc takes 'bundled' or 'system', not '{choice}'")
        glibc = None if choice == "bundled" else find_glibc(self.target, self.sysroot)
        if glibc is None and choice == "system":
            place = f"under {self.sysroot}" if self.sysroot else "installed"
            raise UsageError(f"--libc=system: no glibc for {self.target.name} is {place}")
        return glibc

    def _set_language(self) -> None:
        arguments, options = self.arguments, self.options
        name = "c89" if arguments.last_of("std", "ansi") == "ansi" else arguments.last("std")
        if name is not None:
            options.gnu = name.startswith("gnu")
            year = name.removeprefix("gnu" if options.gnu else "c")
            if name.startswith("iso9899:"):
                year = name.replace("199409", "1990")[10:]
            if year not in _YEARS or year == name:
                raise UsageError(f"'-std={name}' is not supported; pycc has C89 to C17")
            options.standard = _YEARS[year]
        options.gnu89_inline = options.standard < 1999
        options.trigraphs = not options.gnu or "trigraphs" in arguments
        options.warnings = arguments.values("W")
        options.silent = "w" in arguments
        if "pedantic-errors" in arguments:
            options.pedantic = "error"
        elif "pedantic" in arguments or "pedantic" in options.warnings:
            options.pedantic = "warn"
        if "fatal-errors" in options.warnings:
            options.max_errors = 1

    def _set_code(self) -> None:
        arguments, options = self.arguments, self.options
        if "shared" in arguments:
            options.pic = "pic"
        elif self.target.name != RV32 or "pie" in arguments or "static-pie" in arguments:
            options.pic = "pie"
        for name, value in arguments.given:
            if name == "f":
                apply_feature(options, value)
            elif name == "m":
                check_machine_flag(options, value)
            elif name == "param":
                hardening.set_parameter(options, value)
            elif name == "specs":
                check_specs(options, value)
            elif name == "O":
                if value not in _LEVELS and not value.isdecimal():
                    raise UsageError(f"'-O{value}': the level is a number, 's', 'z', 'g' or 'fast'")
                options.optimisation = _LEVELS.get(value, "2")
            elif name == "g" and not value.startswith(_DEBUG_DETAILS):
                if value.rstrip("-0123456789") not in ("", *_DEBUG_KINDS):
                    raise UsageError(f"option '-g{value}' is not supported")
                options.debug = not value.endswith("0")
                options.describes_variables = value not in ("1", "gdb1", "line-tables-only")
        hardening.settle(options)
        options.unwind_tables |= options.unwinds_calls or options.passes_exceptions

    def _set_preprocessor(self) -> None:
        arguments, options = self.arguments, self.options
        options.macros = [("D", "_REENTRANT")] * ("pthread" in arguments)
        options.macros += [pair for pair in arguments.given if pair[0] in ("D", "U")]
        options.only_standard_macros = "undef" in arguments
        options.forced_includes = arguments.values("include")
        options.macro_files = arguments.values("imacros")
        options.allows_missing_headers = "MG" in arguments and self.last_step == PREPROCESS
        options.quote_folders = self._folders("iquote")
        options.include_folders = self._folders("I") + _environment_folders("CPATH")
        system = self._folders("isystem") + _environment_folders("C_INCLUDE_PATH")
        if "nostdinc" not in arguments:
            system.append(COMPILER_HEADERS)
            if self.glibc and any(map(_asks_for_dynamic_sizes, arguments.values("D"))):
                system.append(FORTIFY_HEADERS)
            system += self.glibc.header_folders if self.glibc else [LIBC_HEADERS]
        options.system_folders = system + self._folders("idirafter")

    def _folders(self, flag: str) -> list[str]:
        folders = self.arguments.values(flag)
        return [self.sysroot + each[1:] if each.startswith("=") else each for each in folders]

    def library_folders(self) -> list[str]:
        """Those that the user and the system give, without the runtime's."""
        folders = self._folders("L") + _environment_folders("LIBRARY_PATH")
        return [*folders, self.glibc.library_folder] if self.glibc else folders


def _asks_for_dynamic_sizes(definition: str) -> bool:
    name, _, level = definition.partition("=")
    return name == "_FORTIFY_SOURCE" and level not in ("", "0", "1", "2")


def _environment_folders(variable: str) -> list[str]:
    text = os.environ.get(variable)
    return [folder or "." for folder in text.split(os.pathsep)] if text else []
