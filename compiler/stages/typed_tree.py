"""The typed tree's nodes, described: every expression with its type, every conversion written."""

from compiler.backend.names import name_of, quoted, with_offset
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import Datum
from compiler.ir.text import OPERATION_NAMES, constant_text
from compiler.sema import tree, types
from compiler.sema.spelling import spell
from compiler.sema.tree import Entity, Expression, Label, Statement
from compiler.stages.outline import Children, Node, unnamed

_EXPRESSIONS = """Variable Dereference Member Constant Address LabelAddress Convert Operation And Or
    Conditional Sequence Assign Let Held Update Call VaArgument Statements Expect"""
_STATEMENTS = "Evaluate Block If Loop Switch Label Goto GotoAddress Return Assembly"
_EXPRESSION_KINDS, _STATEMENT_KINDS = _EXPRESSIONS.split(), _STATEMENTS.split()
_ROLES = {
    tree.CONDITIONAL: ["condition", "then", "else"],
    tree.LET: ["name", "value", "in"],
    tree.UPDATE: ["object", "old", "new"],
}
_MOST_ELEMENTS = 16
_LONGEST_PIECE = 100


def is_shown(entity: Entity) -> bool:
    """Of what the file's scope declares."""
    return entity.kind != tree.FUNCTION or entity.definition is not None


class TypedTree:
    def __init__(self) -> None:
        self._labels: dict[Label, str] = {}  # What to call those that have no name.
        self._numbers: dict[object, int] = {}  # Of temporaries, in one function.

    def describe(self, item: object) -> Node:
        if isinstance(item, Expression):
            return self._expression(item)
        if isinstance(item, Statement):
            return self._statement(item)
        assert isinstance(item, Entity)
        return self._entity(item)

    def _entity(self, entity: Entity) -> Node:
        token, type, function = entity.token, entity.type, entity.definition
        if function is not None:
            self._numbers = {}
            children = unnamed([*function.parameters, function.body])
            return Node("Function", token, entity.name, spell(function.type, True), children)
        if entity.kind == tree.ENUMERATOR:
            return Node("Enumerator", token, f"{entity.name} = {entity.number}", spell(type))
        if entity.kind == tree.TYPEDEF:
            return Node("Typedef", token, entity.name, spell(type))
        kind = "Parameter" if entity.is_parameter or not entity.name else "Local"
        if entity.kind != tree.LOCAL:
            kind = "Global" if entity.is_external else "Static"
        contents = _first_value(entity, entity.datum) if entity.datum else []
        return Node(kind, token, self._name(entity), spell(type, True), unnamed(contents))

    def _name(self, item: Entity | Expression) -> str:
        if isinstance(item, Entity) and item.name:
            return item.name
        return f"#{self._numbers.setdefault(item, len(self._numbers) + 1)}"

    def _expression(self, item: Expression) -> Node:
        form, kind, text = item.form, _EXPRESSION_KINDS[item.form], ""
        roles = _ROLES.get(form, [""] * len(item.operands))
        children: Children = list(zip(roles, item.operands, strict=True))
        if form == tree.VARIABLE and item.entity is not None:
            kind, text = self._variable(item.entity)
        elif form == tree.CONSTANT:
            text = _constant(item.type, item.number)
        elif form == tree.OPERATION:
            kind = OPERATION_NAMES[item.number].title().replace("_", "")
            text = "(may wrap)" * (item.may_wrap and item.type.is_signed and item.number < ops.AND)
        elif form == tree.MEMBER:
            text = _member(item)
        elif form == tree.HELD:
            text = self._name(item)
        elif form == tree.UPDATE and item.number:
            text = "(gives the old value)"
        elif form == tree.EXPECT:
            text = str(item.number)
        elif isinstance(item.detail, Label):
            text = item.detail.name
        elif isinstance(item.detail, Statement):
            children = [("", item.detail), *(("value", each) for each in item.operands)]
        return Node(kind, item.token, text, spell(item.type, True), children)

    def _variable(self, entity: Entity) -> tuple[str, str]:
        datum = entity.datum
        if datum is not None and datum.string_unit == 1:
            data = b"".join(piece for _, piece in datum.pieces).removesuffix(b"\0")
            return "String", quoted(data[:_LONGEST_PIECE]) + "…" * (len(data) > _LONGEST_PIECE)
        return "Function" if entity.kind == tree.FUNCTION else "Variable", self._name(entity)

    def _statement(self, item: Statement) -> Node:
        form, text = item.form, ""
        children = unnamed([*item.expressions, *item.body])
        if form == tree.BLOCK:
            names = [each for each in item.names or [] if is_shown(each) and not each.is_parameter]
            children = unnamed(names) + children
        elif form == tree.IF:
            children = _arms(item)
        elif form == tree.LOOP:
            self._call(item.label, "continue")
            self._call(item.end, "break")
            test, steps = [("condition", item.expressions[0])], item.expressions[1:]
            turn = [("body", item.body[0]), *(("step", each) for each in steps)]
            children = [*turn, *test] if item.is_tested_last else [*test, *turn]
        elif form == tree.SWITCH:
            self._call(item.label, "default")
            self._call(item.end, "break")
            for case in item.cases or []:
                last = f" ... {case.high}" * (case.high != case.low)
                self._call(case.label, f"case {case.low}{last}")
        elif item.label is not None:
            text = self._labels.get(item.label, item.label.name)
        elif item.assembly is not None:
            text = ascii(item.assembly.text)
        children += [("cleanup", each) for each in item.cleanups]
        return Node(_STATEMENT_KINDS[form], item.token, text, children=children)

    def _call(self, label: Label | None, name: str) -> None:
        if label is not None:
            self._labels[label] = name


