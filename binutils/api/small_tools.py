"""The API of the small tools: sizes, strings, and changed copies of files."""

import os
from collections.abc import Iterator, Sequence

from binutils.diagnostics import UsageError
from binutils.elf.file import ElfFile
from binutils.text import decode
from binutils.views.size import Sizes, sizes_of
from binutils.words import Word, option_words

Path = str | os.PathLike[str]


def section_sizes(elf: ElfFile, *, constants_are_text: bool = True, common: bool = False) -> Sizes:
    """As pysize counts them; without `constants_are_text`, as `pysize -G` does."""
    return sizes_of(elf, constants_are_text, common)


def find_strings(
    data: bytes, least: int = 4, encoding: str = "s", *, whitespace: bool = False
) -> Iterator[tuple[int, str]]:
    """The offset and the text of each string. `encoding` is a letter of `pystrings -e`."""
    from binutils.views.strings.search import UNITS, Search

    if least < 1 or encoding not in UNITS:
        raise UsageError(f"least must be positive, and encoding one of {', '.join(UNITS)}")
    search, data = Search(least, encoding, whitespace), bytes(data)
    return ((at, decode(search.text(data, at, end, end))) for at, end in search.spans(data))


def copy_object(
    source: Path, target: Path | None = None, options: Sequence[Word] = ()
) -> list[str]:
    """Do what pyobjcopy does with these options, and return the warnings."""
    return _copy(source, target, options, False)


def strip_file(source: Path, target: Path | None = None, options: Sequence[Word] = ()) -> list[str]:
    """Do what pystrip does with these options, and return the warnings."""
    return _copy(source, target, options, True)


def _copy(source: Path, target: Path | None, words: Sequence[Word], is_strip: bool) -> list[str]:
    from binutils.cli import objcopy, strip
    from binutils.cli.flags.copy_settings import read_options
    from binutils.rewrite.copying import copy_file

    arguments = (strip if is_strip else objcopy).COMMAND.read(option_words(words))
    if arguments.files or "o" in arguments:
        raise UsageError("the input and the output do not belong among the options")
    options = read_options(strip.with_default(arguments) if is_strip else arguments)
    warnings: list[str] = []
    output = None if target is None else os.fspath(target)
    copy_file(os.fspath(source), output, options, lambda message, _: warnings.append(message))
    return warnings
