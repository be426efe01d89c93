"""The tables of `.debug_line`: their headers, the paths of their files, and their rows."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from binutils.dwarf import constants as d
from binutils.dwarf import forms
from binutils.dwarf.abbreviations import Field
from binutils.dwarf.line_machine import END_SEQUENCE, LineMachine, Names, Parameters, read_names
from binutils.dwarf.reader import DwarfError, Reader
from binutils.dwarf.sections import DebugSection
from binutils.text import decode

if TYPE_CHECKING:
    from binutils.dwarf.info import DebugInfo

# Before DWARF 5 the formats were fixed.
_PATH = Field(d.DW_LNCT_path, d.DW_FORM_string, forms.STRING, 0)
_EARLY_FILE = [
    Field(content, d.DW_FORM_udata, forms.ULEB, 0)
    for content in (d.DW_LNCT_directory_index, d.DW_LNCT_timestamp, d.DW_LNCT_size)
]


class LineRow(NamedTuple):
    address: int
    file: int
    line: int
    column: int
    discriminator: int
    view: int
    is_statement: bool
    ends_sequence: bool


class LineTable:
    """Reads its header from `reader`, and leaves that at the next table."""

    def __init__(self, info: "DebugInfo", section: DebugSection, reader: Reader) -> None:
        self._info = info
        self.section = section
        self.offset = reader.position
        self.length = reader.length()
        if self.length > reader.end - reader.position:
            section.warn("line table", self.offset, "runs past the end of the section")
        header = reader.part(min(self.length, reader.end - reader.position))
        self.end = header.end
        self.version = header.fixed(2)
        if not 2 <= self.version <= 5:
            raise DwarfError(f"has version {self.version}; 2 to 5 are supported")
        self.address_size, self.segment_size = header.take(2) if self.version == 5 else (0, 0)
        self.header_length = header.offset()
        self.program = header.position + self.header_length
        if self.program > self.end:
            raise DwarfError("has a header that is longer than itself")
        self.parameters = Parameters(header, self.version)
        self.first_number = 0 if self.version == 5 else 1  # Of its directories and files.
        if self.version == 5:
            storages = forms.storages(5, 8, header.offset_size)
            self.directories = read_names(header, storages)
            self.files = read_names(header, storages)
        else:
            self.directories = _read_early_names(header, [_PATH])
            self.files = _read_early_names(header, [_PATH, *_EARLY_FILE])
        self._listed_files = len(self.files.rows)

    def machine(self) -> LineMachine:
        del self.files.rows[self._listed_files :]  # The program may define more.
        return LineMachine(self.section.reader(self.program, self.end), self.parameters, self.files)

    @contextmanager
    def running(self) -> Iterator[LineMachine]:
        """Damage ends the block with a warning."""
        try:
            yield self.machine()
        except DwarfError as error:
            self.section.warn("line table", self.offset, error)

    def rows(self) -> Iterator[LineRow]:
        with self.running() as row:
            while (opcode := row.next_row()) >= 0:
                place = row.address, row.file, row.line, row.column, row.discriminator
                yield LineRow(*place, row.view, row.is_statement, opcode == END_SEQUENCE)

    def string(self, form: int, stored: int | bytes) -> str | None:
        """What a field of this form holds."""
        if isinstance(stored, bytes):
            return decode(stored)
        sections, table = self._info.sections, None
        if form in forms.SUPPLEMENT_STRINGS:
            table = self._info.supplement and self._info.supplement.sections.get("str")
        elif form in forms.STRING_OFFSETS:
            table = sections.beside(self.section, "str" if form == d.DW_FORM_strp else "line_str")
        found = table.string(stored) if table else None
        if found is None:
            self.section.warn("line table", self.offset, "has a name that cannot be found")
        return None if found is None else decode(found)

    def name(self, names: Names, number: int) -> str | None:
        """Of a directory or a file, by the number that refers to it."""
        index, column = number - self.first_number, names.column(d.DW_LNCT_path)
        if column < 0 or not 0 <= index < len(names.rows):
            return None
        return self.string(names.fields[column].form, names.rows[index][column])

    def directory_number(self, file: int) -> int:
        """Of a file that has a name."""
        column = self.files.column(d.DW_LNCT_directory_index)
        number = self.files.rows[file - self.first_number][column] if column >= 0 else 0
        return number if isinstance(number, int) else 0

    def path(self, file: int, folder: str | None = None) -> str | None:
        """`folder` is that of the compilation, from which a relative path starts."""
        path = self.name(self.files, file)
        if path is None:
            return None
        for start in self.name(self.directories, self.directory_number(file)), folder:
            if start is not None and not (path.startswith("/") or os.path.isabs(path)):
                path = f"{start}/{path}"
        return path


def _read_early_names(reader: Reader, fields: list[Field]) -> Names:
    names = Names(reader.position, fields)
    while reader.byte():
        reader.position -= 1
        names.read_row(reader)
    return names


def line_table_at(info: "DebugInfo", section: DebugSection, offset: int) -> LineTable | None:
    try:
        return LineTable(info, section, section.reader(offset))
    except DwarfError as error:
        section.warn("line table", offset, error)
        return None


def line_tables(info: "DebugInfo", section: DebugSection) -> Iterator[LineTable]:
    """A damaged one is left out with a warning."""
    return filter(None, (line_table_at(info, section, at) for at in section.table_offsets()))
