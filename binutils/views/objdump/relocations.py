"""`-r` and `-R`."""

from binutils.demangling import demangle_name
from binutils.elf.relocations import Relocation
from binutils.text import display
from binutils.views.symbol_names import symbol_name, version_suffix


def relocation_target(relocation: Relocation, demangle: bool, digits: int = 0) -> str:
    """ "sym+0x10", ready to print. Tables pad the addend to `digits`; listings do not."""
    symbol = relocation.symbol
    name = "*ABS*"
    if symbol is not None:
        name = demangle_name(symbol_name(symbol)) if demangle else symbol_name(symbol)
        name = display(name + version_suffix(symbol))
    addend = relocation.addend
    return f"{name}{'-' if addend < 0 else '+'}0x{abs(addend):0{digits}x}" if addend else name
