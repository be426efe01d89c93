"""The inner loop of the search for strings."""

# Compiled by mypyc.

from librt.strings import BytesWriter
from mypy_extensions import i64


def whole_runs(
    text: bytes, least: i64, separator: bytes, label: bytes = b"", radix: i64 = 0, base: i64 = 0
) -> bytes:
    """A line for each run of `least` or more bytes that a NUL ends. A `radix` adds its offset."""
    out = BytesWriter()
    size: i64 = len(text)
    start: i64 = 0
    while start + least < size:
        # Testing the last byte first lets most bytes go unread.
        at: i64 = start + least - 1
        while at >= start and text[at]:
            at -= 1
        if at < start:
            at = start + least
            while at < size and text[at]:
                at += 1
            if at == size:
                break
            out.write(label)
            if radix:
                _write_offset(out, base + start, radix, 7)
                out.append(0x20)
            out.write(text[start:at])
            out.write(separator)
        start = at + 1
    return out.getvalue()


def _write_offset(out: BytesWriter, value: i64, radix: i64, width: i64) -> None:
    rest: i64 = value >> 4 if radix == 16 else value >> 3 if radix == 8 else value // 10
    if rest:
        _write_offset(out, rest, radix, width - 1)
    else:
        for _ in range(width - 1):
            out.append(0x20)
    digit: i64 = value - rest * radix
    out.append(int(digit) + (0x30 if digit < 10 else 0x57))
