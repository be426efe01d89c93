"""Turns two aligned functions into rows of a listing, and says what kind of change they show."""

from collections import Counter
from itertools import accumulate, repeat

from binutils.arch import lifting
from binutils.arch.lifting import CONTROL, Op, Ref
from binutils.disasm.bodies import Body
from binutils.disasm.program import Program
from binutils.forensics.diff.addresses import Addresses
from binutils.forensics.diff.alignment import Alignment
from binutils.forensics.diff.listings import Listing, function_info, label_rows
from binutils.forensics.diff.model import ChangeKind, FunctionChange, Row
from binutils.forensics.diff.report.wording import counted
from binutils.forensics.diff.skeleton import Skeletons, commuted

# How two paired instructions differ, from the least to the most.
_SAME = 0
_REGISTERS = 1
_DATA = 2  # Only in the constants that they point at.
_NUMBERS = 3
_LOGIC = 4
_MARKS = ("same", "changed", "changed", "changed", "changed")

_MOST_NAMED = 3
_CALL_WEIGHT = 8
_BRANCH_WEIGHT = 4


def _loads_number(old: str, new: str) -> bool:
    """Whether both set the same register to a number: RISC-V's `li`, or ARM's literal."""
    return old.partition(",")[0] == new.partition(",")[0] and "[" not in old + new


class Explanation:
    """`excused` are pairs of numbers that the linker works out, such as the sizes of `.bss`."""

    def __init__(
        self,
        alignment: Alignment,
        addresses: Addresses,
        skeletons: Skeletons,
        excused: set[tuple[int, int]],
    ) -> None:
        self._addresses = addresses
        self._skeletons = skeletons
        self._excused = excused
        self._old, self._new = alignment.old, alignment.new
        self._rows = _rows(alignment)
        self._ranks = [_ranks(alignment, 0), _ranks(alignment, 1)]
        self.replaced: list[tuple[Ref, Ref]] = []  # References to constants that differ.
        olds, news = self._old.plain_texts(), self._new.plain_texts()
        self._grades = [
            _LOGIC if i < 0 or j < 0 else _SAME if "" != olds[i] == news[j] else self._grade(i, j)
            for i, j in self._rows
        ]
        self.differs = any(self._grades)
        self.is_data_only = set(self._grades) <= {_SAME, _DATA}

    def _grade(self, i: int, j: int) -> int:
        old, new = self._old.ops[i], self._new.ops[j]
        if len(old.refs) != len(new.refs):
            return self._grade_texts(_literal_text(old), _literal_text(new))
        grade = self._grade_texts(old.text, new.text)
        for index, first in enumerate(old.refs):
            second = new.refs[index]
            before, after = self._old.place_of(old, first), self._new.place_of(new, second)
            if before < 0 and after < 0:
                grade = max(grade, self._grade_refs(first, second))
            elif before < 0 or after < 0 or self._ranks[0][before] != self._ranks[1][after]:
                return _LOGIC
        return grade

    def _grade_texts(self, old: str, new: str) -> int:
        skeletons = self._skeletons
        if old == new:
            return _SAME
        if skeletons.without_registers(old) == skeletons.without_registers(new):
            return _REGISTERS
        if skeletons.bare(old) != skeletons.bare(new):
            return _LOGIC
        if self._excused and old.startswith(("li ", "ldr ")) and _loads_number(old, new):
            numbers = [int(skeletons.numbers(text)[-1], 0) for text in (old, new)]
            if numbers[0] == numbers[1] or (numbers[0], numbers[1]) in self._excused:
                return _SAME
        return _NUMBERS

    def _grade_refs(self, old: Ref, new: Ref) -> int:
        addresses = self._addresses
        if addresses.same(old, new):
            return _SAME
        if _is_literal(addresses.old, old) and _is_literal(addresses.new, new):
            self.replaced.append((old, new))
            return _DATA if old.size == 0 and addresses.old.string_at(old.target) else _NUMBERS
        return _LOGIC

    def change(self, as_bytes: bool) -> FunctionChange:
        old = self._listing(self._addresses.old, self._old, 0)
        new = self._listing(self._addresses.new, self._new, 1)
        label_rows([old, new])
        olds, news = [*old.lines(), None], [*new.lines(), None]
        fields = [
            ("added" if i < 0 else "removed" if j < 0 else _MARKS[grade], olds[i], news[j])
            for (i, j), grade in zip(self._rows, self._grades, strict=True)
        ]
        rows: tuple[Row, ...] = tuple(map(tuple.__new__, repeat(Row), fields))
        kind: ChangeKind = "bytes" if as_bytes else self._kind()
        summary = self._values(old, new) if kind == "constant" else ""
        if kind == "constant" and not summary:
            summary = "a table of constants differs"
        summary = summary or "; ".join([*self._calls(old, new), _tally(rows)])
        infos = [function_info(it.program, it.body.function) for it in (old, new)]
        return FunctionChange("changed", kind, infos[0], infos[1], summary, self._weight(), rows)

    def _listing(self, program: Program, body: Body, side: int) -> Listing:
        rows = [row for row, pair in enumerate(self._rows) if pair[side] >= 0]
        return Listing(program, body, [*rows, len(self._rows)])

    def _kind(self) -> ChangeKind:
        worst = max(self._grades)
        if worst in (_DATA, _NUMBERS):
            return "constant"
        # A renamed register differs where it is set and where it is used; never only once.
        if worst == _REGISTERS:
            return "logic" if self._is_one_other_register() else "registers"
        return "registers" if self._is_reordered() else "logic"

    def _is_one_other_register(self) -> bool:
        if self._grades.count(_REGISTERS) > 1:
            return False
        i, j = self._rows[self._grades.index(_REGISTERS)]
        return commuted(self._old.ops[i].text) != self._new.ops[j].text

    def _is_reordered(self) -> bool:
        """Whether each stretch between branches and calls has the same instructions as before."""
        olds: list[str] = []
        news: list[str] = []
        for (i, j), grade in zip(self._rows, self._grades, strict=True):
            ops = [self._old.ops[i] if i >= 0 else None, self._new.ops[j] if j >= 0 else None]
            if any(op is not None and op.flow > lifting.NEXT for op in ops):
                if grade > _REGISTERS or sorted(olds) != sorted(news):
                    return False
                olds, news = [], []
            elif grade > _REGISTERS:
                olds += self._meaning(self._addresses.old, ops[0])
                news += self._meaning(self._addresses.new, ops[1])
        return sorted(olds) == sorted(news)

    def _meaning(self, program: Program, op: Op | None) -> list[str]:
        if op is None:
            return []
        operands = [program.describe(ref) for ref in op.refs]
        return [" ".join([self._skeletons.without_registers(op.text), *operands])]

    def _weight(self) -> int:
        """The instructions that only one side has, whatever their order and registers."""
        rows = [
            it for it, grade in zip(self._rows, self._grades, strict=True) if grade > _REGISTERS
        ]
        counts: dict[tuple[str, int], int] = {}
        for side, (body, step) in enumerate([(self._old, 1), (self._new, -1)]):
            for op in [body.ops[row[side]] for row in rows if row[side] >= 0]:
                key = self._skeletons.without_registers(op.text), op.flow
                counts[key] = counts.get(key, 0) + step
        weights = {lifting.CALL: _CALL_WEIGHT, lifting.BRANCH: _BRANCH_WEIGHT}
        return sum([max(1, abs(n) * weights.get(flow, 1)) for (_, flow), n in counts.items()])

    def _values(self, old: Listing, new: Listing) -> str:
        found: list[str] = []
        for (i, j), grade in zip(self._rows, self._grades, strict=True):
            if grade >= _DATA:
                first, second = self._old.ops[i], self._new.ops[j]
                before = self._skeletons.numbers(first.text)
                after = self._skeletons.numbers(second.text)
                for a, b in zip(first.refs, second.refs, strict=False):
                    if not self._addresses.same(a, b):
                        before, after = (
                            [old.operand(first, a), *before],
                            [new.operand(second, b), *after],
                        )
                found += [f"{a} -> {b}" for a, b in zip(before, after, strict=False) if a != b]
        return _some(list(dict.fromkeys(found)))

    def _calls(self, old: Listing, new: Listing) -> list[str]:
        addresses = self._addresses
        before = {_callee(addresses, old.program, ref): ref for ref in _leaving(self._old)}
        after = {_callee(addresses, new.program, ref): ref for ref in _leaving(self._new)}
        gained = [new.program.describe(ref) for key, ref in after.items() if key not in before]
        lost = [old.program.describe(ref) for key, ref in before.items() if key not in after]
        return [
            f"{verb} {_some(of)}"
            for verb, of in (("calls", gained), ("no longer calls", lost))
            if of
        ]


