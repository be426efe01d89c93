"""The lines that have no code of their own because they go on with a statement of another line."""

from compiler.parse import syntax
from compiler.stages.outline import Twig
from compiler.stages.rows import OwnFile

_STATEMENTS = {kind.__name__ for kind in syntax.Statement.__subclasses__()}


def continuations(twigs: list[Twig], own: OwnFile, with_code: set[int]) -> dict[int, int]:
    """From each to the line that has its code. `twigs` are those of the syntax tree."""
    statements: list[list[int]] = []
    top = 0
    for node, _, depth, _ in twigs:
        if depth <= top or node.kind in _STATEMENTS:
            statements.append([])
            top = depth
        statements[-1] += own.lines_of(node.token)
    owners = {}
    for lines in map(sorted, statements):
        owner = next((line for line in lines if line in with_code), 0)
        for line in lines:
            if line in with_code:
                owner = line
            elif owner:
                owners[line] = owner
    return owners
