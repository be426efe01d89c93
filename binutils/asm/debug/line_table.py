"""Writes `.debug_line`, and has the unit described if the source brings no `.debug_info`."""

from binutils.asm.assembler import Assembler
from binutils.asm.debug.emitting import (
    Position,
    add_string,
    begin_length,
    emit_address,
    emit_number,
    end_length,
    label_at,
    open_section,
    open_strings,
)
from binutils.asm.debug.file_table import FileTable
from binutils.asm.debug.rows import Row, Rows
from binutils.asm.debug.sequences import count_views, write_sequence
from binutils.asm.model import Expr, Section, Symbol
from binutils.dwarf import constants as c
from binutils.dwarf import line_program
from binutils.leb128 import encode_unsigned
from binutils.text import encode

_DEFAULT_VERSION = 3


def _has_contents(section: Section | None) -> bool:
    parts = section.subsections.values() if section else ()
    return any(fragment.data or fragment.tail for part in parts for fragment in part)


def write_debug_sections(asm: Assembler, rows: Rows, files: FileTable) -> None:
    asm.place = 0
    has_unit = _has_contents(asm.find_section(".debug_info"))
    if _has_contents(asm.find_section(".debug_line")):
        if rows.sequences and not rows.describes_source:
            asm.error("'.loc' cannot be used together with a .debug_line written out as data")
        return
    if not rows.sequences and not has_unit:
        return
    missing = next((n for n in range(1, len(files.files) + 1) if n not in files.files), 0)
    if 0 < missing < max(files.files, default=0):
        asm.error(f"file numbers must have no gaps, but there is no '.file {missing}'")
        return
    sequences = {
        section: [row for number in sorted(parts) for row in parts[number]]
        for section, parts in rows.sequences.items()
    }
    _settle_views(asm, rows, sequences)
    _write_table(asm, files, sequences, rows.ends)
    if not has_unit:
        from binutils.asm.debug.unit import Unit

        Unit(asm, files, rows.ends).write()


def _settle_views(asm: Assembler, rows: Rows, sequences: dict[Section, list[Row]]) -> None:
    for section in {row.fragment.section for row, _, _ in rows.open_views}:
        count_views(sequences[section])
    for row, symbol, asm.place in rows.open_views:
        if symbol is not None:
            symbol.definition = Expr(row.view)
        elif row.view:
            asm.error(f"the view is {row.view}, not 0: the row before has the same address")
    asm.place = 0


def _write_table(
    asm: Assembler,
    files: FileTable,
    sequences: dict[Section, list[Row]],
    ends: dict[Section, Position],
) -> None:
    version = max(files.version, _DEFAULT_VERSION)
    open_section(asm, ".debug_line")
    start = begin_length(asm)
    emit_number(asm, version, 2)
    if version >= 5:
        asm.emit(bytes([asm.target.bits // 8, 0]))
    header = begin_length(asm)
    asm.emit(line_program.parameters(version))
    (_write_described_names if version >= 5 else _write_plain_names)(asm, files)
    end_length(asm, header)
    for section, rows in sequences.items():
        if rows:
            write_sequence(asm, rows, label_at(asm, ends[section]))
    end_length(asm, start)


def _write_plain_names(asm: Assembler, files: FileTable) -> None:
    asm.emit(b"".join(encode(name) + b"\0" for name in files.directories()[1:]) + b"\0")
    for _, file in sorted(files.files.items()):
        asm.emit(encode(file.name) + b"\0" + encode_unsigned(file.directory) + b"\0\0")
    asm.emit(b"\0")


def _write_described_names(asm: Assembler, table: FileTable) -> None:
    """DWARF 5 counts files from 0. Without a `.file 0`, file 1 stands there as well."""

    def emit_name(name: str) -> None:
        section = asm.section
        strings = open_strings(asm, ".debug_line_str")
        asm.switch(section)
        labels.append(add_string(asm, strings, name))
        emit_address(asm, labels[-1], 4)

    labels: list[Symbol] = []
    files = [file for _, file in sorted(table.files.items())]
    directories = table.directories() if files else []
    asm.emit(bytes([1, c.DW_LNCT_path, c.DW_FORM_line_strp]) + encode_unsigned(len(directories)))
    for name in directories:
        emit_name(name)
    is_doubled = bool(files) and 0 not in table.files
    has_md5 = any(file.md5 for file in files)
    columns = [c.DW_LNCT_path, c.DW_FORM_line_strp, c.DW_LNCT_directory_index, c.DW_FORM_udata]
    columns += [c.DW_LNCT_MD5, c.DW_FORM_data16] * has_md5
    asm.emit(bytes([len(columns) // 2, *columns]) + encode_unsigned(len(files) + is_doubled))
    for number, file in enumerate(files[:1] * is_doubled + files):
        if number == 1 and is_doubled:
            emit_address(asm, labels[-1], 4)
        else:
            emit_name(file.name)
        asm.emit(encode_unsigned(file.directory) + file.md5.ljust(16 * has_md5, b"\0"))
