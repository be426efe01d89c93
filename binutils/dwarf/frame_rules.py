"""The rules for finding a caller's registers that call frame instructions build."""

from collections.abc import Iterable, Iterator

from binutils.dwarf.frame_instructions import Instruction, InstructionReader, moved, moves
from binutils.dwarf.frame_records import Common, FrameTable, Record
from binutils.dwarf.reader import DwarfError

# The effects that give a register a rule of the same name.
RULES = frozenset(
    ("offset", "val_offset", "register", "expression", "val_expression", "undefined", "same_value")
)
# Every row may repeat every rule, and every remembered state does.
MAX_REGISTERS = 512
MAX_REMEMBERED = 1024


class Rules:
    """The frame's address is `register` plus `offset`, unless there is an `expression`.

    `saved` has the instruction that last gave each register a rule.
    """

    def __init__(self) -> None:
        self.register = self.offset = 0
        self.expression: bytes | None = None
        self.saved: dict[int, Instruction] = {}

    def copy(self) -> "Rules":
        rules = Rules()
        rules.register, rules.offset, rules.expression = self.register, self.offset, self.expression
        rules.saved = dict(self.saved)
        return rules


class Interpreter:
    """Runs the records of one table."""

    def __init__(self, table: FrameTable) -> None:
        self.instructions = InstructionReader(table)
        self._initial: dict[Common, Rules] = {}

    def initial(self, common: Common) -> Rules:
        """What holds after a common entry's instructions."""
        if common not in self._initial:
            self._initial[common] = Rules()  # Stays if they are damaged.
            record = Record(0, 0)
            record.instructions = common.instructions
            for _, rules in self.rows(record, common):
                self._initial[common] = rules
        return self._initial[common]

    def rows(
        self, record: Record, common: Common, steps: Iterable[Instruction] | None = None
    ) -> Iterator[tuple[int, Rules]]:
        """Addresses, each with the rules from there on, which the next step changes."""
        initial = self.initial(common) if record.code else Rules()
        address, rules = record.code[0] if record.code else 0, initial.copy()
        remembered: list[Rules] = []
        for step in steps or self.instructions.read(record, common):
            effect = step.effect
            if moves(step):
                yield address, rules
                address = moved(address, step, common)
            elif effect == "cfa_offset":
                rules.offset = step.value
            elif effect == "remember":
                if len(remembered) == MAX_REMEMBERED:
                    raise DwarfError(f"remembers more than {MAX_REMEMBERED} states")
                remembered.append(rules.copy())
            elif effect == "recall":
                if not remembered:
                    raise DwarfError("restores a state that it has not remembered")
                rules = remembered.pop()
            elif effect:
                _apply(step, rules, initial)
        yield address, rules


def _apply(step: Instruction, rules: Rules, initial: Rules) -> None:
    effect = step.effect
    if effect in RULES:
        rules.saved[step.register] = step
        if len(rules.saved) > MAX_REGISTERS:
            raise DwarfError(f"has rules for more than {MAX_REGISTERS} registers")
    elif effect == "restore":
        rules.saved.pop(step.register, None)
        if step.register in initial.saved:
            rules.saved[step.register] = initial.saved[step.register]
    elif effect == "cfa_expression":
        rules.expression = step.block
    if effect in ("cfa", "cfa_register"):
        rules.register, rules.expression = step.register, None
    if effect == "cfa":
        rules.offset = step.value
