"""Parts of a script written out again, in the form that map files have."""

from binutils.link.script import tree
from binutils.link.script.patterns import FilePattern
from binutils.link.script.tree import Assignment, Expression, InputRule

_SORTS = {
    tree.BY_NAME: "SORT_BY_NAME",
    tree.BY_ALIGNMENT: "SORT_BY_ALIGNMENT",
    tree.BY_PRIORITY: "SORT_BY_INIT_PRIORITY",
    tree.UNSORTED: "SORT_NONE",
}


def spell_expression(expression: Expression) -> str:
    kind, name = expression.kind, expression.name
    parts = [spell_expression(operand) for operand in expression.operands]
    if kind == tree.NUMBER:
        return hex(expression.number)
    if kind == tree.CHOICE:
        return "{}?{}:{}".format(*parts)
    if kind == tree.CHAIN:
        rest = zip(expression.operators, parts[1:], strict=True)
        return "(" * (len(parts) - 1) + parts[0] + "".join(f" {s} {part})" for s, part in rest)
    if name == "SEGMENT_START":
        parts.insert(0, f'"{expression.subject}"')
    elif expression.subject:
        parts.append(expression.subject)
    return f"{name} ({', '.join(parts)})" if parts else name


def spell_assignment(assignment: Assignment) -> str:
    text = f"{assignment.name} = {spell_expression(assignment.value)}"
    return f"PROVIDE ({text})" if assignment.is_provided else text


def spell_rule(rule: InputRule) -> str:
    files = _pattern(rule.files.text, rule.excluded, (tree.BY_NAME,) * rule.sorts_files)
    sections = [_pattern(p.glob.text, p.excluded, p.order) for p in rule.patterns]
    return f"{files}({' '.join(sections)})"


def _pattern(text: str, excluded: list[FilePattern], order: tuple[str, ...]) -> str:
    if excluded:
        text = f"EXCLUDE_FILE({' '.join(pattern.text for pattern in reversed(excluded))}) {text}"
    return "".join(f"{_SORTS[kind]}(" for kind in order) + text + ")" * len(order)
