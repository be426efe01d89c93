"""A function's instructions as lines for people, with labels and named operands."""

from itertools import repeat

from binutils.arch.lifting import Op, Ref
from binutils.disasm.bodies import Body, Function
from binutils.disasm.program import Program
from binutils.forensics.diff.model import FunctionChange, FunctionInfo, Line, Row
from binutils.forensics.diff.report.wording import counted


def function_info(program: Program, function: Function) -> FunctionInfo:
    area = program.memory.area_at(function.address)
    return FunctionInfo(
        function.name,
        program.shown_address(function.address),
        function.size,
        area.offset_of(function.address) if area else 0,
        area.name if area else "",
        () if function.name else program.hints(function),
    )


class Listing:
    """One side's lines. `rows[i]` is the row of instruction `i`, the same number on both sides."""

    def __init__(self, program: Program, body: Body, rows: list[int]) -> None:
        self.program = program
        self.body = body
        self.rows = rows
        self.labels: dict[int, str] = {}  # By row.

    def targets(self) -> set[int]:
        return {self.rows[place] for place in self.body.destinations()}

    def operand(self, op: Op, ref: Ref) -> str:
        place = self.body.place_of(op, ref)
        return self.labels[self.rows[place]] if place >= 0 else self.program.describe(ref)

    def lines(self) -> list[Line]:
        ops = self.body.ops
        labels = list(map(self.labels.get, self.rows, repeat("")))
        texts = self.program.spell(self.body, labels)
        addresses = [op.address for op in ops]
        if self.program.elf.is_relocatable:
            addresses = list(map(self.program.shown_address, addresses))
        # A named tuple's own constructor takes four times as long.
        fields = zip(addresses, texts, labels, repeat(None), repeat(0))
        return list(map(tuple.__new__, repeat(Line), fields))


def label_rows(listings: list[Listing]) -> None:
    targets = [listing.targets() for listing in listings]
    names = {row: f"L{n}" for n, row in enumerate(sorted({it for of in targets for it in of}), 1)}
    for listing, own in zip(listings, targets, strict=True):
        listing.labels = {row: names[row] for row in own}


def one_sided(program: Program, function: Function, is_added: bool) -> FunctionChange:
    body = program.reader.body(function)
    listing = Listing(program, body, list(range(len(body.ops) + 1)))
    label_rows([listing])
    lines = listing.lines()
    info, summary = function_info(program, function), counted(len(lines), "instruction")
    if is_added:
        rows = tuple([Row("added", None, line) for line in lines])
        return FunctionChange("added", "logic", None, info, summary, len(lines), rows)
    rows = tuple([Row("removed", line, None) for line in lines])
    return FunctionChange("removed", "logic", info, None, summary, len(lines), rows)
