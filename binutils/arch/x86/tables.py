"""Finds the forms of an opcode. A table is read, and a line parsed, when it is first needed."""

# Compiled by mypyc.

import os
from collections.abc import Iterator
from typing import Final, final

from mypy_extensions import i64

from binutils.arch.x86 import opcodes
from binutils.arch.x86.forms import Form

# The opcode maps. Those of one escape are numbered by adding its map field.
ONE_BYTE: Final = 0
MAP_0F: Final = 1
MAP_0F38: Final = 2
MAP_0F3A: Final = 3
MAP_3DNOW: Final = 4
VEX: Final = 4
XOP: Final = 0
EVEX: Final = 10
MAP_NAMES: Final = (
    *("", "0F.", "0F38.", "0F3A.", "0F0F."),
    *("VEX.0F.", "VEX.0F38.", "VEX.0F3A."),
    *("XOP.8.", "XOP.9.", "XOP.A."),
    *("EVEX.0F.", "EVEX.0F38.", "EVEX.0F3A.", "EVEX.4.", "EVEX.5.", "EVEX.6."),
)


@final
class Opcode:
    """The forms that share an opcode byte. The first one whose conditions hold is chosen."""

    def __init__(self, forms: list[Form], has_modrm: bool) -> None:
        self.forms = forms
        self.has_modrm = has_modrm


_opcodes: Final[list[Opcode | None]] = [None] * (len(MAP_NAMES) * 256)
_indexes: Final[dict[str, dict[str, list[tuple[str, str]]]]] = {}


def all_forms() -> Iterator[Form]:
    """Every form of every instruction, in the order of the tables."""
    for extensions in opcodes.TABLES.values():
        for extension in extensions:
            for line in table_lines(extension):
                yield Form(extension, line)


def find_opcode(opcode_map: i64, byte: i64) -> Opcode:
    found = _opcodes[opcode_map << 8 | byte]
    if found is None:
        found = _opcodes[opcode_map << 8 | byte] = _load(opcode_map, byte)
    return found


def _load(opcode_map: int, byte: int) -> Opcode:
    index = _index("evex" if opcode_map > EVEX else "vex" if opcode_map > VEX else "legacy")
    name = MAP_NAMES[opcode_map]
    lines = index.get(f"{name}{byte:02X}", []) + index.get(f"{name}{byte & 0xF8:02X}+r", [])
    forms = [Form(extension, line) for extension, line in lines]
    return Opcode(forms, any(form.has_modrm for form in forms) if forms else opcode_map > MAP_0F)


def _index(family: str) -> dict[str, list[tuple[str, str]]]:
    """The unparsed lines of a family of tables, by their first column."""
    if family not in _indexes:
        index: dict[str, list[tuple[str, str]]] = {}
        for extension in (*opcodes.TABLES[family], opcodes.INVALID):
            for line in table_lines(extension):
                index.setdefault(line[: line.find(" ")], []).append((extension, line))
        _indexes[family] = index
    return _indexes[family]


def table_lines(extension: str) -> list[str]:
    with open(os.path.join(os.path.dirname(opcodes.__file__), extension + ".txt"), "rb") as file:
        lines = file.read().decode().splitlines()
    return [line for line in lines if line and not line.startswith("#")]
