"""The names and versions that nm and objdump give symbols."""

# Compiled by mypyc.

from binutils.elf.constants import STT_SECTION, VER_NDX_GLOBAL
from binutils.elf.symbols import Symbol


def symbol_name(symbol: Symbol) -> str:
    """A section's symbol has no name of its own and goes by the section's."""
    if symbol.type == STT_SECTION and not symbol.name and symbol.section is not None:
        return symbol.section.name
    return symbol.name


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
