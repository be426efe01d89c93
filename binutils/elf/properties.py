"""The properties in a GNU property note. Each is padded to the width of an address."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from binutils.elf import schemas
from binutils.elf.layout import Layout

SECTION_NAME = ".note.gnu.property"

STACK_SIZE = 1
NO_COPY_ON_PROTECTED = 2
# A type's range says how the linker merges its bits.
MERGED_BY_AND = range(0xB0000000, 0xB0008000)
MERGED_BY_OR = range(0xB0008000, 0xB0010000)


class Property(NamedTuple):
    type: int
    size: int
    value: bytes  # Shorter than `size` if the note ends too early.

    def room(self, layout: Layout) -> int:
        """The bytes that it takes, with its header and padding."""
        header = layout.record(schemas.property_header)
        return header.size + self.size + -self.size % (layout.bits // 8)


def read_properties(layout: Layout, descriptor: bytes) -> Iterator[Property]:
    """A rest that is too short for a header is left out."""
    header, offset = layout.record(schemas.property_header), 0
    while (start := offset + header.size) <= len(descriptor):
        type, size = header.row(descriptor, offset)
        found = Property(type, size, descriptor[start : start + size])
        yield found
        offset += found.room(layout)


def build_properties(layout: Layout, properties: Iterable[Property]) -> bytes:
    header, descriptor = layout.record(schemas.property_header), bytearray()
    for type, size, value in properties:
        descriptor += header.pack(pr_type=type, pr_datasz=size) + value
        descriptor += bytes(-len(value) % (layout.bits // 8))
    return bytes(descriptor)
