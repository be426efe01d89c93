"""LEB128, the numbers of variable length in DWARF and in attribute sections."""

# Compiled by mypyc.


def encode_unsigned(value: int, size: int = 1) -> bytes:
    """A number that is not negative, padded to at least `size` bytes."""
    encoded = bytearray()
    while value > 0x7F or len(encoded) + 1 < size:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def encode_signed(value: int, size: int = 1) -> bytes:
    encoded = bytearray()
    while not -0x40 <= value < 0x40 or len(encoded) + 1 < size:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value & 0x7F)
    return bytes(encoded)
