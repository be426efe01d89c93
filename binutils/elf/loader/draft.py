"""A section table under correction."""

# Compiled by mypyc.

from binutils.elf import constants as c
from binutils.elf.address_space import AddressSpace
from binutils.elf.headers import Section
from binutils.elf.image import Image

TEXT_FLAGS = c.SHF_ALLOC | c.SHF_EXECINSTR


def is_mapped(section: Section) -> bool:
    """Whether it claims to hold bytes of the program's memory."""
    if section.size == 0 or section.type in (c.SHT_NULL, c.SHT_NOBITS):
        return False
    is_placed_code = section.flags & c.SHF_EXECINSTR and section.address
    return bool(section.flags & c.SHF_ALLOC or is_placed_code)


def is_code(section: Section) -> bool:
    return section.type == c.SHT_PROGBITS and section.flags & TEXT_FLAGS == TEXT_FLAGS


class Draft:
    """Sections keep their indexes, because symbols and other sections refer to them."""

    def __init__(self, image: Image, space: AddressSpace, written: list[Section]) -> None:
        self.image = image
        self.space = space
        self.sections = [section.copy() for section in written]
        for section in self.sections:
            if section.linked is not None:
                section.linked = self.sections[section.linked.index]
        self.disagreements: list[str] = []
        # With no table to start from, every stand-in is expected and none is worth a remark.
        self.from_scratch = False

    def disagree(self, cause: str) -> None:
        if not self.from_scratch:
            self.disagreements.append(cause)

    def start_afresh(self, cause: str) -> None:
        self.disagreements = [f"{cause}; using the segments and dynamic entries"]
        self.from_scratch = True
        self.sections = []
        self.add("", c.SHT_NULL, 0, 0, 0, 0)

    def mapped(self) -> list[Section]:
        """In order of address."""
        return sorted(filter(is_mapped, self.sections), key=lambda section: section.address)

    def add(
        self, name: str, kind: int, flags: int, address: int, offset: int, size: int
    ) -> Section:
        row = (0, kind, flags, address, offset, size, 0, 0, 1, 0)
        section = Section(self.image, len(self.sections), row)
        section.name = name
        section.is_stand_in = True
        self.sections.append(section)
        return section

    def drop(self, section: Section) -> None:
        section.type, section.flags, section.size = c.SHT_NULL, 0, 0

    def sort_by_address(self) -> None:
        """Only for a table of stand-ins, to which nothing in the file refers."""
        self.sections[1:] = sorted(self.sections[1:], key=lambda section: section.address)
        for index, section in enumerate(self.sections):
            section.index = index
        for section in self.sections:
            section.link = section.linked.index if section.linked else 0
