"""Which symbols a copy has, and their names and bindings."""

from itertools import compress

from binutils.elf import constants as c
from binutils.rewrite.model import Draft, Name
from binutils.rewrite.options import AddedSymbol, CopyOptions

_TYPES = {
    "function": c.STT_FUNC,
    "object": c.STT_OBJECT,
    "file": c.STT_FILE,
    "indirect-function": c.STT_GNU_IFUNC,
}
_BINDINGS = {"local": c.STB_LOCAL, "weak": c.STB_WEAK, "unique-object": c.STB_GNU_UNIQUE}
_WITHOUT_EFFECT = ("global", "export", "debug", "constructor", "warning", "indirect", "synthetic")
FLAG_WORDS = (*_TYPES, *_BINDINGS, *_WITHOUT_EFFECT)

_LABEL_PREFIXES = (".L", "..", "_.L_")
# A linker needs these to tell code from data, and one instruction set from another.
_MAPPING_SYMBOLS = {c.EM_ARM: ("$a", "$t", "$d"), c.EM_AARCH64: ("$x", "$d")}
# In a linked file, GNU gives these no section symbols, and the others one for every section.
_SPARING_MACHINES = (c.EM_386, c.EM_X86_64, c.EM_IAMCU)


def may_keep_symbols(options: CopyOptions) -> bool:
    """Other than those that relocations and groups need."""
    spares_some = options.kept_symbols or options.keep_file_symbols or options.keep_section_symbols
    return options.strip != "all" or bool(spares_some)


def change_symbols(draft: Draft, options: CopyOptions) -> None:
    for symbol in draft.symbols:
        if symbol.type != c.STT_SECTION:
            name = options.renamed_symbols.get(symbol.name, symbol.name)
            symbol.name = options.symbol_prefix + name
    if options.strip == "all":
        _drop_relocations(draft, options)
    needed = _needed(draft)
    draft.symbols = [s for s in draft.symbols if _is_kept(draft, s, s in needed, options)]
    if lost := needed.difference(draft.symbols):
        label = min(symbol.label for symbol in lost)
        raise draft.error(f"a relocation needs the symbol '{label}', whose section is removed")
    for symbol in draft.symbols:
        if symbol.type not in (c.STT_SECTION, c.STT_FILE):
            _rebind(symbol, options)
    for added in options.added_symbols:
        _add(draft, added)
    if draft.symbols and draft.file_type != c.ET_REL and draft.machine not in _SPARING_MACHINES:
        named = {symbol.piece for symbol in draft.symbols if symbol.type == c.STT_SECTION}
        nameless = [piece for piece in draft.kept if piece not in named]
        draft.symbols += [Name("", 0, c.STT_SECTION, c.STB_LOCAL, piece) for piece in nameless]


def _drop_relocations(draft: Draft, options: CopyOptions) -> None:
    """Only those against the symbols of -K stay."""
    for piece in draft.pieces:
        for table in piece.tables if options.kept_symbols else ():
            stays = [s is not None and s.label in options.kept_symbols for s in table.symbols]
            table.symbols = list(compress(table.symbols, stays))
            for column in table.offsets, table.types, table.addends:
                column[:] = compress(column, stays)
        piece.tables = piece.tables if options.kept_symbols else []


def _needed(draft: Draft) -> set[Name]:
    needed: set[Name | None] = set()
    for piece in draft.kept:
        needed.add(piece.signature)
        for table in piece.tables:
            needed.update(table.symbols)
    return {symbol for symbol in needed if symbol}


def _is_kept(draft: Draft, symbol: Name, is_needed: bool, options: CopyOptions) -> bool:
    if symbol.piece and symbol.piece.is_removed:
        return False
    name = symbol.label
    if name in options.kept_symbols or (options.keep_file_symbols and symbol.type == c.STT_FILE):
        return True
    if name in options.stripped_symbols:
        if is_needed:
            raise draft.error(f"cannot strip symbol '{name}': a relocation names it")
        return False
    if is_needed or (options.keep_section_symbols and symbol.type == c.STT_SECTION):
        return True
    # To -j, a symbol outside all sections is in one that has the name that objdump shows.
    place = "*UND*" if symbol.is_undefined else "*COM*" if symbol.is_common else "*ABS*"
    if not symbol.piece and options.only_sections and place not in options.only_sections:
        return False
    is_spare = draft.file_type != c.ET_REL and draft.machine in _SPARING_MACHINES
    if options.strip == "all" or (is_spare and symbol.type == c.STT_SECTION):
        return False
    is_useful = draft.file_type == c.ET_REL and _serves_linker(draft, symbol)
    if options.strip == "unneeded" or name in options.unneeded_symbols:
        return is_useful
    if is_useful or symbol.binding != c.STB_LOCAL or symbol.is_undefined:
        return True
    if symbol.type in (c.STT_FILE, c.STT_SECTION):
        return options.strip != "debug"
    if options.discard == "labels":
        return not name.startswith(_LABEL_PREFIXES + ("$",) * (draft.machine == c.EM_MIPS))
    return not options.discard


def _serves_linker(draft: Draft, symbol: Name) -> bool:
    if symbol.binding == c.STB_LOCAL:
        return symbol.name.partition(".")[0] in _MAPPING_SYMBOLS.get(draft.machine, ())
    return symbol.binding == c.STB_WEAK or not symbol.is_undefined


def _rebind(symbol: Name, options: CopyOptions) -> None:
    name = symbol.name
    if symbol.binding == c.STB_LOCAL:
        if name in options.globalized:
            symbol.binding = c.STB_GLOBAL
        return
    if symbol.is_common:
        return
    if options.weaken_all or name in options.weakened:
        symbol.binding = c.STB_WEAK
    is_hidden = options.localize_hidden and symbol.other & 3 in (c.STV_HIDDEN, c.STV_INTERNAL)
    is_left_out = options.only_globals and name not in options.only_globals
    is_wanted = is_hidden or is_left_out or name in options.localized
    if is_wanted and not symbol.is_undefined and symbol.binding != c.STB_GNU_UNIQUE:
        symbol.binding = c.STB_LOCAL


def _add(draft: Draft, added: AddedSymbol) -> None:
    piece = draft.find(added.section) if added.section else None
    if added.section and piece is None:
        raise draft.error(f"cannot add symbol '{added.name}': there is no section {added.section}")
    kind = next((_TYPES[word] for word in _TYPES if word in added.flags), c.STT_NOTYPE)
    binding = next((_BINDINGS[word] for word in _BINDINGS if word in added.flags), c.STB_GLOBAL)
    place = len(draft.symbols)
    if added.before is not None:
        names = [symbol.name for symbol in draft.symbols]
        if added.before not in names:
            raise draft.error(f"cannot add symbol '{added.name}': there is no '{added.before}'")
        place = names.index(added.before)
    draft.symbols.insert(place, Name(added.name, added.value, kind, binding, piece))
