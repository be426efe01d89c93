"""CREL, LLVM's compact relocations: each holds, as LEB128, what differs from the one before."""

from binutils.elf.headers import Section
from binutils.elf.image import Image
from binutils.elf.table_writers import RelocationWriter
from binutils.leb128 import decode_unsigned

_LONGEST_NUMBER = 10
# In the first number, below the count. The offsets are shifted by the lowest two bits.
_HAS_ADDENDS, _SHIFT = 4, 3


def expand(table: Section) -> Section:
    """A REL or RELA table that says the same, and lies in bytes of its own."""
    numbers, layout = _numbers(table.raw()), table.image.layout
    is_headless = table.size and not numbers
    head = numbers.pop()[0] if numbers else 0
    entries = RelocationWriter(layout, head & _HAS_ADDENDS != 0)
    field_count = 3 if head & _HAS_ADDENDS else 2
    symbol_limit, type_limit = (1 << 32, 1 << 32) if layout.bits == 64 else (1 << 24, 1 << 8)
    offset, fields = 0, [0, 0, 0]
    while numbers and len(entries) < head >> 3:
        step = numbers.pop()[0]
        changed = [field for field in range(field_count) if step >> field & 1]
        if len(changed) > len(numbers):
            break
        for field in changed:
            fields[field] += numbers.pop()[1]
        offset = (offset + (step >> field_count << (head & _SHIFT))) % (1 << layout.bits)
        entries.add(offset, fields[1] % type_limit, fields[0] % symbol_limit, fields[2])
    if len(entries) < head >> 3 or is_headless:
        table.image.warn(f"{table.label} ends before its last relocation")
    twin, data = table.copy(), entries.build()
    twin.image = Image(data, layout, table.image.diagnostics)
    twin.type, twin.entry_size = entries.section_type, entries.entry_size
    twin.offset, twin.size = 0, len(data)
    return twin


def _numbers(data: bytes) -> list[tuple[int, int]]:
    """Each as unsigned and as signed, the last first."""
    numbers: list[tuple[int, int]] = []
    start = 0
    while True:
        value, size = decode_unsigned(data[start : start + _LONGEST_NUMBER])
        if not size:
            return numbers[::-1]
        numbers.append((value, value - (value >> 7 * size - 1 << 7 * size)))
        start += size
