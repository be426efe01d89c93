"""The forms of attributes: how each is stored, and what kind of thing it holds."""

from typing import Final

from binutils.dwarf import constants as d

# A storage is a number of bytes, or one of these.
ULEB: Final = -1
SLEB: Final = -2
STRING: Final = -3
INDIRECT: Final = -4
UNKNOWN: Final = -5
# Blocks, by the storage of their length.
BLOCK: Final = -10
BLOCK1: Final = -11
BLOCK2: Final = -12
BLOCK4: Final = -14

STRING_INDEXES: Final = frozenset(
    (d.DW_FORM_strx, d.DW_FORM_GNU_str_index, *range(d.DW_FORM_strx1, d.DW_FORM_strx4 + 1))
)
ADDRESS_INDEXES: Final = frozenset(
    (d.DW_FORM_addrx, d.DW_FORM_GNU_addr_index, *range(d.DW_FORM_addrx1, d.DW_FORM_addrx4 + 1))
)
UNIT_REFERENCES: Final = frozenset(range(d.DW_FORM_ref1, d.DW_FORM_ref_udata + 1))
SUPPLEMENT_REFERENCES: Final = frozenset(
    (d.DW_FORM_GNU_ref_alt, d.DW_FORM_ref_sup4, d.DW_FORM_ref_sup8)
)
SUPPLEMENT_STRINGS: Final = frozenset((d.DW_FORM_GNU_strp_alt, d.DW_FORM_strp_sup))
STRING_OFFSETS: Final = SUPPLEMENT_STRINGS | {d.DW_FORM_strp, d.DW_FORM_line_strp}
# With the kind of section that each refers to.
LIST_INDEXES: Final = {d.DW_FORM_rnglistx: "rnglists", d.DW_FORM_loclistx: "loclists"}
MAY_BE_LISTS: Final = frozenset(
    (*LIST_INDEXES, d.DW_FORM_sec_offset, d.DW_FORM_data4, d.DW_FORM_data8, d.DW_FORM_indirect)
)

_FORMS_STORED_AS: Final = {
    0: (d.DW_FORM_flag_present, d.DW_FORM_implicit_const),
    1: (d.DW_FORM_data1, d.DW_FORM_flag, d.DW_FORM_ref1, d.DW_FORM_strx1, d.DW_FORM_addrx1),
    2: (d.DW_FORM_data2, d.DW_FORM_ref2, d.DW_FORM_strx2, d.DW_FORM_addrx2),
    3: (d.DW_FORM_strx3, d.DW_FORM_addrx3),
    4: (d.DW_FORM_data4, d.DW_FORM_ref4, d.DW_FORM_strx4, d.DW_FORM_addrx4, d.DW_FORM_ref_sup4),
    8: (d.DW_FORM_data8, d.DW_FORM_ref8, d.DW_FORM_ref_sig8, d.DW_FORM_ref_sup8),
    16: (d.DW_FORM_data16,),
    ULEB: (
        *(d.DW_FORM_udata, d.DW_FORM_ref_udata, d.DW_FORM_strx, d.DW_FORM_addrx),
        *(d.DW_FORM_loclistx, d.DW_FORM_rnglistx),
        *(d.DW_FORM_GNU_addr_index, d.DW_FORM_GNU_str_index),
    ),
    SLEB: (d.DW_FORM_sdata,),
    STRING: (d.DW_FORM_string,),
    INDIRECT: (d.DW_FORM_indirect,),
    BLOCK: (d.DW_FORM_block, d.DW_FORM_exprloc),
    BLOCK1: (d.DW_FORM_block1,),
    BLOCK2: (d.DW_FORM_block2,),
    BLOCK4: (d.DW_FORM_block4,),
}
_known: dict[tuple[int, int, bool], dict[int, int]] = {}


def storages(version: int, address_size: int, offset_size: int) -> dict[int, int]:
    """The storage of each form. The result is shared: do not change it."""
    key = (address_size, offset_size, version == 2)
    if key not in _known:
        table = {form: storage for storage, forms in _FORMS_STORED_AS.items() for form in forms}
        offsets = (*STRING_OFFSETS, d.DW_FORM_sec_offset, d.DW_FORM_GNU_ref_alt)
        table |= dict.fromkeys(offsets, offset_size)
        table[d.DW_FORM_addr] = address_size
        table[d.DW_FORM_ref_addr] = address_size if version == 2 else offset_size
        _known[key] = table
    return _known[key]
