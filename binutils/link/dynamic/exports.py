"""Which symbols other modules see, and which of them the loader may bind elsewhere."""

# Compiled by mypyc.

import os
from typing import TYPE_CHECKING, final

from binutils.elf import constants as c
from binutils.link.model import DEFINED, IMPORTED, UNDEFINED, InputFile, Symbol

if TYPE_CHECKING:
    from binutils.link.dynamic.selection import Selection
    from binutils.link.state import Link


def decide_exports(link: "Link") -> None:
    options = link.options
    symbols = [symbol for symbol in link.symbols.all() if symbol.is_used]
    defined = [symbol for symbol in symbols if symbol.kind == DEFINED]
    excluded = _excluded_files(link)
    for symbol in defined:
        is_hidden = symbol.visibility == c.STV_HIDDEN or symbol.visibility == c.STV_INTERNAL
        symbol.is_localised = is_hidden or (symbol.file in excluded and not symbol.version)
    has_script = bool(options.version_scripts or link.script.version_nodes)
    if has_script or options.default_version or any(s.version for s in defined):
        from binutils.link.dynamic.versioning import assign_versions

        defined += assign_versions(link, defined)
    policy = _Policy(link)
    if not link.is_dynamic:
        return
    for symbol in defined:
        if not symbol.is_localised:
            policy.decide(symbol)
    pointer = link.symbols.get(link.machine.pointer_name)
    if pointer is not None and pointer.kind == DEFINED and not options.is_position_independent:
        pointer.is_exported = not pointer.is_localised
    has_loader = options.shared or options.interpreter != ""
    for symbol in symbols:
        if symbol.kind == IMPORTED:
            symbol.is_preemptible = True
        elif symbol.kind == UNDEFINED and has_loader and symbol.visibility == c.STV_DEFAULT:
            symbol.is_preemptible = options.dynamic_undefined_weak or symbol.binding != c.STB_WEAK


def _excluded_files(link: "Link") -> set[InputFile]:
    names = link.options.excluded_libraries
    files: set[InputFile] = set()
    for file in link.objects if names else []:
        name = os.path.basename(file.archive)
        if name and ("ALL" in names or name in names or name.removesuffix(".a") in names):
            files.add(file)
    return files


@final
class _Policy:
    def __init__(self, link: "Link") -> None:
        options = link.options
        self._is_shared = options.shared
        self._exports_all = options.shared or options.export_dynamic
        # A library's dynamic list names all that may be preempted.
        self._symbolic = options.symbolic or (
            "all" if options.dynamic_lists or options.dynamic_kinds else ""
        )
        self._lists_data = "data" in options.dynamic_kinds
        self._listed: Selection | None = None
        if options.lists_symbols:
            from binutils.link.dynamic.selection import listed_symbols

            self._listed = listed_symbols(link)

    def decide(self, symbol: Symbol) -> None:
        if symbol.is_discarded:
            return
        is_listed = self._listed is not None and self._listed.includes(symbol.name)
        is_listed = is_listed or (self._lists_data and symbol.type == c.STT_OBJECT)
        symbol.is_exported = self._exports_all or symbol.is_seen_in_library or is_listed
        if self._is_shared and symbol.visibility == c.STV_DEFAULT:
            symbol.is_preemptible = is_listed or not self._binds_locally(symbol)

    def _binds_locally(self, symbol: Symbol) -> bool:
        if not self._symbolic or symbol.binding == c.STB_GNU_UNIQUE:
            return False
        return self._symbolic == "all" or symbol.type not in (c.STT_OBJECT, c.STT_TLS)
