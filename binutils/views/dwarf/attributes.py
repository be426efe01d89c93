"""How each attribute is spelled: styles for the listing's loop, and all that it leaves over."""

from binutils.dwarf import constants as d
from binutils.dwarf import forms, lists
from binutils.dwarf.abbreviations import Field
from binutils.dwarf.reader import DwarfError, Reader
from binutils.dwarf.units import Unit
from binutils.text import encode
from binutils.views.dwarf import entry_lines as how
from binutils.views.dwarf import spelling
from binutils.views.dwarf.dump import Dump, number, shown, string_at
from binutils.views.dwarf.entry_lines import EntryLines, Style, Table
from binutils.views.dwarf.expressions import block_text
from binutils.views.dwarf.type_names import TypeNames

_OP_ADDRX = bytes([d.DW_OP_addrx])
_LIST = " (location list)"
_DECIMALS = (
    *(d.DW_FORM_data1, d.DW_FORM_data2, d.DW_FORM_udata, d.DW_FORM_sdata),
    *(d.DW_FORM_flag, d.DW_FORM_flag_present, d.DW_FORM_implicit_const),
)
# By form: how it is written, what opens it, what does in a wide listing, and what closes it.
_LAYOUTS: dict[int, tuple[int, str, str, str]] = {
    **dict.fromkeys(_DECIMALS, (how.DECIMAL, " ", " ", "")),
    **dict.fromkeys(forms.UNIT_REFERENCES, (how.REFERENCE, " <", " <", ">")),
    **dict.fromkeys(
        (d.DW_FORM_ref_addr, d.DW_FORM_ref_sup4, d.DW_FORM_strp_sup), (how.HEX, " <", " <", ">")
    ),
    **dict.fromkeys(
        forms.STRING_INDEXES, (how.INDEXED_STRING, " (indexed string: ", " (offset: ", "")
    ),
    **dict.fromkeys(
        (*forms.ADDRESS_INDEXES, d.DW_FORM_loclistx, d.DW_FORM_rnglistx),
        (how.INDEXED_NUMBER, " (index: ", " (index: ", ""),
    ),
    d.DW_FORM_ref8: (how.REFERENCE, " ", " ", ""),
    d.DW_FORM_GNU_ref_alt: (how.HEX, " <alt ", " <", ">"),
    d.DW_FORM_ref_sig8: (how.HEX, " signature: ", " : ", ""),
    d.DW_FORM_string: (how.INLINE_STRING, " ", " ", ""),
    d.DW_FORM_strp: (how.STRING, " (indirect string, offset: ", " (offset: ", ""),
    d.DW_FORM_line_strp: (how.STRING, " (indirect line string, offset: ", " (offset: ", ""),
    d.DW_FORM_GNU_strp_alt: (how.KEPT, " (alt indirect string, offset: ", " (offset: ", ""),
}
_HEXADECIMAL = (how.HEX, " ", " ", "")


