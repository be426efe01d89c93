"""The tokens that the parser gets: one a row, or joined into the preprocessed text."""

import os
from itertools import groupby, pairwise

from compiler import tokens as kinds
from compiler.options import CompileOptions
from compiler.parse.words import standard_spellings
from compiler.preprocess.output import would_join
from compiler.stages.rows import FAINT, OwnFile, Row
from compiler.tokens import Token

_KINDS = {
    kinds.IDENTIFIER: "identifier",
    kinds.NUMBER: "number",
    kinds.CHARACTER: "character",
    kinds.STRING: "string",
    kinds.PUNCTUATOR: "punctuator",
    kinds.PRAGMA: "pragma",
}
_MOST_MACROS = 4


def token_rows(tokens: list[Token], own: OwnFile, options: CompileOptions) -> list[Row]:
    reserved = standard_spellings(options)
    places = [own.place_of(token) for token in tokens]
    width = max(map(len, places), default=0)
    rows = []
    for token, place in zip(tokens, places, strict=True):
        is_keyword = token.kind == kinds.IDENTIFIER and token.text in reserved
        kind = "keyword" if is_keyword else _KINDS[token.kind]
        rows.append(Row(f"{place:{width}}  {kind:10}  {token.text}", note=_macros(token)))
    return rows


def _macros(token: Token) -> str:
    names: list[str] = []
    while token.origin is not None and len(names) < _MOST_MACROS:
        token = token.origin
        names.append(token.text)
    return f"from {', in '.join(names)}" if names else ""


def preprocessed_rows(tokens: list[Token], own: OwnFile) -> list[Row]:
    """What headers bring is only counted. A row also comes from its macros' definitions."""
    rows = []
    for lines, group in groupby(tokens[:-1], own.lines_of):
        run = list(group)
        if lines:
            macros = dict.fromkeys(each.site().text for each in run if each.origin)
            note = f"expands {', '.join(macros)}" if macros else ""
            definitions = [line for each in run if each.origin for line in own.written_at(each)]
            rows.append(Row(_joined(run), (*lines, *dict.fromkeys(definitions)), note=note))
        else:
            rows += [_included(list(part), own) for _, part in groupby(run, _including_offset)]
    return rows


def _joined(tokens: list[Token]) -> str:
    site = tokens[0].site()
    line = site.source.line_text(site.offset)
    pieces = [line[: len(line) - len(line.lstrip(" \t"))], tokens[0].text]
    for before, token in pairwise(tokens):
        pieces.append(" " * (token.is_spaced or would_join(before, token)) + token.text)
    return "".join(pieces)


def _including_offset(token: Token) -> int:
    site = token.site()
    return site.source.order(site.offset)[0] if site.source.includer else -1


def _included(tokens: list[Token], own: OwnFile) -> Row:
    source, name = tokens[0].site().source, "headers"
    lines: tuple[int, ...] = ()
    while (includer := source.includer) is not None:
        name, source = os.path.basename(source.path), includer.source
        lines = own.lines_of(Token(kinds.PUNCTUATOR, "#", source, includer.offset))
    return Row(f"… {len(tokens):,} tokens from {name}", lines, FAINT)
