"""The IR as rows, with the names of variables, the places of values and the loops of blocks."""

from compiler.ir import ops
from compiler.ir.dominance import Dominators
from compiler.ir.loops import Loops
from compiler.ir.model import Block, Datum, Function, Position, Value
from compiler.ir.text import FunctionText, datum_text
from compiler.ir.types import SIZES
from compiler.stages.names import Names
from compiler.stages.rows import FAINT, HEADING, OwnFile, Row

_OPTIMISERS_OWN = (", class ", ", align ")


class FunctionRows(FunctionText):
    """The function as it is now."""

    def __init__(self, function: Function, names: Names, own: OwnFile) -> None:
        self.function = function
        self.labels = {block: names.block_label(block) for block in function.blocks}
        results = [value for block in function.blocks for value in block.values if value.type]
        values = function.parameters + function.slots + results
        self.names = {value: names.label(value) for value in values}
        self._own = own
        self._loops = Loops(Dominators(function))
        self._places: dict[Position | None, tuple[tuple[int, ...], str]] = {}

    def rows(self) -> list[Row]:
        return self.head() + [row for block in self.function.blocks for row in self.block(block)]

    def head(self) -> list[Row]:
        first, *slots = self.declaration()
        lines = self._own.lines_at(self.function.position)
        return [Row(first, lines, HEADING), *(Row(each, (), FAINT) for each in slots)]

    def block(self, block: Block) -> list[Row]:
        sources = [self.labels.get(each, "?") for each in block.predecessors]
        targets = [self.labels.get(each, "?") for each in block.successors]
        rows = [Row(self.block_head(block), note=self.loop_note(block))]
        for value in block.values:
            position = None if value.op == ops.PHI else value.position  # No line wrote a phi.
            if position not in self._places:
                self._places[position] = self._own.lines_at(position), self._own.place_at(position)
            lines, note = self._places[position]
            text = _shortened(value, self.instruction(value, sources, targets))
            rows.append(Row(f"    {text}", lines, note=note))
        return rows

    def loop_note(self, block: Block) -> str:
        loop = self._loops.loop_of(block)
        if loop is None:
            return ""
        note = "loop" if loop.header is block else f"in loop {self.labels[loop.header]}"
        return note + f", depth {loop.depth}" * (loop.depth > 1)

    def goes_back(self, block: Block, successor: Block) -> bool:
        loop = self._loops.loop_of(successor)
        return loop is not None and loop.header is successor and self._loops.contains(loop, block)


def _shortened(value: Value, text: str) -> str:
    """An access goes without its alias class, and without an alignment that is the natural one."""
    if value.op not in (ops.LOAD, ops.STORE):
        return text
    for remark in _OPTIMISERS_OWN:
        text = text.partition(remark)[0]
    return text + f", align {value.alignment}" * (value.alignment < SIZES[value.memory_type])


def datum_rows(datum: Datum, lines: tuple[int, ...]) -> list[Row]:
    first, *contents = datum_text(datum).splitlines()
    return [Row(first, lines, HEADING), *(Row(each, lines) for each in contents)]
