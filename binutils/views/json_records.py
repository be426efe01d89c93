"""The JSON shape of each ELF record, the same in every tool. docs/json.md lists them.

A `*_name` key stands beside the raw number that it names, and is null if the number has no name.
"""

from collections.abc import Iterator

from binutils.arch.describe import describer
from binutils.arch.relocation_names import relocation_names_in
from binutils.elf import constants as c
from binutils.elf import names
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section, Segment
from binutils.elf.relocations import Relocation
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import unicode_text
from binutils.views.naming import naming

Json = dict[str, object]


def header_json(elf: ElfFile) -> Json:
    from binutils.elf.machine_names import MACHINES

    header, own = elf.header, describer(elf)
    return {
        "ident": header.ident.hex(),
        "bits": elf.bits,
        "byte_order": elf.byte_order,
        "ident_version": header.ident_version,
        "os_abi": header.os_abi,
        "os_abi_name": names.OS_ABIS.get(header.os_abi) or own.os_abis.get(header.os_abi),
        "abi_version": header.abi_version,
        "type": header.e_type,
        "type_name": names.FILE_TYPES.get(header.e_type),
        "machine": header.e_machine,
        "machine_name": MACHINES.get(header.e_machine),
        "version": header.e_version,
        "entry": header.e_entry,
        "flags": header.e_flags,
        "flag_names": own.flag_names(),
        "header_size": header.e_ehsize,
        "segments_offset": header.e_phoff,
        "segment_entry_size": header.e_phentsize,
        "segment_count": header.segment_count,
        "sections_offset": header.e_shoff,
        "section_entry_size": header.e_shentsize,
        "section_count": header.section_count,
        "section_names_index": header.section_names_index,
    }


def section_json(elf: ElfFile, section: Section) -> Json:
    known, kind = naming(elf), section.type
    return {
        "index": section.index,
        "name": unicode_text(section.name),
        "type": kind,
        "type_name": known.section_types.get(kind) or names.VENDOR_SECTION_TYPES.get(kind),
        "flags": section.flags,
        "flag_names": names.split_flags(section.flags, known.flag_words)[0],
        "address": section.address,
        "offset": section.offset,
        "size": section.size,
        "link": section.link,
        "info": section.info,
        "alignment": section.alignment,
        "entry_size": section.entry_size,
        "compression": _compression_json(section) if section.is_compressed else None,
    }


def _compression_json(section: Section) -> Json | None:
    from binutils.elf.compression import compression_header

    header = compression_header(section)
    if header is None:
        return None
    return {
        "type": header.type,
        "type_name": names.COMPRESSION_TYPES.get(header.type),
        "size": header.size,
        "alignment": header.alignment,
    }


def segment_json(elf: ElfFile, segment: Segment) -> Json:
    kind = segment.type
    return {
        "index": segment.index,
        "type": kind,
        "type_name": naming(elf).segment_types.get(kind) or names.VENDOR_SEGMENT_TYPES.get(kind),
        "flags": segment.flags,
        "flag_names": names.split_flags(segment.flags, names.SEGMENT_FLAGS)[0],
        "offset": segment.offset,
        "address": segment.address,
        "physical_address": segment.physical_address,
        "file_size": segment.file_size,
        "memory_size": segment.memory_size,
        "alignment": segment.alignment,
    }


def symbol_kind_json(elf: ElfFile, symbol: Symbol) -> Json:
    """What follows the size in its record."""
    known, section = naming(elf), symbol.section
    return {
        "type": symbol.type,
        "type_name": known.symbol_types.get(symbol.type),
        "binding": symbol.binding,
        "binding_name": known.symbol_bindings.get(symbol.binding),
        "other": symbol.other,
        "visibility": names.VISIBILITIES[symbol.visibility],
        "section_index": symbol.section_index,
        "section": unicode_text(section.name) if section else None,
        "special_section": known.special_sections.get(symbol.shndx),
        "version": _version_json(symbol) if symbol.version else None,
    }


def demangled_fields(names: list[str], style: str | None) -> Iterator[Json]:
    """For each name, the "demangled" field if it was asked for."""
    if style is None:
        return ({} for _ in names)
    from binutils.demangling import demangle_names

    return ({"demangled": unicode_text(name)} for name in demangle_names(names, style))


def _version_json(symbol: Symbol) -> Json:
    return {
        "name": unicode_text(symbol.version),
        "index": symbol.version_index,
        "hidden": symbol.version_hidden,
        "needed": symbol.version_needed,
    }


def relocation_json(elf: ElfFile, relocation: Relocation) -> Json:
    types, symbol, kind = (
        relocation_names_in(elf),
        relocation.symbol,
        relocation.type,
    )
    record: Json = {
        "offset": relocation.offset,
        "type": kind,
        "type_name": types.get(kind),
        "symbol_index": relocation.symbol_index,
        "symbol": unicode_text(symbol_name(symbol)) if symbol else None,
        "symbol_value": symbol.value if symbol else None,
        "symbol_version": unicode_text(symbol.version) if symbol and symbol.version else None,
        "addend": relocation.addend,
    }
    if elf.machine == c.EM_MIPS and elf.bits == 64:
        for key, shift in ("type", 0), ("type2", 8), ("type3", 16):
            record[key] = kind >> shift & 0xFF
            record[f"{key}_name"] = types.get(kind >> shift & 0xFF)
    return record


def dynamic_entry_json(elf: ElfFile, tag: int, value: int) -> Json:
    name = naming(elf).dynamic_tags.get(tag) or names.VENDOR_DYNAMIC_TAGS.get(tag)
    record: Json = {"tag": tag, "tag_name": name, "value": value}
    if name in names.DYNAMIC_STRINGS and elf.dynamic:
        record["string"] = unicode_text(elf.dynamic.strings.get(value))
    elif name in names.DYNAMIC_FLAGS:
        record["flag_names"] = names.split_flags(value, names.DYNAMIC_FLAGS[name])[0]
    return record


def versions_json(elf: ElfFile) -> Json:
    """The versions that the file defines, and those it needs from each library."""
    definitions = [
        {
            **_version_entry(version.name, version.index, version.flags, version.hash),
            "revision": version.revision,
            "parents": [unicode_text(name) for _, name in version.names[1:]],
        }
        for version in elf.versions.definitions
    ]
    needs = [
        {
            "file": unicode_text(need.file),
            "revision": need.revision,
            "versions": [_version_entry(v.name, v.index, v.flags, v.hash) for v in need.versions],
        }
        for need in elf.versions.needs
    ]
    return {"definitions": definitions, "needs": needs}


def _version_entry(name: str, index: int, flags: int, hashed: int) -> Json:
    return {
        "name": unicode_text(name),
        "index": index,
        "flags": flags,
        "flag_names": names.split_flags(flags, names.VERSION_FLAGS)[0],
        "hash": hashed,
    }
