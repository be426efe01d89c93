"""`size`: how much code and data a file has."""

from typing import NamedTuple

from binutils.elf import constants as c
from binutils.elf.archive import Archive, Member
from binutils.elf.file import ElfFile
from binutils.text import display, unicode_text
from binutils.views.objdump.sections import (
    allocated_sections,
    listed_sections,
    static_relocation_tables,
)
from binutils.views.output import Output


class Sizes(NamedTuple):
    text: int
    data: int
    bss: int

    @property
    def total(self) -> int:
        return self.text + self.data + self.bss


def sizes_of(elf: ElfFile, constants_are_text: bool, common: bool) -> Sizes:
    text, data, bss = 0, 0, common_size(elf) if common else 0
    for section in allocated_sections(elf):
        is_constant = constants_are_text and not section.flags & c.SHF_WRITE
        if section.flags & c.SHF_EXECINSTR or is_constant:
            text += section.size
        elif section.type == c.SHT_NOBITS:
            bss += section.size
        else:
            data += section.size
    return Sizes(text, data, bss)


def common_size(elf: ElfFile) -> int:
    large = c.SHN_X86_64_LCOMMON if elf.machine == c.EM_X86_64 else c.SHN_COMMON
    symbols = elf.symbols if elf.is_relocatable else []
    return sum(symbol.size for symbol in symbols if symbol.shndx in (c.SHN_COMMON, large))


def section_rows(elf: ElfFile) -> list[tuple[str, int, int]]:
    """Names, sizes and addresses. A section without any property is not counted."""
    relocated = static_relocation_tables(elf)
    return [
        (s.name, s.size, s.address)
        for s in listed_sections(elf)
        if s.type != c.SHT_NOBITS or s.flags != c.SHF_WRITE or s in relocated
    ]


class SizeView:
    """`form` is "berkeley", "sysv" or "gnu"; `radix` is "d", "o" or "x"."""

    def __init__(self, form: str, radix: str, common: bool, out: Output) -> None:
        self._form = form
        self._radix = radix
        self._common = common
        self._out = out
        self._shown: list[Sizes] = []
        self._layout = {"d": "%d", "o": "0%o", "x": "0x%x"}[radix]

    def begin_archive(self, archive: Archive) -> bool:
        return True

    def show(self, elf: ElfFile, archive: Archive | None, member: Member | None) -> None:
        name = display((member.external_path or member.name) if member else elf.path)
        origin = f" (ex {display(archive.path)})" if archive else ""
        if self._form == "sysv":
            self._out.line(f"{name}  {origin}:")
            self._show_sections(elf)
        else:
            if not self._shown:
                self._out.line(self._heading())
            self._shown.append(self._sizes(elf))
            self._out.write(self._row(self._shown[-1], name + origin))
        self._out.line(_core_remark(elf) if elf.header.e_type == c.ET_CORE else "")

    def show_totals(self) -> None:
        if self._form != "sysv":
            totals = Sizes(*[sum(sizes[column] for sizes in self._shown) for column in range(3)])
            self._out.line(self._row(totals, "(TOTALS)"))

    def _sizes(self, elf: ElfFile) -> Sizes:
        return sizes_of(elf, self._form != "gnu", self._common)

    def _number(self, value: int) -> str:
        return self._layout % value

    def _heading(self) -> str:
        if self._form == "gnu":
            return "      text       data        bss      total filename"
        total = "oct" if self._radix == "o" else "dec"
        return f"   text\t   data\t    bss\t    {total}\t    hex\tfilename"

    def _row(self, sizes: Sizes, name: str) -> str:
        if self._form == "gnu":
            return "".join(f"{self._number(n):>10} " for n in (*sizes, sizes.total)) + name
        layout, total = self._layout, sizes.total
        text, data, bss = layout % sizes.text, layout % sizes.data, layout % sizes.bss
        whole = format(total, "o" if self._radix == "o" else "d")
        return f"{text:>7}\t{data:>7}\t{bss:>7}\t{whole:>7}\t{total:7x}\t{name}"

    def _show_sections(self, elf: ElfFile) -> None:
        rows = [(display(name), size, address) for name, size, address in section_rows(elf)]
        rows += [("*COM*", common_size(elf), 0)] if self._common else []
        total = self._number(sum(row[1] for row in rows))
        names = max([len(row[0]) for row in rows], default=0)
        sizes = max(len(total), len("size"))
        addresses = max(len(self._number(max([row[2] for row in rows], default=0))), len("addr"))
        cells = [(name, self._number(size), self._number(at)) for name, size, at in rows]
        for name, size, address in [("section", "size", "addr"), *cells]:
            self._out.line(f"{name:{names}}   {size:>{sizes}}   {address:>{addresses}}")
        self._out.line(f"{'Total':{names}}   {total:>{sizes}}\n")

    def describe_archive(self, archive: Archive) -> dict[str, object]:
        return {}

    def describe(self, elf: ElfFile, member: Member | None) -> dict[str, object]:
        sizes = self._sizes(elf)
        sections = [
            {"name": unicode_text(name), "size": size, "address": address}
            for name, size, address in section_rows(elf)
        ]
        return {**sizes._asdict(), "total": sizes.total, "sections": sections}


def _core_remark(elf: ElfFile) -> str:
    from binutils.elf.core import read_core

    if (core := read_core(elf)) is None:
        return ""
    line = "" if core.command_line is None else f" invoked as {display(core.command_line)}"
    return f" (core file{line})\n"
