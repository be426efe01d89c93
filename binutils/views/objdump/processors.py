"""The processor that an ARM, MIPS or PowerPC file was built for, as `-f` and `-m` name it."""

from binutils.elf.attributes import TAG_ARM_CPU_ARCH, TAG_ARM_CPU_NAME, file_attributes
from binutils.elf.constants import EM_ARM, EM_MIPS, EM_PPC
from binutils.elf.file import ElfFile
from binutils.elf.names import numbered
from binutils.elf.schemas import word

_EF_ARM_MAVERICK = 0x800
_TAG_ARM_WMMX = 11
_ARM_ARCHITECTURES = numbered(
    0,
    "armv3m armv4 armv4t armv5t armv5te armv5tej armv6 armv6kz armv6t2 armv6k armv7 armv6-m "
    "armv6s-m armv7e-m armv8-a armv8-r armv8-m.base armv8-m.main - - - armv8.1-m.main armv9-a",
)
_XSCALE_FAMILY = ("xscale", "iwmmxt", "iwmmxt2")

_MIPS_LEVELS = numbered(0, "3000 6000 4000 8000 mips5 isa32 isa64 isa32r2 isa64r2 isa32r6 isa64r6")
_MIPS_CHIPS = {
    **numbered(0x81, "3900 4010 4100 - 4650 - 4120 4111 - sb1 octeon xlr octeon2 octeon3"),
    **numbered(0x91, "5400 5900 interaptiv-mr2 - - - - 5500 9000"),
    **numbered(0xA0, "loongson_2e loongson_2f gs464 gs464e gs264e"),
}

_SHF_PPC_VLE = 0x10000000
_APU_LIST_START = 20
# What each auxiliary processing unit makes of the processor found so far.
_APU_TITAN = {"": "titan"}
_APU_E500MC = {"titan": "e500mc"}
_APU_E500 = dict.fromkeys(("", "common", "titan", "e500mc"), "e500")
_APUS = {
    **dict.fromkeys((0x41, 0x42), _APU_TITAN),
    **dict.fromkeys((0x40, 0x43), _APU_E500MC),
    **dict.fromkeys((0x100, 0x101, 0x102), _APU_E500),
    0x104: dict.fromkeys((*_APU_E500, "e500"), "vle"),
}


def arm_processor(elf: ElfFile) -> str:
    if elf.header.e_flags & _EF_ARM_MAVERICK:
        return "ep9312"
    attributes = file_attributes(elf, "aeabi")
    architecture = _ARM_ARCHITECTURES.get(int(attributes.get(TAG_ARM_CPU_ARCH, 0)), "arm")
    chip = str(attributes.get(TAG_ARM_CPU_NAME, "")).lower()
    if architecture != "armv5te" or chip not in _XSCALE_FAMILY:
        return architecture
    extension = int(attributes.get(_TAG_ARM_WMMX, 0))
    return _XSCALE_FAMILY[extension] if chip == "xscale" and extension <= 2 else chip


def mips_processor(elf: ElfFile) -> str:
    flags = elf.header.e_flags
    return "mips:" + (_MIPS_CHIPS.get(flags >> 16 & 0xFF) or _MIPS_LEVELS.get(flags >> 28, "3000"))


def powerpc_processor(elf: ElfFile) -> str:
    if elf.big_endian and any(section.flags & _SHF_PPC_VLE for section in elf.sections):
        return "powerpc:vle"
    units = elf.section(".PPC.EMB.apuinfo")
    found = ""
    for entry in elf.layout.record(word).values(units.raw()[_APU_LIST_START:]) if units else []:
        changes = _APUS.get(entry >> 16)
        found = "common" if changes is None else changes.get(found, found)
    return f"powerpc:{found or 'common'}"


BY_MACHINE = {EM_ARM: arm_processor, EM_MIPS: mips_processor, EM_PPC: powerpc_processor}
