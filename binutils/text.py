"""Names from a file, kept lossless in the model and made harmless for a terminal.

The model decodes names as `os.fsdecode` does on Linux: UTF-8, with other bytes as surrogates.
"""

# Compiled by mypyc.

from typing import Final

_C0_ESCAPES: Final = {code: "^" + chr(code ^ 0x40) for code in [*range(0x20), 0x7F]}
_C1_ESCAPES: Final = {code: f"\\u{code:04x}" for code in range(0x80, 0xA0)}
_ESCAPES: Final = _C0_ESCAPES | _C1_ESCAPES


def decode(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")


def c_string(raw: bytes) -> str:
    """Up to the first NUL, if there is one."""
    return decode(raw.partition(b"\0")[0])


def encode(text: str) -> bytes:
    # Compiled, the call without arguments is several times quicker.
    return text.encode() if text.isascii() else text.encode("utf-8", "surrogateescape")


def escape(name: str) -> str:
    """Spell control characters out (ESC is `^[`), so a terminal cannot act on them."""
    return name if name.isprintable() else name.translate(_ESCAPES)


def display(name: str) -> str:
    """`escape`, with one character for each byte printed: GNU pads and cuts names by bytes."""
    if name.isascii():
        return escape(name)
    return encode(escape(name)).decode("ascii", "surrogateescape")


def unicode_text(name: str) -> str:
    """Valid Unicode for JSON: a byte that is not UTF-8 becomes the four characters `\\xNN`."""
    return name if name.isascii() else encode(name).decode("utf-8", "backslashreplace")


def visible(text: str) -> str:
    """Valid Unicode in which nothing acts on a terminal, hides or turns the writing direction."""
    if text.isprintable():
        return text
    spelled = escape(unicode_text(text))
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in spelled)
