"""The names and versions that nm and objdump give symbols."""

# Compiled by mypyc.

from typing import Final

from binutils.elf.constants import STT_SECTION, VER_NDX_GLOBAL
from binutils.elf.symbols import Symbol
from binutils.text import display, encode

_PRINTABLE: Final = bytes(range(0x20, 0x7F))
_BATCH: Final = 512


def version_name(symbol: Symbol) -> str:
    """The version as objdump calls it: a global symbol without one has the version "Base"."""
    return "Base" if symbol.version_index == VER_NDX_GLOBAL else symbol.version


def version_suffix(symbol: Symbol) -> str:
    """What objdump puts after a name: "@VERSION", "@@VERSION", "@@Base" or nothing."""
    version = version_name(symbol)
    if not version or symbol.type == STT_SECTION:
        return ""
    return ("@@" if is_default_version(symbol) else "@") + version


def is_default_version(symbol: Symbol) -> bool:
    return symbol.is_defined and not symbol.version_hidden and not symbol.version_needed


def printable_names(names: list[str], demangling_style: str | None = None) -> list[str]:
    """`text.display` for many names at once, after demangling them if a style is given."""
    if demangling_style is not None:
        from binutils.demangling import demangle_names

        names = demangle_names(names, demangling_style)
    # One pass over the bytes is several times quicker than asking each name.
    for start in range(0, len(names), _BATCH):
        if encode("".join(names[start : start + _BATCH])).translate(None, _PRINTABLE):
            return [display(name) for name in names]
    return names
