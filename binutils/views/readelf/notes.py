"""`readelf -n`: the notes."""

from collections.abc import Iterator

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.elf.notes import Note, read_notes
from binutils.text import display, unicode_text
from binutils.views.output import Output
from binutils.views.readelf.build_attributes import Regions, attribute_column, is_build_attribute
from binutils.views.readelf.note_contents import Contents, contents_of, is_netbsd, netbsd_line
from binutils.views.readelf.note_types import type_name
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import NameColumn, section_name


def _holders(elf: ElfFile) -> Iterator[Section | Segment]:
    """Sections say more than segments, except in a core file."""
    sections = [s for s in elf.sections if s.type == c.SHT_NOTE and not s.is_stand_in]
    holders: list[Section] | list[Segment] = sections
    if not sections or elf.header.e_type == c.ET_CORE:
        holders = [segment for segment in elf.segments if segment.type == c.PT_NOTE]
    for holder in holders:
        if holder.size if isinstance(holder, Section) else holder.file_size:
            yield holder
        else:
            elf.image.warn(f"{holder.label} is meant for notes but is empty")


class _Decoder:
    def __init__(self, elf: ElfFile, wide: bool) -> None:
        self._elf = elf
        self._wide = wide
        self._regions: Regions | None = None
        self._relocations: dict[int, Section] | None = None

    def _read(self, holder: Section | Segment) -> list[Note]:
        elf, notes = self._elf, read_notes(holder)
        if not elf.is_relocatable or not isinstance(holder, Section):
            return notes
        if self._relocations is None:
            self._relocations = {table.info: table for table in elf.relocation_tables}
        if table := self._relocations.get(holder.index):
            from binutils.views.readelf.note_relocations import relocated

            return relocated(elf, holder, table, notes)
        return notes

    def notes_in(self, holder: Section | Segment) -> Iterator[tuple[Note, Contents]]:
        for note in self._read(holder):
            if is_netbsd(note):
                yield note, netbsd_line(self._elf, note)
            elif is_build_attribute(note):
                self._regions = self._regions or Regions(self._elf)
                yield note, self._regions.contents_of(note)
            else:
                yield note, contents_of(self._elf, note, self._wide)


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    if elf.header.e_type == c.ET_CORE and not elf.segments:
        out.line("No notes found file.")
    decoder = _Decoder(elf, options.wide)
    for holder in _holders(elf):
        column = NameColumn(options)
        out.line(f"\nDisplaying notes found {_place(holder)}")
        out.line("  Owner                Data size \tDescription")
        for note, contents in decoder.notes_in(holder):
            if is_netbsd(note):
                out.line(contents.text)
                continue
            gap = "\t" if options.wide else "\n" if contents.text else ""
            out.line(f"{_summary(elf, note, column)}{gap}{contents.text}")


def _place(holder: Section | Segment) -> str:
    if isinstance(holder, Section):
        return f"in: {section_name(holder.name)}"
    return f"at file offset 0x{holder.offset:08x} with length 0x{holder.file_size:08x}:"


def _summary(elf: ElfFile, note: Note, column: NameColumn) -> str:
    if note.raw_name and is_build_attribute(note):
        owner = attribute_column(elf, note, column)
    elif note.owner.startswith("SPU/"):
        owner = column.fit("SPU", -20)
    else:
        owner = column.fit(note.owner if note.raw_name else "(NONE)", -20)
    kind = type_name(elf, note) or f"Unknown note type: (0x{note.type:08x})"
    return f"  {owner} 0x{len(note.descriptor):08x}\t{display(kind)}"


def describe(elf: ElfFile, options: ReadelfOptions) -> Iterator[object]:
    decoder = _Decoder(elf, False)
    for holder in _holders(elf):
        is_section = isinstance(holder, Section)
        for note, contents in decoder.notes_in(holder):
            kind = type_name(elf, note)
            yield {
                "section": unicode_text(holder.name) if isinstance(holder, Section) else None,
                "segment_index": None if is_section else holder.index,
                "owner": "GA"
                if note.raw_name and is_build_attribute(note)
                else unicode_text(note.owner),
                "type": note.type,
                "type_name": kind and unicode_text(kind.partition(" (")[0]),
                "data": note.descriptor.hex(),
                "decoded": contents.fields,
            }
