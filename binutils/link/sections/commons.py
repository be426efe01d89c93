"""Giving the common symbols room."""

from binutils.elf import constants as c
from binutils.elf.writer import align_up
from binutils.link.model import COMMON, DEFINED, InputFile, InputSection
from binutils.link.state import Link


def allocate_commons(link: Link) -> None:
    """Each file gets a section named COMMON, which is how scripts refer to its common symbols."""
    if link.options.relocatable and not link.options.define_commons:
        return
    sections: dict[tuple[InputFile, bool], InputSection] = {}
    commons = [symbol for symbol in link.symbols.all() if symbol.kind == COMMON]
    # The most aligned first, which leaves the least padding.
    for symbol in sorted(commons, key=lambda symbol: -symbol.value):
        is_tls = symbol.type == c.STT_TLS
        section = sections.get((symbol.file, is_tls))
        if section is None:
            name, flags = (".tcommon", c.SHF_TLS) if is_tls else ("COMMON", 0)
            flags |= c.SHF_ALLOC | c.SHF_WRITE
            alignment = 1 << max(symbol.value - 1, 0).bit_length()
            section = InputSection(symbol.file, name, c.SHT_NOBITS, flags, alignment, 0)
            sections[symbol.file, is_tls] = section
            symbol.file.sections.append(section)
        symbol.kind, symbol.section = DEFINED, section
        symbol.type = c.STT_TLS if is_tls else c.STT_OBJECT
        symbol.value = align_up(section.size, symbol.value)
        section.size = symbol.value + symbol.size
