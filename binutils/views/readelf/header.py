"""`readelf -h`: the file header."""

from binutils.arch.describe import describer
from binutils.elf import constants as c
from binutils.elf import names
from binutils.elf.file import ElfFile
from binutils.elf.machine_names import MACHINES
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions

_FILE_TYPES = {
    c.ET_NONE: "NONE (None)",
    c.ET_REL: "REL (Relocatable file)",
    c.ET_EXEC: "EXEC (Executable file)",
    c.ET_DYN: "DYN (Shared object file)",
    c.ET_CORE: "CORE (Core file)",
}
_ET_LOOS = 0xFE00
_ET_LOPROC = 0xFF00
_IDENT_VERSIONS = {0: "0", 1: "1 (current)"}


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    header, own = elf.header, describer(elf)
    abi, version = header.os_abi, header.ident_version
    abi_name = names.OS_ABIS.get(abi) or own.os_abis.get(abi) or f"<unknown: {abi:x}>"
    out.write(f"""\
ELF Header:
  Magic:   {header.ident.hex(" ")}\x20
  Class:                             ELF{elf.bits}
  Data:                              2's complement, {elf.byte_order} endian
  Version:                           {_IDENT_VERSIONS.get(version) or f"{version} <unknown>"}
  OS/ABI:                            {abi_name}
  ABI Version:                       {header.abi_version}
  Type:                              {file_type(elf)}
  Machine:                           {MACHINES.get(elf.machine) or f"<unknown>: {elf.machine:#x}"}
  Version:                           {header.e_version:#x}
  Entry point address:               {header.e_entry:#x}
  Start of program headers:          {header.e_phoff} (bytes into file)
  Start of section headers:          {header.e_shoff} (bytes into file)
  Flags:                             {header.e_flags:#x}{own.flags_text()}
  Size of this header:               {header.e_ehsize} (bytes)
  Size of program headers:           {header.e_phentsize} (bytes)
  Number of program headers:         {_extended(header.e_phnum, header.segment_count)}
  Size of section headers:           {header.e_shentsize} (bytes)
  Number of section headers:         {_extended(header.e_shnum, header.section_count)}
  Section header string table index: {_names_index(elf)}
""")


def _extended(stated: int, actual: int) -> str:
    return str(stated) if stated == actual else f"{stated} ({actual})"


def _names_index(elf: ElfFile) -> str:
    header = elf.header
    text = _extended(header.e_shstrndx, header.section_names_index)
    if header.section_names_index and header.section_names_index >= header.section_count:
        return text + " <corrupt: out of range>"
    return text


def file_type(elf: ElfFile) -> str:
    kind = elf.header.e_type
    if _is_pie(elf):
        return "DYN (Position-Independent Executable file)"
    if kind >= _ET_LOOS:
        return f"{'Processor' if kind >= _ET_LOPROC else 'OS'} Specific: ({kind:x})"
    return _FILE_TYPES.get(kind) or f"<unknown>: {kind:x}"


def _is_pie(elf: ElfFile) -> bool:
    if elf.header.e_type != c.ET_DYN or elf.dynamic is None:
        return False
    return bool((elf.dynamic.get(c.DT_FLAGS_1) or 0) & c.DF_1_PIE)


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    from binutils.views.json_records import header_json

    return header_json(elf) | {"pie": _is_pie(elf)}
