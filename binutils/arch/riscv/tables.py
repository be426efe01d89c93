"""Finds the form of an instruction. A line is parsed when its opcode is first met."""

# Compiled by mypyc.

import os
from collections.abc import Iterator
from typing import final

from mypy_extensions import i64

from binutils.arch.riscv import opcodes
from binutils.arch.riscv.forms import Form


def all_forms() -> Iterator[Form]:
    """Every form of every instruction, in the order of the tables."""
    for table in opcodes.TABLES:
        for needs, lines in read_groups(table):
            for line in lines:
                yield Form(needs, line)


def satisfies(extensions: frozenset[str], needs: str) -> bool:
    return any(extensions.issuperset(choice.split("+")) for choice in needs.split("|"))


def read_lines(table: str) -> list[str]:
    with open(os.path.join(os.path.dirname(opcodes.__file__), table + ".txt"), "rb") as file:
        lines = file.read().decode().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def read_groups(table: str) -> list[tuple[str, list[str]]]:
    """Each heading, with its lines."""
    groups: list[tuple[str, list[str]]] = []
    for line in read_lines(table):
        if line.startswith("["):
            groups.append((line[1:-1], []))
        else:
            groups[-1][1].append(line)
    return groups


def _major_opcode(word: i64) -> i64:
    """Bits that every form fixes, as a number below 128."""
    return word & 0x7F if word & 3 == 3 else word >> 11 & 0x1C | word & 3


@final
class InstructionSet:
    """The forms that some extensions offer. "rv32" or "rv64" counts as one of them."""

    def __init__(self, extensions: frozenset[str], aliases: bool) -> None:
        self._aliases = aliases
        self._forms: list[list[Form] | None] = [None] * 128
        self._lines: list[list[tuple[str, str]]] = [[] for _ in range(128)]
        for table, wanted in opcodes.TABLES.items():
            if not extensions.isdisjoint(wanted.split()):
                self._add(table, extensions)

    def _add(self, table: str, extensions: frozenset[str]) -> None:
        for needs, lines in read_groups(table):
            if satisfies(extensions, needs):
                for line in lines:
                    self._lines[_major_opcode(int(line[: line.find(" ")], 16))].append(
                        (needs, line)
                    )

    def find(self, word: i64) -> Form | None:
        opcode = _major_opcode(word)
        forms = self._forms[opcode]
        if forms is None:
            parsed = [Form(needs, line) for needs, line in self._lines[opcode]]
            forms = self._forms[opcode] = [f for f in parsed if self._aliases or not f.is_alias]
        for form in forms:
            if word & form.mask == form.match and form.allows(word):
                return form
        return None
