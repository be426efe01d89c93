"""A function in the back end as rows, before its frame is known and even before its registers."""

import re

from compiler.backend.machine import (
    FIRST_VIRTUAL,
    IN_MEMORY,
    INCOMING,
    NONE,
    OUTGOING,
    RETURN,
    TIED,
    Address,
    Instruction,
    Machine,
    MachineFunction,
    Slot,
)
from compiler.ir.types import SIZES
from compiler.stages.rows import HEADING, OwnFile, Row

_FIELD = re.compile(r"\{([rabmis])(\d*)\}")
_AREAS = {INCOMING: "incoming", OUTGOING: "outgoing"}


class MachineRows:
    """A virtual register is `v` and a number, or the IR's name for a variable's value."""

    def __init__(
        self, function: MachineFunction, machine: Machine, names: dict[int, str], own: OwnFile
    ) -> None:
        self._function = function
        self._machine = machine
        self._names = names
        self._own = own
        self._slots = {slot: number for number, slot in enumerate(function.slots)}

    def rows(self) -> list[Row]:
        source, own = self._function.source, self._own
        rows = [Row(f"{source.symbol.name}:", own.lines_at(source.position), HEADING)]
        for block in self._function.blocks:
            rows.append(Row(f"{block.label}:"))
            for each in block.instructions:
                lines, note = own.lines_at(each.position), own.place_at(each.position)
                texts = self._text(each).split("\n")
                rows += [Row(f"    {text.expandtabs()}", lines, note=note) for text in texts]
        return rows

    def _text(self, instruction: Instruction) -> str:
        if instruction.parts is not None:
            return "".join(
                part if isinstance(part, str) else self._address(part, part.base, part.index)
                for part in instruction.parts
            )
        if instruction.kind == RETURN and not instruction.text:
            return "ret"
        text = instruction.text
        is_apart = instruction.first not in (NONE, instruction.result)
        if instruction.flags & TIED and is_apart:  # They are yet to be given the same register.
            text += "  ({r} starts as {a})"
        return _FIELD.sub(lambda found: self._field(instruction, *found.groups()), text)

    def _field(self, each: Instruction, field: str, size: str) -> str:
        if field == "i":
            return each.immediate
        if field == "s":
            return self._machine.suffixes.get(each.type, "")
        register = {"r": each.result, "a": each.first, "b": each.second}.get(field, IN_MEMORY)
        if register != IN_MEMORY:
            return self._register(register, int(size) if size else SIZES[each.type])
        return self._address(each.address or Address(), each.base, each.index)

    def _register(self, number: int, size: int) -> str:
        if number >= FIRST_VIRTUAL:
            return self._names.get(number, f"v{number}")
        names = self._machine.names
        return (names.get(size) or names[0])[number]

    def _address(self, address: Address, base: int, index: int) -> str:
        terms = [address.symbol, self._slot(address.slot)]
        terms += [self._register(base, 0)] if base != NONE else []
        if index != NONE:
            terms.append(self._register(index, 0) + f"*{address.scale}" * (address.scale > 1))
        terms.append(str(address.offset or ""))
        return f"[{' + '.join(filter(None, terms)).replace('+ -', '- ') or 0}]"

    def _slot(self, slot: Slot | None) -> str:
        if slot is None:
            return ""
        if slot.area in _AREAS:
            return f"{_AREAS[slot.area]} + {slot.offset}"
        return f"${slot.name}" if slot.name else f"slot{self._slots.get(slot, '')}"
