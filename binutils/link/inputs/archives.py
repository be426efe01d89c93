"""Searching an archive for the members that define what is still wanted."""

# Compiled by mypyc.

from collections.abc import Callable
from heapq import heappop, heappush
from typing import final

from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.elf.archive import Archive, IndexEntry, Member
from binutils.link.model import COMMON, UNDEFINED, Symbol
from binutils.link.symbols import SymbolTable


@final
class IndexedArchive:
    """An archive, however often the command line names it, with its index by name."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.entries: list[IndexEntry] = []
        self.taken: set[int] = set()  # Header offsets.
        self.first: dict[str, int] = {}  # The place in the index of a name's first definition.
        self.later: dict[str, list[int]] = {}

    def read_index(self) -> None:
        """An archive that is taken whole does without."""
        if self.entries:
            return
        self.entries = self.archive.index
        for position, entry in enumerate(self.entries):
            name = entry.name
            if "@@" in name:
                self._enter(name.replace("@@", "@"), position)
                name = name.partition("@@")[0]
            self._enter(name, position)

    def _enter(self, name: str, position: int) -> None:
        if self.first.setdefault(name, position) != position:
            self.later.setdefault(name, []).append(position)

    def member(self, position: int) -> Member:
        entry = self.entries[position]
        member = self.archive.member_at(entry.header_offset)
        if member is None:
            cause = f"its index gives no true member for `{entry.name}'; run pyranlib on it"
            raise FormatError(self.archive.path, cause)
        return member


@final
class ArchiveSearch:
    """One mention of an archive. Within a group, `run` is called until nothing more comes in.

    Members come in GNU ld's order, which decides the order of constructors: that of passes
    through the index, each taking what is wanted by the time it gets there. A queue gives the
    same order without the passes.
    """

    def __init__(
        self,
        indexed: IndexedArchive,
        symbols: SymbolTable,
        extract: Callable[[IndexedArchive, Member, Symbol], None],
    ) -> None:
        indexed.read_index()
        self._indexed = indexed
        self._symbols = symbols
        self._extract = extract
        self._queue: list[int] = []  # Each is pass * len(index) + position.
        self._asked: dict[int, Symbol] = {}
        self._seen = -1  # How much of the list of wanted symbols has been looked up.

    def run(self) -> None:
        indexed = self._indexed
        self._look_up_new(0)
        while self._queue:
            turn: int = heappop(self._queue)
            position = turn % len(indexed.entries)
            symbol, member = self._asked[position], indexed.member(position)
            if member.header_offset not in indexed.taken and self._helps(member, symbol):
                self._extract(indexed, member, symbol)
                self._look_up_new(turn)

    def _look_up_new(self, turn: int) -> None:
        wanted, first = self._symbols.wanted, self._indexed.first
        if self._seen < 0 and len(first) < len(wanted):
            # With many archives, going through all that was ever wanted would be quadratic.
            for name in first:
                known = self._symbols.get(name)
                if known is not None and known.wanted_by is not None:
                    self._ask(known, turn)
        else:
            for symbol in wanted[max(self._seen, 0) :]:
                self._ask(symbol, turn)
        self._seen = len(wanted)

    def _ask(self, symbol: Symbol, turn: int) -> None:
        if (symbol.kind != UNDEFINED and symbol.kind != COMMON) or symbol.is_assigned:
            return
        indexed, name = self._indexed, symbol.key
        first = indexed.first.get(name)
        if first is None:
            return
        count = len(indexed.entries)
        for position in [first, *indexed.later.get(name, [])]:
            self._asked[position] = symbol
            heappush(self._queue, turn + (position - turn) % count)

    def _helps(self, member: Member, symbol: Symbol) -> bool:
        if symbol.kind != COMMON:
            return symbol.kind == UNDEFINED
        # A common symbol gives way to initialised data, as Fortran's BLOCK DATA needs.
        for entry in self._indexed.archive.open(member).symbols:
            if entry.name == symbol.name and entry.binding == c.STB_GLOBAL:
                return entry.section is not None and entry.type != c.STT_FUNC
        return False
