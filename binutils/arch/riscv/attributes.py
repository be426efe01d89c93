"""The build attributes of RISC-V."""

from binutils.arch.attribute_tags import Tag, Tags, choice

SECTION_NAME = ".riscv.attributes"
TAG_STACK_ALIGN = 4
TAG_ARCH = 5
TAG_UNALIGNED_ACCESS = 6
PRIVILEGED_VERSION_TAGS = (8, 10, 12)
TAG_ATOMIC_ABI = 14
TAG_X3_USAGE = 16

TAGS = {
    TAG_STACK_ALIGN: Tag("Tag_RISCV_stack_align", "{}-bytes".format),
    TAG_ARCH: Tag("Tag_RISCV_arch"),
    TAG_UNALIGNED_ACCESS: Tag(
        "Tag_RISCV_unaligned_access", choice("No unaligned access", "Unaligned access")
    ),
    8: Tag("Tag_RISCV_priv_spec"),
    10: Tag("Tag_RISCV_priv_spec_minor"),
    12: Tag("Tag_RISCV_priv_spec_revision"),
    TAG_ATOMIC_ABI: Tag("Tag_RISCV_atomic_abi", choice("UNKNOWN", "A6C", "A6S", "A7")),
    TAG_X3_USAGE: Tag("Tag_RISCV_x3_reg_usage"),
}


def vendors(machine: int) -> dict[str, Tags]:
    return {"riscv": TAGS}
