"""The likely cause of an undefined symbol."""

import difflib
import re
from contextlib import suppress

from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.link.inputs.libraries import Library
from binutils.link.inputs.search import Finder
from binutils.link.model import UNDEFINED, Symbol
from binutils.link.report import demangled
from binutils.link.state import Link

# A near spelling is slow to find, and after many errors a whole library is what is missing.
MAX_GUESSES = 10

_PLAIN_FUNCTION = re.compile(r"_Z(\d+)(.*)")
_USUAL_LIBRARIES = {
    "libc.so.6": "link through gcc, or add -lc",
    "libm.so.6": "add -lm after the objects",
    "libstdc++.so.6": "link through g++, or add -lstdc++",
    "libatomic.so.1": "add -latomic after the objects",
}


def hints(link: Link, symbol: Symbol) -> list[str]:
    """Notes for the error: the first explanation that fits, from the surest down."""
    name = symbol.name
    found = _elsewhere(link, symbol) or not_global(link, name) or _temporary(name)
    if not found and len(link.report.errors) < MAX_GUESSES:
        defined = _definitions(link)
        found = (
            _other_linkage(name, defined)
            or _other_parameters(name, defined)
            or _forgotten_library(link, name)
            or _key_function(name)
            or _near_spelling(name, defined)
        )
    return [found] if found else []


def _definitions(link: Link) -> dict[str, str]:
    """Every name that some input defines, with that input."""
    defined = {}
    for library in link.passed_libraries.values():
        defined.update(dict.fromkeys(library.definitions, library.file.label))
    for path, archive in link.archives.items():
        defined.update(dict.fromkeys(archive.first, path))
    return defined | {s.name: s.file.label for s in link.symbols.all() if s.kind != UNDEFINED}


def _elsewhere(link: Link, symbol: Symbol) -> str:
    """An input defines it, but was not in a place to be used."""
    user = symbol.wanted_by
    later = (user.archive or user.label) if user else "its user"
    for path, archive in link.archives.items():
        position = archive.first.get(symbol.key)
        member = None if position is None else archive.member(position)
        if member is not None and member.header_offset not in archive.taken:
            return (
                f"{path}({member.name}) defines it, but the order is wrong: "
                f"put {path} after {later}, or both between --start-group and --end-group"
            )
    for library in link.passed_libraries.values():
        if library.find(symbol.name, symbol.version):
            path = library.file.label
            return f"{path} defines it, but the order is wrong: put it after {later}"
    for library in link.indirect_libraries:
        if library.find(symbol.name, symbol.version):
            return f"{library.file.label} defines it, but is missing from the command line"
    for library in link.library_contents:
        entries = [*library.old_versions, *filter(None, [library.find(symbol.name, "")])]
        if versions := [e.version for e in entries if e.name == symbol.name and e.version]:
            return f"{library.file.label} has it only as version {' and '.join(versions)}"
    return ""


def _temporary(name: str) -> str:
    return "a label that starts with .L must be in the file that uses it" * name.startswith(".L")


def _forgotten_library(link: Link, name: str) -> str:
    finder = Finder(link)
    for file_name, advice in _USUAL_LIBRARIES.items():
        with suppress(BinutilsError, OSError):
            path = finder.library(f":{file_name}", False)
            elf = path and finder.open(path)
            if isinstance(elf, ElfFile) and name in Library(elf, file_name).definitions:
                return f"{file_name} defines it; {advice}"
    return ""


def not_global(link: Link, name: str) -> str:
    for file in link.objects:
        for local in file.symbols[: file.first_global]:
            if local.name == name and local.type != c.STT_FILE:
                return f"{file.label} defines it, but as a local symbol: `static', or no `.globl'"
    return ""


def _other_linkage(name: str, defined: dict[str, str]) -> str:
    if match := _PLAIN_FUNCTION.match(name):
        plain = match[2][: int(match[1])]
        if plain in defined:
            return f'{defined[plain]} defines `{plain}\' with C linkage; declare it extern "C"'
        return ""
    prefix = f"_Z{len(name)}{name}"
    for other, label in defined.items():
        if other.startswith(prefix):
            return f'{label} defines `{demangled(other)}\' with C++ linkage; define it extern "C"'
    return ""


def _other_parameters(name: str, defined: dict[str, str]) -> str:
    function, parenthesis, _ = demangled(name).partition("(")
    last = function.rpartition("::")[2]
    if parenthesis and last.isidentifier():
        for other in [other for other in defined if f"{len(last)}{last}" in other][:200]:
            if demangled(other).startswith(function + "("):
                return f"{defined[other]} defines `{demangled(other)}'; do the declarations differ?"
    return ""


def _key_function(name: str) -> str:
    if not name.startswith("_ZTV") or "__cxxabiv1" in name:
        return ""
    return (
        "a class's vtable goes with its first virtual function that is not inline; is it defined?"
    )


def _near_spelling(name: str, defined: dict[str, str]) -> str:
    alike = [other for other in defined if abs(len(other) - len(name)) <= 2 and other != name]
    same_but_for_style = [o for o in alike if o.lower().strip("_") == name.lower().strip("_")]
    # About one slip in a short name, and two in a long one.
    cutoff = max(0.75, 1 - 2.1 / len(name)) if name else 1
    for other in same_but_for_style or difflib.get_close_matches(name, alike, 1, cutoff):
        return f"did you mean `{demangled(other)}', which {defined[other]} defines?"
    return ""
