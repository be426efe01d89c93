"""The build attributes of the ARM EABI."""

from binutils.arch.attribute_tags import Meaning, Tag, Tags, choice, unknown

_PROFILES = {
    0: "None",
    ord("A"): "Application",
    ord("R"): "Realtime",
    ord("M"): "Microcontroller",
    ord("S"): "Application or Realtime",
}
_ARCHITECTURES = """
    Pre-v4 v4 v4T v5T v5TE v5TEJ v6 v6KZ v6T2 v6K v7 v6-M v6S-M v7E-M v8 v8-R v8-M.baseline
    v8-M.mainline v8.1-A v8.2-A v8.3-A v8.1-M.mainline v9
"""


def _alignment(*small: str) -> Meaning:
    extended = (f"8-byte and up to {1 << power}-byte extended" for power in range(4, 13))
    return choice("None", *small, "??? 3", *extended)


def _goals(last: str) -> Meaning:
    goals = ("Speed", "Size", last)
    return choice("None", *(f"{how} {goal}" for goal in goals for how in ("Prefer", "Aggressive")))


def _hints(instructions: str, none: str) -> Meaning:
    permitted = f"{instructions} instructions permitted in the NOP"
    return choice(none, f"{permitted} space", f"{permitted} and in the non-NOP space")


def _compiled(feature: str) -> Meaning:
    return choice(f"Compiled without {feature}", f"Compiled with {feature}")


def _list(meanings: str) -> Meaning:
    return choice(*meanings.split("|"))


_ARCHITECTURE = choice(*_ARCHITECTURES.split())
_NEEDED = _list("Unused|Needed")
_ALLOWED = _list("Not Allowed|Allowed")

_TAGS = {
    4: Tag("Tag_CPU_raw_name"),
    5: Tag("Tag_CPU_name"),
    6: Tag("Tag_CPU_arch", _ARCHITECTURE),
    7: Tag("Tag_CPU_arch_profile", lambda value: _PROFILES.get(value) or unknown(value)),
    8: Tag("Tag_ARM_ISA_use", _list("No|Yes")),
    9: Tag("Tag_THUMB_ISA_use", _list("No|Thumb-1|Thumb-2|Yes")),
    10: Tag(
        "Tag_FP_arch",
        _list("No|VFPv1|VFPv2|VFPv3|VFPv3-D16|VFPv4|VFPv4-D16|FP for ARMv8|FPv5/FP-D16 for ARMv8"),
    ),
    11: Tag("Tag_WMMX_arch", _list("No|WMMXv1|WMMXv2")),
    12: Tag(
        "Tag_Advanced_SIMD_arch",
        _list("No|NEONv1|NEONv1 with Fused-MAC|NEON for ARMv8|NEON for ARMv8.1"),
    ),
    13: Tag(
        "Tag_PCS_config",
        _list(
            "None|Bare platform|Linux application|Linux DSO|PalmOS 2004|PalmOS (reserved)|"
            "SymbianOS 2004|SymbianOS (reserved)"
        ),
    ),
    14: Tag("Tag_ABI_PCS_R9_use", _list("V6|SB|TLS|Unused")),
    15: Tag("Tag_ABI_PCS_RW_data", _list("Absolute|PC-relative|SB-relative|None")),
    16: Tag("Tag_ABI_PCS_RO_data", _list("Absolute|PC-relative|None")),
    17: Tag("Tag_ABI_PCS_GOT_use", _list("None|direct|GOT-indirect")),
    18: Tag("Tag_ABI_PCS_wchar_t", _list("None|??? 1|2|??? 3|4")),
    19: Tag("Tag_ABI_FP_rounding", _NEEDED),
    20: Tag("Tag_ABI_FP_denormal", _list("Unused|Needed|Sign only")),
    21: Tag("Tag_ABI_FP_exceptions", _NEEDED),
    22: Tag("Tag_ABI_FP_user_exceptions", _NEEDED),
    23: Tag("Tag_ABI_FP_number_model", _list("Unused|Finite|RTABI|IEEE 754")),
    24: Tag("Tag_ABI_align_needed", _alignment("8-byte", "4-byte")),
    25: Tag("Tag_ABI_align_preserved", _alignment("8-byte, except leaf SP", "8-byte")),
    26: Tag("Tag_ABI_enum_size", _list("Unused|small|int|forced to int")),
    27: Tag("Tag_ABI_HardFP_use", _list("As Tag_FP_arch|SP only|Reserved|Deprecated")),
    28: Tag("Tag_ABI_VFP_args", _list("AAPCS|VFP registers|custom|compatible")),
    29: Tag("Tag_ABI_WMMX_args", _list("AAPCS|WMMX registers|custom")),
    30: Tag("Tag_ABI_optimization_goals", _goals("Debug")),
    31: Tag("Tag_ABI_FP_optimization_goals", _goals("Accuracy")),
    32: Tag("Tag_compatibility"),
    34: Tag("Tag_CPU_unaligned_access", _list("None|v6")),
    36: Tag("Tag_FP_HP_extension", _ALLOWED),
    38: Tag("Tag_ABI_FP_16bit_format", _list("None|IEEE 754|Alternative Format")),
    42: Tag("Tag_MPextension_use", _ALLOWED),
    44: Tag(
        "Tag_DIV_use",
        choice(
            "Allowed in Thumb-ISA, v7-R or v7-M",
            "Not allowed",
            "Allowed in v7-A with integer division extension",
        ),
    ),
    46: Tag("Tag_DSP_extension", _list("Follow architecture|Allowed")),
    48: Tag("Tag_MVE_arch", _list("No MVE|MVE Integer only|MVE Integer and FP")),
    50: Tag("Tag_PAC_extension", _hints("PAC/AUT", "No PAC/AUT instructions")),
    52: Tag("Tag_BTI_extension", _hints("BTI", "BTI instructions not permitted")),
    64: Tag("Tag_nodefaults", lambda value: "True"),
    65: Tag("Tag_also_compatible_with", _ARCHITECTURE),
    66: Tag("Tag_T2EE_use", _ALLOWED),
    67: Tag("Tag_conformance"),
    68: Tag(
        "Tag_Virtualization_use",
        choice(
            "Not Allowed",
            "TrustZone",
            "Virtualization Extensions",
            "TrustZone and Virtualization Extensions",
        ),
    ),
    70: Tag("Tag_MPextension_use_legacy", _ALLOWED),
    74: Tag("Tag_BTI_use", _compiled("branch target enforcement")),
    76: Tag("Tag_PACRET_use", _compiled("return address signing and authentication")),
}


def vendors(machine: int) -> dict[str, Tags]:
    return {"aeabi": _TAGS}
