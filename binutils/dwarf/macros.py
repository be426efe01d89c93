"""The tables of `.debug_macro`, and of `.debug_macinfo`, which came before it."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.arch.numbering import numbered
from binutils.dwarf import constants as d
from binutils.dwarf.info import DebugInfo
from binutils.dwarf.line_tables import line_table_at
from binutils.dwarf.reader import DwarfError, Reader
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.units import Unit
from binutils.text import encode

_KINDS = numbered(
    "",
    """1:define undef start_file end_file define_strp undef_strp import define_sup undef_sup
    import_sup define_strx undef_strx""",
)
_EARLY_KINDS = numbered("", "1:define undef start_file end_file 255:vendor_ext")
_IS_64_BIT, _HAS_LINES, _HAS_OPERAND_TABLE = 1, 2, 4


class Macro(NamedTuple):
    kind: str
    line: int = 0
    number: int = 0  # Of a file, or the offset or index of a string or of another table.
    text: bytes | None = None  # A definition, or the name of a file.


class MacroTable:
    """`version` is 0 in `.debug_macinfo`. `macros` must be read before the next table is."""

    def __init__(self, info: DebugInfo, section: DebugSection, reader: Reader) -> None:
        self._info, self._section, self._reader = info, section, reader
        self.offset = reader.position
        self.version = flags = 0
        if section.kind == "macro":
            self.version, flags = reader.fixed(2), reader.byte()
            if self.version not in (4, 5):
                raise DwarfError(f"has version {self.version}; 4 and 5 are supported")
        self.offset_size = reader.offset_size = 8 if flags & _IS_64_BIT else 4
        self.lines_offset = reader.offset() if flags & _HAS_LINES else None
        if flags & _HAS_OPERAND_TABLE:
            raise DwarfError("defines operations of its own, which is not supported")
        self.unit: Unit | None = None
        self.file_names: list[bytes] = []

    @property
    def macros(self) -> Iterator[Macro]:
        reader, kinds = self._reader, _KINDS if self.version else _EARLY_KINDS
        try:
            while reader.position < reader.end and (code := reader.byte()):
                if code not in kinds:
                    raise DwarfError(f"has an operation of unknown kind {code:#x}")
                yield self._read(kinds[code], reader)
        except DwarfError as error:
            self._section.warn("table", self.offset, error)
            reader.end = 0

    def _read(self, kind: str, reader: Reader) -> Macro:
        if kind == "end_file":
            return Macro(kind)
        if kind.startswith("import"):
            return Macro(kind, 0, reader.offset())
        line = reader.uleb()
        if kind == "start_file":
            file, names = reader.uleb(), self.file_names
            return Macro(kind, line, file, names[file - 1] if 0 < file <= len(names) else None)
        # GCC's split DWARF 4 stores an index where the offset should be.
        is_early_split = self._section.suffix and self.version == 4
        if kind.endswith("_strx") or (is_early_split and kind.endswith("_strp")):
            index = reader.uleb()
            text = self.unit.string(d.DW_FORM_strx, index) if self.unit else None
            return Macro(kind, line, index, text)
        if not kind.endswith(("_strp", "_sup")):
            return Macro(kind, line, 0, reader.string())
        offset = reader.offset()
        if kind.endswith("_sup"):
            supplement = self._info.supplement
            strings = supplement.sections.get("str") if supplement else None
        else:
            strings = self._info.sections.beside(self._section, "str")
        return Macro(kind, line, offset, strings.string(offset) if strings else None)


def _owners(info: DebugInfo, section: DebugSection) -> dict[int, Unit]:
    """By the offset of their macros. A table that is imported follows its first importer's."""
    owners: dict[int, Unit] = {}
    for unit in info.units:
        offset = unit.stored(d.DW_AT_macros, d.DW_AT_GNU_macros)
        if offset is not None and unit.section.suffix == section.suffix:
            owners.setdefault(offset + unit.share("macro"), unit)
    return owners


def macro_tables(info: DebugInfo, section: DebugSection) -> Iterator[MacroTable]:
    """Damage ends them with a warning."""
    reader, unit = section.reader(), None
    owners = _owners(info, section)
    names: dict[int, list[bytes]] = {}
    while (start := reader.position) < reader.end:
        try:
            table = MacroTable(info, section, reader)
        except DwarfError as error:
            section.warn("table", start, error)
            return
        table.unit = unit = owners.get(start, unit)
        if (offset := table.lines_offset) is not None and not section.suffix:
            if offset not in names:
                names[offset] = _file_names(info, info.sections.beside(section, "line"), offset)
            table.file_names = names[offset]
        yield table


def _file_names(info: DebugInfo, section: DebugSection | None, offset: int) -> list[bytes]:
    """The paths in the header of a line table of DWARF 2 to 4."""
    table = line_table_at(info, section, offset) if section else None
    if table is None or table.version >= 5:
        return []
    return [encode(table.path(number + 1) or "") for number in range(len(table.files.rows))]
