"""The inner loop of the search for strings."""

# Compiled by mypyc.

from librt.strings import BytesWriter
from mypy_extensions import i64


def whole_runs(text: bytes, least: i64, separator: bytes) -> bytes:
    """Each run of `least` or more bytes that a NUL ends, and a separator after it."""
    out = BytesWriter()
    size: i64 = len(text)
    start: i64 = 0
    while start + least < size:
        # Testing the last byte first lets most bytes go unread.
        at: i64 = start + least - 1
        while at >= start and text[at]:
            at -= 1
        if at < start:
            at = text.find(b"\0", start + least)
            if at < 0:
                break
            out.write(text[start:at])
            out.write(separator)
        start = at + 1
    return out.getvalue()
