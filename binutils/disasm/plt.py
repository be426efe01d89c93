"""The symbols that no table holds: `name@plt`, and `.name` for a function descriptor's code."""

from binutils.arch.machines import family_module, family_of
from binutils.arch.plt import Stub
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol


def synthetic_symbols(elf: ElfFile, dynamic_only: bool = False) -> list[Symbol]:
    if elf.machine != c.EM_PPC64:
        return plt_symbols(elf)
    from binutils.arch.powerpc.descriptors import code_symbols

    symbols = elf.dynamic_symbols + ([] if dynamic_only else elf.symbols)
    return code_symbols(elf, symbols) + plt_symbols(elf)


def plt_symbols(elf: ElfFile) -> list[Symbol]:
    """One symbol a stub, with index -1."""
    family = family_of(elf.machine)
    if family is None or elf.is_relocatable or len(elf.dynamic_symbols) < 2:
        return []
    return [_name_stub(elf, stub) for stub in family_module(family, "plt").find_stubs(elf)]


def _name_stub(elf: ElfFile, stub: Stub) -> Symbol:
    section, address, slot = stub
    info = c.STB_GLOBAL << 4
    if isinstance(slot, str):
        name = slot
        if elf.machine == c.EM_MIPS:
            info = c.STB_LOCAL << 4 | c.STT_FUNC
    else:
        addend = f"+{slot.addend % (1 << elf.bits):#x}" if slot.addend else ""
        name = f"{slot.symbol.name if slot.symbol else '*ABS*'}{addend}@plt"
        if slot.symbol:
            info = slot.symbol.binding << 4 | slot.symbol.type
    symbol = Symbol(-1, name, address, 0, info, 0, section.index)
    symbol.section = section
    return symbol
