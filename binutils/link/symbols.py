"""The table of global symbols, and the rules that say which definition of a name wins."""

# Compiled by mypyc.

from typing import final

from binutils.elf import constants as c
from binutils.elf.symbols import Symbol as ElfSymbol
from binutils.link.model import (
    COMMON,
    DEFINED,
    IMPORTED,
    UNDEFINED,
    InputFile,
    InputSection,
    Symbol,
)
from binutils.link.options import LinkOptions
from binutils.link.report import Report, place, shown_name


@final
class SymbolTable:
    """A default version, name@@version, goes by the plain name; any other by name@version."""

    def __init__(self, internal: InputFile, options: LinkOptions, report: Report) -> None:
        self.by_name: dict[str, Symbol] = {}
        # Each symbol as it first got a strong reference: the archives' work list.
        self.wanted: list[Symbol] = []
        self.requested: list[Symbol] = []  # By options and scripts: the garbage collector's roots.
        self.versioned: list[Symbol] = []  # Those that go by name@version.
        self._internal = internal
        self._options = options
        self._report = report
        self._renamed = {name: f"__wrap_{name}" for name in options.wrapped}
        self._renamed.update({f"__real_{name}": name for name in options.wrapped})

    def get(self, name: str) -> Symbol | None:
        return self.by_name.get(name)

    def all(self) -> list[Symbol]:
        """In the order of first mention."""
        return list(self.by_name.values())

    def intern(self, name: str, file: InputFile) -> Symbol:
        symbol = self.by_name.get(name)
        if symbol is None:
            symbol = self.by_name[name] = Symbol(name, file)
            if "@" in name:
                symbol.name, _, symbol.version = name.partition("@")
                symbol.is_version_hidden = True
                self.versioned.append(symbol)
        return symbol

    def want(self, name: str) -> Symbol:
        """A strong reference from an option or a script, which archives will try to meet."""
        symbol = self.intern(name, self._internal)
        self._refer(symbol, self._internal, c.STB_GLOBAL)
        self.requested.append(symbol)
        return symbol

    def define(self, symbol: Symbol, section: InputSection | None, value: int) -> None:
        """Give it a definition of the linker's own, in the place of any other."""
        if symbol.kind == IMPORTED:
            symbol.version, symbol.original, symbol.size = "", None, 0
            symbol.type = c.STT_NOTYPE
        symbol.kind, symbol.binding, symbol.is_used = DEFINED, c.STB_GLOBAL, True
        symbol.file, symbol.section, symbol.value = self._internal, section, value

    def add(self, entry: ElfSymbol, file: InputFile, section: InputSection | None) -> Symbol:
        """Take in a global symbol of an object."""
        name, version = entry.name, ""
        if "@@" in name:
            name, _, version = name.partition("@@")
        if entry.shndx == c.SHN_UNDEF and self._renamed:
            name = self._renamed.get(name, name)
        symbol = self.intern(name, file)
        symbol.other |= entry.other & ~3  # A reference too may mark a calling convention.
        visibility = entry.other & 3
        if visibility and not 0 < symbol.visibility < visibility:
            symbol.visibility = visibility
        if symbol.type != entry.type and symbol.type and entry.type:
            self._check_types(symbol, entry, file)
        if entry.shndx == c.SHN_UNDEF or (section is not None and not section.is_live):
            self._refer(symbol, file, entry.binding)
            if symbol.kind == UNDEFINED and entry.type:
                symbol.type = entry.type
        elif section is None and entry.shndx != c.SHN_ABS:
            self._add_common(symbol, entry, file)
        elif self._wins(symbol, entry, file, section):
            _take(symbol, entry, file, DEFINED)
            symbol.section = section
            if not symbol.is_version_hidden:
                symbol.version = version
        elif version and symbol.section is section and symbol.value == entry.value:
            symbol.version = version  # `.symver f, f@@V` leaves both names in the object.
        symbol.is_used = True
        return symbol

    def add_import(self, name: str, entry: ElfSymbol, library: InputFile) -> None:
        """Take in a definition from a shared library. The first one wins, weak or not."""
        symbol = self.intern(name, library)
        symbol.is_seen_in_library = True
        if symbol.kind == UNDEFINED and not symbol.visibility:
            if symbol.type != entry.type and symbol.type and entry.type:
                self._check_types(symbol, entry, library)
            symbol.kind, symbol.file, symbol.original = IMPORTED, library, entry
            symbol.type = c.STT_FUNC if entry.type == c.STT_GNU_IFUNC else entry.type
            symbol.size, symbol.version = entry.size, entry.version
            symbol.other |= entry.other & ~3

    def add_library_reference(self, entry: ElfSymbol, library: InputFile) -> None:
        symbol = self.intern(entry.name, library)
        symbol.is_seen_in_library = True
        # One that asks for a version names the library that is to meet it.
        if entry.binding != c.STB_WEAK and symbol.wanted_by is None and not entry.version:
            symbol.wanted_by = library
            self.wanted.append(symbol)

    def _refer(self, symbol: Symbol, file: InputFile, binding: int) -> None:
        symbol.is_used = True
        if symbol.kind == IMPORTED and symbol.visibility:
            # Only the output itself can define a symbol that is not of default visibility.
            symbol.kind, symbol.file, symbol.original, symbol.version = UNDEFINED, file, None, ""
        if binding != c.STB_WEAK:
            if symbol.kind <= IMPORTED:
                symbol.binding = c.STB_GLOBAL
            if symbol.wanted_by is None:
                symbol.wanted_by = file
                self.wanted.append(symbol)

    def _wins(
        self, symbol: Symbol, entry: ElfSymbol, file: InputFile, section: InputSection | None
    ) -> bool:
        if symbol.kind <= IMPORTED:
            return True
        if entry.binding == c.STB_WEAK:
            return False
        if symbol.kind == COMMON:
            self._warn_of_common(symbol, file, "a definition")
            return True
        if symbol.binding == c.STB_WEAK:
            return True
        is_same = symbol.section is section and symbol.value == entry.value
        if not is_same and not self._options.allow_duplicates:
            self._report.error(
                f"multiple definition of `{shown_name(symbol)}'",
                f"first defined in {_origin(symbol.file, symbol.section, symbol.value)}",
                f"defined again in {_origin(file, section, entry.value)}",
                *_advice_on_duplicate(symbol),
            )
        return False

    def _add_common(self, symbol: Symbol, entry: ElfSymbol, file: InputFile) -> None:
        if symbol.kind == COMMON:
            self._warn_of_common(symbol, file, "another common symbol")
            symbol.value = max(symbol.value, entry.value)
            if entry.size > symbol.size:
                symbol.size, symbol.file = entry.size, file
        elif symbol.kind != DEFINED or symbol.binding == c.STB_WEAK:
            _take(symbol, entry, file, COMMON)
            symbol.section, symbol.version = None, ""
            self._refer(symbol, file, entry.binding)  # An archive may yet initialise it.
        else:
            self._warn_of_common(symbol, file, "a common symbol")

    def _warn_of_common(self, symbol: Symbol, file: InputFile, what: str) -> None:
        if self._options.warn_common:
            name = shown_name(symbol)
            self._report.warn(f"{file.label}: `{name}' of {symbol.file.label} meets {what} here")

    def _check_types(self, symbol: Symbol, entry: ElfSymbol, file: InputFile) -> None:
        is_unused_import = symbol.kind == IMPORTED and entry.is_defined and not symbol.is_used
        if c.STT_TLS in (symbol.type, entry.type) and not is_unused_import:
            local, other = (symbol.file, file) if symbol.type == c.STT_TLS else (file, symbol.file)
            self._report.error(
                f"`{shown_name(symbol)}' is thread-local in {local.label} but not in {other.label}"
            )


def _take(symbol: Symbol, entry: ElfSymbol, file: InputFile, kind: int) -> None:
    symbol.kind, symbol.file, symbol.original = kind, file, None
    symbol.value, symbol.size = entry.value, entry.size
    symbol.type, symbol.binding = entry.type, entry.binding


def _advice_on_duplicate(symbol: Symbol) -> list[str]:
    start_files = ("crt0.o", "crt1.o", "/start.o", "\\start.o")
    if symbol.name == "_start" and symbol.file.label.endswith(start_files):
        return ["if the first is the C library's, give the compiler -nostartfiles"]
    return []


def _origin(file: InputFile, section: InputSection | None, value: int) -> str:
    if section is None:
        return f"{file.label} as {value:#x}"
    return place(section, value).partition(" in ")[0]
