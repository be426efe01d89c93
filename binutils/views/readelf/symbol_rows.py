"""The lines of a symbol table."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.arch.describe import describer
from binutils.digits import write_decimal, write_hex
from binutils.elf import constants as c
from binutils.elf import names
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import display, encode
from binutils.views.naming import naming
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import NameColumn, flush_if_full

_NAME_WIDTH: Final = 21
_LARGEST_DECIMAL_SIZE: Final = 99999
_FIRST_OS_VALUE: Final = 10
_FIRST_PROCESSOR_VALUE: Final = 13
_SHN_LOOS: Final = 0xFF20
_SHN_HIOS: Final = 0xFF3F

# The columns from "Type" to "Vis", by the file's kind and the symbol's `st_info` and `st_other`.
_KINDS: Final[dict[object, dict[int, bytes]]] = {}


def version_suffix(symbol: Symbol) -> str:
    """The default version of a symbol follows "@@", any other "@"."""
    if not symbol.version:
        return ""
    if symbol.version_needed:
        return "@" + display(symbol.version)
    if symbol.shndx == c.SHN_UNDEF or symbol.name == symbol.version:
        return ""
    return ("@" if symbol.version_hidden else "@@") + display(symbol.version)


def show_rows(elf: ElfFile, symbols: list[Symbol], options: ReadelfOptions, out: Output) -> None:
    column = NameColumn(options)
    column.prepare(symbols)
    kinds = _KINDS.setdefault(naming(elf), {})
    digits, base = elf.bits // 4, options.size_base
    has_sections = elf.header.section_count > 0
    text = BytesWriter()
    for symbol in symbols:
        write_decimal(text, symbol.index, 6)
        text.write(b": ")
        write_hex(text, symbol.value, digits)
        text.append(0x20)
        _write_size(text, symbol.size, base)
        key = symbol.other << 8 | symbol.binding << 4 | symbol.type
        kind = kinds.get(key)
        if kind is None:
            kind = kinds[key] = encode(_kind_text(elf, symbol))
        text.write(kind)
        if symbol.section is not None:
            write_decimal(text, symbol.section_index, 4)
        elif symbol.shndx == c.SHN_UNDEF:
            text.write(b" UND")
        else:
            text.write(encode(place_text(elf, symbol).rjust(4)))
        text.append(0x20)
        name = symbol_name(symbol) if has_sections else symbol.name
        text.write(encode(_name_text(name, symbol, column)))
        text.append(0x0A)
        flush_if_full(text, out)
    out.write_bytes(text.getvalue())


def _write_size(text: BytesWriter, size: int, base: int) -> None:
    if base == 8:
        text.write(b"%5o" % size)
    elif base == 16 or (base != 10 and size > _LARGEST_DECIMAL_SIZE):
        text.write(b"0x")
        write_hex(text, size, 5)
    else:
        write_decimal(text, size, 5)


def _kind_text(elf: ElfFile, symbol: Symbol) -> str:
    known = naming(elf)
    kind = type_text(elf, symbol)
    binding = known.symbol_bindings.get(symbol.binding) or _unnamed(symbol.binding)
    if known.is_solaris:
        visibility = names.SOLARIS_VISIBILITIES.get(symbol.other, "<unknown>")
        return f" {kind:7} {binding:6} {visibility:7} "
    text = f" {kind:7} {binding:6} {names.VISIBILITIES[symbol.visibility]:7} "
    other = symbol.other - symbol.visibility
    if other:
        return f"{text}[{describer(elf).symbol_other(other) or f'<other>: {other:x}'}]  "
    return text


def type_text(elf: ElfFile, symbol: Symbol) -> str:
    return naming(elf).symbol_types.get(symbol.type) or _unnamed(symbol.type)


def _unnamed(value: int) -> str:
    if value >= _FIRST_PROCESSOR_VALUE:
        return f"<processor specific>: {value}"
    return f"<OS specific>: {value}" if value >= _FIRST_OS_VALUE else f"<unknown>: {value}"


def place_text(elf: ElfFile, symbol: Symbol) -> str:
    index = symbol.section_index
    if symbol.shndx < c.SHN_LORESERVE or index != symbol.shndx:
        return f"bad section index[{index:3}]" if elf.header.section_count else str(index)
    area = "PRC" if index < _SHN_LOOS else "OS " if index <= _SHN_HIOS else "RSV"
    return naming(elf).special_sections.get(index) or f"{area}[{index:#x}]"


def _name_text(name: str, symbol: Symbol, column: NameColumn) -> str:
    suffix = version_suffix(symbol)
    if symbol.version_needed:
        suffix += f" ({symbol.version_index})"
    return column.fit(name, _NAME_WIDTH if column.wide else _NAME_WIDTH - len(suffix)) + suffix
