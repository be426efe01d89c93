"""From a draft to the bytes of an ELF file."""

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.table_writers import StringWriter, SymbolWriter
from binutils.elf.writer import ElfWriter, NewSection, Part
from binutils.rewrite.model import Draft, Piece, Relocations, symbol_field
from binutils.rewrite.segments import lay_out_segments, pin_segments

_SHT_LLVM_ADDRSIG = 0x6FFF4C03


def elf_parts(draft: Draft) -> list[Part]:
    writer = ElfWriter(draft.layout, draft.machine, draft.file_type, draft.flags)
    writer.entry, writer.os_abi, writer.abi_version = draft.entry, draft.os_abi, draft.abi_version
    pieces = draft.kept
    _place(draft, writer)
    tables = _number_sections(writer, pieces)
    former_numbers = [symbol.index for symbol in draft.symbols]
    symbols = _number_symbols(draft)
    is_renumbered = former_numbers != [symbol.index for symbol in draft.symbols]
    for piece in pieces:
        for section, table in tables.get(piece, ()):
            _fill_relocations(draft, section, table)
        if piece.type == c.SHT_GROUP:
            _fill_group(draft, piece, tables)
    symbols_index = len(writer.sections) if draft.symbols or tables else 0
    if symbols_index:
        writer.add_symbols(symbols)
    for piece in pieces:
        _link(piece, symbols_index, draft.layout.bits // 8)
        if piece.type == _SHT_LLVM_ADDRSIG and (is_renumbered or draft.machine == c.EM_MIPS):
            piece.link = 0  # This tells a linker that the numbers of symbols in it are stale.
        piece.address %= 1 << draft.layout.bits
    return writer.parts()


def _place(draft: Draft, writer: ElfWriter) -> None:
    if draft.pinned is not None:
        writer.segments = pin_segments(draft, draft.pinned)
        writer.segments_offset = draft.segments_offset
        image = NewSection("", c.SHT_PROGBITS, 0, draft.pinned)
        image.offset = 0
        writer.unlisted = [image]
    elif draft.segments:
        writer.segments = lay_out_segments(draft)
        pieces = [piece for _, inside in draft.segments for piece in inside]
        writer.unlisted = [p for p in pieces if not p.is_listed and not p.is_removed]


_Tables = dict[Piece, list[tuple[NewSection, Relocations]]]


def _number_sections(writer: ElfWriter, pieces: list[Piece]) -> _Tables:
    """Groups come first, and a section's relocations right after it."""
    tables: _Tables = {}
    for piece in pieces:
        writer.name_order.append(piece.name)
        for table in piece.tables:
            if table.offsets:
                prefix = ".rela" if table.source.type == c.SHT_RELA else ".rel"
                flags = c.SHF_INFO_LINK | piece.flags & c.SHF_GROUP
                section = NewSection(prefix + piece.name, table.source.type, flags)
                tables.setdefault(piece, []).append((section, table))
                writer.name_order.append(section.name)
    for piece in sorted(pieces, key=lambda piece: piece.type != c.SHT_GROUP):
        writer.add(piece)
        for section, _ in tables.get(piece, ()):
            writer.add(section).info = piece.index
    return tables


def _number_symbols(draft: Draft) -> SymbolWriter:
    symbols = SymbolWriter(draft.layout, StringWriter(share_endings=True))
    is_linked = draft.file_type != c.ET_REL
    for symbol in sorted(draft.symbols, key=lambda symbol: symbol.binding != c.STB_LOCAL):
        piece = symbol.piece
        value = symbol.value + (piece.address if piece and is_linked else 0)
        section = piece.index if piece else -symbol.shndx
        if piece and symbol.type == c.STT_TLS and is_linked:
            value = symbol.value + piece.first_address  # An offset in the thread's block.
        name = "" if piece and symbol.type == c.STT_SECTION else symbol.name
        is_thread = piece and piece.flags & c.SHF_TLS and symbol.type != c.STT_SECTION
        kind = c.STT_TLS if is_thread else symbol.type, symbol.binding, symbol.other
        symbol.index = symbols.add(name, value, symbol.size, *kind, section)
    return symbols


def _fill_relocations(draft: Draft, section: NewSection, table: Relocations) -> None:
    record = draft.layout.record(schemas.rela if section.type == c.SHT_RELA else schemas.rel)
    shift = symbol_field(draft.layout, draft.machine)[0]
    pairs = zip(table.types, table.symbols, strict=True)
    infos = [kind | symbol.index << shift if symbol else kind for kind, symbol in pairs]
    section.data = record.build_table(r_offset=table.offsets, r_info=infos, r_addend=table.addends)
    section.alignment, section.entry_size = draft.layout.bits // 8, record.size


def _fill_group(draft: Draft, group: Piece, tables: _Tables) -> None:
    numbers = []
    for member in group.members:
        if not member.is_removed:
            numbers += [member.index, *[section.index for section, _ in tables.get(member, ())]]
    group.fill(group.data[:4] + draft.layout.record(schemas.word).build_table(value=numbers))
    group.info = group.signature.index if group.signature else 0


def _link(piece: Piece, symbols_index: int, word_size: int) -> None:
    if piece.type in c.ARRAY_SECTION_TYPES:
        piece.entry_size = word_size
    if piece.links_symbols:
        piece.link = symbols_index
    elif piece.linked:
        piece.link = piece.linked.index
    if piece.subject:
        piece.info = piece.subject.index
        if piece.subject.is_removed:
            piece.flags &= ~c.SHF_INFO_LINK
