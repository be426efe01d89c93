"""`-wm`: the macros of `.debug_macro` and `.debug_macinfo`."""

from binutils.dwarf.macros import Macro, MacroTable, macro_tables
from binutils.dwarf.sections import DebugSection
from binutils.views.dwarf.dump import Dump, json_text, number, shown


def _line(macro: Macro, table: MacroTable) -> str:
    name = (" DW_MACRO_" if table.version else " DW_MACINFO_") + macro.kind
    text = "<unknown string>" if macro.text is None else shown(macro.text)
    if macro.kind == "end_file":
        return name
    if macro.kind == "start_file":
        file = f" filename: {text}" if macro.text is not None else ""
        return f"{name} - lineno: {macro.line} filenum: {macro.number}{file}"
    if macro.kind.startswith("import"):
        return f"{name} - offset : {number(macro.number)}"
    if macro.kind == "vendor_ext":
        return f"{name} - constant : {macro.line} string : {text}"
    if macro.kind.endswith("_sup"):
        return f"{name} - lineno : {macro.line} macro offset : {number(macro.number)}"
    dash = "" if macro.kind.endswith("_strx") else " -"
    return f"{name}{dash} lineno : {macro.line} macro : {text}"


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section)
    line = dump.out.line
    for table in macro_tables(dump.info, section):
        if table.version:
            line(f"  Offset:                      {number(table.offset)}")
            line(f"  Version:                     {table.version}")
            line(f"  Offset size:                 {table.offset_size}")
            if table.lines_offset is not None:
                line(f"  Offset into .debug_line:     {number(table.lines_offset)}")
            line()
        for macro in table.macros:
            line(_line(macro, table))
        if table.version:
            line()


def _describe(macro: Macro) -> dict[str, object]:
    kind = macro.kind.removesuffix("_strp").removesuffix("_strx")
    text = None if macro.text is None else json_text(macro.text)
    return {"kind": kind, "line": macro.line, "number": macro.number, "text": text}


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    tables = macro_tables(dump.info, section)
    return {"tables": ({"offset": t.offset, "macros": map(_describe, t.macros)} for t in tables)}
