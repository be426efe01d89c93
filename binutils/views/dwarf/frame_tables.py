"""`-wF`: for each address, the rules that find the frame and the caller's registers."""

from collections.abc import Iterator
from contextlib import suppress

from binutils.dwarf.call_frames import frame_table
from binutils.dwarf.frame_records import Common, FrameTable, Record
from binutils.dwarf.frame_rules import (
    MAX_REGISTERS,
    RULES,
    Instruction,
    Interpreter,
    Rules,
    instructions,
)
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.views.dwarf import frames
from binutils.views.dwarf.dump import Dump, shown

_CELLS = {
    "offset": "c{:+}",
    "val_offset": "v{:+}",
    "expression": "exp",
    "val_expression": "vexp",
    "undefined": "u",
    "same_value": "s",
}


class _Tables:
    def __init__(self, dump: Dump, table: FrameTable) -> None:
        self._table = table
        self._interpreter = Interpreter(table)
        self._machine = dump.elf.machine
        self._name = dump.expressions.register
        self._cells: dict[Instruction | None, str] = {None: "u     "}

    def body(self, record: Record, common: Common) -> Iterator[str]:
        if record.code is None:
            factors = f"cf={common.code_factor} df={common.data_factor}"
            yield f' "{shown(common.augmentation)}" {factors} ra={common.return_register}'
        columns = self._columns(record, common)
        if columns is None:
            return
        names = ["ra" if it == common.return_register else self._name(it) for it in columns]
        yield "\n" + "   LOC".ljust(2 * common.address_size) + " CFA      "
        yield "".join([f"{name:<5} " for name in names])
        known = self._cells
        for address, rules in self._interpreter.rows(record, common):
            cells = [known.get(rule) or self._cell(rule) for rule in map(rules.saved.get, columns)]
            yield f"\n{frames.address_text(address, common)} {self._frame(rules):<8} "
            yield "".join(cells)

    def _columns(self, record: Record, common: Common) -> list[int] | None:
        """The registers that it or its common entry mentions. None if it is only padding."""
        registers = set(self._interpreter.initial(common).saved if record.code else ())
        is_padding = False
        with suppress(DwarfError):  # The rows report it.
            names = set()
            for step in instructions(self._table, record, common):
                names.add(step.name)
                if step.effect in RULES or step.effect == "restore":
                    registers.add(step.register)
            is_padding = names <= {"nop"}
        return None if is_padding else sorted(registers)[:MAX_REGISTERS]

    def _frame(self, rules: Rules) -> str:
        if rules.expression is not None:
            return "exp"
        return f"{self._name(rules.register)}{frames.as_int(rules.offset):+}"

    def _cell(self, rule: Instruction | None) -> str:
        assert rule is not None
        if rule.effect == "register":
            text = frames.numbered_register(self._machine, rule.value)
        else:
            text = _CELLS[rule.effect].format(rule.value)
        return self._cells.setdefault(rule, f"{text:<5} ")


def show(dump: Dump, section: DebugSection) -> None:
    table = frame_table(section)
    frames.show_records(dump, section, table, _Tables(dump, table).body)


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    table = frame_table(section)
    interpreter = Interpreter(table)

    def body(record: Record, common: Common) -> Iterator[object]:
        for address, rules in interpreter.rows(record, common):
            frame: dict[str, object] = {"register": rules.register, "offset": rules.offset}
            if rules.expression is not None:
                frame = {"expression": rules.expression.hex()}
            steps = (rules.saved[register] for register in sorted(rules.saved))
            saved = [{"rule": step.effect, **frames.describe_operands(step)} for step in steps]
            yield {"address": address, "cfa": frame, "registers": saved}

    return frames.describe_records(section, table, "rows", body)
