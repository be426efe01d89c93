"""Reporting references that nothing meets."""

from binutils.elf import constants as c
from binutils.link.inputs.libraries import Library
from binutils.link.model import DEFINED, IMPORTED, UNDEFINED, InputSection, Symbol
from binutils.link.report import demangled, place, shown_name
from binutils.link.state import Link

MAX_PLACES = 4  # Of one symbol's references.

_VISIBILITIES = ("", "internal", "hidden", "protected")


def report_unresolved(link: Link) -> None:
    options = link.options
    uses: dict[Symbol, list[tuple[InputSection, int]]] = {}
    policy = _policy(link, options.undefined_in_objects)
    for section, relocation in link.unresolved:
        symbol = relocation.symbol
        if policy != "ignore" or symbol.section or symbol.visibility or symbol.is_version_hidden:
            uses.setdefault(symbol, []).append((section, relocation.offset))
    for symbol, places in uses.items():
        if symbol.section is not None:
            _report_discarded(link, symbol, symbol.section, places)
        elif symbol.visibility or symbol.is_version_hidden:
            _report_undefined(link, symbol, places, "error")
        else:
            _report_undefined(link, symbol, places, policy)
    for name in options.required:
        symbol = link.symbols.want(name)
        if symbol.kind == UNDEFINED:
            link.report.error(f"required symbol `{shown_name(symbol)}' not defined")
    policy = _policy(link, options.undefined_in_libraries)
    if policy != "ignore":
        for library in link.library_contents:
            _check_library(link, library, policy)


def _policy(link: Link, setting: str) -> str:
    policy = setting or ("ignore" if link.options.shared else "error")
    return "warn" if policy == "error" and link.options.undefined_only_warns else policy


def _further(places: list[tuple[InputSection, int]]) -> list[str]:
    notes = [f"also referred to by {place(*use)}" for use in places[1:MAX_PLACES]]
    if len(places) > MAX_PLACES:
        notes.append(f"and in {len(places) - MAX_PLACES} more places")
    return notes


def _report_undefined(
    link: Link, symbol: Symbol, places: list[tuple[InputSection, int]], policy: str
) -> None:
    from binutils.link.hints import hints

    message = f"{place(*places[0])}: undefined reference to `{shown_name(symbol)}'"
    if policy == "warn":
        link.report.warn(message)
        return
    notes = _further(places)
    if symbol.visibility:
        notes.append(f"it is {_VISIBILITIES[symbol.visibility]}, so only an object can define it")
    link.report.error(message, *notes, *hints(link, symbol))


def _report_discarded(
    link: Link, symbol: Symbol, home: InputSection, places: list[tuple[InputSection, int]]
) -> None:
    winner = home.group.winner if home.group else None
    why = "a script's /DISCARD/ or its own flags leave it out"
    if winner is not None:
        why = f"{winner.signature.file.label} has another copy of group `{demangled(winner.name)}'"
    link.report.error(
        f"{place(*places[0])}: `{shown_name(symbol)}' is defined in discarded section "
        f"{home.name} of {home.file.label}",
        *_further(places),
        why,
    )


def _check_library(link: Link, library: Library, policy: str) -> None:
    """The program would link, and then fail to start."""
    for entry in library.references:
        symbol = link.symbols.get(entry.name)
        # One that asks for a version was met when its library was linked.
        if symbol is None or symbol.kind == IMPORTED or entry.version:
            continue
        if entry.binding == c.STB_WEAK or (symbol.kind == DEFINED and not symbol.is_localised):
            continue
        others = link.library_contents + link.indirect_libraries
        if link.misses_libraries or any(entry.name in other.definitions for other in others):
            continue
        message = f"{library.file.label}: undefined reference to `{shown_name(symbol)}'"
        if policy == "warn":
            link.report.warn(message)
        elif symbol.kind == DEFINED:
            link.report.error(message, f"{symbol.file.label} defines it, but it is hidden")
        else:
            from binutils.link.hints import hints

            link.report.error(message, *hints(link, symbol))
