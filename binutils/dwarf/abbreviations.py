"""Abbreviations, which list the attributes of entries, and the reading of those attributes."""

# Compiled by mypyc.

from typing import Final, final

from binutils.dwarf import constants as d
from binutils.dwarf import forms
from binutils.dwarf.reader import DwarfError, Reader

# Attributes may take no bytes, so without a limit the work would not be bounded by the file.
MAX_ATTRIBUTES: Final = 256


@final
class Field:
    """One attribute of an abbreviation. `constant` is its value if entries store none."""

    def __init__(self, attribute: int, form: int, storage: int, constant: int) -> None:
        self.attribute = attribute
        self.form = form
        self.storage = storage
        self.constant = constant

    def number(self, reader: Reader) -> int:
        """The stored number. For a string or a block, where it starts; the reader ends after it."""
        storage = self.storage
        if storage > 0:
            return reader.fixed(storage)
        if storage == 0:
            return self.constant
        if storage == forms.ULEB:
            return reader.uleb()
        if storage == forms.SLEB:
            return reader.sleb()
        if storage == forms.STRING:
            return reader.skip_string()
        if storage == forms.BLOCK:
            return reader.skip(reader.uleb())
        if storage < forms.BLOCK:
            return reader.skip(reader.fixed(forms.BLOCK - storage))
        raise DwarfError(f"has an attribute of unknown form {self.form:#x}")

    def value(self, reader: Reader) -> int | bytes:
        """The stored number, string or block."""
        if self.storage == forms.STRING:
            return reader.string()
        number = self.number(reader)
        return reader.data[number : reader.position] if self.storage <= forms.BLOCK else number

    def direct(self, reader: Reader, storages: dict[int, int]) -> "Field":
        """Itself or, if the entry chooses the form, a field of that form."""
        if self.storage != forms.INDIRECT:
            return self
        return _read_form(self.attribute, reader, storages)


def _read_form(attribute: int, reader: Reader, storages: dict[int, int]) -> Field:
    form = reader.uleb()
    constant = reader.sleb() if form == d.DW_FORM_implicit_const else 0
    if form == d.DW_FORM_flag_present:
        constant = 1
    return Field(attribute, form, storages.get(form, forms.UNKNOWN), constant)


@final
class Abbreviation:
    """Reads itself from after its code."""

    def __init__(self, code: int, reader: Reader, storages: dict[int, int]) -> None:
        self.code = code
        self.tag = reader.uleb()
        self.has_children = reader.byte() != 0
        self.fields: list[Field] = []
        self.size = 0  # Of an entry's attributes; -1 if it varies.
        self.has_code = False
        self._asked: frozenset[int] | None = None
        self._has_asked = False
        while True:
            field = _read_form(reader.uleb(), reader, storages)
            if not field.attribute and not field.form:
                break
            if len(self.fields) == MAX_ATTRIBUTES:
                raise DwarfError(f"has more than {MAX_ATTRIBUTES} attributes")
            self.fields.append(field)
            self.has_code |= field.attribute in (d.DW_AT_low_pc, d.DW_AT_ranges)
            self.size = -1 if self.size < 0 or field.storage < 0 else self.size + field.storage

    def may_point_to_list(self, attributes: frozenset[int]) -> bool:
        """With one of these. A frame base counts in any form, since other lists lean on it."""
        if attributes is not self._asked:
            self._asked = attributes
            self._has_asked = any(
                it.attribute in attributes
                and (it.form in forms.MAY_BE_LISTS or it.attribute == d.DW_AT_frame_base)
                for it in self.fields
            )
        return self._has_asked

    def skip(self, reader: Reader, storages: dict[int, int]) -> None:
        """Pass over an entry's attributes."""
        if self.size >= 0:
            reader.skip(self.size)
            return
        for field in self.fields:
            if field.storage >= 0:
                reader.skip(field.storage)
            else:
                field.direct(reader, storages).number(reader)


@final
class Abbreviations:
    """One table, read only as far as the codes that are asked for."""

    def __init__(self, reader: Reader, storages: dict[int, int]) -> None:
        self._reader = reader
        self._storages = storages
        self._start = reader.position
        self._known: dict[int, Abbreviation] = {}
        self._numbered: list[Abbreviation] = []  # As far as their codes count up from 1.

    def size_read(self) -> int:
        return self._reader.position - self._start

    def get(self, code: int) -> Abbreviation:
        if 0 < code <= len(self._numbered):
            return self._numbered[code - 1]
        found, reader = self._known.get(code), self._reader
        while found is None:
            try:
                following = reader.uleb() if reader.position < reader.end else 0
                if following:
                    read = Abbreviation(following, reader, self._storages)
                    self._known.setdefault(following, read)
                    while len(self._numbered) + 1 in self._known:
                        self._numbered.append(self._known[len(self._numbered) + 1])
            except DwarfError as error:
                reader.end = 0
                raise DwarfError(f"needs an abbreviation that {error}") from error
            if not following:
                reader.end = 0
                raise DwarfError(f"uses abbreviation {code}, which is not defined")
            found = self._known.get(code)
        return found
