"""Keeping the names of variables on the IR's values while passes replace them."""

from compiler.ir import ops
from compiler.ir.model import Block, Function, Value, resolved

_CHANGES_OF_WIDTH = (ops.TRUNCATE, ops.EXTEND, ops.EXTEND_SIGNED, ops.PART)


class Names:
    """For one function. A value or block keeps its label from pass to pass, so dumps compare."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._named: list[Value] = []
        self._labels: dict[Value, tuple[str, str]] = {}  # With the name that each was made from.
        self._blocks: dict[Block, str] = {}
        self._counts: dict[str, int] = {}
        self._choices: set[Value] = set()  # The phis of `?:`, which are of no one variable.
        for block in function.blocks:
            for value in block.values:
                if value.op in (ops.LOAD, ops.STORE) and value.operands[0].op == ops.SLOT:
                    _name_by_slot(value)
                elif value.op == ops.PHI:
                    self._choices.add(value)
        self.follow()

    def follow(self) -> None:
        """Call it after each pass: what replaces a value takes its name, if it has none."""
        for value in self._named:
            if value.replacement is not None:
                _offer(resolved(value), value.name)
        values = [value for block in self._function.blocks for value in block.values]
        for value in values:
            if value.op == ops.PHI and value not in self._choices:
                names = {each.name for each in value.operands if each.op >= ops.PARAMETER}
                _offer(value, names.pop() if len(names) == 1 else "")
            elif value.op in _CHANGES_OF_WIDTH and value.operands[0].op == ops.PHI:
                _offer(value.operands[0], value.name)
        self._named = [value for value in values if value.name]

    def restart(self) -> None:
        """Number all afresh, without the gaps that passes have left."""
        self._labels, self._blocks, self._counts = {}, {}, {}

    def label(self, value: Value) -> str:
        """Such as `%7`, `%n`, `%i.2` for a later value of `i`, or `$i` for its slot."""
        known = self._labels.get(value)
        if known is None or known[0] != value.name:
            stem = f"${value.detail or 'room'}" if value.op == ops.SLOT else f"%{value.name}"
            count = self._counts.get(stem, 0)
            self._counts[stem] = count + 1
            suffix = str(count) if stem == "%" else f".{count}" * bool(count)
            known = self._labels[value] = (value.name, stem + suffix)
        return known[1]

    def block_label(self, block: Block) -> str:
        return self._blocks.setdefault(block, f"b{len(self._blocks)}")


def _name_by_slot(access: Value) -> None:
    name = str(access.operands[0].detail or "").removeprefix("&")
    _offer(access if access.op == ops.LOAD else access.operands[1], name)


def _offer(value: Value, name: str) -> None:
    if name and not value.name and value.op >= ops.PARAMETER:
        value.name = name
