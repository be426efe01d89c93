"""The loops of the layout that visit every input section or every symbol."""

# Compiled by mypyc.

from binutils.link.model import InputFile, InputSection, Symbol


def pack(sections: list[InputSection], address: int, alignment: int) -> int:
    """Give them addresses in a row, and return its end. An `alignment` overrides their own."""
    for section in sections:
        if section.holder is None or section.size:
            address += -address & (alignment or section.alignment) - 1
        section.address = address
        address += section.size
    return address


def locate_symbols(objects: list[InputFile], shared: list[Symbol]) -> None:
    for file in objects:
        symbols = file.symbols
        for index in range(file.first_global):
            if index == 0 or symbols[index] is not symbols[0]:
                symbols[index].locate()
    for symbol in shared:
        symbol.locate()
