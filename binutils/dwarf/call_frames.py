"""The call frames of a file's `.eh_frame` and `.debug_frame`, with damage turned into warnings."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.dwarf.frame_records import FrameTable, Record
from binutils.dwarf.frame_rules import Interpreter, Rules
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection, DebugSections
from binutils.elf.file import ElfFile


class CallFrame(NamedTuple):
    """The code from `start` up to `end`. Each row is an address and the rules from there on."""

    section: str
    start: int
    end: int
    return_register: int
    rows: list[tuple[int, Rules]]


def call_frames(elf: ElfFile) -> Iterator[CallFrame]:
    sections = DebugSections(elf)
    for section in sections.every("eh_frame") + sections.every("frame"):
        table = frame_table(section)
        interpreter = Interpreter(table)
        for record in sound_records(section, table):
            if record.code and record.common:
                (start, size), common = record.code, record.common
                frame = CallFrame(section.name, start, start + size, common.return_register, [])
                try:
                    frame.rows.extend(
                        (at, it.copy()) for at, it in interpreter.rows(record, common)
                    )
                except DwarfError as error:
                    section.warn("call frame entry", record.offset, error)
                yield frame


def frame_table(section: DebugSection) -> FrameTable:
    elf, is_debug = section.owner.elf, section.kind == "frame"
    return FrameTable(section.data, elf.big_endian, elf.bits, section.header.address, is_debug)


def sound_records(section: DebugSection, table: FrameTable) -> Iterator[Record]:
    """A damaged one is left out with a warning. Zeroes after a terminator are padding."""
    while table.position < len(table.data):
        try:
            for record in table.records():
                yield record
                while record.common is None and table.data.startswith(b"\0", table.position):
                    table.position += 1
        except DwarfError as error:
            section.warn("call frame entry", table.position, error)
            table.skip()
