"""Giving the output's own symbols their versions, from scripts and from `.symver`."""

from binutils.elf import constants as c
from binutils.link.dynamic.selection import NO_MATCH, Selection, read_list
from binutils.link.dynamic.version_tables import own_name
from binutils.link.model import DEFINED, Symbol
from binutils.link.report import demangled
from binutils.link.script.versions import VersionNode, VersionPattern, parse_version_script
from binutils.link.state import Link

FIRST_INDEX = 2


def assign_versions(link: Link, defined: list[Symbol]) -> list[Symbol]:
    """Leave all versions in `link.script.version_nodes`, and return the symbols that name them."""
    nodes = link.script.version_nodes
    for path in link.options.version_scripts:
        nodes += parse_version_script(read_list(link, path), path)
    _check_nodes(link, nodes)
    if not link.options.allow_undefined_versions:
        _check_names(link, nodes, defined)
    visible = [symbol for symbol in defined if not symbol.is_localised]
    explicit = [symbol for symbol in visible if symbol.version]
    _assign_by_script(nodes, [symbol for symbol in visible if not symbol.version], explicit)
    if not link.is_dynamic:
        return []
    nodes[:] = [node for node in nodes if node.name]
    _assign_explicit(link, nodes, explicit)
    if link.options.default_version:
        for symbol in visible:
            if symbol.version_index == c.VER_NDX_GLOBAL:
                symbol.version_index = FIRST_INDEX + len(nodes)
        nodes.append(VersionNode(own_name(link)))
    return _version_symbols(link, nodes)


def _check_nodes(link: Link, nodes: list[VersionNode]) -> None:
    names: set[str] = set()
    exact: dict[tuple[str, bool], tuple[VersionNode, bool]] = {}
    for node in nodes:
        if not node.name and len(nodes) > 1:
            raise link.report.fatal("an anonymous version cannot be combined with other versions")
        if node.name in names:
            link.report.error(f"version `{node.name}' is defined twice")
        for parent in node.parents:
            if parent not in names:
                link.report.error(f"version `{node.name}' builds on unknown version `{parent}'")
        names.add(node.name)
        for patterns, is_global in ((node.globals, True), (node.locals, False)):
            for pattern in patterns:
                first, was_global = exact.setdefault(
                    (pattern.text, pattern.is_cxx), (node, is_global)
                )
                if first is not node and was_global != is_global:
                    link.report.error(
                        f"`{pattern.text}' is global in one and local in the other of versions "
                        f"`{first.name}' and `{node.name}'"
                    )


def _check_names(link: Link, nodes: list[VersionNode], defined: list[Symbol]) -> None:
    exact = [(node, pattern) for node in nodes for pattern in node.globals if pattern.is_exact]
    names = {symbol.name for symbol in defined}
    cxx_names = set(map(demangled, names)) if any(p.is_cxx for _, p in exact) else names
    for node, pattern in exact:
        if pattern.text not in (cxx_names if pattern.is_cxx else names):
            where = f"version `{node.name}'" if node.name else "the version script"
            link.report.error(f"{where} names `{pattern.text}', which is not defined")


def _strength(pattern: VersionPattern, is_global: bool, position: int) -> tuple[int, int, int]:
    """The first exact name wins; then a glob, global before local, the last; then a lone star."""
    if pattern.is_exact:
        return 2, -position, is_global
    return pattern.text != "*", is_global, position


def _assign_by_script(
    nodes: list[VersionNode], symbols: list[Symbol], explicit: list[Symbol]
) -> None:
    rules = [
        (pattern, is_global, position)
        for position, node in enumerate(nodes)
        for patterns, is_global in ((node.globals, True), (node.locals, False))
        for pattern in patterns
    ]
    rules.sort(key=lambda rule: _strength(*rule))
    selection = Selection([(rank, rule[0]) for rank, rule in enumerate(rules)])
    taken = {(symbol.name, symbol.version) for symbol in explicit}
    for symbol in symbols if rules else ():
        rank = selection.rank(symbol.name)
        if rank == NO_MATCH:
            continue
        _, is_global, position = rules[rank]
        if not is_global or (symbol.name, nodes[position].name) in taken:
            symbol.is_localised = True
        elif nodes[position].name:
            symbol.version_index = FIRST_INDEX + position


def _assign_explicit(link: Link, nodes: list[VersionNode], symbols: list[Symbol]) -> None:
    positions = {node.name: position for position, node in enumerate(nodes)}
    scopes: dict[str, Selection] = {}
    for symbol in symbols:
        version = symbol.version
        if version not in positions:
            if link.options.shared:
                link.report.error(
                    f"{symbol.file.label}: version node not found for symbol "
                    f"`{demangled(symbol.name)}@{version}'",
                    f"a script given with --version-script must define `{version}'",
                )
                continue
            if not (link.options.export_dynamic or symbol.is_seen_in_library):
                continue
            positions[version] = len(nodes)
            nodes.append(VersionNode(version))
        node = nodes[positions[version]]
        if version not in scopes:
            ranked = [(0, pattern) for pattern in node.locals]
            scopes[version] = Selection(ranked + [(1, pattern) for pattern in node.globals])
        symbol.is_localised = scopes[version].rank(symbol.name) == 0
        symbol.version_index = FIRST_INDEX + positions[version]


def _version_symbols(link: Link, nodes: list[VersionNode]) -> list[Symbol]:
    symbols = []
    for index, node in enumerate(nodes, FIRST_INDEX):
        symbol = link.symbols.intern(node.name, link.internal)
        if symbol.kind != DEFINED:
            link.symbols.define(symbol, None, 0)
            symbol.type, symbol.version_index = c.STT_OBJECT, index
            symbol.is_seen_in_library = True  # So that a program exports it too.
            symbols.append(symbol)
    return symbols
