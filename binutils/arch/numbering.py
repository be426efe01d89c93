"""Compact ways to write tables of names."""

from collections.abc import Mapping

Names = Mapping[int, str]


def numbered(prefix: str, words: str, base: int = 0) -> dict[int, str]:
    """Like a C enum: each word takes the next number, and "16:BRANCH" jumps to 16."""
    names = {}
    number = -1
    for word in words.split():
        stated, _, name = word.rpartition(":")
        number = int(stated) if stated else number + 1
        names[base + number] = prefix + name
    return names


def constants_named(prefix: str, module: object) -> dict[int, str]:
    return {value: name for name, value in vars(module).items() if name.startswith(prefix)}


def set_bits(value: int, names: Names) -> list[str]:
    """The names, in the table's order, of the masks that `value` touches."""
    return [name for mask, name in names.items() if value & mask]


def bit_masks(words: str) -> dict[int, str]:
    """`numbered` for flags: the numbers are bit positions, and the keys are masks."""
    return {1 << position: name for position, name in numbered("", words).items()}


def signed(value: int, bits: int) -> int:
    """The low `bits` of a value, read as two's complement."""
    sign = 1 << bits - 1
    return (value & sign - 1) - (value & sign)
