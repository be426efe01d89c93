"""The alias class of a load or store: what C's types say of the memory that it may touch.

Class 0 may touch anything. Any other has the scalar's type, and for a member of a struct also
which struct that is and where the member lies in it.
"""

# Compiled by mypyc.

from typing import Final

from compiler.ir.types import F128, I8

POINTER_CLASS: Final = F128 + 1  # The class of any other scalar is its type in the IR.
_TYPE: Final = 15
_IN_ARRAY: Final = 16
_OFFSET_SHIFT: Final = 5
_RECORD_SHIFT: Final = 37
_OFFSET: Final = (1 << _RECORD_SHIFT) - (1 << _OFFSET_SHIFT)


def member_class(type: int, record: int, offset: int, is_in_array: bool) -> int:
    """Structs are numbered from 1."""
    place = offset << _OFFSET_SHIFT & _OFFSET
    return record << _RECORD_SHIFT | place | (_IN_ARRAY if is_in_array else 0) | type


def is_of_pointer(alias_class: int) -> bool:
    return alias_class & _TYPE == POINTER_CLASS


def record_of(alias_class: int) -> int:
    """Which struct it is a member of, or 0."""
    return alias_class >> _RECORD_SHIFT


def classes_meet(left: int, right: int) -> bool:
    """Unlike C, this lets structs of different types share what lies at the same offset."""
    if left == right or not left or not right:
        return True
    if record_of(left) and record_of(left) == record_of(right):
        return (left ^ right) & _OFFSET == 0
    if left & _TYPE == I8 or right & _TYPE == I8:
        byte, other = (left, right) if left & _TYPE == I8 else (right, left)
        return byte & _IN_ARRAY != 0 or other & _TYPE != POINTER_CLASS
    if (left ^ right) & _TYPE:
        return False
    if not record_of(left) or not record_of(right) or (left | right) & _IN_ARRAY:
        return True
    return (left ^ right) & _OFFSET == 0


def class_text(alias_class: int) -> str:
    """Such as `3`, or `3 at 8 of struct 2`."""
    text = str(alias_class & _TYPE)
    if record_of(alias_class):
        offset = (alias_class & _OFFSET) >> _OFFSET_SHIFT
        text += f" {'from' if alias_class & _IN_ARRAY else 'at'} {offset}"
        text += f" of struct {record_of(alias_class)}"
    return text
