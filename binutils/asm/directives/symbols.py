"""Giving symbols their values and attributes."""

from collections.abc import Callable
from functools import partial

from binutils.asm.actions import Directive
from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Symbol
from binutils.asm.parser import Parser
from binutils.elf import constants as c
from binutils.suggestions import suggestion

_TYPES = {
    **dict.fromkeys(("function", "STT_FUNC", "2"), c.STT_FUNC),
    **dict.fromkeys(("object", "STT_OBJECT", "1", "gnu_unique_object"), c.STT_OBJECT),
    **dict.fromkeys(("tls_object", "STT_TLS", "6"), c.STT_TLS),
    **dict.fromkeys(("notype", "STT_NOTYPE", "0"), c.STT_NOTYPE),
    **dict.fromkeys(("common", "STT_COMMON", "5"), c.STT_COMMON),
    **dict.fromkeys(("gnu_indirect_function", "STT_GNU_IFUNC", "10"), c.STT_GNU_IFUNC),
}
_LARGEST_COMMON_ALIGNMENT = 16


def _named(asm: Assembler, parser: Parser) -> Symbol:
    symbol = asm.symbol(parser.name())
    asm.symbols.enlist(symbol)
    return symbol


def _each(change: Callable[[Assembler, Symbol], None], asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    change(asm, _named(asm, parser))
    while parser.accept(",") and not parser.at_end():
        change(asm, _named(asm, parser))
    parser.finish()


def _bind(binding: int, asm: Assembler, symbol: Symbol) -> None:
    """Weak outranks the other bindings, whichever comes first."""
    if symbol.type == c.STT_SECTION:
        symbol = asm.definable(symbol.name)
    stays_unique = symbol.binding == c.STB_GNU_UNIQUE and binding == c.STB_GLOBAL
    if symbol.common_alignment:
        if binding == c.STB_WEAK:
            raise SourceError(f"'{symbol.name}' cannot be both weak and common")
    elif symbol.binding != c.STB_WEAK and not stays_unique:
        symbol.binding, symbol.is_declared_local = binding, binding == c.STB_LOCAL


def _set_visibility(visibility: int, asm: Assembler, symbol: Symbol) -> None:
    symbol.other = symbol.other & ~3 | visibility


def _type(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    symbol = _named(asm, parser)
    parser.accept(",")
    word = parser.rest().lstrip("@%").strip('" \t')
    if word not in _TYPES:
        raise SourceError(f"unknown symbol type '{word}'{suggestion(word, _TYPES)}")
    type = _TYPES[word]
    if symbol.type == c.STT_SECTION:
        symbol = asm.definable(symbol.name)
    if type == c.STT_COMMON:
        type = c.STT_OBJECT
        if not symbol.is_defined and not symbol.common_alignment:
            _make_common(symbol, 0, 1)
    if (symbol.type, type) in ((c.STT_GNU_IFUNC, c.STT_FUNC), (c.STT_TLS, c.STT_OBJECT)):
        type = symbol.type
    elif type and symbol.type not in (0, type) and type not in (c.STT_GNU_IFUNC, c.STT_TLS):
        asm.warn(f"'{symbol.name}' had another type")
    symbol.type = type
    if word == "gnu_unique_object":
        symbol.binding = c.STB_GNU_UNIQUE


def _size(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    name = parser.name()
    parser.expect(",")
    size = asm.parse(parser.rest())
    symbol = asm.symbol(name)
    asm.symbols.enlist(symbol)
    symbol.size, symbol.size_place = size, asm.place


def _assignment(asm: Assembler, operands: str) -> tuple[str, str]:
    parser = asm.parser(operands)
    name = parser.name()
    parser.expect(",")
    return name, parser.rest()


def _set(is_reassignable: bool, asm: Assembler, operands: str) -> None:
    name, text = _assignment(asm, operands)
    if name == ".":
        from binutils.asm.directives.space import move_to

        move_to(asm, asm.parse(text))
        return
    if name not in asm.symbols.by_name:
        # It takes its turn in the table before the symbols of its value.
        asm.symbols.enlist(asm.symbol(name))
    elif not is_reassignable and asm.symbol(name).is_defined:
        raise SourceError(f"'{name}' is already defined")
    asm.assign(name, asm.parse(text), is_reassignable)


def _eqv(asm: Assembler, operands: str) -> None:
    _set(False, asm, operands)
    name, text = _assignment(asm, operands)
    asm.symbols.formulas[name] = text
    asm.forget()


def _make_common(symbol: Symbol, size: int, alignment: int) -> None:
    symbol.common_alignment, symbol.size = alignment, Expr(size)
    symbol.binding, symbol.type = c.STB_GLOBAL, symbol.type or c.STT_OBJECT


def _block(asm: Assembler, operands: str) -> tuple[Symbol, int, int]:
    """`name, size[, alignment]`; the alignment is 0 if none is given."""
    parser = asm.parser(operands)
    symbol = _named(asm, parser)
    parser.accept(",")
    size = parser.constant()
    alignment = parser.constant() if parser.accept(",") else 0
    parser.finish()
    for what, number in ("size", size), ("alignment", alignment):
        if number < 0 or number >> asm.target.bits:
            raise SourceError(f"{number} cannot be the {what} of '{symbol.name}'")
    return symbol, size, alignment


def reserve(asm: Assembler, symbol: Symbol, size: int, alignment: int, home: str = ".bss") -> None:
    """Define `symbol` as so many bytes of the section `home`, after all that is put there."""
    if alignment & (alignment - 1):
        raise SourceError(f"the alignment must be a power of 2, not {alignment}")
    symbol = asm.definable(symbol.name)
    position = asm.section, asm.subsection
    asm.switch(asm.sections_by_key[home], 1)
    asm.align(alignment)
    symbol.fragment, symbol.offset = asm.fragment, asm.offset
    symbol.type, symbol.size = symbol.type or c.STT_OBJECT, Expr(size)
    asm.fill(b"\0", size)
    asm.switch(*position)


def common(asm: Assembler, operands: str, home: str = ".bss") -> Symbol:
    """`.comm`. A symbol that was declared local gets room in the section `home` instead."""
    symbol, size, alignment = _block(asm, operands)
    if symbol.is_declared_local:
        reserve(asm, symbol, size, alignment, home)
    elif symbol.binding == c.STB_WEAK:
        raise SourceError(f"'{symbol.name}' cannot be both weak and common")
    elif not symbol.common_alignment:
        natural = min(1 << max(size - 1, 0).bit_length(), _LARGEST_COMMON_ALIGNMENT)
        _make_common(asm.definable(symbol.name), size, alignment or natural)
    else:
        earlier = symbol.size.number if symbol.size else 0
        if earlier and earlier != size:
            asm.warn(f"'{symbol.name}' keeps its earlier size of {earlier}")
        _make_common(symbol, earlier or size, alignment or symbol.common_alignment)
    return symbol


def _comm(asm: Assembler, operands: str) -> None:
    common(asm, operands)


def _tls_common(asm: Assembler, operands: str) -> None:
    common(asm, operands).type = c.STT_TLS


def _lcomm(asm: Assembler, operands: str) -> None:
    symbol, size, alignment = _block(asm, operands)
    reserve(asm, symbol, size, alignment or min(1 << max(size.bit_length() - 1, 0), 8))


def _weakref(asm: Assembler, operands: str) -> None:
    name, text = _assignment(asm, operands)
    asm.symbol(name)
    parser = asm.parser(text)
    original = _named(asm, parser)
    parser.finish()
    alias = asm.definable(name)
    alias.definition = Expr(0, original)
    asm.symbols.weak_references.append(alias)


def _symver(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    symbol = _named(asm, parser)
    parser.expect(",")
    name, _, treatment = (part.strip(' \t"') for part in parser.rest().partition(","))
    if not 1 <= name.count("@") <= 3:
        raise SourceError(f"expected a name like 'name@VERSION', not '{name}'")
    if treatment not in ("", "local", "hidden", "remove"):
        raise SourceError(f"expected 'local', 'hidden' or 'remove', not '{treatment}'")
    asm.symbols.versions.append((symbol, name, treatment, asm.place))


def _file(asm: Assembler, operands: str) -> None:
    if not operands.startswith('"'):
        asm.reader.directives.debug()[".file"](asm, operands)
        return
    parser = asm.parser(operands)
    symbol = Symbol(parser.string().partition("\0")[0], False)
    parser.finish()
    symbol.type, symbol.definition = c.STT_FILE, Expr(0)
    asm.symbols.files.append(symbol)
    asm.symbols.enlist(symbol)


DIRECTIVES: dict[str, Directive] = {
    **dict.fromkeys((".globl", ".global", ".xdef"), partial(_each, partial(_bind, c.STB_GLOBAL))),
    ".local": partial(_each, partial(_bind, c.STB_LOCAL)),
    ".weak": partial(_each, partial(_bind, c.STB_WEAK)),
    ".hidden": partial(_each, partial(_set_visibility, c.STV_HIDDEN)),
    ".internal": partial(_each, partial(_set_visibility, c.STV_INTERNAL)),
    ".protected": partial(_each, partial(_set_visibility, c.STV_PROTECTED)),
    ".type": _type,
    ".size": _size,
    **dict.fromkeys((".set", ".equ"), partial(_set, True)),
    ".equiv": partial(_set, False),
    ".eqv": _eqv,
    **dict.fromkeys((".comm", ".common"), _comm),
    ".tls_common": _tls_common,
    ".lcomm": _lcomm,
    ".weakref": _weakref,
    ".symver": _symver,
    ".file": _file,
}
