"""The symbols that Clang lists beside the LLVM bitcode of a `-flto` object."""

from binutils.elf import schemas
from binutils.elf.layout import layout_for

BITCODE_MAGIC = b"BC\xc0\xde"

_STRINGS_BLOCK, _SYMBOLS_BLOCK = 23, 25
# Either block holds one run of bytes. Its length follows this many bits, 5 bits to each 6.
_BITS_BEFORE_LENGTH = 24
# In words: where the table's header tells the place and number of symbols, and a symbol's size.
_SYMBOLS_FIELD, _SYMBOL_WORDS = 7, 6
_UNDEFINED, _GLOBAL, _INTERNAL_TO_LLVM = 1 << 3, 1 << 10, 1 << 11


def defined_names(data: bytes) -> list[bytes]:
    """Raises `ValueError` if the table is missing or damaged."""
    runs = _runs(data)
    strings, table = runs.get(_STRINGS_BLOCK, b""), runs.get(_SYMBOLS_BLOCK, b"")
    words = layout_for(32, False).record(schemas.word).values(table)
    if len(words) < _SYMBOLS_FIELD + 2:
        raise ValueError("is LLVM bitcode without a symbol table")
    first = words[_SYMBOLS_FIELD] // 4
    end = first + words[_SYMBOLS_FIELD + 1] * _SYMBOL_WORDS
    if end > len(words):
        raise ValueError("is LLVM bitcode with a damaged symbol table")
    symbols = (words[at : at + _SYMBOL_WORDS] for at in range(first, end, _SYMBOL_WORDS))
    return [
        strings[start : start + size]
        for start, size, *_, flags in symbols
        if flags & (_UNDEFINED | _GLOBAL | _INTERNAL_TO_LLVM) == _GLOBAL
    ]


def _runs(data: bytes) -> dict[int, bytes]:
    """A block starts with a word that holds its kind, and one that gives its length in words."""
    runs, start = {}, len(BITCODE_MAGIC)
    while start + 8 <= len(data):
        header = int.from_bytes(data[start : start + 8], "little")
        kind, body = header >> 2 & 0xFF, start + 8
        start = body + 4 * (header >> 32)
        if kind in (_STRINGS_BLOCK, _SYMBOLS_BLOCK):
            runs[kind] = _run(data[body:start])
    return runs


def _run(block: bytes) -> bytes:
    bits, position = int.from_bytes(block[:12], "little"), _BITS_BEFORE_LENGTH
    length, shift, goes_on = 0, 0, True
    while goes_on:
        length |= (bits >> position & 31) << shift
        goes_on = bits >> position & 32 != 0
        position, shift = position + 6, shift + 5
    start = (position + 31) // 32 * 4
    return block[start : start + length]
