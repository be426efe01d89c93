"""The parser of version scripts, of a script's VERSION command and of dynamic lists."""

from binutils.link.script.patterns import Glob
from binutils.link.script.scanner import ENDS_NAME, ENDS_VERSION, Scanner

MAX_NESTING = 32


class VersionPattern:
    """With `is_cxx` it is held against demangled names. Quoted text is always exact."""

    def __init__(self, text: str, is_cxx: bool, is_quoted: bool) -> None:
        self.text = text
        self.is_cxx = is_cxx
        self._glob = Glob(text)
        self.is_exact = is_quoted or self._glob.is_literal

    def matches(self, name: str) -> bool:
        return name == self.text if self.is_exact else self._glob.matches(name)


class VersionNode:
    """`name` is "" in the anonymous node, which only says what is exported."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.globals: list[VersionPattern] = []
        self.locals: list[VersionPattern] = []
        self.parents: list[str] = []


def parse_version_script(text: str, path: str) -> list[VersionNode]:
    return read_nodes(Scanner(text, path), "")


def parse_dynamic_list(text: str, path: str) -> list[VersionPattern]:
    scanner = Scanner(text, path)
    node = VersionNode("")
    while scanner.peek():
        _read_body(scanner, node)
        scanner.expect(";")
    return node.globals


def read_nodes(scanner: Scanner, closer: str) -> list[VersionNode]:
    nodes: dict[str, VersionNode] = {}
    while scanner.peek() != closer:
        place = scanner.place()
        name = "" if scanner.peek() == "{" else scanner.word(ENDS_NAME, "a version's name or `{'")
        if nodes and (not name or "" in nodes):
            raise place.error("an anonymous version cannot be combined with other versions")
        if name in nodes:
            raise place.error(f"version `{name}' is defined twice")
        node = nodes[name] = VersionNode(name)
        _read_body(scanner, node)
        while not scanner.take(";"):
            node.parents.append(scanner.word(ENDS_NAME, "`;' or the version that it builds on"))
    return list(nodes.values())


def _read_body(scanner: Scanner, node: VersionNode) -> None:
    scanner.expect("{")
    patterns = node.globals
    while not scanner.take("}"):
        if _take_label(scanner, "global"):
            patterns = node.globals
        elif _take_label(scanner, "local"):
            patterns = node.locals
        else:
            _read_entry(scanner, patterns, False, 0)


def _take_label(scanner: Scanner, label: str) -> bool:
    start = scanner.position
    if scanner.take_keyword(label) and scanner.peek(2) != "::" and scanner.take(":"):
        return True
    scanner.position = start
    return False


def _read_entry(scanner: Scanner, patterns: list[VersionPattern], is_cxx: bool, depth: int) -> None:
    place, is_quoted = scanner.place(), scanner.peek() == '"'
    text = scanner.word(ENDS_VERSION, "a symbol or `}'")
    if text == "extern" and scanner.peek() == '"':
        language = scanner.symbol("a language")
        if language.upper() not in ("C", "C++"):
            raise place.error(f'the language "{language}" is not supported; "C" and "C++" are')
        if depth == MAX_NESTING:
            raise place.error(f"extern blocks are nested more than {MAX_NESTING} deep")
        scanner.expect("{")
        while not scanner.take("}"):
            _read_entry(scanner, patterns, language.upper() == "C++", depth + 1)
    else:
        patterns.append(VersionPattern(text, is_cxx, is_quoted))
    if scanner.peek() != "}":
        scanner.expect(";")
