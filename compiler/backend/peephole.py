"""The frame of a target's peepholes, which work on real registers within one block."""

from collections.abc import Callable
from typing import Final

from compiler.backend.machine import Instruction, MachineFunction

REACH: Final = 24  # How many instructions a rule looks back or ahead.


class Window:
    """An instruction's surroundings. A rule may change `before`, which is the block so far."""

    def __init__(self) -> None:
        self.before: list[Instruction] = []
        self.code: list[Instruction] = []
        self.place = 0

    def behind(self) -> list[Instruction]:
        """The nearest first."""
        return self.before[: -REACH - 1 : -1]

    def ahead(self) -> list[Instruction]:
        return self.code[self.place + 1 : self.place + 1 + REACH]

    def sees_end(self) -> bool:
        return self.place + 1 + REACH >= len(self.code)


# It may change the instruction, and says whether that is still needed.
Rule = Callable[[Window, Instruction], bool]


def apply_rules(function: MachineFunction, rules: dict[str, Rule]) -> None:
    """`rules` go by an instruction's text."""
    window = Window()
    for block in function.blocks:
        kept: list[Instruction] = []
        window.code, window.before = block.instructions, kept
        for place, instruction in enumerate(block.instructions):
            rule = rules.get(instruction.text)
            if rule is not None:
                window.place = place
                if not rule(window, instruction):
                    continue
            kept.append(instruction)
        block.instructions = kept


def writes(instruction: Instruction, register: int) -> bool:
    return register >= 0 and (
        instruction.result == register or instruction.clobbers >> register & 1 != 0
    )


def reads(instruction: Instruction, register: int) -> bool:
    named = (instruction.first, instruction.second, instruction.base, instruction.index)
    return register in named or instruction.reads >> register & 1 != 0
