"""From an ELF file to a draft."""

from binutils.arch.machines import family_of
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.elf.leftovers import without_leftovers
from binutils.elf.mapping import SectionMap
from binutils.elf.symbols import Symbol
from binutils.elf.writer import headers_size
from binutils.rewrite.model import Draft, Name, Piece, Relocations, symbol_field
from binutils.views.objdump.sections import (
    LoadAddresses,
    listed_sections,
    static_relocation_tables,
    stored_size,
)
from binutils.views.section_traits import SectionTraits

_WITH_PLT_SLOTS_IN_GOT = ("x86", "arm", "aarch64", "riscv", "s390")


def empty_draft(elf: ElfFile) -> Draft:
    draft, header = Draft(elf.layout, elf.diagnostics), elf.header
    draft.is_elf = True
    draft.file_type, draft.machine, draft.flags = header.e_type, header.e_machine, header.e_flags
    draft.entry, draft.os_abi, draft.abi_version = header.e_entry, header.os_abi, header.abi_version
    return draft


def read_segments_only(elf: ElfFile) -> Draft:
    """For a flat image of a program whose sections are missing or false."""
    draft = empty_draft(elf)
    has_physical = any(segment.physical_address for segment in elf.segments)
    for segment in elf.segments:
        if segment.type == c.PT_LOAD and segment.file_size:
            piece = Piece(f"load{segment.index}", c.SHT_PROGBITS, c.SHF_ALLOC, segment.data())
            physical = segment.physical_address if has_physical else segment.address
            piece.place(segment.address, physical)
            draft.pieces.append(piece)
    return draft


def read_core_parts(elf: ElfFile, names: list[str]) -> Draft:
    """Those of a core's segments and notes that objdump shows under these names."""
    draft = empty_draft(elf)
    wanted = [section for section in listed_sections(elf) if section.name in names]
    draft.pieces = [Piece(it.name, it.type, it.flags, it.raw()) for it in wanted]
    return draft


def read_elf(elf: ElfFile, wants_symbols: bool = True) -> Draft:
    """Without `wants_symbols`, it has them only if relocations or groups may refer to them."""
    is_false = elf.has_corrected_sections
    if is_false:
        elf = _as_written(elf)
    draft = empty_draft(elf)
    if compact := elf.section_of_type(c.SHT_CREL):
        raise draft.error(f"{compact.label} holds CREL relocations, which cannot be rewritten")
    traits, loads = SectionTraits(elf), LoadAddresses(elf)
    sections = listed_sections(elf)
    _check_size(draft, elf, sections)
    pieces = {section.index: _piece(section, traits, loads) for section in sections}
    draft.pieces = list(pieces.values())
    relocated = static_relocation_tables(elf)
    symbols = elf.symbols  # Damage in them is reported in any case.
    if not (wants_symbols or relocated or elf.section_of_type(c.SHT_GROUP)):
        symbols = []
    names = _read_symbols(symbols, pieces, not elf.is_relocatable)
    draft.symbols = [name for name in names if name]
    for section, tables in relocated.items():
        if section.index in pieces:
            pieces[section.index].tables = [_relocations(draft, t, names) for t in tables]
    for section in sections:
        _link(draft, section, pieces, names)
    _link_plt_relocations(draft, pieces)
    if elf.segments:
        _read_segments(draft, elf, pieces, is_false)
    return draft


def _as_written(elf: ElfFile) -> ElfFile:
    """Only a file that can be loaded has its section headers corrected."""
    twin = ElfFile(elf.image.data, elf.diagnostics)
    twin.header.e_type = c.ET_NONE
    twin.check_sections()
    twin.header.e_type = elf.header.e_type
    return twin


def _check_size(draft: Draft, elf: ElfFile, sections: list[Section]) -> None:
    """Headers that name the same bytes over and over would make a copy without bounds."""
    stored = [min(s.size, elf.image.size) for s in sections if s.type != c.SHT_NOBITS]
    if sum(stored) > 8 * elf.image.size + (1 << 24):
        raise draft.error("its sections overlap to many times the size of the file")


