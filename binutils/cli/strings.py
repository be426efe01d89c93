"""pystrings: the printable strings in files."""

import os
import sys
from io import BufferedReader
from typing import cast

from binutils.cli.command import Command, Console, explain
from binutils.cli.options import Arguments, Option, expand_response_files
from binutils.diagnostics import UsageError
from binutils.text import encode, escape
from binutils.views.strings.search import UNITS, Search
from binutils.views.strings.streams import data_ranges, show_range, show_stream

OPTIONS = [
    Option("-a --all", "Search the whole file (the default)"),
    Option("-d --data", "Search only the loaded sections of an ELF file"),
    Option("-n --bytes", "The fewest characters in a string (4 by default); also -N", "N"),
    Option(
        "-t --radix",
        "Show offsets in o (octal), d (decimal) or x (hexadecimal)",
        "RADIX",
        choices="o d x",
    ),
    Option("-o", "The same as --radix=o"),
    Option(
        "-e --encoding",
        "s: 7 bits; S: 8; l, b: 16, little- or big-endian; L, B: 32",
        "LETTER",
        choices="s S l b L B",
    ),
    Option(
        "-U --unicode",
        "UTF-8: default, invalid, locale, escape, hex or highlight",
        "HOW",
        choices="default invalid locale escape hex highlight",
    ),
    Option("-w --include-all-whitespace", "Let strings hold line ends too"),
    Option("-f --print-file-name", "Put the name of the file before each string"),
    Option("-s --output-separator", "End each string with TEXT instead of a newline", "TEXT"),
    Option("-T --target", "Ignored: the file's header decides", "FORMAT"),
    Option("-h -H --help", "Show this help"),
    Option("-v -V --version", "Show the version"),
]
MAX_LEAST = 1 << 24
_UNICODE = {"default": "d", "invalid": "i", "locale": "l", "show": "l", "escape": "e"}
_UNICODE |= {"hex": "x", "highlight": "h"}


def _least(text: str) -> int:
    try:
        least = int(text, 8 if text.isdigit() and text[0] == "0" else 0)
    except ValueError:
        least = 0
    if not 0 < least <= MAX_LEAST:
        raise UsageError(f"the least length must be from 1 to {MAX_LEAST}, not '{text}'")
    return least


def _choice(arguments: Arguments, name: str, default: str, letters: str) -> str:
    given = arguments.last(name)
    value = default if given is None else _UNICODE.get(given, given) if name == "unicode" else given
    if value not in list(letters):
        raise UsageError(f"--{name}: '{given}' is not one of {', '.join(letters)}")
    return value


def _search(arguments: Arguments, console: Console) -> Search:
    unicode = _choice(arguments, "unicode", "d", "dilsexh").replace("d", "").replace("s", "l")
    encoding = _choice(arguments, "encoding", "s", "".join(UNITS))
    least = _least(["4", *arguments.values("bytes")][-1])
    search = Search(least, encoding, "include-all-whitespace" in arguments, unicode)
    if last := arguments.last_of("o", "radix"):
        search.radix = "o" if last == "o" else _choice(arguments, "radix", "", "odx")
    search.separator = encode(["\n", *arguments.values("output-separator")][-1])
    search.is_colored = unicode == "h" and console.out.stream.isatty()
    return search


def _show_file(search: Search, path: str, only_data: bool, console: Console) -> None:
    with open(path, "rb") as file:
        # Pipes, devices and the files of /proc do not tell their sizes.
        size = os.path.getsize(path) if os.path.isfile(path) else 0
        if not size:
            show_stream(search, file, console.out.stream)
            return
        for start, end in (data_ranges(path) if only_data else []) or [(0, size)]:
            show_range(search, file, start, end, console.out.stream)


def _run(arguments: Arguments, console: Console) -> None:
    search = _search(arguments, console)
    is_named = "print-file-name" in arguments
    only_data = arguments.last_of("all", "data") == "data"
    if not set(arguments.files) - {"-"}:
        if sys.stdin is None:
            raise UsageError("no file is given, and standard input is closed")
        search.label = b"{standard input}: " * is_named
        show_stream(search, cast(BufferedReader, sys.stdin.buffer), console.out.stream)
    for path in arguments.files:
        search.label = encode(f"{escape(path)}: ") * is_named
        try:
            if path == "-":  # An old spelling of -a.
                only_data = False
            else:
                _show_file(search, path, only_data, console)
        except OSError as error:
            if not error.filename:
                raise
            console.fail(explain(error))


class _StringsCommand(Command):
    def read(self, words: list[str]) -> Arguments:
        """`-8` means `-n 8`."""
        words = expand_response_files(words)
        takers = {word for option in OPTIONS if option.value for word in option.spellings}
        for at, word in enumerate(words):
            if word == "--":
                break
            if word[:1] == "-" and word[1:].isdecimal() and not (at and words[at - 1] in takers):
                words[at] = "-n" + word[1:]
        return super().read(words)


COMMAND = _StringsCommand(
    "pystrings", "Show the printable strings in files, or in standard input.", OPTIONS, _run
)
main = COMMAND.main

if __name__ == "__main__":
    main()
