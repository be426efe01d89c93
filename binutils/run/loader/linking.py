"""Symbol lookup and dynamic relocations."""

from collections.abc import Callable
from typing import Final

from binutils.arch.relocation_names import relocation_names
from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.relocations import Relocation, read_relocations, read_relr
from binutils.elf.symbols import Symbol, attach_versions, read_symbols
from binutils.elf.versions import Versions
from binutils.run.loader.modules import Module
from binutils.run.memory import EXECUTE, READ, WRITE, Memory
from binutils.run.settings import LoadError

_DF_SYMBOLIC: Final = 2
_RISCV_TLS_BIAS: Final = 0x800

# By the end of a type's name. They take the symbol's address or, for thread-local storage, its
# offset in its block; the addend; the place; and the block's distance from the thread pointer.
_Formula = Callable[[int, int, int, int], int]
_FORMULAS: Final[dict[str, _Formula]] = {
    name: formula
    for names, formula in (
        ("32 64 GLOB_DAT JUMP_SLOT DTPOFF64 TLS_DTPOFF32", lambda s, a, p, d: s + a),
        ("PC32", lambda s, a, p, d: s + a - p),
        ("DTPMOD64 TLS_DTPMOD32 TLS_DTPMOD64", lambda s, a, p, d: d),
        ("TLS_DTPREL32 TLS_DTPREL64", lambda s, a, p, d: s + a - _RISCV_TLS_BIAS),
        ("TPOFF64 TLS_TPOFF TLS_TPREL32 TLS_TPREL64", lambda s, a, p, d: s + a + d),
        ("TLS_TPOFF32", lambda s, a, p, d: a - s - d),
    )
    for name in names.split()
}


class Library(Module):
    """A module that we link ourselves, be it the program."""

    def __init__(self, elf: ElfFile) -> None:
        super().__init__(elf)
        self.needs: list[Library] = []
        self.tls_distance = 0
        self.relocations: list[Relocation] = []
        self.packed_places: list[int] = []
        self.exports: dict[str, list[Symbol]] = {}
        if elf.dynamic is None:
            return
        known = len(elf.warnings)
        table = elf.dynamic.symbol_table()
        symbols = read_symbols(table, [], []) if table else []
        if table:
            attach_versions(table, symbols, Versions(*elf.dynamic.version_tables()))
        for table in elf.dynamic.unlinked_relocation_tables():
            if table.type == c.SHT_RELR:
                self.packed_places = read_relr(table)
            else:
                self.relocations += read_relocations(table, elf.machine, symbols)
        if elf.warnings[known:]:
            raise FormatError(elf.path, elf.warnings[known])
        for symbol in symbols:
            # An undefined function with a value is the program's PLT entry, which is its address.
            if symbol.binding != c.STB_LOCAL and (symbol.is_defined or symbol.value):
                self.exports.setdefault(symbol.name, []).append(symbol)

    def tag(self, tag: int) -> int:
        return (self.elf.dynamic.get(tag) if self.elf.dynamic else 0) or 0

    def address_of(self, symbol: Symbol) -> int:
        if symbol.type == c.STT_GNU_IFUNC:
            raise LoadError(
                f"{self.path}: {symbol.name} is an indirect function, which needs glibc"
            )
        is_plain = symbol.shndx == c.SHN_ABS or symbol.type == c.STT_TLS
        return symbol.value + (0 if is_plain else self.bias)


def search_order(root: Library) -> list[Library]:
    order = [root]
    for library in order:
        order += [need for need in dict.fromkeys(library.needs) if need not in order]
    return order


def look_up(
    scope: list[Library], name: str, version: str = "", must_define: bool = False
) -> tuple[Library, Symbol] | None:
    for library in scope:
        for symbol in library.exports.get(name, ()):
            fits = (
                symbol.version == version
                if version and symbol.version
                else not symbol.version_hidden
            )
            if fits and (symbol.is_defined or not must_define):
                return library, symbol
    return None


def relocate(library: Library, scope: list[Library], memory: Memory) -> None:
    machine = memory.machine
    names = relocation_names(machine.elf_machine, machine.bits)
    if library.tag(c.DT_FLAGS) & _DF_SYMBOLIC:
        scope = [library, *scope]
    for offset in library.packed_places:
        place = _place(library, memory, offset, machine.word)
        memory.fill(place, memory.pack([memory.read_words(place, 1)[0] + library.bias]))
    # The PLT's relocations may be counted among the others as well.
    for relocation in {(r.offset, r.type): r for r in library.relocations if r.type}.values():
        name = names.get(relocation.type, f"type {relocation.type}")
        kind = name.removeprefix("R_X86_64_").removeprefix("R_386_").removeprefix("R_RISCV_")
        if kind == "COPY":
            _copy(library, relocation, scope, memory)
        elif kind == "RELATIVE" or kind in _FORMULAS:
            _apply(library, relocation, kind, scope, memory)
        else:
            raise LoadError(f"{library.path}: the dynamic relocation {name} is not supported")


def _apply(
    library: Library, relocation: Relocation, kind: str, scope: list[Library], memory: Memory
) -> None:
    size = 4 if kind.endswith("32") else memory.machine.word
    place = _place(library, memory, relocation.offset, size)
    addend = relocation.addend
    if addend is None:
        is_slot = kind in ("GLOB_DAT", "JUMP_SLOT")
        addend = 0 if is_slot else memory.read_words(place, 1, size)[0]
    if kind == "RELATIVE":
        value = library.bias + addend
    else:
        found = _bind(library, relocation.symbol, scope, kind == "JUMP_SLOT")
        owner, address = (found[0], found[0].address_of(found[1])) if found else (library, 0)
        value = _FORMULAS[kind](address, addend, place, owner.tls_distance)
    memory.fill(place, memory.pack([value], size))


def _copy(library: Library, relocation: Relocation, scope: list[Library], memory: Memory) -> None:
    wanted = relocation.symbol
    others = [other for other in scope if other is not library]
    if wanted and (found := _bind(library, wanted, others, True)):
        size = min(wanted.size, found[1].size)
        source = _place(found[0], memory, found[1].value, size)
        memory.fill(_place(library, memory, relocation.offset, size), memory.read(source, size))


def _bind(
    library: Library, symbol: Symbol | None, scope: list[Library], must_define: bool
) -> tuple[Library, Symbol] | None:
    if symbol is None:
        return None
    if symbol.is_defined and (symbol.binding == c.STB_LOCAL or symbol.visibility != c.STV_DEFAULT):
        return library, symbol
    found = look_up(scope, symbol.name, symbol.version, must_define)
    if found is None and symbol.binding != c.STB_WEAK:
        version = f", version {symbol.version}" if symbol.version else ""
        raise LoadError(f"{library.path}: undefined symbol {symbol.name}{version}")
    return found


def _place(library: Library, memory: Memory, offset: int, size: int) -> int:
    place = library.bias + offset
    is_inside = library.start <= place <= library.end - size
    if not is_inside or not memory.allows(place, size, READ | WRITE | EXECUTE):
        raise FormatError(library.path, f"a relocation refers to {offset:#x}, in no segment")
    return place