def _piece(section: Section, traits: SectionTraits, loads: LoadAddresses) -> Piece:
    piece = Piece(section.name, section.type, section.flags)
    piece.source = section
    del piece.data
    if piece.is_stored:
        stored_size(section)  # What is missing is reported now.
    piece.size, piece.entry_size, piece.info = section.size, section.entry_size, section.info
    piece.alignment = section.alignment & -section.alignment or 1
    piece.is_debugging = traits.is_debugging(section)
    piece.place(section.address, loads.of(section))
    return piece


def _read_symbols(
    symbols: list[Symbol], pieces: dict[int, Piece], is_linked: bool
) -> list[Name | None]:
    names: list[Name | None] = [None]
    for symbol in symbols[1:]:
        piece = pieces.get(symbol.section.index) if symbol.section else None
        value = symbol.value - (piece.address if piece and is_linked else 0)
        name = Name(symbol.name, value, symbol.type, symbol.binding, piece)
        name.size, name.other, name.index = symbol.size, symbol.other, symbol.index
        if symbol.shndx == c.SHN_UNDEF or c.SHN_LORESERVE <= symbol.shndx < c.SHN_XINDEX:
            name.shndx = symbol.shndx
        names.append(name)
    return names


def _relocations(draft: Draft, table: Section, names: list[Name | None]) -> Relocations:
    has_addends = table.type == c.SHT_RELA
    record = draft.layout.record(schemas.rela if has_addends else schemas.rel)
    data, relocations = table.table(record.size), Relocations(table)
    shift, mask = symbol_field(draft.layout, draft.machine)
    infos = record.column(data, "r_info")
    numbers = [(info & mask) >> shift for info in infos]
    if max(numbers, default=0) >= len(names):
        raise draft.error(f"a relocation of {table.label} refers to missing symbol {max(numbers)}")
    relocations.offsets = record.column(data, "r_offset")
    relocations.addends = record.column(data, "r_addend") if has_addends else [0] * len(infos)
    relocations.types = [info & ~mask for info in infos]
    relocations.symbols = [names[number] for number in numbers]
    return relocations


def _link(
    draft: Draft, section: Section, pieces: dict[int, Piece], names: list[Name | None]
) -> None:
    piece = pieces[section.index]
    piece.linked = pieces.get(section.link)
    piece.links_symbols = section.linked is not None and section.linked.type == c.SHT_SYMTAB
    if section.type in (c.SHT_REL, c.SHT_RELA) or section.flags & c.SHF_INFO_LINK:
        piece.subject, piece.info = pieces.get(section.info), 0
    elif section.type == c.SHT_GROUP:
        numbers = draft.layout.record(schemas.word).values(section.raw())[1:]
        piece.members = [pieces[number] for number in numbers if number in pieces]
        piece.signature = names[section.info] if section.info < len(names) else None


def _link_plt_relocations(draft: Draft, pieces: dict[int, Piece]) -> None:
    """They name the slots that they fill. Some linkers name the stubs, or leave out the flag."""
    table = draft.find(".rela.plt") or draft.find(".rel.plt")
    if table is None or table.source is None or not table.flags & c.SHF_ALLOC:
        return
    subject = pieces.get(table.source.info)
    if table.is_stored and family_of(draft.machine) in _WITH_PLT_SLOTS_IN_GOT:
        subject = draft.find(".got.plt") or draft.find(".got") or subject
    if subject:
        table.subject = subject
        table.flags |= c.SHF_INFO_LINK


