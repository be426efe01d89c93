"""The GNU attributes of s390."""

from binutils.arch.attribute_tags import Tag, Tags, choice


def vendors(machine: int) -> dict[str, Tags]:
    return {"gnu": {8: Tag("Tag_GNU_S390_ABI_Vector", choice("any", "software", "hardware"))}}
