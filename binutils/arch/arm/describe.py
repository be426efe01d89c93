"""The names that 32-bit ARM gives to its own numbers.

The top byte of `e_flags` is the EABI version, which decides what the other bits mean.
"""

from binutils.arch.describe import Describer, bracketed
from binutils.arch.numbering import Names, numbered, set_bits
from binutils.elf.constants import EM_ARM, SHT_LOPROC

_OS_ABI_FDPIC = 65

_ANY_VERSION = {0x1: "relocatable executable", 0x20: "position independent"}
_SORTED = {0x4: "sorted symbol tables"}
_SYMBOL_ORDER = {0x8: "dynamic symbols use segment index", 0x10: "mapping symbols precede others"}
_FLOAT_ABI = {0x200: "soft-float ABI", 0x400: "hard-float ABI"}
_BYTE_ORDER = {0x400000: "LE8", 0x800000: "BE8"}
_BEFORE_EABI = {
    0x4: "interworking enabled",
    0x8: "uses APCS/26",
    0x10: "uses APCS/float",
    0x40: "8 bit structure alignment",
    0x80: "uses new ABI",
    0x100: "uses old ABI",
    0x200: "software FP",
    0x400: "VFP",
    0x800: "Maverick FP",
}
_BY_VERSION: dict[int, Names] = {
    0: _BEFORE_EABI,
    1: _SORTED,
    2: _SORTED | _SYMBOL_ORDER,
    3: {},
    4: _BYTE_ORDER,
    5: _FLOAT_ABI | _BYTE_ORDER,
}
_OBJDUMP_BEFORE_EABI = {
    0x10: "floats passed in float registers",
    0x20: "position independent",
    0x80: "new ABI",
    0x100: "old ABI",
    0x200: "software FP",
}
_ALIGN8 = 0x40  # objdump has no word for it.


class Arm(Describer):
    os_abis = {_OS_ABI_FDPIC: "ARM FDPIC", 97: "ARM"}
    section_types = numbered(
        "ARM_", "1:EXIDX PREEMPTMAP ATTRIBUTES DEBUGOVERLAY OVERLAYSECTION", SHT_LOPROC
    )
    section_flag_letters = {0x20000000: "y"}
    section_flag_names = {0x10000000: "ENTRYSECT", 0x20000000: "ARM_PURECODE"}
    section_flag_key = "y (purecode), "
    segment_types = {0x70000001: "EXIDX"}
    symbol_types = {13: "THUMB_FUNC"}

    def flag_names(self) -> list[str]:
        flags = self.elf.header.e_flags
        version = flags >> 24
        if version not in _BY_VERSION:
            title = "<unrecognized EABI>"
        else:
            title = f"Version{version} EABI" if version else "GNU EABI"
        names = [
            *set_bits(flags, _ANY_VERSION),
            title,
            *set_bits(flags, _BY_VERSION.get(version, {})),
        ]
        return [*names, "<unknown>"] if _unknown_bits(flags) and version != 3 else names

    def private_flags(self) -> str:
        flags = self.elf.header.e_flags
        version = flags >> 24
        if version == 0:
            text = bracketed(_objdump_before_eabi(flags))
        else:
            known = version in _BY_VERSION
            text = bracketed(_objdump_eabi(flags)) if known else " <EABI version unrecognised>"
            text += bracketed(set_bits(flags, _ANY_VERSION))
        if self.elf.header.os_abi == _OS_ABI_FDPIC:
            text += " [FDPIC ABI supplement]"
        if _unknown_bits(flags) or flags & _ALIGN8:
            text += " <Unrecognised flag bits set>"
        return f"private flags = 0x{flags:x}:{text}\n"


def _unknown_bits(flags: int) -> int:
    return flags & 0xFFFFFF & ~sum(_ANY_VERSION) & ~sum(_BY_VERSION.get(flags >> 24, {}))


def _objdump_before_eabi(flags: int) -> list[str]:
    float_format = "VFP" if flags & 0x400 else "Maverick" if flags & 0x800 else "FPA"
    return [
        *set_bits(flags & 0x4, _BEFORE_EABI),
        "APCS-26" if flags & 0x8 else "APCS-32",
        f"{float_format} float format",
        *set_bits(flags, _OBJDUMP_BEFORE_EABI),
        *set_bits(flags & 0x1, _ANY_VERSION),
    ]


def _objdump_eabi(flags: int) -> list[str]:
    version = flags >> 24
    names = [f"Version{version} EABI"]
    if version <= 2:
        names.append("sorted symbol table" if flags & 0x4 else "unsorted symbol table")
    flags &= sum(_BY_VERSION[version])
    return names + set_bits(flags, _SYMBOL_ORDER | _FLOAT_ABI) + set_bits(flags, _BYTE_ORDER)[::-1]


DESCRIBERS = {EM_ARM: Arm}
