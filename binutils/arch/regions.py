"""The runs of code and data that mapping symbols, such as `$x` and `$d`, mark in a section."""

# Compiled by mypyc.

from bisect import bisect_right
from typing import Final, final

from mypy_extensions import i64

_NO_END: Final = 1 << 60


@final
class Regions:
    """After `enter`, the offsets from `start` up to `end` are of one `kind`."""

    def __init__(self, marks: list[tuple[int, str]], default: str) -> None:
        """Of several marks at one offset, the last counts. `default` holds before the first."""
        kinds = {0: default}
        for offset, kind in marks:
            if 0 <= offset < _NO_END:
                kinds[offset] = kind
        self._starts = sorted(kinds)
        self._kinds = kinds
        self.start: i64 = 0
        self.end: i64 = 0
        self.kind = default

    def holds(self, offset: i64) -> bool:
        return self.start <= offset < self.end

    def enter(self, offset: i64) -> None:
        following = bisect_right(self._starts, offset)
        start = self._starts[following - 1]
        self.start = start
        self.end = self._starts[following] if following < len(self._starts) else _NO_END
        self.kind = self._kinds[start]


def data_text(raw: bytes, big_endian: bool) -> bytes:
    """The directive for 1, 2 or 4 bytes of data."""
    directive = {1: b".byte", 2: b".short", 4: b".word"}[len(raw)]
    value = int.from_bytes(raw, "big" if big_endian else "little")
    return b"%b\t0x%0*x" % (directive, 2 * len(raw), value)


def mapping_letter(name: str) -> str:
    """The "d" of ARM's `$d` or `$d.1`; empty for a name of any other shape."""
    return name[1:2] if name.startswith("$") and name[2:3] in ("", ".") else ""
