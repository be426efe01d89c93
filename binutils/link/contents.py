"""What the output takes from every input: the sections' bytes, their tables' form, the OS ABI."""

# Compiled by mypyc.

from binutils.elf import constants as c
from binutils.link.model import DEFINED, InputSection, OutputSection
from binutils.link.state import Link


def describe_table(output: OutputSection) -> None:
    header = output.header
    entry_size = -1
    for section in output.inputs:
        if section.size or section.holder is not None:
            entry_size = section.entry_size if entry_size in (-1, section.entry_size) else 0
        header.link = header.link or _index_of(section.link)
        header.info = header.info or _index_of(section.info_link) or section.info
    header.entry_size = max(entry_size, 0)
    if not header.entry_size:
        header.flags &= ~(c.SHF_MERGE | c.SHF_STRINGS)


def _index_of(section: InputSection | None) -> int:
    output = None if section is None else section.output
    return 0 if output is None else output.header.index


def gather_contents(link: Link) -> None:
    for output in link.outputs:
        header, contents = output.header, output.contents()
        if contents is None:
            continue
        # A bytearray would copy what is assigned to a slice of it twice.
        data, address = memoryview(contents), header.address
        nops, end = link.machine.nops if header.flags & c.SHF_EXECINSTR else [], 0
        for section in output.inputs:
            start = section.address - address
            if nops and start > end:
                count, rest = divmod(start - end, len(nops))
                data[end:start] = nops[-1] * count + (nops[rest - 1] if rest else b"")
            if section.size and section.data_size:
                data[start : start + section.data_size] = section.stored()
            end = start + section.size


def os_abi(link: Link) -> int:
    """Only GNU's ABI has indirect functions and unique symbols."""
    for file in link.objects:
        for symbol in file.symbols:
            is_special = symbol.type == c.STT_GNU_IFUNC or symbol.binding == c.STB_GNU_UNIQUE
            if is_special and symbol.kind == DEFINED and not symbol.is_discarded:
                return c.ELFOSABI_GNU
    return 0
