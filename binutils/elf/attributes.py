"""Build attributes: what the code of an object assumes of its processor and ABI.

A section holds a part for each vendor, and a part holds groups of tagged values that apply to
the file, to some sections or to some symbols.
"""

from typing import TYPE_CHECKING, Final, NamedTuple

from binutils.elf import constants as c
from binutils.leb128 import decode_unsigned
from binutils.text import decode

if TYPE_CHECKING:
    from binutils.elf.file import ElfFile
    from binutils.elf.headers import Section

SCOPE_FILE: Final = 1
SCOPE_SECTIONS: Final = 2
SCOPE_SYMBOLS: Final = 3

TAG_COMPATIBILITY: Final = 32
TAG_ARM_CPU_RAW_NAME: Final = 4
TAG_ARM_CPU_NAME: Final = 5
TAG_ARM_CPU_ARCH: Final = 6
TAG_ARM_ALSO_COMPATIBLE_WITH: Final = 65

SHT_PROCESSOR_ATTRIBUTES: Final = 0x70000003

FORMAT_VERSION: Final = b"A"
_PUBLIC_VENDORS: Final = {c.EM_ARM: "aeabi", c.EM_RISCV: "riscv", c.EM_MSP430: "mspabi"}
_LONGEST_NUMBER: Final = 10


class Attribute(NamedTuple):
    """The tag decides whether there is a number, a text or both."""

    tag: int
    number: int | None
    text: str | None


class Group(NamedTuple):
    scope: int
    indexes: list[int]  # Of the sections or symbols.
    data: bytes
    attributes: list[Attribute] | None  # None where the vendor or the scope is unknown.


class Vendor(NamedTuple):
    name: str
    groups: list[Group]


def attribute_sections(elf: "ElfFile") -> "list[Section]":
    own = SHT_PROCESSOR_ATTRIBUTES if elf.machine in _PUBLIC_VENDORS else c.SHT_GNU_ATTRIBUTES
    return [s for s in elf.sections if s.type == own or s.type == c.SHT_GNU_ATTRIBUTES]


def file_attributes(elf: "ElfFile", vendor: str) -> dict[int, int | str]:
    """The values, by tag, that one vendor ("riscv", "aeabi", "gnu") gives for the whole file."""
    return {
        tag: text if number is None and text is not None else number or 0
        for section in attribute_sections(elf)
        for part in read_attributes(section, elf.machine)
        if part.name == vendor
        for group in part.groups
        if group.scope == SCOPE_FILE
        for tag, number, text in group.attributes or ()
    }


def read_attributes(section: "Section", machine: int) -> list[Vendor]:
    """What can be read; a fault gives a warning and ends the section."""
    data = section.raw()
    vendors: list[Vendor] = []
    reader = _Reader(data, section.image.layout.big_endian, 1, len(data))
    try:
        if data and not data.startswith(FORMAT_VERSION):
            raise _Fault(f"has format version {data[0]:#x}, not 'A'")
        while reader.more:
            part = reader.sized(reader.position)
            vendor = Vendor(part.text(), [])
            vendors.append(vendor)
            while part.more:
                _read_group(part, vendor, vendor.name in ("gnu", _PUBLIC_VENDORS.get(machine)))
    except _Fault as fault:
        section.image.warn(f"{section.label} {fault}")
    return vendors


class _Fault(Exception):
    pass


class _Reader:
    def __init__(self, data: bytes, big_endian: bool, position: int, end: int) -> None:
        self.data = data
        self.big_endian = big_endian
        self.position = position
        self.end = end

    @property
    def more(self) -> bool:
        return self.position < self.end

    def take(self, size: int) -> bytes:
        if self.position + size > self.end:
            raise _Fault(f"has a value at {self.position:#x} that is cut short")
        self.position += size
        return self.data[self.position - size : self.position]

    def skip(self, byte: int) -> bool:
        """Step over the next byte if it is this one."""
        found = self.more and self.data[self.position] == byte
        self.position += found
        return found

    def sized(self, start: int) -> "_Reader":
        """Step over a block that has its size here, counted from `start`."""
        size = int.from_bytes(self.take(4), "big" if self.big_endian else "little")
        if not self.position <= start + size <= self.end:
            raise _Fault(f"has a block at {start:#x} with the impossible size {size:#x}")
        block = _Reader(self.data, self.big_endian, self.position, start + size)
        self.position = block.end
        return block

    def number(self) -> int:
        value, size = decode_unsigned(self.data[self.position : self.position + _LONGEST_NUMBER])
        self.take(size or _LONGEST_NUMBER)
        if not size:
            raise _Fault(f"has a number of more than 64 bits before {self.position:#x}")
        return value

    def text(self) -> str:
        end = self.data.find(b"\0", self.position, self.end)
        if end < 0:
            raise _Fault(f"has a string at {self.position:#x} with no terminating NUL")
        return decode(self.take(end + 1 - self.position)[:-1])


def _read_group(part: _Reader, vendor: Vendor, known_vendor: bool) -> None:
    scope = part.take(1)[0]
    block = part.sized(part.position - 1)
    indexes = list(iter(block.number, 0)) if scope in (SCOPE_SECTIONS, SCOPE_SYMBOLS) else []
    data = block.data[block.position : block.end]
    known = known_vendor and SCOPE_FILE <= scope <= SCOPE_SYMBOLS
    attributes: list[Attribute] = []
    vendor.groups.append(Group(scope, indexes, data, attributes if known else None))
    while known and block.more:
        attributes.append(_read_attribute(block, vendor.name))


def _read_attribute(block: _Reader, vendor: str) -> Attribute:
    tag = block.number()
    if tag == TAG_COMPATIBILITY and vendor in ("gnu", "aeabi"):
        return Attribute(tag, block.number(), block.text())
    if tag == TAG_ARM_ALSO_COMPATIBLE_WITH and vendor == "aeabi" and block.skip(TAG_ARM_CPU_ARCH):
        # The text wraps another attribute, whose number may be a NUL.
        architecture = block.number()
        block.skip(0)
        return Attribute(tag, architecture, None)
    # An odd tag has a text, so that unknown ones can be skipped. ARM's first tags predate the rule.
    has_text = tag & 1 == 1
    if vendor == "aeabi" and TAG_ARM_CPU_RAW_NAME <= tag < TAG_COMPATIBILITY:
        has_text = tag <= TAG_ARM_CPU_NAME
    return Attribute(tag, None, block.text()) if has_text else Attribute(tag, block.number(), None)
