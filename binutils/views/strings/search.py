"""The strings in one block of a file.

A block is searched with a margin on both sides, which tells whether a string at its edge is long
enough. So blocks do not depend on each other, and a string may be longer than any of them.
"""

import re
from collections.abc import Iterator

from binutils.views.strings import runs

# A character of each encoding, where 1 is a printable byte and 0 a NUL.
UNITS = {"s": b"\1", "S": b"\1", "l": b"\1\0", "b": b"\0\1", "L": b"\1\0\0\0", "B": b"\0\0\0\1"}
_MULTIBYTE = rb"[\xc0-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xff][\x80-\xbf]{3}"
_RADIXES = {"": 0, "o": 8, "d": 10, "x": 16}
_LONGEST_UNIT = 4
_LONGEST_NEEDLE = 64
_IS_COMPILED = not (runs.__file__ or "").endswith(".py")


class Search:
    """`unicode` says how UTF-8 is shown: "" for not at all, or a letter of `-U`."""

    def __init__(self, least: int, encoding: str, whitespace: bool, unicode: str = "") -> None:
        self.least = least
        self.margin = _LONGEST_UNIT * (least + 1)
        self.separator = b"\n"
        self.label = b""
        self.radix = ""
        self.is_colored = False
        self._unicode = "" if unicode == "i" else unicode
        self._unit = UNITS["s" if unicode else encoding]
        printable = b"\t" + bytes(range(0x20, 0x7F)) + b"\n\v\f\r" * whitespace
        printable += bytes(range(0x80, 0x100)) if encoding == "S" and not unicode else b""
        self._printable = printable
        self._blanking = bytes(byte if byte in printable else 0 for byte in range(256))
        other = 0 if len(self._unit) == 1 else 2
        self._classes = b"\0" + bytes(1 if byte else other for byte in self._blanking[1:])

    def spans(self, window: bytes) -> Iterator[tuple[int, int]]:
        if self._unicode:
            character = b"[%s]|%s" % (re.escape(self._printable), _MULTIBYTE)
            pattern = b"(?:%s){%d,}+" % (character, self.least)
            yield from (found.span() for found in re.finditer(pattern, window))
            return
        unit, classes = self._unit, window.translate(self._classes)
        needle, size = unit * min(self.least, _LONGEST_NEEDLE), len(unit) * self.least
        run = re.compile(b"\1*" if len(unit) == 1 else b"(?:%s)*+" % unit).match
        end = 0
        while (start := classes.find(needle, end)) >= 0 and (found := run(classes, start)):
            end = found.end()
            if end - start >= size:
                yield start, end

    def render(self, window: bytes, first: int, last: int, base: int) -> bytes:
        """The output for `window[first:last]`. `base` is the window's offset in the file."""
        if self._unicode or len(self._unit) > 1:
            return self._render(window, first, last, base)
        text = window.translate(self._blanking)
        inner, outer = text.find(b"\0", first, last), text.rfind(b"\0", first, last) + 1
        if inner < 0:
            return self._render(window, first, last, base)
        head = self._render(window[:inner], first, inner, base)
        tail = self._render(window[outer:], 0, last - outer, base + outer)
        return head + self._whole_runs(text[inner:outer], base + inner) + tail

    def _whole_runs(self, text: bytes, base: int) -> bytes:
        least, is_bare = self.least, not self.label and not self.radix
        if is_bare and 16 * text.count(b"\0", 0, 4096) < 4096:  # Mostly text.
            found = [run for run in text.split(b"\0") if len(run) >= least]
        elif _IS_COMPILED:
            radix = _RADIXES[self.radix]
            return runs.whole_runs(text, least, self.separator, self.label, radix, base)
        elif is_bare:  # Interpreted, any loop over bytes loses to one inside a method.
            found = [text[start:end] for start, end in self.spans(text)]
        else:
            return self._render(text, 0, len(text), base)
        return self.separator.join([*found, b""])

    def _render(self, window: bytes, first: int, last: int, base: int) -> bytes:
        parts: list[bytes] = []
        heading = self.label.replace(b"%", b"%%") + b"%%7%s " % self.radix.encode()
        is_plain = len(self._unit) == 1 and not self._unicode
        for start, end in self.spans(window):
            if end <= first or start >= last:
                continue
            if start >= first:
                parts.append(heading % (base + start) if self.radix else self.label)
            if is_plain and first <= start and end <= last:
                parts.append(window[start:end])
            else:
                parts.append(self.text(window, max(start, first), min(end, last), end))
            if end <= last:
                parts.append(self.separator)
        return b"".join(parts)

    def text(self, window: bytes, start: int, stop: int, end: int) -> bytes:
        """The characters from `start` to `stop` of a string that goes on to `end`."""
        if not self._unicode:
            return window[start:stop].replace(b"\0", b"")
        # A character belongs to the block in which it starts.
        start, stop = (_next_character(window, at, end) for at in (start, stop))
        text = window[start:stop]
        return text if self._unicode == "l" else re.sub(_MULTIBYTE, self._spell, text)

    def _spell(self, found: re.Match[bytes]) -> bytes:
        raw = found[0]
        if self._unicode == "x":
            return b"<0x%s>" % raw.hex().encode()
        code = raw[0] & 0x7F >> len(raw)
        for byte in raw[1:]:
            code = code << 6 | byte & 0x3F
        spelled = b"\\u%04x" % code
        if len(raw) == 4:  # GNU's digits are not those of the code point.
            spelled = b"\\u%02x%02x%02x" % (
                (raw[0] & 7) << 6 | code >> 14 & 15,
                code >> 8 & 15 | code >> 6 & 0xC0,
                code & 0xFF,
            )
        return b"\x1b[31;47m%s\x1b[0m" % spelled if self.is_colored else spelled


def _next_character(window: bytes, at: int, end: int) -> int:
    while at < end and window[at] & 0xC0 == 0x80:
        at += 1
    return at