def _read_segments(draft: Draft, elf: ElfFile, pieces: dict[int, Piece], is_false: bool) -> None:
    mapping = SectionMap(elf.sections)
    for segment in elf.segments:
        held = mapping.sections_in(_with_true_offset(elf, segment))
        inside = [pieces[section.index] for section in held if section.index in pieces]
        draft.segments.append((segment, sorted(inside, key=lambda piece: piece.address)))
    _adopt_empty_sections(draft)
    if elf.is_debug_only:
        return
    if is_false or not _can_be_laid_out(draft, elf):
        ends = [segment.offset + segment.file_size for segment in elf.segments if segment.file_size]
        draft.segments_offset = elf.header.e_phoff
        table_end = draft.segments_offset + len(elf.segments) * elf.header.segment_entry_size
        end = max([table_end, *ends])
        # A loader maps whole pages, so a false size can hide what it uses.
        end = min(end + -end % 4096, max(end, elf.image.size)) if is_false else end
        draft.pinned = bytearray(elf.image.read(0, end, "the segments"))
        return
    start = headers_size(elf.layout, len(elf.segments))
    for segment, inside in draft.segments:
        # What lies between sections of code has been found to be padding.
        if segment.type == c.PT_LOAD and not (segment.flags & c.PF_X and inside):
            inside += _unlisted(elf, segment, inside, start)
            inside.sort(key=lambda piece: piece.address)


def _with_true_offset(elf: ElfFile, segment: Segment) -> Segment:
    """mold gives PT_GNU_RELRO the offset 0 if it starts with `.tbss`. Loaders go by its address."""
    is_unplaced = segment.type == c.PT_GNU_RELRO and segment.offset == 0
    if is_unplaced and (place := elf.address_space.locate(segment.address)):
        return segment.part(segment.address, place.offset, segment.file_size, segment.memory_size)
    return segment


def _adopt_empty_sections(draft: Draft) -> None:
    """One that lies at the very end of a loaded segment belongs to it, unless another has it."""
    loads = [(s, inside) for s, inside in draft.segments if s.type == c.PT_LOAD]
    held = {piece for _, inside in loads for piece in inside}
    ending = {segment.address + segment.memory_size: inside for segment, inside in loads}
    for piece in draft.pieces:
        if piece.flags & c.SHF_ALLOC and not piece.size and piece not in held:
            ending.get(piece.address, []).append(piece)
    for _, inside in loads:
        inside.sort(key=lambda piece: (piece.address, piece.size > 0))


def _can_be_laid_out(draft: Draft, elf: ElfFile) -> bool:
    """Whether the segments can be made again from the sections in them."""
    if elf.header.e_phoff != elf.header.size:
        return False
    loads = [segment for segment in elf.segments if segment.type == c.PT_LOAD]
    loaded = [p for s, inside in draft.segments if s.type == c.PT_LOAD for p in inside if p.data]
    if len(set(loaded)) < len(loaded):
        return False
    for segment, inside in draft.segments:
        if segment.type == c.PT_LOAD:
            if not inside and segment.memory_size > segment.file_size:
                return False
        elif segment.file_size and not inside and segment.type != c.PT_PHDR:
            return False
    return all(
        load.offset + load.file_size <= elf.image.size or not load.file_size for load in loads
    )


def _unlisted(elf: ElfFile, segment: Segment, inside: list[Piece], headers_end: int) -> list[Piece]:
    """The stretches of a segment that are in no section, and are not just zeros."""
    spans = [(p.source.offset, p.size) for p in inside if p.source and p.is_stored]
    # Go puts the names of the sections in a segment. They are written anew elsewhere.
    for names in elf.sections[elf.header.section_names_index :][:1]:
        if 0 <= names.offset - segment.offset <= segment.file_size - names.size:
            spans.append((names.offset, names.size))
    found, position = [], max(segment.offset, headers_end)
    for start, size in [*sorted(spans), (segment.offset + segment.file_size, 0)]:
        data = segment.image.data[position:start]
        if without_leftovers(elf, data).strip(b"\0"):
            piece, distance = (
                Piece("", c.SHT_PROGBITS, c.SHF_ALLOC, data),
                position - segment.offset,
            )
            piece.place(segment.address + distance, segment.physical_address + distance)
            piece.is_listed = False
            found.append(piece)
        position = max(position, start + size)
    return found
