"""`-wF`: for each address, the rules that find the frame and the caller's registers."""

from collections.abc import Iterator

from librt.strings import BytesWriter

from binutils.dwarf.call_frames import frame_table
from binutils.dwarf.frame_instructions import Instruction
from binutils.dwarf.frame_records import Common, FrameTable, Record
from binutils.dwarf.frame_rules import MAX_REGISTERS, RULES, Interpreter, Rules
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.text import encode
from binutils.views.dwarf import frames
from binutils.views.dwarf.dump import Dump, shown
from binutils.views.dwarf.frame_lines import shape, write_rows

_WITH_COLUMN = RULES | {"restore"}
_MOST_KEPT = 1 << 12
_MOST_ROWS_KEPT = 1 << 16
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
        self._interpreter = Interpreter(table)
        self._machine = dump.elf.machine
        self._name = dump.expressions.register
        self._cells: dict[Instruction | None, str] = {None: "u     "}
        self._titles: dict[tuple[Common, tuple[int, ...]], bytes] = {}
        self._rows: dict[tuple[int, ...], dict[tuple[object, ...], bytes]] = {}
        self._shapes: dict[tuple[object, ...], list[bytes]] = {}
        self._rows_kept = 0

    def body(self, out: BytesWriter, record: Record, common: Common) -> None:
        if record.code is None:
            factors = f"cf={common.code_factor} df={common.data_factor}"
            text = f' "{shown(common.augmentation)}" {factors} ra={common.return_register}'
            out.write(encode(text))
        steps, is_sound = self._steps(record, common)
        key = common, record.code is None, is_sound, shape(steps)
        rows = self._shapes.get(key)
        try:
            if rows is None:
                rows = []
                rows.extend(self._texts(record, common, steps, is_sound))
                self._keep(key, rows)
        finally:
            write_rows(out, record, common, steps, rows or [])

    def _keep(self, key: tuple[object, ...], rows: list[bytes]) -> None:
        self._rows_kept += len(rows) + 1
        if self._rows_kept > _MOST_ROWS_KEPT:
            self._shapes, self._rows_kept = {}, 0
        self._shapes[key] = rows

    def _texts(
        self, record: Record, common: Common, steps: list[Instruction], is_sound: bool
    ) -> Iterator[bytes]:
        """The title, then each row less its address."""
        if is_sound and all(step.name == "nop" for step in steps):
            return
        # The registers that it or its common entry mentions.
        registers = {step.register for step in steps if step.effect in _WITH_COLUMN}
        registers.update(self._interpreter.initial(common).saved if record.code else ())
        columns = tuple(sorted(registers)[:MAX_REGISTERS])
        yield self._titles.get((common, columns)) or self._title(common, columns)
        known = self._rows.setdefault(columns, {})
        for _, rules in self._interpreter.rows(record, common, steps if is_sound else None):
            key = rules.register, rules.offset, rules.expression, *rules.saved.values()
            yield known.get(key) or known.setdefault(key, self._row(rules, columns))
        if len(known) > _MOST_KEPT:
            known.clear()

    def _steps(self, record: Record, common: Common) -> tuple[list[Instruction], bool]:
        """Those before any damage, and whether that is all."""
        steps: list[Instruction] = []
        try:
            steps.extend(self._interpreter.instructions.read(record, common))
        except DwarfError:
            return steps, False  # The rows report it.
        return steps, True

    def _title(self, common: Common, columns: tuple[int, ...]) -> bytes:
        names = ["ra" if it == common.return_register else self._name(it) for it in columns]
        start = "\n" + "   LOC".ljust(2 * common.address_size) + " CFA      "
        title = encode(start + "".join([f"{name:<5} " for name in names]))
        return self._titles.setdefault((common, columns), title)

    def _row(self, rules: Rules, columns: tuple[int, ...]) -> bytes:
        cells = [self._cells.get(it) or self._cell(it) for it in map(rules.saved.get, columns)]
        return encode(f" {self._frame(rules):<8} " + "".join(cells))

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
