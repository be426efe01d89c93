"""Call frame instructions as bytes, each in its shortest form."""

from binutils.dwarf import constants as c
from binutils.leb128 import encode_signed, encode_unsigned

LARGEST_PACKED = 0x3F  # Of an operand that shares a byte with its opcode.
_POINTER_SIZES = {2: 2, 3: 4, 4: 8}


def pointer_size(encoding: int, address_size: int) -> int:
    """0 for a format that has no fixed size."""
    return _POINTER_SIZES.get(encoding & 7, 0) if encoding & 7 else address_size


def instruction(opcode: int, *operands: int) -> bytes:
    return bytes([opcode]) + b"".join(map(encode_unsigned, operands))


def advance(delta: int) -> bytes:
    """`delta` is in units of the code alignment factor."""
    if delta <= LARGEST_PACKED:
        return bytes([c.DW_CFA_advance_loc | delta])
    if delta <= 0xFF:
        return bytes([c.DW_CFA_advance_loc1, delta])
    if delta <= 0xFFFF:
        return bytes([c.DW_CFA_advance_loc2]) + delta.to_bytes(2, "little")
    return bytes([c.DW_CFA_advance_loc4]) + delta.to_bytes(4, "little")


def _factored(offset: int, factor: int) -> int:
    """Division that rounds toward zero."""
    return offset // factor if (offset < 0) == (factor < 0) else -(-offset // factor)


def define_cfa(register: int, offset: int, factor: int) -> bytes:
    if offset >= 0:
        return instruction(c.DW_CFA_def_cfa, register, offset)
    return instruction(c.DW_CFA_def_cfa_sf, register) + encode_signed(_factored(offset, factor))


def define_cfa_offset(offset: int, factor: int) -> bytes:
    if offset >= 0:
        return instruction(c.DW_CFA_def_cfa_offset, offset)
    return instruction(c.DW_CFA_def_cfa_offset_sf) + encode_signed(_factored(offset, factor))


def saved_at(register: int, factored: int) -> bytes:
    if factored < 0:
        return instruction(c.DW_CFA_offset_extended_sf, register) + encode_signed(factored)
    if register <= LARGEST_PACKED:
        return instruction(c.DW_CFA_offset | register, factored)
    return instruction(c.DW_CFA_offset_extended, register, factored)


def value_is(register: int, factored: int) -> bytes:
    if factored < 0:
        return instruction(c.DW_CFA_val_offset_sf, register) + encode_signed(factored)
    return instruction(c.DW_CFA_val_offset, register, factored)


def restore(register: int) -> bytes:
    if register <= LARGEST_PACKED:
        return instruction(c.DW_CFA_restore | register)
    return instruction(c.DW_CFA_restore_extended, register)