def _leaving(body: Body) -> list[Ref]:
    return [ref for ref in body.function.refs if ref.size == CONTROL]


def _callee(addresses: Addresses, program: Program, ref: Ref) -> object:
    function = program.owners.at(ref.target)
    return (
        program.describe(ref) if function is None else addresses.functions.get(function, function)
    )


def _rows(alignment: Alignment) -> list[tuple[int, int]]:
    """The indexes of each row's instructions; -1 for a side that has none."""
    rows: list[tuple[int, int]] = []
    old = new = 0
    for i, j in [*alignment.pairs, (len(alignment.old.ops), len(alignment.new.ops))]:
        if i > old or j > new:
            rows += [(index, -1) for index in range(old, i)]
            rows += [(-1, index) for index in range(new, j)]
        rows.append((i, j))
        old, new = i + 1, j + 1
    return rows[:-1]


def _ranks(alignment: Alignment, side: int) -> list[int]:
    """How many pairs come before each instruction. Branches to equal ranks lead to one place."""
    steps = bytearray(len((alignment.old, alignment.new)[side].ops) + 1)
    for pair in alignment.pairs:
        steps[pair[side] + 1] = 1
    return list(accumulate(steps))


def _literal_text(op: Op) -> str:
    return op.spelled([ref.literal or lifting.MARK for ref in op.refs])


def _is_literal(program: Program, ref: Ref) -> bool:
    area = program.memory.area_at(ref.target)
    if area is None or not area.is_constant or ref.size == CONTROL:
        return False
    return program.owners.at(ref.target) is None and program.variable_at(ref.target) is None


def _tally(rows: tuple[Row, ...]) -> str:
    counts = Counter([row.mark for row in rows if row.mark != "same"])
    parts = [(count, str(mark)) for mark, count in counts.most_common()]
    first = f"{counted(parts[0][0], 'instruction')} {parts[0][1]}"
    return ", ".join([first, *[f"{count} {mark}" for count, mark in parts[1:]]])


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
