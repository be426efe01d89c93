"""The object's bytes and relocations, and the linked program's segments, as rows."""

from collections.abc import Iterable
from itertools import pairwise

import binutils
from binutils.arch.instruction import Instruction
from binutils.disasm.plt import plt_symbols
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.elf.mapping import SectionMap
from binutils.elf.symbols import Symbol
from binutils.views.naming import naming
from compiler.stages.assembly import Lines, Marks
from compiler.stages.rows import FAINT, HEADING, Row

RELOCATION = "relocation"
_BYTES_A_ROW = 8
_MOST_BYTES = 1024  # Of one variable.
_PURPOSES = {
    ".text": "code",
    ".data": "variables with a first value",
    ".sdata": "small variables with a first value",
    ".bss": "variables that start as zero; takes no room in the file",
    ".sbss": "small variables that start as zero",
    ".rodata": "constants and strings",
    ".srodata": "small constants",
    ".tdata": "first values of each thread's variables",
    ".tbss": "each thread's variables that start as zero",
    ".eh_frame": "how to unwind each function's frame",
    ".interp": "the path of the dynamic loader",
    ".dynamic": "instructions for the dynamic loader",
    ".dynsym": "symbols that are imported or exported",
    ".plt": "stubs that lead to functions in shared libraries",
    ".got": "addresses that the loader fills in",
    ".rela": "relocations left for the loader",
    ".rel": "relocations left for the loader",
    ".init_array": "functions to call before main",
    ".fini_array": "functions to call at exit",
}


def _purpose(section: Section) -> str:
    return _PURPOSES.get(".".join(section.name.split(".")[:2]), "")


def _named(elf: ElfFile) -> list[Symbol]:
    kinds = (c.STT_FUNC, c.STT_OBJECT, c.STT_TLS)
    return [each for each in elf.symbols if each.type in kinds and each.is_defined]


def _code_row(instruction: Instruction, lines: Lines, width: int, note: str = "") -> Row:
    text = " ".join(instruction.text.partition("#")[0].split())
    return Row(
        f"  {instruction.address:{width}x}  {instruction.raw.hex(' '):20}  {text}", lines, note=note
    )


def object_rows(elf: ElfFile, marks: Marks) -> list[Row]:
    rows: list[Row] = []
    for section in elf.sections:
        if section.flags & c.SHF_ALLOC and section.size:
            title = f"{section.name}, {section.size:,} bytes"
            rows += [Row(""), Row(title, kind=HEADING, note=_purpose(section))]
            rows += _section_rows(elf, section, marks)
    return rows[1:] or [Row("The object holds no code and no data.", kind=FAINT)]


def _section_rows(elf: ElfFile, section: Section, marks: Marks) -> list[Row]:
    """Labels, contents and relocations are merged by their offsets."""
    index = section.index
    placed = [
        (each.value, 0, Row(f"{each.name}:", marks.lines_at(index, each.value)))
        for each in _named(elf)
        if each.shndx == index
    ]
    if section.flags & c.SHF_EXECINSTR:
        for each in binutils.disassemble(elf, section):
            placed.append(
                (each.address, 1, _code_row(each, marks.lines_at(index, each.address), 4))
            )
    else:
        placed += [(offset, 1, row) for offset, row in _data_rows(section, marks)]
    for table in elf.relocation_tables:
        for relocation in elf.relocations_in(table) if table.info == index else ():
            symbol, offset = relocation.symbol, relocation.offset
            target = symbol and (symbol.name or (symbol.section and symbol.section.name))
            target = f"{target or ''}{relocation.addend:+}" if relocation.addend else target or ""
            text = f"        ↳ {offset:x}: {binutils.relocation_name(elf, relocation)} {target}"
            placed.append((offset, 2, Row(text, marks.lines_at(index, offset), RELOCATION)))
    return [row for _, _, row in sorted(placed, key=lambda each: each[:2])]


