"""Colours for the text of an instruction, the same on every machine."""

import re
from functools import lru_cache

_PREFIXES = rb"(?:(?:lock|rep\w*|bnd|notrack|data\d\d|addr\d\d|[c-gs]s|rex[.\w]*) +)*"
_TOKEN = re.compile(
    rb"(?P<mnemonic>^" + _PREFIXES + rb"\S+)"
    rb"|(?P<comment>(?<=\s)(?:#|@|//)(?: .*|$))"
    rb"|(?P<number>[$#]?-?\b(?:0x[0-9a-f]+|\d+)\b)"
    rb"|(?P<register>[%$]?\b[a-z]\w*)"
)
_COLORS = {"mnemonic": b"1", "comment": b"2", "number": b"35", "register": b"36"}


def _paint_token(token: re.Match[bytes]) -> bytes:
    return b"\x1b[%sm%s\x1b[0m" % (_COLORS[token.lastgroup or ""], token[0])


@lru_cache(maxsize=1 << 16)
def paint(text: bytes) -> bytes:
    return _TOKEN.sub(_paint_token, text)
