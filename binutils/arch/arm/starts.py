"""Where an ARM file says that its functions start: the exception index and the vector table."""

from binutils.arch.arm.modes import CodeImage
from binutils.arch.arm.unwind import CANNOT_UNWIND, SHT_ARM_EXIDX
from binutils.arch.lifting import Starts
from binutils.arch.numbering import signed
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section

_MOST_VECTORS = 512
_FEWEST_HANDLERS = 2  # Reset and one fault.


def find_starts(elf: ElfFile, image: CodeImage) -> Starts:
    starts = Starts()
    for section in [] if elf.is_relocatable else elf.sections:
        if not section.flags & c.SHF_ALLOC:
            continue
        if section.type == SHT_ARM_EXIDX:
            _read_index(section, starts)
        elif section.type == c.SHT_PROGBITS and elf.dynamic is None:
            words = elf.layout.record(schemas.word).values(section.raw()[: 4 * _MOST_VECTORS])
            _read_vectors(words, section.address, elf.header.e_entry, image, starts)
    return starts


def _read_index(index: Section, starts: Starts) -> None:
    """The linker also marks where a described function ends, as if an undescribed one began."""
    record = index.image.layout.record(schemas.arm_unwind_index)
    for number, (function, unwinding) in enumerate(record.rows(index.raw())):
        start = index.address + number * record.size + signed(function, 31) & ~1
        (starts.likely if unwinding == CANNOT_UNWIND else starts.certain).add(start)


def _read_vectors(
    words: list[int], address: int, entry: int, image: CodeImage, starts: Starts
) -> None:
    """A Cortex-M's table opens a section: the stack's top, the entry point, and then handlers."""
    if len(words) < 2 or words[0] % 4 or words[1] != entry | 1:
        return
    handlers: list[int] = []
    for word in words[1:]:
        if word and not (word & 1 and image.holds(word)):
            break
        handlers.append(word & ~1)
    if len(handlers) - handlers.count(0) >= _FEWEST_HANDLERS:
        starts.certain.update(filter(None, handlers))
        starts.tables.append((address, address + 4 + 4 * len(handlers)))
