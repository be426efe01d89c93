"""The GNU attributes of PowerPC."""

from binutils.arch.attribute_tags import Tag, Tags, low_bits

_FLOAT_ABIS = [
    f"{floats} float, {long_double} long double"
    for long_double in ("unspecified", "128-bit IBM", "64-bit", "128-bit IEEE")
    for floats in ("unspecified hard/soft", "hard", "soft", "single-precision hard")
]

_TAGS = {
    4: Tag("Tag_GNU_Power_ABI_FP", low_bits(15, *_FLOAT_ABIS)),
    8: Tag("Tag_GNU_Power_ABI_Vector", low_bits(3, "unspecified", "generic", "AltiVec", "SPE")),
    12: Tag(
        "Tag_GNU_Power_ABI_Struct_Return", low_bits(2, "unspecified", "r3/r4", "memory", "???")
    ),
}


def vendors(machine: int) -> dict[str, Tags]:
    return {"gnu": _TAGS}
