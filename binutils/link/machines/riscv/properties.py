"""Merging what RISC-V objects say of themselves: their header flags and build attributes."""

from binutils.arch.riscv import attributes as tags
from binutils.arch.riscv.versioned_isa import Isa, IsaError, read_isa
from binutils.elf import constants as c
from binutils.elf.attribute_writer import build_attributes
from binutils.elf.attributes import SHT_PROCESSOR_ATTRIBUTES, file_attributes
from binutils.link.model import InputFile
from binutils.link.state import Link

_ATOMIC_A6S = 2  # Goes with either of the other two mappings.
_X3_IS_GLOBAL_POINTER = 1
_MUST_AGREE = {
    tags.TAG_STACK_ALIGN: "stack alignment",
    tags.TAG_ATOMIC_ABI: "atomic ABI",
    tags.TAG_X3_USAGE: "use of register x3",
}


def merge_flags(link: Link) -> None:
    """A file without code, such as a converted binary, has no calling convention to clash."""
    with_code = [
        file for file in link.objects if any(s.flags & c.SHF_EXECINSTR for s in file.sections)
    ]
    files = (with_code or link.objects[:1]) + link.libraries
    for file in files:
        flags, first = file.flags, files[0].flags
        if (flags ^ first) & (c.EF_RISCV_FLOAT_ABI | c.EF_RISCV_RVE):
            link.report.error(
                f"{file.label}: can't link {_kind(flags, first)} modules "
                f"with {_kind(first, flags)} modules",
                f"it has the ABI {abi_name(flags, link)}, but {files[0].label} has "
                f"{abi_name(first, link)}: compile and link with one -mabi",
            )
        link.flags |= flags


def _kind(flags: int, other: int) -> str:
    if (flags ^ other) & c.EF_RISCV_FLOAT_ABI:
        return ("soft", "single", "double", "quad")[flags >> 1 & 3] + "-float"
    return "RVE" if flags & c.EF_RISCV_RVE else "RVI"


def abi_name(flags: int, link: Link) -> str:
    base = "ilp32" if link.layout.bits == 32 else "lp64"
    return base + ("e" if flags & c.EF_RISCV_RVE else ("", "f", "d", "q")[flags >> 1 & 3])


class Attributes:
    """Puts one merged section in the place of the objects' own."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._values: dict[int, int | str] = {}
        self._sources: dict[int, InputFile] = {}
        self._isa: Isa | None = None
        self._privileged = (0, 0, 0)
        seen: set[bytes] = set()  # The members of a library all say the same.
        for file in link.objects:
            for section in file.sections:
                if section.type == SHT_PROCESSOR_ATTRIBUTES and section.is_live:
                    section.is_live = False
                    if section.data not in seen and file.elf:
                        seen.add(section.data)
                        self._take(file, file_attributes(file.elf, "riscv"))
        self._values[tags.TAG_ARCH] = str(self._isa or "")
        self._values.update(zip(tags.PRIVILEGED_VERSION_TAGS, self._privileged, strict=True))
        if data := build_attributes({"riscv": self._values}):
            merged = link.add_section(tags.SECTION_NAME, SHT_PROCESSOR_ATTRIBUTES, 0, 1)
            merged.set_data(data)

    @property
    def allow_global_pointer(self) -> bool:
        return self._values.get(tags.TAG_X3_USAGE, 0) in (0, _X3_IS_GLOBAL_POINTER)

    def _take(self, file: InputFile, values: dict[int, int | str]) -> None:
        if text := values.pop(tags.TAG_ARCH, ""):
            self._take_isa(file, str(text))
        major, minor, revision = (int(values.pop(tag, 0)) for tag in tags.PRIVILEGED_VERSION_TAGS)
        self._take_privileged(file, (major, minor, revision))
        for tag, value in values.items():
            known = self._values.get(tag)
            if not value or value == known or (known and _gives_way(tag, value)):
                continue
            if not known or _gives_way(tag, known):
                self._values[tag], self._sources[tag] = value, file
                continue
            tell = self._link.report.error if tag in _MUST_AGREE else self._link.report.warn
            what = _MUST_AGREE.get(tag, f"attribute {tag}")
            tell(f"{file.label}: its {what} is {value}, but {self._sources[tag].label} has {known}")

    def _take_isa(self, file: InputFile, text: str) -> None:
        first = self._sources.setdefault(tags.TAG_ARCH, file)
        try:
            isa = read_isa(text)
            if isa.bits != self._link.layout.bits:
                raise IsaError(f"the ISA {isa} does not suit {self._link.machine.emulation}")
            self._isa = self._isa.merged(isa) if self._isa else isa
        except IsaError as error:
            notes = [] if first is file else [f"the first ISA is that of {first.label}"]
            self._link.report.error(f"{file.label}: {error}", *notes)

    def _take_privileged(self, file: InputFile, version: tuple[int, int, int]) -> None:
        if any(version) and any(self._privileged) and version != self._privileged:
            own, other = (".".join(map(str, parts)) for parts in (version, self._privileged))
            self._link.report.warn(
                f"{file.label} uses version {own} of the privileged specification, "
                f"but an earlier object uses {other}"
            )
        self._privileged = max(self._privileged, version)


def _gives_way(tag: int, value: int | str) -> bool:
    return tag == tags.TAG_ATOMIC_ABI and value == _ATOMIC_A6S
