"""`.attribute` and `.gnu_attribute`, and the section that they fill."""

from binutils.arch.riscv import attributes as tags
from binutils.arch.riscv.registers import PRIVILEGED_VERSIONS
from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.elf.attribute_writer import build_attributes
from binutils.elf.attributes import SHT_PROCESSOR_ATTRIBUTES
from binutils.suggestions import suggestion

_PREFIX = "Tag_RISCV_"


class Attributes:
    def __init__(self, privileged_version: str) -> None:
        self.values: dict[str, dict[int, int | str]] = {"riscv": {}, "gnu": {}}
        self.uses_privileged = False  # Only then is the version worth recording.
        self._default_version = privileged_version

    def read(self, asm: Assembler, vendor: str, operands: str) -> int:
        """Take one directive's operands, and return the tag."""
        parser = asm.parser(operands)
        tag = parser.constant() if operands[:1].isdigit() else _tag_named(vendor, parser.word())
        parser.expect(",")
        value = parser.string() if tag & 1 else parser.constant() & 0xFFFFFFFF
        parser.finish()
        if tag < 0 or (isinstance(value, str) and "\0" in value):
            raise SourceError("a tag cannot be negative, and its text cannot hold a NUL")
        self.values[vendor][tag] = value
        return tag

    def privileged_version(self) -> str:
        numbers = [self.values["riscv"].get(tag, 0) for tag in tags.PRIVILEGED_VERSION_TAGS]
        if not any(numbers):
            return self._default_version
        version = ".".join(map(str, numbers)).removesuffix(".0")
        if version not in PRIVILEGED_VERSIONS:
            known = ", ".join(PRIVILEGED_VERSIONS)
            raise SourceError(
                f"the attributes name privileged version {version}; known are {known}"
            )
        return version

    def write(self, asm: Assembler, isa: str, is_wanted: bool) -> None:
        """Called when all other sections are finished."""
        values = self.values["riscv"]
        if is_wanted or values:
            version = self.privileged_version()
            values[tags.TAG_ARCH] = isa
            if self.uses_privileged:
                numbers = map(int, version.split("."))
                values.update(zip(tags.PRIVILEGED_VERSION_TAGS, numbers, strict=False))
        contents = build_attributes(self.values)
        if contents and not asm.find_section(tags.SECTION_NAME):
            section = asm.own_section(tags.SECTION_NAME, SHT_PROCESSOR_ATTRIBUTES)
            section.contents, section.size = bytearray(contents), len(contents)


def _tag_named(vendor: str, name: str) -> int:
    known = {tag.name.removeprefix(_PREFIX): number for number, tag in tags.TAGS.items()}
    short = name.removeprefix(_PREFIX)
    if vendor != "riscv" or short not in known:
        raise SourceError(f"unknown attribute '{name}'{suggestion(short, known)}")
    return known[short]
