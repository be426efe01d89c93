"""Trees and control-flow graphs in Graphviz's language."""

from html import escape

from binutils.text import visible
from compiler.ir import ops
from compiler.ir.model import Block, Cases
from compiler.stages.ir_rows import FunctionRows
from compiler.stages.outline import Twig
from compiler.stages.rows import OwnFile, Row

_FONT = 'fontname="DejaVu Sans Mono,Menlo,Consolas,monospace"'
_STYLE = [
    f"graph [{_FONT}, fontsize=11, nodesep=0.25, ranksep=0.35]",
    f'node [{_FONT}, fontsize=10, color="#8c959f"]',
    f'edge [{_FONT}, fontsize=9, color="#57606a", fontcolor="#57606a", arrowsize=0.7]',
]
_FAINT, _TYPE, _YES, _NO = "#6e7781", "#0550ae", "#1a7f37", "#cf222e"
_LONGEST_TEXT = 100
_MOST_CASES = 6


def _safe(text: str) -> str:
    """Graphviz gives backslashes a meaning even in its HTML-like labels."""
    text = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
    return escape(visible(text), quote=False).replace("\\", "\\\\")


def _coloured(text: str, colour: str) -> str:
    return f'<font color="{colour}">{_safe(text)}</font>' if text else ""


def _graph(name: str, lines: list[str]) -> str:
    return "".join([f"digraph {name} {{\n", *(f"  {each}\n" for each in _STYLE + lines), "}\n"])


def tree_graph(twigs: list[Twig], own: OwnFile) -> str:
    lines = ["ordering=out", 'node [shape=box, style="rounded,filled", height=0.3]']
    path: list[int] = []
    for number, (node, role, depth, _) in enumerate(twigs):
        title = f"<b>{_safe(node.kind)}</b> {_safe(node.text)}".rstrip()
        parts = [title, _coloured(node.type, _TYPE), _coloured(own.place_of(node.token), _FAINT)]
        is_leaf = number + 1 == len(twigs) or twigs[number + 1].depth <= depth
        fill = "#ddf4ff" if not depth else "#ffffff" if is_leaf else "#f6f8fa"
        label = "<br/>".join(filter(None, parts))
        lines.append(f'n{number} [label=<{label}>, fillcolor="{fill}"]')
        path[depth:] = [number]
        if depth:
            lines.append(f"n{path[-2]} -> n{number}" + f' [label=" {role}"]' * bool(role))
    return _graph("tree", lines)


def flow_graph(listings: list[FunctionRows]) -> str:
    lines = ["node [shape=plain]"]
    for number, listing in enumerate(listings):
        title = f"<<b>{_safe(listing.head()[0].text)}</b>>"
        lines.append(f'subgraph cluster{number} {{ label={title}; color="#d0d7de"; style=rounded')
        names = {block: f"f{number}{label}" for block, label in listing.labels.items()}
        for block, name in names.items():
            lines.append(f"  {name} [label=<{_table(listing.block(block))}>]")
            for successor, look in zip(block.successors, _edge_looks(block), strict=True):
                look += ["penwidth=2"] * listing.goes_back(block, successor)
                lines.append(f"  {name} -> {names[successor]} [{', '.join(look)}]")
        lines.append("}")
    return _graph("flow", lines)


def _table(rows: list[Row]) -> str:
    """A block in a loop has a yellow head."""
    head, *values = rows
    fill = "#fff1b3" if head.note else "#eaeef2"
    cells = [(f"<b>{_safe(head.text)}</b>", head.note, f' bgcolor="{fill}"')]
    cells += [(_safe(row.text.strip()), row.note, "") for row in values]
    body = "".join(
        f'\n<tr><td align="left"{look}>{text}</td>'
        f'<td align="right"{look}>{_coloured(note, _FAINT)}</td></tr>'
        for text, note, look in cells
    )
    return f'<table border="1" cellborder="0" cellspacing="0" cellpadding="2">{body}</table>'


def _edge_looks(block: Block) -> list[list[str]]:
    end = block.values[-1]
    if end.op == ops.BRANCH:
        pairs = [("true", _YES), ("false", _NO)]
        return [[f'label=" {text}"', f'color="{c}"', f'fontcolor="{c}"'] for text, c in pairs]
    if not isinstance(end.detail, Cases):
        return [[] for _ in block.successors]
    cases: list[list[str]] = [["default"], *([] for _ in block.successors[1:])]
    for low, high, target in zip(
        end.detail.lows, end.detail.highs, end.detail.targets, strict=True
    ):
        cases[target].append(f"{low}..{high}" if high != low else str(low))
    texts = [", ".join(each[:_MOST_CASES] + ["…"] * (len(each) > _MOST_CASES)) for each in cases]
    return [[f'label=" {text}"'] for text in texts]
