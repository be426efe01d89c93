"""What becomes of symbols once the input has ended: aliases, versions and weak references."""

from binutils.asm.arithmetic import wrap
from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Symbol
from binutils.asm.symbols import inherit, spelling
from binutils.elf.constants import STB_GLOBAL, STB_LOCAL, STB_WEAK, STV_HIDDEN


def bind_undefined(asm: Assembler) -> None:
    """Make undefined symbols global, or in flat output ask the caller for their values."""
    resolver = asm.options.resolver
    for symbol in asm.symbols.undefined():
        if symbol.is_temporary and not symbol.name.isprintable():
            asm.place = symbol.place
            asm.error(f"'{spelling(symbol)}' refers ahead to a label, but none follows")
        elif resolver and (value := resolver(symbol.name)) is not None:
            symbol.definition = Expr(wrap(value))
    _bind_weak_references(asm)
    for symbol in asm.symbols.undefined():
        if not symbol.binding:
            symbol.binding = STB_GLOBAL
            symbol.is_dropped |= symbol.is_temporary and not symbol.is_referenced


def _bind_weak_references(asm: Assembler) -> None:
    """What only `.weakref` aliases mention is weak if they are used, and otherwise left out."""
    originals: dict[Symbol, bool] = {}
    for alias in asm.symbols.weak_references:
        alias.is_dropped = True
        original = _value(asm, alias, is_final=False)
        if original and (symbol := original.symbol) and not symbol.is_defined:
            originals[symbol] = originals.get(symbol, False) or alias.is_referenced
    for symbol, is_used in originals.items():
        if not (symbol.binding or symbol.is_referenced or symbol.common_alignment):
            symbol.binding, symbol.is_referenced = STB_WEAK, is_used


def settle_equates(asm: Assembler, is_final: bool) -> None:
    """Turn equates into labels and constants: before layout those that can be, after it all."""
    asm.evaluator.freeze(True)
    waiting = [symbol for symbol in asm.symbols.equates if symbol.definition]
    values = [_value(asm, symbol, is_final) for symbol in waiting]
    aliases = [(symbol, symbol.definition) for symbol in waiting]
    for symbol, value in zip(waiting, values, strict=True):
        if value is not None:
            _settle(asm, symbol, value, is_final)
    for (symbol, written), value in zip(aliases, values, strict=True):
        if value and written and written.symbol and not (written.minus or written.number):
            inherit(symbol, written.symbol)
            inherit(symbol, value.symbol or written.symbol)
    asm.evaluator.freeze(is_final)


def _value(asm: Assembler, symbol: Symbol, is_final: bool) -> Expr | None:
    try:
        return asm.evaluator.resolve(Expr(0, symbol), fold=False)
    except SourceError as error:
        if is_final:
            _refuse(asm, symbol, str(error))
        return None


def _refuse(asm: Assembler, symbol: Symbol, cause: str) -> None:
    asm.place = symbol.place
    asm.error(cause)
    symbol.definition = Expr(0)


def _settle(asm: Assembler, symbol: Symbol, value: Expr, is_final: bool) -> None:
    other = value.symbol
    if value.is_constant:
        symbol.definition = value
    elif other and other.fragment and not value.minus and not value.modifier:
        symbol.definition = None
        symbol.fragment, symbol.offset = other.fragment, other.offset + value.number
    elif is_final and value.minus and not symbol.is_dropped and not symbol.is_temporary:
        _refuse(asm, symbol, f"'{symbol.name}' has no value: {asm.explain(value)}")
    elif is_final and other and other.common_alignment and symbol.binding:
        _refuse(asm, symbol, f"'{symbol.name}' cannot stand for the common symbol '{other.name}'")


def apply_versions(asm: Assembler) -> None:
    """`.symver` renames an undefined symbol, and gives a defined one a second name."""
    copies: dict[Symbol, list[Symbol]] = {}
    renamed: set[Symbol] = set()
    for symbol, name, treatment, place in asm.symbols.versions:
        asm.place = place
        if symbol.common_alignment:
            asm.error(f"the common symbol '{symbol.name}' cannot have a version")
        elif symbol.is_defined and "@@@" not in name:
            copies.setdefault(symbol, []).insert(0, _versioned_copy(symbol, name))
            _treat_original(symbol, treatment)
        elif symbol in renamed:
            asm.error(f"'{symbol.name}' cannot have a second version")
        elif not symbol.is_defined and "@@" in name and "@@@" not in name:
            asm.error(f"'{symbol.name}' is not defined, so it cannot have the default version")
        else:
            renamed.add(symbol)
            symbol.name = name.replace("@@@", "@@" if symbol.is_defined else "@")
            symbol.is_dropped |= not symbol.is_defined and not symbol.is_referenced
    for symbol in sorted(copies, key=lambda symbol: symbol.rank):
        for copy in copies[symbol]:
            asm.symbols.enlist(copy)
            if copy.definition:
                asm.symbols.equates.append(copy)


def _versioned_copy(symbol: Symbol, name: str) -> Symbol:
    copy = Symbol(name, False)
    copy.fragment, copy.offset, copy.definition = symbol.fragment, symbol.offset, symbol.definition
    copy.binding, copy.other, copy.place = symbol.binding, symbol.other, symbol.place
    inherit(copy, symbol)
    return copy


def _treat_original(symbol: Symbol, treatment: str) -> None:
    if treatment == "local":
        symbol.binding = STB_LOCAL
    elif treatment == "hidden":
        symbol.other = symbol.other & ~3 | STV_HIDDEN
    elif treatment == "remove":
        symbol.binding, symbol.is_temporary = STB_LOCAL, True
