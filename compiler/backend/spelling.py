"""Filling in an instruction's text."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import Final, final

from compiler.backend.machine import IN_MEMORY, Address, Instruction, Machine
from compiler.ir.types import SIZES

FIELDS: Final = "rabmi"
RESULT: Final = 0
FIRST: Final = 1
SECOND: Final = 2
ADDRESS: Final = 3


@final
class Form:
    """An instruction's text for one type, cut at the fields that vary."""

    def __init__(self, text: str, type: int, machine: Machine) -> None:
        lines = text.replace("{s}", machine.suffixes.get(type, "")).split("\n")
        pieces = "\n".join([each if each.endswith(":") else "\t" + each for each in lines]).split(
            "{"
        )
        self.start = pieces[0]
        self.fields: list[int] = []
        self.names: list[list[str]] = []
        self.ends: list[str] = []
        for piece in pieces[1:]:
            field, end = piece.split("}")
            size = int(field[1:]) if field[1:] else SIZES[type]
            self.fields.append(FIELDS.index(field[0]))
            self.names.append(machine.names.get(size) or machine.names[0])
            self.ends.append(end)


@final
class Speller:
    def __init__(self, machine: Machine, address_text: Callable[[Address, int, int], str]) -> None:
        self.machine = machine
        self.address_text = address_text
        self.forms: list[dict[str, Form]] = [{} for _ in SIZES]

    def spell(self, instruction: Instruction) -> str:
        forms = self.forms[instruction.type]
        form = forms.get(instruction.text)
        if form is None:
            form = forms[instruction.text] = Form(instruction.text, instruction.type, self.machine)
        line = form.start
        for number in range(len(form.fields)):
            field = form.fields[number]
            if field == RESULT:
                text = form.names[number][instruction.result]
            elif field == FIRST:
                text = form.names[number][instruction.first]
            elif field == SECOND and instruction.second != IN_MEMORY:
                text = form.names[number][instruction.second]
            elif field <= ADDRESS:
                address = instruction.address
                assert address is not None
                text = self.address_text(address, instruction.base, instruction.index)
            else:
                text = instruction.immediate
            line = f"{line}{text}{form.ends[number]}"
        return line
