"""Inputs that are not linked as they are: raw bytes, and files that only lend their symbols."""

import re

from binutils.diagnostics import Diagnostics
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.image import map_file
from binutils.elf.symbols import Symbol as ElfSymbol
from binutils.link.model import InputFile, InputSection
from binutils.link.report import stop_at_fault
from binutils.link.state import Link


def _define(
    link: Link, file: InputFile, name: str, value: int, section: InputSection | None = None
) -> None:
    shndx = c.SHN_ABS if section is None else 1
    entry = ElfSymbol(len(file.symbols), name, value, 0, c.STB_GLOBAL << 4, 0, shndx)
    file.symbols.append(link.symbols.add(entry, file, section))


def load_bytes(link: Link, path: str) -> None:
    """Under `-b binary` a file becomes data, between symbols that are named after its path."""
    file = InputFile(path)
    file.wants_executable_stack = False
    section = InputSection(file, ".data", c.SHT_PROGBITS, c.SHF_ALLOC | c.SHF_WRITE, 1, 0)
    with open(path, "rb") as stream:
        section.set_data(stream.read())
    file.sections.append(section)
    link.objects.append(file)
    stem = "_binary_" + re.sub(r"[^A-Za-z0-9]", "_", path)
    _define(link, file, f"{stem}_start", 0, section)
    _define(link, file, f"{stem}_end", section.size, section)
    _define(link, file, f"{stem}_size", section.size)


def load_symbols(link: Link, path: str) -> None:
    """With --just-symbols a program can call code that is loaded apart from it, as in a ROM."""
    file = InputFile(path)
    for entry in ElfFile(map_file(path), Diagnostics(path, stop_at_fault)).symbols:
        if entry.binding != c.STB_LOCAL and entry.is_defined and entry.type != c.STT_TLS:
            entry.shndx = c.SHN_ABS
            link.symbols.add(entry, file, None)
