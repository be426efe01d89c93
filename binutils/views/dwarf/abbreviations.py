"""`-wa`: the tables of `.debug_abbrev`."""

from collections.abc import Iterator
from functools import cache

from binutils.dwarf import names
from binutils.dwarf.abbreviations import Abbreviation
from binutils.dwarf.constants import DW_FORM_implicit_const
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.views.dwarf.dump import Dump, number
from binutils.views.dwarf.spelling import attribute_name, form_name, tag_name


def _tables(section: DebugSection) -> Iterator[tuple[int, list[Abbreviation]]]:
    reader = section.reader()
    while (start := reader.position) < reader.end:
        table = []
        try:
            while code := reader.uleb():
                table.append(Abbreviation(code, reader, {}))
        except DwarfError as error:
            section.warn("table", start, error)
            reader.end = 0
        if table:
            yield start, table


@cache
def _row(attribute: int, form: int) -> str:
    return f"    {attribute_name(attribute):<18} {form_name(form)}"


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section)
    for offset, table in _tables(section):
        lines = [f"  Number TAG ({number(offset)})"]
        for found in table:
            children = "has" if found.has_children else "no"
            lines.append(f"   {found.code}      {tag_name(found.tag)}    [{children} children]")
            for field in found.fields:
                row = _row(field.attribute, field.form)
                has_value = field.form == DW_FORM_implicit_const
                lines.append(f"{row}: {field.constant}" if has_value else row)
            lines.append(_row(0, 0))
        dump.out.line("\n".join(lines))
    dump.out.line()


def _describe(found: Abbreviation) -> dict[str, object]:
    fields = [
        {
            "name": names.ATTRIBUTES.get(field.attribute) or hex(field.attribute),
            "form": names.FORMS.get(field.form) or hex(field.form),
            "value": field.constant if field.form == DW_FORM_implicit_const else None,
        }
        for field in found.fields
    ]
    tag = names.TAGS.get(found.tag) or hex(found.tag)
    return {
        "code": found.code,
        "tag": tag,
        "has_children": found.has_children,
        "attributes": fields,
    }


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    tables = _tables(section)
    return {"tables": ({"offset": at, "abbreviations": [*map(_describe, t)]} for at, t in tables)}
