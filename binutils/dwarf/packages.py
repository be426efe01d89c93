"""The index of a package of split units, a `.dwp` file."""

from typing import NamedTuple

from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection

# The kind of section that each column's number stands for, by the version of the index.
_COLUMNS = {
    2: "- info types abbrev line loc str_offsets macinfo macro",
    5: "- info - abbrev line loclists str_offsets macro rnglists",
}


class Slot(NamedTuple):
    number: int
    signature: int
    offsets: list[int]  # One for each column.
    sizes: list[int]


class PackageIndex:
    """Raises `DwarfError`."""

    def __init__(self, section: DebugSection) -> None:
        reader = section.reader()
        self.version = reader.fixed(2) or reader.fixed(2)
        if self.version not in _COLUMNS:
            raise DwarfError(f"has version {self.version}; 2 and 5 are supported")
        reader.position = 4
        width, self.unit_count, self.slot_count = (reader.fixed(4) for _ in range(3))
        signatures = [reader.fixed(8) for _ in range(self.slot_count)]
        rows = [reader.fixed(4) for _ in range(self.slot_count)]
        kinds = dict(enumerate(_COLUMNS[self.version].split()))
        self.columns = [kinds.get(reader.fixed(4), "-") for _ in range(width)]
        if width > len(kinds) or max(rows, default=0) > self.unit_count:
            raise DwarfError("counts its rows or columns wrongly")
        count = width * self.unit_count
        offsets, sizes = ([reader.fixed(4) for _ in range(count)] for _ in range(2))
        self.slots = []
        for number, row in enumerate(rows):
            if row:
                cells = slice((row - 1) * width, row * width)
                self.slots.append(Slot(number, signatures[number], offsets[cells], sizes[cells]))
