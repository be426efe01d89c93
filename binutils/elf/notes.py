"""Notes, from a section or a segment."""

from typing import NamedTuple

from binutils.elf import schemas
from binutils.elf.headers import Section, Segment
from binutils.text import c_string


class Note(NamedTuple):
    raw_name: bytes
    type: int
    descriptor: bytes
    offset: int = 0  # Of the descriptor, in its section or segment.

    @property
    def owner(self) -> str:
        return c_string(self.raw_name)


def read_notes(holder: Section | Segment) -> list[Note]:
    image, data = holder.image, holder.data()
    record = image.layout.record(schemas.note_header)
    slack = 7 if holder.alignment == 8 else 3
    notes = []
    offset = 0
    while offset < len(data):
        name = offset + record.size
        if name > len(data):
            image.warn(f"{holder.label} ends in the middle of a note header, at {offset:#x}")
            break
        name_size, size, kind = record.row(data, offset)
        start = (name + name_size + slack) & ~slack
        if name + name_size > len(data) or (size and start + size > len(data)):
            image.warn(f"the note at {offset:#x} in {holder.label} runs past its end")
            break
        notes.append(Note(data[name : name + name_size], kind, data[start : start + size], start))
        offset = (start + size + slack) & ~slack
    return notes
