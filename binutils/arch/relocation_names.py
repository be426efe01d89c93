"""The names of relocation types, for any machine."""

from functools import cache

from binutils.arch.machines import family_module, family_of


@cache
def relocation_names(machine: int, bits: int) -> dict[int, str]:
    """As readelf spells them; empty for an unknown machine. The result is shared: leave it be."""
    family = family_of(machine)
    if family is None:
        return {}
    names: dict[int, str] = family_module(family, "relocations").names(machine, bits)
    return names


@cache
def objdump_relocation_names(machine: int, bits: int) -> dict[int, str]:
    """As objdump spells them, which differs for a few types."""
    return relocation_names(machine, bits)
