"""The syntax tree's nodes, described. Types are put back together as C writes them."""

from compiler.parse import syntax
from compiler.sema.spelling import spell_qualifiers
from compiler.stages.outline import Node, unnamed
from compiler.tokens import Token

_LEAVES = (syntax.Name, syntax.Number, syntax.Character, syntax.Pragma, syntax.TypedefName)
_NAMED_BY_TOKEN = (*_LEAVES, syntax.Label, syntax.LabelAddress, syntax.Enumerator)
# Those that hold nodes, in an order that suits the source text of all but `do`.
_FIELDS = """callee arguments type control associations designators constraint base index left right
    operand operands initialiser first second last items expression test message start condition
    then otherwise step value body labels statement target text outputs inputs clobbers members
    enumerators attributes"""
_PLAIN_ROLES = "left right operand operands items expression base index value branches labels"
_ROLES = dict.fromkeys([*_PLAIN_ROLES.split(), "statement", "enumerators", "members"], "")
_ROLES |= {"otherwise": "else", "arguments": "argument", "first": "", "last": "to"}
_LONGEST_SPELLED = 12  # How deep parameters of parameters are spelled out.


def name_of(item: syntax.Statement) -> str:
    return item.declarator.name if isinstance(item, syntax.FunctionDefinition) else ""


def describe(item: object) -> Node:
    assert isinstance(item, syntax.Node)
    if isinstance(item, syntax.FunctionDefinition):
        return _function(item)
    if isinstance(item, syntax.Declaration):
        return _declaration(item)
    if isinstance(item, syntax.TypeName):
        return _declared("Type", item.specifiers, item.declarator, True)
    if isinstance(item, syntax.If):
        return _if(item)
    if isinstance(item, syntax.Record | syntax.Enumeration):
        keyword, _, name = _tagged(item).partition(" ")
        return Node(keyword.title(), item.token, name * bool(item.tag), children=_children(item))
    kind = "Default" if isinstance(item, syntax.Case) and not item.first else type(item).__name__
    return Node(kind, item.token, _text(item), children=_children(item))


def _text(item: syntax.Node) -> str:
    if isinstance(item, _NAMED_BY_TOKEN):
        return item.token.text
    if isinstance(item, syntax.StringLiteral):
        return " ".join(piece.text for piece in item.pieces)
    if isinstance(item, syntax.Member):
        return ("->" if item.is_arrow else ".") + item.name.text
    if isinstance(item, syntax.Goto):
        return item.label.text
    if isinstance(item, syntax.Designator):
        return "[ ]" if item.first else f".{item.token.text}"
    return str(getattr(item, "operator", "") or getattr(item, "name", ""))


def _children(item: syntax.Node) -> list[tuple[str, object]]:
    fields = ["body", "condition"] if isinstance(item, syntax.DoWhile) else _FIELDS.split()
    return [
        (_ROLES.get(field, field), child)
        for field in fields
        if (value := getattr(item, field, None))
        for child in (value if isinstance(value, list) else [value])
        if isinstance(child, syntax.Node)
    ]


def _if(item: syntax.If) -> Node:
    children: list[tuple[str, object]] = []
    for branch in item.branches:
        children += [("else if" if children else "condition", branch.condition)]
        children += [("then", branch.body)]
    return Node("If", item.token, children=[*children, ("else", item.otherwise)])


def _function(item: syntax.FunctionDefinition) -> Node:
    node = _declared("Function", item.specifiers, item.declarator, True)
    listed = item.declarator.derivations[-1]
    assert isinstance(listed, syntax.FunctionReturning)
    parameters = [
        _declared("Parameter", each.specifiers, declarator, True)
        for each in listed.parameters + item.old_style_parameters
        for declarator in each.declarators
        if declarator.name
    ]
    return node._replace(children=[*node.children, *unnamed([*parameters, item.body])])


