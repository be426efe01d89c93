"""The symbols of one run, by name and in the order in which they are written."""

# Compiled by mypyc.

from typing import final

from binutils.asm.model import NAMELESS_LABEL, Section, Symbol
from binutils.elf.constants import STT_SECTION


@final
class SymbolTable:
    def __init__(self, keep_locals: bool) -> None:
        self.keep_locals = keep_locals
        self.by_name: dict[str, Symbol] = {}
        self.listed: list[Symbol] = []  # The candidates for the written table, by `rank`.
        self.equates: list[Symbol] = []
        self.files: list[Symbol] = []
        # How often each numeric label, as "1", or dollar label, as "1$", has been defined.
        self.instances: dict[str, int] = {}
        self.open_dollars: set[str] = set()  # Defined since the last ordinary label.
        self.formulas: dict[str, str] = {}  # The text of each `.eqv`.
        self.weak_references: list[Symbol] = []  # The aliases that `.weakref` made.
        self.versions: list[tuple[Symbol, str, str, int]] = []  # `.symver`'s operands, and place.

    def get(self, name: str, place: int) -> Symbol:
        """The symbol of that name, made undefined if it is new."""
        symbol = self.by_name.get(name)
        if symbol is None:
            symbol = self.by_name[name] = Symbol(name, _is_temporary(name))
            symbol.place = place
            if self.keep_locals or not symbol.is_temporary:
                self.enlist(symbol)
        return symbol

    def undefined(self) -> list[Symbol]:
        return [symbol for symbol in self.by_name.values() if not symbol.is_defined]

    def enlist(self, symbol: Symbol) -> None:
        """Fix the symbol's turn in the table, if it has none yet.

        An ordinary symbol gets it when first mentioned. As in GNU's objects, a temporary one gets
        it only when something is said about it, at the latest when a relocation names it.
        """
        if not symbol.rank:
            self.listed.append(symbol)
            symbol.rank = len(self.listed)

    def add_section(self, section: Section) -> None:
        """A section's name stands for its start, unless the name has another meaning."""
        symbol = self.by_name.setdefault(section.name, section.symbol)
        if not (symbol.is_defined or symbol.binding or symbol.common_alignment):
            symbol.type, symbol.fragment = section.symbol.type, section.symbol.fragment
            section.symbol = symbol
        if symbol is section.symbol:
            self.enlist(symbol)

    def withdraw(self, count: int) -> list[Symbol]:
        """Take back the turns of all but the first `count`, so that they can get later ones."""
        withdrawn = self.listed[count:]
        del self.listed[count:]
        for symbol in withdrawn:
            symbol.rank = 0
        return withdrawn

    def supersede(self, old: Symbol) -> Symbol:
        """An undefined symbol that takes over the name, the turn and the attributes of `old`."""
        new = self.by_name[old.name] = Symbol(old.name, old.is_temporary)
        new.binding, new.type, new.other, new.size = old.binding, old.type, old.other, old.size
        new.is_declared_local = old.is_declared_local
        new.is_reassigned = old.is_dropped = True
        old.binding = 0
        self.enlist(old)
        new.rank = old.rank
        self.listed[new.rank - 1] = new
        return new

    def numbered(self, label: str, ahead: int, place: int) -> Symbol:
        """The last definition of a label like "1" or "1$", or with `ahead` 1 the next."""
        instance = self.instances.get(label, 0) + ahead
        mark = "\x01" if label.endswith("$") else "\x02"
        return self.get(f".L{label.rstrip('$')}{mark}{instance}", place)


def _is_temporary(name: str) -> bool:
    return name.startswith(".L") or name.startswith("..") or name.startswith("_.L_")  # noqa: PIE810


def spelling(symbol: Symbol) -> str:
    """What to call the symbol in a message."""
    name = symbol.name
    if "\x02" in name:
        return name[2 : name.index("\x02")] + ("b" if symbol.is_defined else "f")
    if "\x01" in name:
        return name[2 : name.index("\x01")] + "$"
    return "." if name == NAMELESS_LABEL else name


def may_be_discarded(symbol: Symbol, user: Section) -> bool:
    """Whether the linker may keep `user` but drop the named label's section, as a duplicate."""
    section = symbol.section
    if section is None or section is user or symbol.is_temporary:
        return False
    return section.is_comdat or section.name.startswith(".gnu.linkonce")


def inherit(alias: Symbol, original: Symbol) -> None:
    """An alias has the type and the size of what it stands for, unless it has its own."""
    if original.type != STT_SECTION:
        alias.type = alias.type or original.type
        alias.size = alias.size or original.size