def _arms(item: Statement) -> list[tuple[str, object]]:
    arms: list[tuple[str, object]] = []
    for condition, body in zip(item.expressions, item.body, strict=False):
        arms += [("else if" if arms else "condition", condition), ("then", body)]
    return arms + [("else", body) for body in item.body[len(item.expressions) :]]


def _constant(type: types.CType, number: int) -> str:
    if type.kind == types.FLOAT:
        return constant_text(constant(type.ir_type, number))
    return hex(number) if type.kind == types.POINTER else str(type.wrap(number))


def _first_value(entity: Entity, datum: Datum) -> list[Node]:
    """The initialiser has been worked out by now. Only its start is shown."""
    element, token = entity.type.innermost(), entity.token
    step = element.size if element.is_scalar() else 1
    data = bytearray(min(datum.size, _MOST_ELEMENTS * step))
    for offset, piece in datum.pieces:
        data[offset : offset + len(piece)] = piece[: max(len(data) - offset, 0)]
    numbers = [int.from_bytes(data[at : at + step], "little") for at in range(0, len(data), step)]
    more = ["…"] * (datum.size > len(data))
    nodes = []
    if datum.pieces and element.is_scalar():
        texts = [_constant(element, number) for number in numbers]
        nodes.append(Node("Value", token, ", ".join(texts + more)))
    elif datum.pieces:
        nodes.append(Node("Bytes", token, " ".join([data.hex(" "), *more])))
    for each in datum.references[:_MOST_ELEMENTS]:
        text = f"{with_offset(name_of(each.symbol), each.addend)} at byte {each.offset}"
        nodes.append(Node("Address", token, text))
    return nodes + [Node("…", token)] * (len(datum.references) > _MOST_ELEMENTS)


def _member(item: Expression) -> str:
    name = f".{item.detail.name} " if isinstance(item.detail, types.Member) else ""
    bits = f", {item.bit_width} bits from bit {item.bit_offset}" * (item.bit_width >= 0)
    return f"{name}at byte {item.number}{bits}"
