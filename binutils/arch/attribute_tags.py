"""What the tags of build attributes are called and what their values mean."""

from collections.abc import Callable
from typing import NamedTuple

from binutils.arch.machines import OTHERS, family_module, family_of
from binutils.arch.numbering import signed
from binutils.elf.constants import EM_AARCH64

Meaning = Callable[[int], str]


class Tag(NamedTuple):
    name: str
    meaning: Meaning = str  # Of the attribute's number.


Tags = dict[int, Tag]


def choice(*meanings: str) -> Meaning:
    """For a value that counts through a list, from zero."""
    return lambda value: meanings[value] if value < len(meanings) else unknown(value)


def unknown(value: int) -> str:
    return f"??? ({signed(value, 32)})"


def attribute_tags(machine: int) -> dict[str, Tags]:
    """The tags of each vendor; empty for a machine that defines no attributes."""
    family = family_of(machine) or OTHERS
    if family == "x86" or machine == EM_AARCH64:
        return {}
    vendors: dict[str, Tags] = family_module(family, "attributes").vendors(machine)
    return vendors


def low_bits(highest: int, *meanings: str) -> Meaning:
    """For a value of which only the low bits count. One above `highest` is also shown whole."""

    def meaning(value: int) -> str:
        text = meanings[value % len(meanings)]
        return f"({value:#x}), {text}" if value > highest else text

    return meaning
