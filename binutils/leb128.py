"""LEB128, the numbers of variable length in DWARF and in attribute sections."""

# Compiled by mypyc.

from librt.strings import BytesWriter


def encode_unsigned(value: int, size: int = 1) -> bytes:
    """A number that is not negative, padded to at least `size` bytes."""
    encoded = BytesWriter()
    while value > 0x7F or len(encoded) + 1 < size:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return encoded.getvalue()


def encode_signed(value: int, size: int = 1) -> bytes:
    encoded = BytesWriter()
    while not -0x40 <= value < 0x40 or len(encoded) + 1 < size:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value & 0x7F)
    return encoded.getvalue()


def decode_unsigned(data: bytes | bytearray) -> tuple[int, int]:
    """The number that `data` starts with, and its size, which is 0 if it does not end there."""
    value = 0
    for index in range(len(data)):
        value |= (data[index] & 0x7F) << 7 * index
        if data[index] < 0x80:
            return value, index + 1
    return 0, 0