def _data_rows(section: Section, marks: Marks) -> Iterable[tuple[int, Row]]:
    data = b"" if section.type == c.SHT_NOBITS else bytes(section.data())
    for start, end in pairwise(sorted({0, *marks.starts_in(section.index), section.size})):
        lines, shown = marks.lines_at(section.index, start), min(end, start + _MOST_BYTES)
        for offset in range(start, shown, _BYTES_A_ROW) if data else ():
            part = data[offset : min(offset + _BYTES_A_ROW, end)]
            letters = "".join(chr(byte) if 32 <= byte < 127 else "·" for byte in part)
            yield offset, Row(f"  {offset:4x}  {part.hex(' '):23}", lines, note=letters)
        if not data:
            yield start, Row(f"  {start:4x}  zeros, {end - start:,} bytes", lines)
        elif shown < end:
            yield shown, Row(f"  {shown:4x}  … {end - shown:,} more bytes", lines, FAINT)


def program_rows(elf: ElfFile, marks: Marks, own: ElfFile) -> list[Row]:
    """`own` is the object, whose functions and variables are shown where they ended up."""
    names = {each.name for each in _named(own)}
    program = _Program(elf, marks, names)
    rows = [Row(f"Entry point {elf.header.e_entry:#x}")] * bool(elf.header.e_entry)
    rows += [Row(f"Loaded by {elf.interpreter}")] * bool(elf.interpreter)
    rows += [Row(f"Needs {name}") for name in elf.needed_libraries]
    loaded = [each for each in elf.segments if each.type == c.PT_LOAD]
    for segment in loaded:
        rows += [Row("")] * bool(rows) + [_segment_row(elf, segment)]
        for section in SectionMap(elf.sections).sections_in(segment):
            rows += program.section_rows(section)
    others = [_segment_row(elf, each) for each in elf.segments if each.type != c.PT_LOAD]
    return [*rows, Row(""), *(row._replace(kind=FAINT) for row in others)]


def _segment_row(elf: ElfFile, segment: Segment) -> Row:
    kind = naming(elf).segment_types.get(segment.type, hex(segment.type))
    rights = [(c.PF_R, "read"), (c.PF_W, "write"), (c.PF_X, "execute")]
    words = ", ".join(word for bit, word in rights if segment.flags & bit)
    text = f"{kind} at {segment.address:#x}, {segment.memory_size:,} bytes: {words}"
    note = f"{segment.file_size:,} from file offset {segment.offset:#x}" * bool(segment.file_size)
    return Row(text, kind=HEADING, note=note)


class _Program:
    def __init__(self, elf: ElfFile, marks: Marks, names: set[str]) -> None:
        self._elf = elf
        self._marks = marks
        symbols = _named(elf)
        self._own = sorted((each for each in symbols if each.name in names), key=lambda s: s.value)
        self._names = {each.value: each.name for each in symbols + plt_symbols(elf)}

    def section_rows(self, section: Section) -> list[Row]:
        title = f" {section.name:18} {section.address:#x}, {section.size:,} bytes"
        rows = [Row(title, note=_purpose(section))]
        starts = self._marks.starts_in(section.index)  # Another file may use the same name.
        for symbol in self._own:
            if symbol.shndx == section.index and symbol.value in starts:
                rows += self._symbol_rows(symbol)
        return rows

    def _symbol_rows(self, symbol: Symbol) -> list[Row]:
        lines = self._marks.lines_at(symbol.shndx, symbol.value)
        rows = [Row(f"   {symbol.name}: {symbol.value:#x}, {symbol.size:,} bytes", lines)]
        for each in binutils.disassemble(self._elf, symbol) if symbol.type == c.STT_FUNC else ():
            note = self._names.get(each.target, "") if each.target else ""
            rows.append(_code_row(each, self._marks.lines_at(symbol.shndx, each.address), 8, note))
        return rows
