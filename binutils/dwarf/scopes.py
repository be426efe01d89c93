"""The functions of a unit that have code, and its variables that have addresses, found quickly."""

# Compiled by mypyc.

from typing import Final, final

from binutils.dwarf import constants as d
from binutils.dwarf import forms
from binutils.dwarf.abbreviations import Abbreviation, Abbreviations
from binutils.dwarf.reader import Reader
from binutils.dwarf.walking import Walk

LONGEST_CHAIN: Final = 16  # Of entries that take their attributes from one another.


@final
class Scope:
    """A function, or a copy of one that is inlined into `caller`."""

    def __init__(self, offset: int, depth: int) -> None:
        self.offset = offset
        self.depth = depth
        self.has_code = False
        self.start = 0  # Or the offset of its list of ranges.
        self.list_form = 0
        self.size = -1  # Unless its entry holds the address and the size themselves.
        self.origin = 0  # The entry of this unit that alone names it, if there is one.
        self.caller: Scope | None = None
        self.call_file = -1
        self.call_line = 0
        self.call_column = 0
        self.inlined: list[Scope] = []


def _read_scope(
    walk: Walk, abbreviation: Abbreviation, storages: dict[int, int], unit_offset: int
) -> Scope:
    scope, is_plain, is_named = Scope(walk.offset, walk.depth), False, False
    for listed in abbreviation.fields:
        field = listed.direct(walk.reader, storages)
        attribute, form, number = field.attribute, field.form, field.number(walk.reader)
        if attribute == d.DW_AT_low_pc or attribute == d.DW_AT_ranges:
            is_plain = form == d.DW_FORM_addr and not scope.has_code
            if not scope.list_form:
                scope.has_code, scope.start = True, number
                scope.list_form = form if attribute == d.DW_AT_ranges else 0
        elif attribute == d.DW_AT_high_pc and d.DW_FORM_data2 <= form <= d.DW_FORM_data8:
            scope.size = number
        elif attribute == d.DW_AT_call_file:
            scope.call_file = number
        elif attribute == d.DW_AT_call_line:
            scope.call_line = number
        elif attribute == d.DW_AT_call_column:
            scope.call_column = number
        elif attribute == d.DW_AT_abstract_origin:
            if d.DW_FORM_ref1 <= form <= d.DW_FORM_ref_udata:
                scope.origin = unit_offset + number
        elif attribute in (d.DW_AT_name, d.DW_AT_linkage_name, d.DW_AT_MIPS_linkage_name):
            is_named = True
    scope.size = scope.size if is_plain else -1
    scope.origin = 0 if is_named else scope.origin
    return scope


def read_scopes(walk: Walk, storages: dict[int, int], unit_offset: int, found: list[Scope]) -> None:
    """Add the outermost scopes to `found`, which after a fault holds what came before it."""
    around: list[Scope] = []
    while abbreviation := walk.next():
        while around and around[-1].depth >= walk.depth:
            around.pop()
        tag = abbreviation.tag
        is_scope = tag in (d.DW_TAG_subprogram, d.DW_TAG_inlined_subroutine, d.DW_TAG_entry_point)
        if not (is_scope and abbreviation.has_code):
            abbreviation.skip(walk.reader, storages)
            continue
        scope = _read_scope(walk, abbreviation, storages, unit_offset)
        if tag == d.DW_TAG_inlined_subroutine and around:
            scope.caller = around[-1]
            around[-1].inlined.append(scope)
        else:
            found.append(scope)
        around.append(scope)


def find_name(
    reader: Reader, table: Abbreviations, storages: dict[int, int], unit_offset: int
) -> tuple[int, int, bool]:
    """The form and number of the name of the entry at `reader`, and whether the linker sees it.

    The form is 0 if there is no name, or if the search leads out of the unit.
    """
    plain_form = plain = 0
    for _ in range(LONGEST_CHAIN):
        origin = 0
        for listed in table.get(reader.uleb()).fields:
            field = listed.direct(reader, storages)
            attribute, number = field.attribute, field.number(reader)
            if attribute == d.DW_AT_linkage_name or attribute == d.DW_AT_MIPS_linkage_name:
                return field.form, number, True
            if attribute == d.DW_AT_name and not plain_form:
                plain_form, plain = field.form, number
            elif attribute == d.DW_AT_abstract_origin or attribute == d.DW_AT_specification:
                if origin or number < 1 or not d.DW_FORM_ref1 <= field.form <= d.DW_FORM_ref_udata:
                    return 0, 0, False
                origin = number
        if not origin:
            break
        reader.position = unit_offset + origin
    return plain_form, plain, False


def find_variables(walk: Walk, storages: dict[int, int], found: list[int]) -> None:
    """Add the offsets of those that may lie at a fixed address or in thread-local storage."""
    reader, tags = walk.reader, frozenset([d.DW_TAG_variable])
    while abbreviation := walk.next(tags):
        for listed in abbreviation.fields:
            field = listed.direct(reader, storages)
            start = field.number(reader)
            is_block = field.storage <= forms.BLOCK and start < reader.position
            if field.attribute == d.DW_AT_location and is_block:
                first, last = reader.data[start], reader.data[reader.position - 1]
                is_fixed = first in (d.DW_OP_addr, d.DW_OP_addrx, d.DW_OP_GNU_addr_index)
                if is_fixed or last in (d.DW_OP_form_tls_address, d.DW_OP_GNU_push_tls_address):
                    found.append(walk.offset)
