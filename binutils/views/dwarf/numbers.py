"""Numbers as the debug views spell them, written straight into a buffer."""

# Compiled by mypyc.

from librt.strings import BytesWriter

from binutils.digits import write_decimal, write_hex


def write_number(out: BytesWriter, value: int) -> None:
    """As C's `%#x`."""
    if value:
        out.append(0x30)
        out.append(0x78)
    write_hex(out, value)


def write_signed(out: BytesWriter, value: int) -> None:
    if value < 0:
        out.append(0x2D)
    write_decimal(out, abs(value))


def order_note(start: int, end: int) -> str:
    return "" if start < end else " (start == end)" if start == end else " (start > end)"
