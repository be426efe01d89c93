"""What happens to characters before there are tokens, and which may be part of a name."""

import re
from bisect import bisect_right

from compiler.source import Source

_SPLICE = r"\\[ \t]*\n"
_SPLICE_OR_TRIGRAPH = r"(?:\\|\?\?/)[ \t]*\n|\?\?[=(/)'<!>-]"
_TRIGRAPHS = dict(zip("=(/)'<!>-", "#[\\]^{|}~", strict=True))

# C11's annex D: where each run of allowed characters starts, then where it has ended.
_NAME_BOUNDS = """a8 a9 aa ab ad ae af b0 b2 b6 b7 bb bc bf c0 d7 d8 f7 f8 1680 1681 180e 180f 2000
    200b 200e 202a 202f 203f 2041 2054 2055 2060 2190 2460 2500 2776 2794 2c00 2e00 2e80 3000 3004
    3008 3021 3030 3031 d800 f900 fd3e fd40 fdd0 fdf0 fe45 fe47 fffe 10000 efffe"""
_BOUNDS = [int(bound, 16) for bound in _NAME_BOUNDS.split()]


def join_lines(source: Source, has_trigraphs: bool) -> None:
    """Make `source.text`, which always ends in a new line."""
    written = source.written
    parts: list[str] = []
    done = lead = 0
    pattern = _SPLICE_OR_TRIGRAPH if has_trigraphs else _SPLICE
    for match in re.finditer(pattern, written) if has_trigraphs or "\\" in written else ():
        start, end = match.span()
        replacement = _TRIGRAPHS.get(written[end - 1], "")
        parts += written[done:start], replacement
        lead += end - start - len(replacement)
        source.cuts.append(end - lead)
        source.leads.append(lead)
        done = end
    text = "".join([*parts, written[done:]])
    source.text = text if text.endswith("\n") else text + "\n"


def extended_letter(text: str, at: int) -> tuple[str, int]:
    """The letter beyond ASCII that stands here, as itself or as `\\uXXXX`, and its length there.

    The length is 0 if there is none.
    """
    code, length = ord(text[at]), 1
    if text[at] == "\\":
        length = {"u": 6, "U": 10}.get(text[at + 1], 0)
        digits = text[at + 2 : at + length]
        if len(digits) != length - 2 or digits.strip("0123456789abcdefABCDEF"):
            return "", 0
        code = int(digits, 16)
    return (chr(code), length) if bisect_right(_BOUNDS, code) % 2 else ("", 0)
