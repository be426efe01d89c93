"""`readelf -w`: the debug sections of a file, and then those of the files that it links to."""

from collections.abc import Iterator

from binutils.elf.file import ElfFile
from binutils.views.dwarf.report import DebugReport
from binutils.views.output import Output
from binutils.views.readelf.dumps import chosen_dumps, show_dump
from binutils.views.readelf.options import ReadelfOptions


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    assert options.dwarf
    report = DebugReport(elf, options.dwarf)
    out.write(report.announcement)
    dumps = list(chosen_dumps(elf, options))[::-1]

    def show_dumps_up_to(index: int) -> None:
        while dumps and dumps[-1][0].index <= index:
            show_dump(*dumps.pop(), options, out)

    report.show_main(out, show_dumps_up_to)
    show_dumps_up_to(len(elf.written_sections))
    report.show_linked(out)


def describe(elf: ElfFile, options: ReadelfOptions) -> Iterator[object]:
    assert options.dwarf
    return DebugReport(elf, options.dwarf, as_gnu=False).describe()