class Attributes:
    """Serves `lines` for all the units of one section that have the sizes and age of `unit`."""

    def __init__(self, dump: Dump, unit: Unit) -> None:
        self._dump = dump
        self._unit = unit
        self._wide = dump.options.wide
        self._tables: dict[str, Table] = {}
        self._type_styles: list[Style] = []  # What they keep holds for one unit.
        self._type_names = TypeNames()
        depth = dump.options.depth
        deepest = 1 << 60 if depth is None else depth
        self.lines = EntryLines(_title, self._style, self._spell, deepest, dump.options.start)

    def begin(self, unit: Unit) -> None:
        self._unit = unit
        for kind, table in self._tables.items():
            self._point(table, kind)
        for style in self._type_styles:
            style.kept = [{}, {}]
        reader = unit.reader(unit.first_entry)
        self.lines.begin(unit.offset, reader, unit.abbreviations, unit.storages)

    def _table(self, form: int) -> Table:
        kind = forms.LIST_INDEXES.get(form) or (
            "line_str" if form == d.DW_FORM_line_strp else "str"
        )
        if form in forms.STRING_INDEXES or form in forms.ADDRESS_INDEXES:
            kind = "str_offsets" if form in forms.STRING_INDEXES else "addr"
        if kind not in self._tables:
            table = self._tables[kind] = Table()
            beside, home = self._dump.info.sections.beside, self._unit.section
            if strings := beside(home, "line_str" if kind == "line_str" else "str"):
                table.strings = strings.data
            if section := beside(home, kind):
                table.reader = section.reader()
            self._point(table, kind)
        return self._tables[kind]

    def _point(self, table: Table, kind: str) -> None:
        unit = self._unit
        if kind == "addr":
            table.base, table.size = unit.address_base, unit.address_size
        elif kind == "str_offsets":
            table.base, table.size = unit.string_base, unit.offset_size
        elif kind in forms.LIST_INDEXES.values():
            table.base = table.addend = unit.list_base(kind)
            table.size = unit.offset_size

    def _layout(self, field: Field) -> tuple[int, str, str]:
        method, opening, wide_opening, closing = _LAYOUTS.get(field.form, _HEXADECIMAL)
        if field.attribute in spelling.LOCATIONS and lists.is_pointer(
            field.form, self._unit.version
        ):
            closing += _LIST
        return method, wide_opening if self._wide else opening, closing

    def _form_label(self, form: int) -> str:
        return f" ({spelling.form_name(form).removeprefix('DW_FORM_')})" if self._wide else ""

    def _style(self, field: Field) -> Style:
        method, opening, closing = self._layout(field)
        is_explained = field.attribute in (d.DW_AT_import, d.DW_AT_discr_list)
        is_plain = field.storage >= forms.STRING and field.form != d.DW_FORM_data16
        is_named = self._wide and field.attribute == d.DW_AT_type
        if is_named or is_explained or field.attribute in spelling.ENUMERATED or not is_plain:
            method = how.KEPT
        label = f">   {spelling.attribute_name(field.attribute):<18}:{self._form_label(field.form)}"
        texts = label.encode(), opening.encode(), closing.encode() + b"\n"
        style = Style(method, field.form, *texts, self._table(field.form))
        if is_named:
            self._type_styles.append(style)
        return style

    def _spell(self, field: Field, value: int | bytes, style: Style) -> bytes:
        """The whole line, from the end of its offset."""
        is_indirect = style.form == d.DW_FORM_indirect
        may_keep = style.how == how.KEPT and not is_indirect
        if isinstance(value, int):
            text = self._number_text(field, value)
            is_universal = field.form in _DECIMALS or field.form == d.DW_FORM_GNU_strp_alt
            may_keep &= is_universal or field.attribute == d.DW_AT_type
        elif field.form == d.DW_FORM_string:
            text = " " + shown(value[:-1])
        else:
            text = self._block_text(field, value)
            may_keep &= not self._dump.expressions.uses_unit
        if field.attribute in spelling.ENUMERATED:
            code = (
                value if isinstance(value, int) else len(value) * (field.form != d.DW_FORM_string)
            )
            text += "\t" + spelling.meaning(field.attribute, code % (1 << 64))
        if is_indirect:
            text = f" {spelling.form_name(field.form)}{self._form_label(field.form)}{text}"
        line = style.label + encode(text + "\n")
        if may_keep:
            style.kept[self.lines.has_frame_base][value] = line
        return line

    def _number_text(self, field: Field, value: int) -> str:
        method, opening, closing = self._layout(field)
        unit, form = self._unit, field.form
        if self._wide and field.attribute == d.DW_AT_type:
            closing += self._type_names.of(unit, form, value)
        if method == how.REFERENCE:
            value += unit.offset
        text = opening + (str(value) if method == how.DECIMAL else number(value))
        if method == how.STRING:
            kind = "str" if form == d.DW_FORM_strp else "line_str"
            table = self._dump.info.sections.beside(unit.section, kind)
            if table is None:
                unit.section.warn("unit", unit.offset, f"needs .debug_{kind}, which is missing")
            text += "): " + string_at(table, f".debug_{kind}", value)
        elif form == d.DW_FORM_GNU_strp_alt:
            text += ") " + self._alternate_string(value)
        elif method in (how.INDEXED_STRING, how.INDEXED_NUMBER):
            text += "): " + self._indexed(form, value)
        if field.attribute == d.DW_AT_import:
            closing += self._import_text(form, value)
        return text + closing

    def _alternate_string(self, offset: int) -> str:
        supplement = self._dump.info.supplement
        if supplement is None:
            return ""
        return string_at(supplement.sections.get("str"), ".debug_str", offset)

    def _indexed(self, form: int, index: int) -> str:
        unit = self._unit
        try:
            if form in forms.STRING_INDEXES:
                return shown(unit.string(form, index))
            if form in forms.LIST_INDEXES:
                return number(unit.list_offset(forms.LIST_INDEXES[form], index))
            return number(unit.address(index)) if unit.has_addresses else "0"
        except DwarfError as error:
            unit.section.warn("entry", self.lines.offset, error)
            return "<string index too big>" if form in forms.STRING_INDEXES else "0"

    def _import_text(self, form: int, offset: int) -> str:
        unit = self._unit
        if form not in forms.UNIT_REFERENCES and form != d.DW_FORM_ref_addr:
            return ""
        if not unit.offset <= offset < unit.end:
            found = self._dump.info.unit_holding(offset, unit.section)
            if found is None:
                unit.section.warn("entry", self.lines.offset, "imports what lies outside")
                return ""
            unit = found
        try:
            code = unit.reader(offset).uleb()
            return (
                f"\t[Abbrev Number: {code} ({spelling.tag_name(unit.abbreviations.get(code).tag)})]"
            )
        except DwarfError as error:
            unit.section.warn("entry", offset, error)
            return ""

    def _block_text(self, field: Field, block: bytes) -> str:
        attribute, unit, expressions = field.attribute, self._unit, self._dump.expressions
        text = "" if block[:1] == _OP_ADDRX else " " + block_text(block)
        if attribute == d.DW_AT_discr_list:
            return text + "\t" + _discriminants(block)
        is_size = attribute in spelling.SIZES and field.form == d.DW_FORM_exprloc
        if attribute not in spelling.EXPRESSIONS and not is_size:
            return text
        sizes = unit.address_size, unit.reference_size
        text += f"\t({expressions.text(block, *sizes, unit.offset)})"
        if expressions.uses_frame_base and not self.lines.has_frame_base:
            text += " [without DW_AT_frame_base]"
        return text


def _title(tag: int) -> bytes:
    return f" ({spelling.tag_name(tag)})\n".encode()


def _discriminants(block: bytes) -> str:
    reader, words = Reader(block, False), []
    try:
        while reader.position < reader.end:
            kind = reader.byte()
            if kind > 1:
                return "<corrupt>"
            first = reader.uleb()
            words.append(f"range {first}..{reader.uleb()}" if kind else f"label {first}")
    except DwarfError:
        return "<corrupt>"
    return f"({', '.join(words)})(unsigned)" if words else "[default]"
