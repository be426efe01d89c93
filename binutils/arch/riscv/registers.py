"""The names of registers."""

from binutils.arch.riscv.tables import read_lines

PRIVILEGED_VERSIONS = ("1.9.1", "1.10", "1.11", "1.12")


def series(prefix: str, start: int = 0, stop: int = 32) -> list[str]:
    return [f"{prefix}{number}" for number in range(start, stop)]


def integer_names() -> list[str]:
    saved_and_arguments = ["s0", "s1", *series("a", 0, 8), *series("s", 2, 12)]
    special = ["zero", "ra", "sp", "gp", "tp"]
    return special + series("t", 0, 3) + saved_and_arguments + series("t", 3, 7)


def float_names() -> list[str]:
    saved_and_arguments = ["f" + name for name in integer_names()[8:28]]
    return series("ft", 0, 8) + saved_and_arguments + series("ft", 8, 12)


def csr_names(version: str) -> dict[int, str]:
    """The control and status registers of one of the `PRIVILEGED_VERSIONS`."""
    age = PRIVILEGED_VERSIONS.index
    names = {}
    for line in read_lines("csr"):
        number, name, *span = line.split()
        if not span or age(span[0]) <= age(version) <= age(span[1]):
            names[int(number, 16)] = name
    return names
