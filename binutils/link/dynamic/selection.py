"""Holding names against the patterns of version scripts and dynamic lists."""

from binutils.files import read_source
from binutils.link.report import demangled
from binutils.link.script.versions import VersionPattern, parse_dynamic_list
from binutils.link.state import Link

NO_MATCH = -1

_KINDS = {"data": (), "cpp-new": ("_Zn[aw]*", "_Zd[al]*"), "cpp-typeinfo": ("_ZT[IS]*",)}


class Selection:
    """Each pattern has a rank of 0 or more, and a name gets the highest of those that match."""

    def __init__(self, ranked: list[tuple[int, VersionPattern]]) -> None:
        self._plain: dict[str, int] = {}
        self._demangled: dict[str, int] = {}
        self._globs: list[tuple[int, VersionPattern]] = []
        self._has_cxx = any(pattern.is_cxx for _, pattern in ranked)
        for rank, pattern in sorted(ranked, key=lambda pair: -pair[0]):
            if pattern.is_exact:
                (self._demangled if pattern.is_cxx else self._plain).setdefault(pattern.text, rank)
            else:
                self._globs.append((rank, pattern))

    def includes(self, name: str) -> bool:
        return self.rank(name) != NO_MATCH

    def rank(self, name: str) -> int:
        cxx_name = demangled(name) if self._has_cxx else name
        best = max(self._plain.get(name, NO_MATCH), self._demangled.get(cxx_name, NO_MATCH))
        for rank, pattern in self._globs:
            if rank <= best:
                break
            if pattern.matches(cxx_name if pattern.is_cxx else name):
                return rank
        return best


def read_list(link: Link, path: str) -> str:
    link.paths_read.append(path)
    return read_source(path)


def listed_symbols(link: Link) -> Selection:
    """Those of --dynamic-list and --export-dynamic-symbol."""
    options = link.options
    globs = [glob for kind in options.dynamic_kinds for glob in _KINDS[kind]]
    patterns = [VersionPattern(text, False, False) for text in options.exported_patterns + globs]
    for path in options.dynamic_lists + options.exported_lists:
        patterns += parse_dynamic_list(read_list(link, path), path)
    return Selection([(0, pattern) for pattern in patterns])
