"""What can be settled only when every input has been seen."""

import os

from binutils.elf.file import ElfFile
from binutils.link.inputs.libraries import Library
from binutils.link.inputs.objects import WARNING_PREFIX
from binutils.link.inputs.search import Finder
from binutils.link.model import DEFINED, UNDEFINED, InputFile
from binutils.link.state import Link
from binutils.text import c_string


def finish(link: Link, finder: Finder) -> None:
    _join_versions(link)
    if not link.options.relocatable:
        _pass_on_warnings(link)
    if not link.options.shared:
        _read_indirect_libraries(link, finder)


def _join_versions(link: Link) -> None:
    """A reference to name@version is met by name@@version, wherever that was defined."""
    joined = {}
    for symbol in link.symbols.versioned:
        default = link.symbols.get(symbol.name)
        is_met = default and default.kind == DEFINED and default.version == symbol.version
        if default and is_met and symbol.kind == UNDEFINED:
            joined[symbol] = default
            del link.symbols.by_name[symbol.key]
    if joined:
        link.symbols.versioned = [s for s in link.symbols.versioned if s not in joined]
        for file in link.objects:
            file.symbols = [joined.get(symbol, symbol) for symbol in file.symbols]
    for library in link.library_contents:
        library.add_versions(link.symbols)


def _pass_on_warnings(link: Link) -> None:
    """A file can warn of itself, or of the use of a symbol, as libc does of `gets`."""
    for file in link.objects + link.libraries:
        for section in file.warnings:
            user = _user(link, file, section.name[len(WARNING_PREFIX) + 1 :])
            if user is not None:
                link.report.warn(f"{user.label}: {c_string(section.raw())}")


def _user(link: Link, file: InputFile, name: str) -> InputFile | None:
    if not name:
        return file
    symbol = link.symbols.get(name)
    if symbol is None or symbol.file is not file or not symbol.is_used:
        return None
    return symbol.wanted_by


def _read_indirect_libraries(link: Link, finder: Finder) -> None:
    """The libraries' own dependencies may use the program's symbols, which it must then export."""
    pending = [*link.library_contents]
    known = {library.file.soname for library in pending}
    passed = {library.file.soname: library for library in link.passed_libraries.values()}
    for library in pending:
        for name in [name for name in library.needed if name not in known]:
            known.add(name)
            found = passed.get(name) or find_dependency(link, finder, library, name)
            if found is None:
                link.misses_libraries = True
                link.report.warn(
                    f"{name}, needed by {library.file.label}, not found "
                    "(try using -rpath or -rpath-link)"
                )
                continue
            pending.append(found)
            link.indirect_libraries.append(found)
            mentioned = [*found.definitions, *(entry.name for entry in found.references)]
            for symbol in filter(None, map(link.symbols.get, mentioned)):
                symbol.is_seen_in_library = True


def find_dependency(link: Link, finder: Finder, library: Library, name: str) -> Library | None:
    options = link.options
    origin = os.path.dirname(library.file.label) or "."
    lists = [*options.rpath_link, *options.rpath, os.environ.get("LD_LIBRARY_PATH", "")]
    for entry in library.run_path.split(":"):  # Whatever the host's separator is.
        lists.append(entry.replace("${ORIGIN}", origin).replace("$ORIGIN", origin))
    folders = [folder for paths in lists for folder in paths.split(os.pathsep) if folder]
    paths = [os.path.join(folder, name) for folder in folders + finder.folders()]
    path = finder.first_fit([name] if "/" in name else paths)
    elf = finder.open(path) if path else None
    return Library(elf, name) if isinstance(elf, ElfFile) else None
