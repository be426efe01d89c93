"""`-wl`: the headers of the line tables, and each opcode of their programs."""

from collections.abc import Iterator

from binutils.dwarf import constants as d
from binutils.dwarf import forms
from binutils.dwarf import line_machine as m
from binutils.dwarf.abbreviations import Field
from binutils.dwarf.line_tables import LineTable, line_tables
from binutils.dwarf.names import FORMS
from binutils.dwarf.sections import DebugSection
from binutils.text import display, encode, unicode_text
from binutils.views.dwarf.dump import Dump, number
from binutils.views.dwarf.expressions import block_text
from binutils.views.dwarf.line_statements import StatementWriter
from binutils.views.dwarf.sharing import show_tables
from binutils.views.json_output import Rows

_HEADINGS = {1: "Name", 2: "Dir", 3: "Time", 4: "Size", 5: "MD5\t\t\t"}
_EARLY_HEADING = "  Entry\tDir\tTime\tSize\tName"
_INDIRECT = {d.DW_FORM_strp: "indirect string", d.DW_FORM_line_strp: "indirect line string"}
_FIRST_USER_OPCODE = 0x80


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section, raw=True)
    show_tables(dump, section, _listing)


def _listing(table: LineTable, wide: bool) -> bytes:
    lines = [*_header(table)]
    for title, names in ("Directory", table.directories), ("File Name", table.files):
        lines += _names(table, title, names, wide)
    if table.program == table.end:
        return encode("\n".join([*lines, "\n No Line Number Statements.\n"]))
    with table.running() as machine:
        writer = StatementWriter(machine, table.parameters)
        writer.out.write(encode("\n".join([*lines, "\n Line Number Statements:\n"])))
        while (opcode := writer.run()) >= 0:
            writer.out.write(encode(_rare_statement(table, machine, opcode) + "\n"))
    writer.out.write(b"\n")
    return writer.out.getvalue()


def _header(table: LineTable) -> Iterator[str]:
    parameters = table.parameters
    rows = (
        (2, "Offset", number(table.offset)),
        (2, "Length", table.length),
        (2, "DWARF Version", table.version),
        (5, "Address size (bytes)", table.address_size),
        (5, "Segment selector (bytes)", table.segment_size),
        (2, "Prologue Length", table.header_length),
        (2, "Minimum Instruction Length", parameters.instruction_length),
        (4, "Maximum Ops per Instruction", parameters.operations),
        (2, "Initial value of 'is_stmt'", parameters.is_statement),
        (2, "Line Base", parameters.line_base),
        (2, "Line Range", parameters.line_range),
        (2, "Opcode Base", parameters.opcode_base),
    )
    yield from (
        f"  {name + ':':<29}{value}" for since, name, value in rows if table.version >= since
    )
    yield "\n Opcodes:"
    for opcode, count in enumerate(parameters.operand_counts, 1):
        yield f"  Opcode {opcode} has {count} arg{'' if count == 1 else 's'}"


def _names(table: LineTable, title: str, names: m.Names, wide: bool) -> Iterator[str]:
    if not names.rows:
        yield f"\n The {title} Table is empty."
        return
    if table.version < 5:
        yield f"\n The {title} Table (offset {names.offset:#x}):"
        if names is table.files:
            yield _EARLY_HEADING
    else:
        shape = f"lines {len(names.rows)}, columns {len(names.fields)}"
        yield f"\n The {title} Table (offset {names.offset:#x}, {shape}):"
        contents = [names.fields[column].attribute for column in _order(names)]
        words = [_HEADINGS.get(code, f"(Unknown format content type {code})") for code in contents]
        yield "\t".join(["  Entry", *words])
    for index in range(len(names.rows)):
        yield _row(table, names, index, wide and table.version == 5)


def _order(names: m.Names) -> list[int]:
    """The path comes last."""
    fields = names.fields
    return sorted(range(len(fields)), key=lambda at: fields[at].attribute == d.DW_LNCT_path)


def _row(table: LineTable, names: m.Names, index: int, wide: bool) -> str:
    cells = [_cell(table, names.fields[at], names.rows[index][at], wide) for at in _order(names)]
    return f"  {index + table.first_number}" + "".join(cells)


def _cell(table: LineTable, field: Field, stored: int | bytes, wide: bool) -> str:
    form = field.form
    start = f"\t({FORMS[form].removeprefix('DW_FORM_')})" if wide else ""
    if form == d.DW_FORM_string:
        return f"{start}\t{display(table.string(form, stored) or '')}"
    if isinstance(stored, bytes):
        return f"{start}\t{block_text(stored)}"
    if form in forms.STRING_OFFSETS:
        text = table.string(form, stored)
        kind = "" if wide else _INDIRECT.get(form, "alt indirect string") + ", "
        text = "<offset is too big>" if text is None else display(text)
        return f"{start}\t({kind}offset: {number(stored)}): {text}"
    if form == d.DW_FORM_data16:
        return f"{start} {number(stored)}"
    return f"{start}\t{number(stored) if form in (d.DW_FORM_data4, d.DW_FORM_data8) else stored}"


def _rare_statement(table: LineTable, machine: m.LineMachine, opcode: int) -> str:
    if opcode == m.DEFINE_FILE:
        row = _row(table, table.files, len(table.files.rows) - 1, False)
        return f"Extended opcode 3: define new File Table entry\n{_EARLY_HEADING}\n {row}\n"
    return unknown_opcode(table, machine, opcode)


def unknown_opcode(table: LineTable, machine: m.LineMachine, opcode: int) -> str:
    operands = table.section.reader(machine.operand, machine.reader.position)
    if opcode < m.EXTENDED:
        count = table.parameters.operand_counts[opcode - 1]
        values = ", ".join(number(operands.uleb()) for _ in range(count))
        return f"Unknown opcode {opcode} with operands: {values}"
    code, data = opcode - m.EXTENDED, operands.take(operands.end - operands.position)
    kind = "UNKNOWN" if code < _FIRST_USER_OPCODE else "user defined"
    octets = "".join(f" {byte:02x}" for byte in data)
    return f"Extended opcode {code}: {kind}: length {len(data)} [{octets}]"


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    return {"tables": map(_describe_table, line_tables(dump.info, section))}


def _describe_table(table: LineTable) -> dict[str, object]:
    def files() -> list[object]:
        numbers = range(table.first_number, table.first_number + len(table.files.rows))
        return [{"number": n, "path": unicode_text(table.path(n) or "")} for n in numbers]

    header = {"offset": table.offset, "size": table.end - table.offset, "version": table.version}
    return {**header, "rows": Rows(row._asdict() for row in table.rows()), "files": files}
