"""Relocation types."""


def names(machine: int, bits: int) -> dict[int, str]:
    return {}
