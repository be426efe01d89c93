"""The names that a wide listing puts after a reference to a type."""

from binutils.dwarf import constants as d
from binutils.dwarf import forms
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.units import Unit
from binutils.views.dwarf.dump import shown

_DEEPEST = 20
_NAMES = (d.DW_AT_name, d.DW_AT_linkage_name)
_MOST_KEPT = 1 << 16
# GNU reads no further in an entry than one of these.
_OBSTACLES = (d.DW_FORM_implicit_const, d.DW_FORM_ref_sup4, d.DW_FORM_ref_sup8, d.DW_FORM_strp_sup)


class TypeNames:
    def __init__(self) -> None:
        self._known: dict[int, list[str]] = {}

    def of(self, unit: Unit, form: int, offset: int) -> str:
        """That of the type and of each that it is made from, with a comma before each."""
        if form == d.DW_FORM_ref_addr and offset >= unit.end:
            return ""
        return "".join([", " + name for name in self._names(unit, form, offset, 0)])

    def _names(self, unit: Unit, form: int, offset: int, depth: int) -> list[str]:
        if form in forms.UNIT_REFERENCES:
            offset += unit.offset
        elif form != d.DW_FORM_ref_addr:
            return []
        if depth > _DEEPEST:
            return []
        if offset not in self._known:
            if len(self._known) > _MOST_KEPT:
                self._known.clear()
            is_near = unit.offset <= offset < unit.end
            holder = unit if is_near else unit.info.unit_holding(offset, unit.section)
            try:
                self._known[offset] = self._read(holder, offset, depth) if holder else []
            except DwarfError as error:
                unit.section.warn("entry", offset, error)
                self._known[offset] = []
        return self._known[offset]

    def _read(self, unit: Unit, offset: int, depth: int) -> list[str]:
        reader, names = unit.reader(offset), {}
        code = reader.uleb()
        for listed in unit.abbreviations.get(code).fields if code else ():
            field = listed.direct(reader, unit.storages)
            if field.form in _OBSTACLES:
                break
            value = field.value(reader)
            if field.attribute in names:
                continue
            if field.attribute == d.DW_AT_type and isinstance(value, int):
                names[field.attribute] = self._names(unit, field.form, value, depth + 1)
            elif field.attribute in _NAMES and field.form in (
                d.DW_FORM_string,
                d.DW_FORM_strp,
            ):
                name = value if isinstance(value, bytes) else unit.string(field.form, value)
                names[field.attribute] = [shown(name)]
        return [name for found in names.values() for name in found][: _DEEPEST + 1]
