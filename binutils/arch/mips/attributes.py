"""The GNU attributes of MIPS."""

from binutils.arch.attribute_tags import Tag, Tags, choice

float_abi = choice(
    "Hard or soft float",
    "Hard float (double precision)",
    "Hard float (single precision)",
    "Soft float",
    "Hard float (MIPS32r2 64-bit FPU 12 callee-saved)",
    "Hard float (32-bit CPU, Any FPU)",
    "Hard float (32-bit CPU, 64-bit FPU)",
    "Hard float compat (32-bit CPU, 64-bit FPU)",
    "NaN 2008 compatibility",
)

_TAGS = {
    4: Tag("Tag_GNU_MIPS_ABI_FP", float_abi),
    8: Tag("Tag_GNU_MIPS_ABI_MSA", choice("Any MSA or not", "128-bit MSA")),
}


def vendors(machine: int) -> dict[str, Tags]:
    return {"gnu": _TAGS}
