"""A tree as a list of its nodes from the top down, and that list drawn with lines."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from compiler.stages.rows import HEADING, PLAIN, OwnFile, Row
from compiler.tokens import Token

_DEEPEST_DRAWN = 40  # A chain of operators may have any length.

Children = Sequence[tuple[str, object]]  # Each with its role, if that needs saying.


class Node(NamedTuple):
    kind: str
    token: Token
    text: str = ""
    type: str = ""
    children: Children = ()


class Twig(NamedTuple):
    node: Node
    role: str
    depth: int
    is_last: bool


def outline(roots: Sequence[object], describe: Callable[[object], Node]) -> list[Twig]:
    """`describe` is asked about each child that is not a `Node` already."""
    twigs = []
    waiting = [(root, "", 0, True) for root in reversed(roots)]
    while waiting:
        item, role, depth, is_last = waiting.pop()
        node = item if isinstance(item, Node) else describe(item)
        twigs.append(Twig(node, role, depth, is_last))
        children = [pair for pair in reversed(node.children) if pair[1] is not None]
        waiting += [(each, name, depth + 1, not n) for n, (name, each) in enumerate(children)]
    return twigs


def tree_rows(twigs: list[Twig], own: OwnFile) -> list[Row]:
    rows: list[Row] = []
    trunks: list[str] = []
    for node, role, depth, is_last in twigs:
        if depth > _DEEPEST_DRAWN:
            start = f"{''.join(trunks)}({depth}) "
        elif depth:
            del trunks[depth - 1 :]
            start = "".join(trunks) + ("└─ " if is_last else "├─ ")
            trunks.append("   " if is_last else "│  ")
        else:
            start = ""
            rows += [Row("")] * bool(rows)
        words = [role and f"{role}:", node.kind, node.text, node.type and f"<{node.type}>"]
        text = start + " ".join(filter(None, words))
        kind = PLAIN if depth else HEADING
        rows.append(Row(text, own.lines_of(node.token), kind, own.place_of(node.token)))
    return rows


def unnamed(children: Sequence[object]) -> list[tuple[str, object]]:
    return [("", child) for child in children]
