"""The build attributes of SPARC, m68k and MSP430."""

from binutils.arch.attribute_tags import Meaning, Tag, Tags, choice, low_bits
from binutils.arch.numbering import bit_masks, set_bits
from binutils.elf import constants as c

_HWCAPS = """
    mul32 div32 fsmuld v8plus popc vis vis2 ASIBlkInit fmaf 10:vis3 hpc random trans fjfmau ima
    cspare
"""
_HWCAPS2 = "fjathplus vis3b adp sparc5 mwait xmpmul xmont2 nsec 12:fjathhpc fjdes 16:fjaes"


def _capabilities(words: str) -> Meaning:
    return lambda value: "|".join(set_bits(value, bit_masks(words))) if value else "0"


_SPARC = {
    4: Tag("Tag_GNU_Sparc_HWCAPS", _capabilities(_HWCAPS)),
    8: Tag("Tag_GNU_Sparc_HWCAPS2", _capabilities(_HWCAPS2)),
}
_M68K_FLOAT_ABI = low_bits(3, "unspecified hard/soft float", "hard float", "soft float", "???")
_MSP430_GNU = {
    4: Tag("Tag_GNU_MSP430_Data_Region", choice("??? (0)", "Lower Region Only", "Any Region")),
}
_MSP430_EABI = {
    4: Tag("Tag_ISA", choice("None", "MSP430", "MSP430X")),
    6: Tag("Tag_Code_Model", choice("None", "Small", "Large")),
    8: Tag("Tag_Data_Model", choice("None", "Small", "Large", "Restricted Large")),
}


def vendors(machine: int) -> dict[str, Tags]:
    if machine in (c.EM_SPARC, c.EM_SPARC32PLUS, c.EM_SPARCV9):
        return {"gnu": _SPARC}
    if machine == c.EM_68K:
        return {"gnu": {4: Tag("Tag_GNU_M68K_ABI_FP", _M68K_FLOAT_ABI)}}
    return {"gnu": _MSP430_GNU, "mspabi": _MSP430_EABI} if machine == c.EM_MSP430 else {}