def _declaration(item: syntax.Declaration) -> Node:
    specifiers, declarators = item.specifiers, item.declarators
    if len(declarators) == 1:
        return _declared("Declaration", specifiers, declarators[0], True)
    if not declarators and _is_definition(specifiers.named):
        return describe(specifiers.named)
    nodes = [_declared("Declarator", specifiers, each, False) for each in declarators]
    children = [*_parts_of(specifiers), *unnamed(nodes)]
    return Node("Declaration", item.token, "", _base(specifiers), children)


def _declared(
    kind: str, specifiers: syntax.Specifiers, declarator: syntax.Declarator, is_alone: bool
) -> Node:
    children = _parts_of(specifiers) if is_alone else []
    for step in declarator.derivations:
        if isinstance(step, syntax.ArrayOf) and _length(step) == "…":
            children.append(("length", step.length))
    children += [*unnamed(declarator.attributes), ("asm", declarator.assembler_name)]
    children += [("width", declarator.bit_width), ("initialiser", declarator.initialiser)]
    token: Token = declarator.token if declarator.name else specifiers.token
    return Node(kind, token, declarator.name, _spelled(specifiers, declarator), children)


def _is_definition(named: syntax.Node | None) -> bool:
    if isinstance(named, syntax.Record):
        return named.members is not None
    return isinstance(named, syntax.Enumeration) and named.enumerators is not None


def _parts_of(specifiers: syntax.Specifiers) -> list[tuple[str, object]]:
    """Those that its spelling leaves out."""
    named = specifiers.named
    is_shown = _is_definition(named) or isinstance(named, syntax.Typeof | syntax.AtomicType)
    parts = unnamed([named] * is_shown + [*specifiers.attributes])
    return parts + [("alignment", each) for each in specifiers.alignments]


def _tagged(named: syntax.Record | syntax.Enumeration) -> str:
    keyword = "enum"
    if isinstance(named, syntax.Record):
        keyword = "union" if named.is_union else "struct"
    return f"{keyword} {named.tag.text if named.tag else '{…}'}"


def _base(specifiers: syntax.Specifiers) -> str:
    named = specifiers.named
    words = [specifiers.storage, "_Thread_local" * specifiers.is_thread_local]
    words += ["inline" * specifiers.is_inline, "_Noreturn" * specifiers.is_noreturn]
    words.append(spell_qualifiers(specifiers.qualifiers))
    if isinstance(named, syntax.Record | syntax.Enumeration):
        words.append(_tagged(named))
    elif named is not None:
        words.append(named.token.text + "(…)" * (not isinstance(named, syntax.TypedefName)))
    else:
        words += specifiers.keywords or ["int"]
    return " ".join(filter(None, words))


def _length(array: syntax.ArrayOf) -> str:
    if array.length is None:
        return "*" * array.is_star
    return array.length.token.text if isinstance(array.length, _LEAVES) else "…"


def _spelled(specifiers: syntax.Specifiers, declarator: syntax.Declarator, depth: int = 0) -> str:
    text = ""
    for step in reversed(declarator.derivations):
        if isinstance(step, syntax.PointerTo):
            words = spell_qualifiers(step.qualifiers)
            text = f"* {words} {text}".rstrip() if words else f"*{text}"
            continue
        text = f"({text})" if text.startswith("*") else text
        if isinstance(step, syntax.ArrayOf):
            text += f"[{_length(step)}]"
        elif isinstance(step, syntax.FunctionReturning):
            text += f"({_parameters(step, depth) if depth < _LONGEST_SPELLED else '…'})"
    return _base(specifiers) + " " * text.startswith(("*", "(*")) + text


def _parameters(step: syntax.FunctionReturning, depth: int) -> str:
    words = [_spelled(each.specifiers, each.declarators[0], depth + 1) for each in step.parameters]
    return ", ".join(words + [name.text for name in step.names] + ["..."] * step.is_variadic)
