"""`readelf -A` for MIPS: ABI flags, libraries, options and conflicts, then the GOTs."""

from collections.abc import Iterator
from itertools import chain

from binutils.arch.mips import records
from binutils.arch.mips.describe import time_stamp
from binutils.arch.mips.records import Library, Option
from binutils.arch.numbering import bit_masks, numbered, set_bits
from binutils.elf.constants import EM_MIPS
from binutils.elf.file import ElfFile
from binutils.elf.strings import StringTable
from binutils.text import unicode_text
from binutils.views.mips_abi_flags import abi_flags_json, abi_flags_text
from binutils.views.output import Output
from binutils.views.readelf.mips_got import DynamicSymbols, got_lines, gots_json
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import NameColumn, c_hex, counted, section_name

_LIBRARY_FLAGS = bit_masks("EXACT_MATCH IGNORE_INT_VER REQUIRE_MINOR EXPORTS DELAY_LOAD DELTA")
_OPTION_KINDS = numbered(
    "", "NULL REGINFO EXCEPTIONS PAD HWPATCH FILL TAGS HWAND HWOR GP_GROUP IDENT"
)
_FLOAT_EXCEPTIONS = bit_masks("INEX UFLO OFLO DIV0 INVAL")
_PATCH_CHECKS = bit_masks("R4KEOP_CHECKED R4KEOP_CLEAN")
_OPTION_FLAGS = {
    "EXCEPTIONS": bit_masks("16:PAGE0 SMM FPDBUG DISMISS"),
    "PAD": bit_masks("PREFIX POSTFIX SYMBOL"),
    "HWPATCH": bit_masks("R4KEOP R8KPFETCH R5KEOP R5KCVTL"),
    "HWAND": _PATCH_CHECKS,
    "HWOR": _PATCH_CHECKS,
}


def show_mips(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    if flags := records.read_abi_flags(elf):
        out.write(abi_flags_text(flags))
    column = NameColumn(options)
    symbols = DynamicSymbols(elf)
    for line in chain(
        _library_lines(elf, column) if "dynamic" in options.views else (),
        _option_lines(elf),
        _conflict_lines(elf, symbols, column),
        got_lines(elf, symbols, column),
    ):
        out.line(line)


def _library_lines(elf: ElfFile, column: NameColumn) -> Iterator[str]:
    libraries = records.read_libraries(elf)
    if not libraries or elf.dynamic is None:
        return
    yield f"\nSection '.liblist' contains {counted(len(libraries))}:"
    yield "     Library              Time Stamp          Checksum   Version Flags"
    for number, library in enumerate(libraries):
        flags = set_bits(library.flags, _LIBRARY_FLAGS)
        if unnamed := library.flags & ~sum(_LIBRARY_FLAGS):
            flags.append(hex(unnamed))
        yield (
            f"{number:3}: {_library_name(elf.dynamic.strings, library, column)} "
            f"{time_stamp(library.time_stamp)} {c_hex(library.checksum):>10} "
            f"{library.version:<7} {' '.join(flags) or 'NONE'}"
        )


def _library_name(strings: StringTable, library: Library, column: NameColumn) -> str:
    name = column.fit(strings.get(library.name_offset), 20)
    return name if library.name_offset < strings.size else f"<corrupt: {library.name_offset:9}>"


def _option_lines(elf: ElfFile) -> Iterator[str]:
    section = elf.section_of_type(records.SHT_MIPS_OPTIONS)
    if section is None or not records.dynamic_value(elf, records.DT_MIPS_OPTIONS):
        return
    lines = [_option_text(elf, option) for option in records.read_options(elf)]
    yield f"\nSection '{section_name(section.name)}' contains {counted(len(lines))}:"
    yield from lines


def _option_text(elf: ElfFile, option: Option) -> str:
    kind, info = _OPTION_KINDS.get(option.kind), option.info
    if kind == "REGINFO":
        return f" REGINFO    {_register_text(elf, option)}"
    if kind is None:
        text = f"{option.kind:3} ???     {option.section} {info:x}"
    elif kind == "NULL":
        return f" NULL       {option.section} {info:x}"
    elif kind == "EXCEPTIONS":
        text = f"EXCEPTIONS fpe_min({_exceptions(info)}) fpe_max({_exceptions(info >> 8)})"
    elif kind in ("GP_GROUP", "IDENT"):
        text = f"{kind:9} {_padded(info & 0xFFFF)}  self-contained {_padded(info >> 16)}"
    else:
        text = kind.ljust(10 if kind in _OPTION_FLAGS else 11)
    flags = "".join(f" {name}" for name in _option_flags(option))
    data = "".join(chr(byte) if 0x20 <= byte < 0x7F else f"\\{byte:03o}" for byte in option.data)
    return f" {text}{flags}{data}"


def _option_flags(option: Option) -> list[str]:
    return set_bits(option.info, _OPTION_FLAGS.get(_OPTION_KINDS.get(option.kind, ""), {}))


def _exceptions(mask: int) -> str:
    return "|".join(set_bits(mask, _FLOAT_EXCEPTIONS)) or "0"


def _padded(value: int) -> str:
    return f"{value:#06x}" if value else "000000"


def _register_text(elf: ElfFile, option: Option) -> str:
    # readelf chooses the layout by the machine number, whatever the class.
    use = records.register_use(elf, option.data, 32 if elf.machine == EM_MIPS else 64)
    if use is None:
        return "<corrupt>"
    masks = "  ".join(f"CPR{number} {mask:08x}" for number, mask in enumerate(use.cpr_masks))
    return f"GPR {use.gpr_mask:08x}  GP {use.gp_value:#x}\n            {masks}"


def _conflict_lines(elf: ElfFile, symbols: DynamicSymbols, column: NameColumn) -> Iterator[str]:
    if conflicts := records.read_conflicts(elf):
        yield f"\nSection '.conflict' contains {counted(len(conflicts))}:"
        yield "  Num:    Index       Value  Name"
    for number, index in enumerate(conflicts):
        text = "<corrupt symbol index>"
        if symbol := symbols.get(index):
            text = f"0x{symbol.value:0{elf.bits // 4}x} {column.fit(symbol.name, 25)}"
        yield f"{number:5}: {index:8}  {text}"


def mips_json(elf: ElfFile) -> dict[str, object]:
    flags = records.read_abi_flags(elf)
    registers = records.read_register_info(elf)
    symbols = DynamicSymbols(elf)
    return {
        "abi_flags": abi_flags_json(flags) if flags else None,
        "register_info": registers._asdict() if registers else None,
        "libraries": [_library_json(elf, library) for library in records.read_libraries(elf)],
        "options": [_option_json(elf, option) for option in records.read_options(elf)],
        "conflicts": [
            {"symbol_index": index, "symbol": symbols.name_json(index)}
            for index in records.read_conflicts(elf)
        ],
        **gots_json(elf),
    }


def _library_json(elf: ElfFile, library: Library) -> dict[str, object]:
    return {
        "name": unicode_text(elf.dynamic.strings.get(library.name_offset)) if elf.dynamic else None,
        **library._asdict(),
        "flag_names": set_bits(library.flags, _LIBRARY_FLAGS),
    }


def _option_json(elf: ElfFile, option: Option) -> dict[str, object]:
    is_register_info = option.kind == records.ODK_REGINFO
    registers = records.register_use(elf, option.data, elf.bits) if is_register_info else None
    return {
        **option._asdict(),
        "data": option.data.hex(),
        "kind_name": _OPTION_KINDS.get(option.kind),
        "flag_names": _option_flags(option),
        "register_info": registers._asdict() if registers else None,
    }
