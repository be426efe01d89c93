"""Builds the contents of a section of build attributes, which `attributes.py` reads."""

from collections.abc import Mapping

from binutils.elf.attributes import FORMAT_VERSION, SCOPE_FILE
from binutils.leb128 import encode_unsigned
from binutils.text import encode

_SIZE_BYTES = 4


def build_attributes(
    vendors: Mapping[str, Mapping[int, int | str]], big_endian: bool = False
) -> bytes:
    """The inverse of `file_attributes`, for each vendor: `{"riscv": {5: "rv32i2p1"}}`.

    Zero and the empty text are the defaults and are left out. With nothing else to say, the
    result is empty, and no section is needed.
    """
    parts = b""
    for vendor, values in vendors.items():
        if body := b"".join(_attribute(tag, values[tag]) for tag in sorted(values) if values[tag]):
            group = _sized(bytes([SCOPE_FILE]), body, big_endian)
            parts += _sized(b"", encode(vendor) + b"\0" + group, big_endian)
    return parts and FORMAT_VERSION + parts


def _attribute(tag: int, value: int | str) -> bytes:
    encoded = encode(value) + b"\0" if isinstance(value, str) else encode_unsigned(value)
    return encode_unsigned(tag) + encoded


def _sized(head: bytes, body: bytes, big_endian: bool) -> bytes:
    size = len(head) + _SIZE_BYTES + len(body)
    return head + size.to_bytes(_SIZE_BYTES, "big" if big_endian else "little") + body
