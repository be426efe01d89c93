"""What an archive's index says of a member: the global symbols that it defines."""

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.bitcode import BITCODE_MAGIC, defined_names
from binutils.elf.file import ElfFile
from binutils.elf.lto import TABLE_PREFIX, read_lto_symbols
from binutils.text import encode

_EXTERNAL = (c.STB_GLOBAL, c.STB_WEAK, c.STB_GNU_UNIQUE)
_FOREIGN_FORMATS = {
    b"\xce\xfa\xed\xfe": "Mach-O",
    b"\xcf\xfa\xed\xfe": "Mach-O",
    b"\xde\xc0\x17\x0b": "wrapped LLVM bitcode",
    b"\0asm": "WebAssembly",
    b"\0\0\xff\xff": "COFF",
    b"\x4c\x01": "COFF",
    b"\x64\x86": "COFF",
    b"\x64\xaa": "COFF",
}


def definitions_in(data: bytes, diagnostics: Diagnostics) -> list[bytes] | None:
    """None for what is no object. An object whose symbols cannot be read draws a warning."""
    try:
        if data.startswith(c.ELF_MAGIC):
            return _elf_names(ElfFile(data, diagnostics))
        if data.startswith(BITCODE_MAGIC):
            return defined_names(data)
    except (FormatError, ValueError) as error:
        cause = error.cause if isinstance(error, FormatError) else error
        diagnostics.warn(f"{cause}, so the index leaves it out")
    if kind := _FOREIGN_FORMATS.get(data[:4]) or _FOREIGN_FORMATS.get(data[:2]):
        diagnostics.warn(f"seems to be a {kind} object, which the index leaves out")
    return None


def _elf_names(elf: ElfFile) -> list[bytes]:
    sections = elf.written_sections
    if tables := [s for s in sections if s.name.startswith(TABLE_PREFIX)]:
        entries = read_lto_symbols(tables, sections)
        return [encode(entry.symbol.name) for entry in entries if entry.symbol.is_defined]
    table = next((section for section in sections if section.type == c.SHT_SYMTAB), None)
    if table is None:
        return []
    record, strings = elf.layout.record(schemas.symbol), table.linked_strings()
    data = table.table(record.size)
    rows = zip(*[record.column(data, it) for it in ("st_name", "st_info", "st_shndx")], strict=True)
    return [
        encode(strings.get(name)) for name, info, shndx in rows if shndx and info >> 4 in _EXTERNAL
    ]
