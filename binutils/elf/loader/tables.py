"""The sections for dynamic linking must be the tables that the dynamic entries point at."""

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.dynamic import Dynamic
from binutils.elf.hashes import GnuHash, SysvHash
from binutils.elf.headers import Section
from binutils.elf.loader.draft import Draft, is_mapped
from binutils.elf.versions import measure

_RELOCATION_TYPES = (c.SHT_REL, c.SHT_RELA, c.SHT_RELR)
_RELOCATION_PREFIXES = {c.SHT_REL: ".rel", c.SHT_RELA: ".rela", c.SHT_RELR: ".relr"}


def correct_tables(draft: Draft, dynamic: Dynamic) -> None:
    strings = _adopt(draft, ".dynstr", c.SHT_STRTAB, dynamic.string_table(), None)
    symbols = _adopt(draft, ".dynsym", c.SHT_DYNSYM, dynamic.symbol_table(), strings, exact=True)
    _adopt(draft, ".dynamic", c.SHT_DYNAMIC, _entries_table(draft, dynamic), strings)
    indexes, definitions, needs = dynamic.version_tables()
    _adopt(draft, ".gnu.version", c.SHT_GNU_VERSYM, indexes, symbols, exact=True)
    _adopt(draft, ".gnu.version_d", c.SHT_GNU_VERDEF, definitions, strings)
    _adopt(draft, ".gnu.version_r", c.SHT_GNU_VERNEED, needs, strings)
    _adopt_relocations(draft, dynamic, symbols)
    if draft.from_scratch:
        _add_hashes_and_arrays(draft, dynamic, symbols)


def _entries_table(draft: Draft, dynamic: Dynamic) -> Section:
    entry = draft.image.layout.record(schemas.dynamic_entry).size
    size = entry * len(dynamic.entries)
    flags = c.SHF_ALLOC | c.SHF_WRITE
    row = (0, c.SHT_DYNAMIC, flags, dynamic.address, dynamic.offset, size, 0, 0, 1, entry)
    table = Section(draft.image, -1, row)
    table.name = "PT_DYNAMIC"
    table.room = max(size, draft.image.size - dynamic.offset)  # Linkers leave spare entries.
    return table


def _adopt(
    draft: Draft,
    name: str,
    kind: int,
    table: Section | None,
    link: Section | None,
    exact: bool = False,
) -> Section | None:
    """Make `table` the one section of its kind. Only an `exact` table knows its own size."""
    rivals = [
        section
        for section in draft.sections
        if section.type == kind and (kind != c.SHT_STRTAB or section.name == name)
    ]
    section = _claimant(draft, table, rivals) if table else None
    for rival in rivals:
        # Go's static programs keep a table of versions for the null symbol alone.
        is_empty = rival.size <= (2 if kind == c.SHT_GNU_VERSYM else 0)
        if rival is not section and not is_empty and kind != c.SHT_STRTAB:
            draft.disagree(f"{rival.label} is a table that the loader does not use")
            rival.type = c.SHT_PROGBITS
    if table is None:
        return None
    if section is None:
        draft.disagree(f"no section describes the table that {table.name} points at")
        section = draft.add(name, kind, table.flags, table.address, table.offset, 0)
    elif not (fault := _fault(section, table, link, exact)):
        section.room = table.room
        return section
    else:
        draft.disagree(f"{section.label} disagrees with {table.name}: {fault}")
    _become(section, table, link)
    return section


def _claimant(draft: Draft, table: Section, rivals: list[Section]) -> Section | None:
    """The section that was meant to describe the table."""
    there = [s for s in draft.sections if s.address == table.address and is_mapped(s)]
    return next(iter([s for s in there if s.type == table.type] + rivals + there), None)


def _fault(section: Section, table: Section, link: Section | None, exact: bool) -> str | None:
    if section.type != table.type:
        return f"its type is {section.type:#x}, not {table.type:#x}"
    if section.address != table.address or section.offset != table.offset:
        return f"it is at {section.address:#x}, but the loader reads {table.address:#x}"
    is_short = section.size < table.size and table.type == c.SHT_DYNAMIC
    if section.size > table.room or is_short or (exact and section.size != table.size):
        return f"it has {section.size:#x} bytes, not {table.size:#x}"
    if exact and section.entry_size != table.entry_size and section.type == c.SHT_DYNSYM:
        return f"its entries have {section.entry_size} bytes, not {table.entry_size}"
    if link is not None and section.linked is not link:
        return f"it links to section {section.link}, not to {link.label}"
    if section.type in (c.SHT_GNU_VERDEF, c.SHT_GNU_VERNEED) and section.info != table.info:
        return f"it counts {section.info} entries, not {table.info}"
    return None


def _become(section: Section, table: Section, link: Section | None) -> None:
    section.type, section.flags = table.type, table.flags
    section.address, section.offset = table.address, table.offset
    section.size, section.room, section.entry_size = table.size, table.room, table.entry_size
    section.info = table.info or (section.info if table.type == c.SHT_DYNSYM else 0)
    section.linked, section.link = link, link.index if link else 0
    if table.type in (c.SHT_GNU_VERDEF, c.SHT_GNU_VERNEED):
        section.size = measure(table)


def _adopt_relocations(draft: Draft, dynamic: Dynamic, symbols: Section | None) -> None:
    tables = dynamic.unlinked_relocation_tables()
    sections = [section for section in draft.mapped() if section.type in _RELOCATION_TYPES]
    uncovered = [table for table in tables if not _is_covered(table, sections, symbols)]
    if not uncovered:
        return
    draft.disagree(f"the relocation sections do not match {uncovered[0].name}")
    for section in sections:
        draft.drop(section)
    plt = tables[-1] if tables[-1].name == "DT_JMPREL" else None
    for table in tables:
        name = _RELOCATION_PREFIXES[table.type] + (".plt" if table is plt else ".dyn")
        section = draft.add(name, table.type, table.flags, table.address, table.offset, 0)
        _become(section, table, None if table.type == c.SHT_RELR else symbols)
        # Some linkers count the PLT's relocations among the others too.
        if plt and table is not plt and table.address + table.size == plt.address + plt.size:
            section.size = max(0, plt.address - table.address)


def _is_covered(table: Section, sections: list[Section], symbols: Section | None) -> bool:
    reached = table.address
    for section in sections:
        is_linked = table.type == c.SHT_RELR or section.linked is symbols or section.link == 0
        is_alike = section.type == table.type and section.entry_size == table.entry_size
        if is_linked and is_alike and section.address <= reached < section.address + section.size:
            reached = section.address + section.size
    return reached >= table.address + table.size


def _add_hashes_and_arrays(draft: Draft, dynamic: Dynamic, symbols: Section | None) -> None:
    hashes = []
    if table := dynamic.hash_table():
        hashes.append((".hash", table, SysvHash(table, dynamic.machine).size))
    if table := dynamic.gnu_hash_table():
        hashes.append((".gnu.hash", table, GnuHash(table).size))
    for name, table, size in hashes:
        section = draft.add(name, table.type, table.flags, table.address, table.offset, size)
        section.linked, section.link = symbols, symbols.index if symbols else 0
    for name, kind, address_tag, size_tag in c.ARRAY_SECTIONS:
        address, size = dynamic.get(address_tag), dynamic.get(size_tag) or 0
        if address is not None and size and (place := draft.space.locate(address)):
            flags = c.SHF_ALLOC | c.SHF_WRITE
            draft.add(name, kind, flags, address, place.offset, min(size, place.room))
