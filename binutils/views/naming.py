"""The names that one file's numbers have, given its machine and its OS ABI."""

from binutils.arch.describe import describer
from binutils.elf import constants as c
from binutils.elf import names
from binutils.elf.file import ElfFile

Names = dict[int, str]


class Naming:
    """Tables from number to name. A number without a name is left out."""

    def __init__(self, elf: ElfFile) -> None:
        own, abi = describer(elf), elf.header.os_abi
        self.is_solaris = abi == names.OSABI_SOLARIS
        self.has_gnu_extensions = abi in (names.OSABI_GNU, names.OSABI_FREEBSD)
        self.section_types = {**names.SECTION_TYPES, **own.section_types}
        self.segment_types = {**names.SEGMENT_TYPES, **own.segment_types}
        self.dynamic_tags = {**names.DYNAMIC_TAGS, **own.dynamic_tags}
        self.symbol_types = {**names.SYMBOL_TYPES, **own.symbol_types}
        self.symbol_bindings = dict(names.SYMBOL_BINDINGS)
        self.special_sections = {**names.SPECIAL_SECTIONS, **own.section_indexes}
        flags = dict(names.SECTION_FLAGS)
        if self.has_gnu_extensions:
            self.symbol_types[c.STT_GNU_IFUNC] = "IFUNC"
            flags |= names.RETAIN_FLAG
        if self.has_gnu_extensions or abi == names.OSABI_NONE:
            flags |= names.MBIND_FLAG
        if abi == names.OSABI_GNU:
            self.symbol_bindings[c.STB_GNU_UNIQUE] = "UNIQUE"
        if self.is_solaris:
            del self.section_types[names.SHT_GNU_INCREMENTAL_INPUTS]
            self.section_types |= names.SOLARIS_SECTION_TYPES
            self.segment_types |= names.SOLARIS_SEGMENT_TYPES
            self.dynamic_tags = names.SOLARIS_DYNAMIC_TAGS | self.dynamic_tags
        # Both are by bit position, lowest first.
        self.flag_letters = _by_position({1 << b: f[0] for b, f in flags.items()})
        self.flag_letters |= _by_position(dict(own.section_flag_letters))
        words = {1 << bit: flag[1] for bit, flag in flags.items()}
        self.flag_words = _by_position({**words, **own.section_flag_names})


def _by_position(by_mask: Names) -> Names:
    return {mask.bit_length() - 1: name for mask, name in sorted(by_mask.items())}


_NAMINGS: dict[tuple[int, int, int], Naming] = {}


def naming(elf: ElfFile) -> Naming:
    """Shared by all files of one kind: leave the tables as they are."""
    key = elf.machine, elf.bits, elf.header.os_abi
    if key not in _NAMINGS:
        _NAMINGS[key] = Naming(elf)
    return _NAMINGS[key]
