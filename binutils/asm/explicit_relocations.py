"""Places the relocations that `.reloc` asked for among those of the fixups."""

from collections import deque

from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Relocation, Section


def add_explicit_relocations(asm: Assembler) -> None:
    by_section: dict[Section, deque[Relocation]] = {}
    for where, type, value, place in asm.explicit_relocations:
        asm.place = place
        try:
            section, offset = _position(asm, where)
            by_section.setdefault(section, deque()).append(_relocation(asm, offset, type, value))
        except SourceError as error:
            asm.recover(error)
    for section, explicit in by_section.items():
        merged = []
        for relocation in section.relocations:
            while explicit and explicit[0].offset < relocation.offset:
                merged.append(explicit.popleft())
            merged.append(relocation)
        section.relocations = [*merged, *explicit]


def _position(asm: Assembler, where: Expr) -> tuple[Section, int]:
    if asm.is_flat:
        raise SourceError("bytes for an address cannot have relocations")
    where = asm.resolve(where)
    section = where.symbol.section if where.symbol and not where.minus else None
    if where.symbol is None or section is None:
        raise SourceError("the place of a relocation must be a label or an offset")
    offset = where.symbol.address + where.number
    if not 0 <= offset <= len(section.contents):
        raise SourceError(f"offset {offset} is outside the contents of {section.name}")
    return section, offset


def _relocation(asm: Assembler, offset: int, type: int, value: Expr) -> Relocation:
    value = asm.resolve(value)
    symbol, addend = value.symbol, value.number
    if value.minus:
        raise SourceError(f"a relocation cannot subtract a symbol: {asm.explain(value)}")
    if symbol:
        is_hidden = symbol.is_dropped or (symbol.is_temporary and symbol.is_local)
        if symbol.section and is_hidden:
            symbol, addend = symbol.section.symbol, addend + symbol.address
        symbol.is_relocated = True
        asm.symbols.enlist(symbol)
    return Relocation(offset, type, symbol, addend)
