"""`-wL`: the rows of the line tables."""

from binutils.dwarf import constants as d
from binutils.dwarf import line_machine as m
from binutils.dwarf.line_tables import LineTable
from binutils.dwarf.sections import DebugSection
from binutils.text import display, encode
from binutils.views.dwarf.dump import Dump
from binutils.views.dwarf.line_rows import RowWriter
from binutils.views.dwarf.sharing import show_tables

_NAME_WIDTH = 35
_COLUMNS = "File name                            Line number    Starting address    View    Stmt\n"


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section)
    show_tables(dump, section, _listing)


def _title(table: LineTable, wide: bool) -> str:
    first = table.first_number
    if not table.files.rows:
        folders = "" if table.directories.rows else "CU: No directory table\n"
        return folders + "CU: Empty file name table\n"
    name = display(table.name(table.files, first) or "")
    if not table.directories.rows:
        return f"CU: {name}:\n{_COLUMNS}"
    return f"CU: {_path(table, first)}:\n{_COLUMNS}" if wide else f"{name}:\n{_COLUMNS}"


def _path(table: LineTable, file: int) -> str:
    number = table.directory_number(file)
    folder = table.name(table.directories, number)
    if folder is None:
        folder = "<corrupt>" if number else "."
    return display(f"{folder}/{table.name(table.files, file)}")


def _name(table: LineTable, file: int, wide: bool) -> bytes:
    name = table.name(table.files, file)
    if name is None:
        name = "<corrupt>" if table.files.rows else "<unknown>"
    raw = encode(display(name))
    return (raw if wide else raw[-_NAME_WIDTH:]).ljust(_NAME_WIDTH)


def _heading(table: LineTable, file: int) -> str:
    index = file - table.first_number
    if not 0 <= index < len(table.files.rows):
        table.section.warn("line table", table.offset, f"uses file {file}, which it does not list")
        return f"\n <over large file table index {index % (1 << 32)}>"
    is_local = table.version < 5 and not table.directory_number(file)
    return f"\n{_path(table, file)}:{'[++]' if is_local else ''}\n"


def _remark(table: LineTable, machine: m.LineMachine, opcode: int) -> str:
    from binutils.views.dwarf.raw_lines import unknown_opcode

    if opcode == d.DW_LNS_set_isa:
        return f"  Set ISA to {machine.operand}\n"
    if opcode < m.EXTENDED:
        return f"  {unknown_opcode(table, machine, opcode)}\n"
    length = machine.reader.position - machine.operand + 1
    return "" if opcode == m.DEFINE_FILE else f"UNKNOWN ({opcode - m.EXTENDED}): length {length}\n"


def _listing(table: LineTable, wide: bool) -> bytes:
    with table.running() as machine:
        writer = RowWriter(machine, table.parameters.operations > 1)
        writer.out.write(encode(_title(table, wide)))
        writer.names[1] = _name(table, 1, wide)
        while (opcode := writer.run()) >= 0:
            if opcode == d.DW_LNS_set_file:
                writer.names[machine.file] = _name(table, machine.file, wide)
                text = writer.headings[machine.file] = encode(_heading(table, machine.file))
            else:
                text = _remark(table, machine, opcode).encode()
            writer.out.write(text)
    writer.out.write(b"\n")
    return writer.out.getvalue()


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    from binutils.views.dwarf import raw_lines

    return raw_lines.describe(dump, section)
