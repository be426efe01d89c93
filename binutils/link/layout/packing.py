"""The loops of the layout that visit every input section or every symbol."""

# Compiled by mypyc.

from binutils.link.model import InputFile, InputSection, OutputSection, Symbol


def pack(sections: list[InputSection], address: int, alignment: int) -> int:
    """Give them addresses in a row, and return its end. An `alignment` overrides their own."""
    for section in sections:
        if section.holder is None or section.size:
            address += -address & (alignment or section.alignment) - 1
        section.address = address
        address += section.size
    return address


def distinct_kinds(sections: list[InputSection]) -> set[tuple[int, int]]:
    """Their types and flags."""
    kinds: set[tuple[int, int]] = set()
    type = flags = -1
    for section in sections:
        if section.type != type or section.flags != flags:
            type, flags = section.type, section.flags
            kinds.add((type, flags))
    return kinds


def settle_in(output: OutputSection) -> int:
    """Tell its inputs where they are, and return the strictest of their alignments."""
    alignment = 1
    for section in output.inputs:
        section.output = output
        alignment = max(alignment, section.alignment)
    return alignment


def locate_symbols(objects: list[InputFile], shared: list[Symbol]) -> None:
    for file in objects:
        symbols = file.symbols
        for index in range(file.first_global):
            if index == 0 or symbols[index] is not symbols[0]:
                symbols[index].locate()
    for symbol in shared:
        symbol.locate()
