"""Where a function keeps its caller's registers, by the instructions in `.eh_frame`."""

from binutils.dwarf.frame_rules import Interpreter, Rules
from binutils.dwarf.frames import read_frames
from binutils.elf.file import ElfFile


class Row:
    """The frame's address is a register plus an offset.

    `saved` tells how far from it each register is kept, or holds None for one that is lost.
    """

    def __init__(self) -> None:
        self.register = -1
        self.offset = 0
        self.saved: dict[int, int | None] = {}


class Unwinder:
    def __init__(self, elf: ElfFile) -> None:
        self._frames = read_frames(elf)
        self._interpreter = Interpreter(self._frames.table)

    def row_at(self, address: int) -> Row | None:
        """None if no entry covers it. Raises `ValueError` for damage and for DWARF expressions."""
        frames = self._frames
        for (start, size), (entry, _) in zip(frames.ranges, frames.entries, strict=True):
            if 0 <= address - start < size:
                record, found = frames.table.record_at(entry - frames.start), Rules()
                assert record.common is not None
                for location, rules in self._interpreter.rows(record, record.common):
                    if location > address:
                        break
                    found = rules.copy()
                return _row(found)
        return None


def _row(rules: Rules) -> Row:
    if rules.expression is not None:
        raise ValueError("finds its frame by an expression")
    row = Row()
    row.register, row.offset = rules.register, rules.offset
    for register, rule in rules.saved.items():
        if rule.effect != "same_value":
            row.saved[register] = rule.value if rule.effect == "offset" else None
    return row
