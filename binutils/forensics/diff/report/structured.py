"""A comparison as JSON. docs/json.md describes the shapes."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from binutils.forensics.diff.comparison import Comparison
from binutils.forensics.diff.model import (
    Change,
    DataChange,
    FileInfo,
    Finding,
    FunctionChange,
    FunctionInfo,
    Line,
    Region,
    Span,
)
from binutils.forensics.diff.report.summary import hunks
from binutils.text import unicode_text
from binutils.views.json_output import SCHEMA_VERSION, Rows, write_json
from binutils.views.output import Output

Fields = dict[str, Any]


def write(out: Output, result: Comparison, context: int) -> None:
    write_json(out, _document(result, context, Rows))
    out.line()


def as_plain_values(result: Comparison, context: int) -> Fields:
    return _document(result, context, list)


def _document(
    result: Comparison, context: int, array: Callable[[Iterator[object]], object]
) -> Fields:
    parts = list(result.walk())

    def gathered(items: Callable[[Comparison], Iterable[Fields]]) -> object:
        return array(fields | _origin(part) for part in parts for fields in items(part))

    return {
        "schema": SCHEMA_VERSION,
        "tool": "pybindiff",
        **_outcome(result),
        "files": array(_origin(part) | _outcome(part) for part in parts[1:]),
        "functions": array(_function(it, context) | _origin(it) for it in result.functions),
        "findings": gathered(lambda part: map(_finding, part.details.findings)),
        "data": gathered(lambda part: map(_data, part.details.data)),
        "loader": gathered(lambda part: map(_change, part.details.loader)),
        "metadata": gathered(lambda part: map(_change, part.details.metadata)),
        "regions": array(_region(region) | _origin(region) for region in result.regions),
        "compared_as_bytes": gathered(lambda part: map(_note, part.details.compared_as_bytes)),
        "warnings": gathered(lambda part: map(_note, part.details.warnings)),
    }


def _text(text: str | None) -> str | None:
    return None if text is None else unicode_text(text)


def _origin(item: Comparison | FunctionChange | Region) -> Fields:
    return {"file": _text(item.file), "member": _text(item.member)}


def _outcome(part: Comparison) -> Fields:
    return {
        "verdict": part.verdict,
        "kind": part.kind,
        "old": _file(part.old),
        "new": _file(part.new),
        "unchanged_functions": part.details.unchanged_functions,
        "moved_functions": part.details.moved_functions,
        "attributes": [_change(change) for change in part.attributes],
        "error": _text(part.error),
    }


def _file(info: FileInfo | None) -> Fields | None:
    if info is None:
        return None
    return {"path": _text(info.path), "size": info.size, "machine": info.machine or None}


def _function(change: FunctionChange, context: int) -> Fields:
    info = change.new or change.old
    return {
        "status": change.status,
        "old": _function_info(change.old),
        "new": _function_info(change.new),
        "kind": change.kind,
        "summary": _text(change.summary),
        "section": _text(info.section) if info else None,
        "hints": [_text(hint) for hint in info.hints] if info else [],
        "sources": [{"file": _text(file), "line": line} for file, line in change.sources],
        "hunks": [
            [
                {"mark": row.mark, "old": _line(row.old), "new": _line(row.new)}
                for row in change.rows[hunk.start : hunk.stop]
            ]
            for hunk in hunks(change.rows, context)
        ],
    }


def _function_info(info: FunctionInfo | None) -> Fields | None:
    if info is None:
        return None
    return {"name": _text(info.name), "address": info.address, "size": info.size}


def _line(line: Line | None) -> Fields | None:
    if line is None:
        return None
    fields: Fields = {
        "address": line.address,
        "label": line.label or None,
        "text": _text(line.text),
    }
    return fields | {"file": _text(line.file), "line": line.line} if line.file else fields


def _range(span: Span | None) -> Fields | None:
    return None if span is None else {"offset": span.offset, "size": span.size}


def _region(region: Region) -> Fields:
    return {
        "owner": _text(region.owner),
        "old": _range(region.old),
        "new": _range(region.new),
        "cause": region.cause,
        "old_address": region.old.address if region.old else None,
        "new_address": region.new.address if region.new else None,
    }


def _data(change: DataChange) -> Fields:
    return {
        "status": change.status,
        "kind": change.kind,
        "section": _text(change.section) or None,
        "name": _text(change.name),
        "old": _located(change.old, change.old_text),
        "new": _located(change.new, change.new_text),
        "users": [_text(user) for user in change.users],
    }


def _located(span: Span | None, text: str | None) -> Fields | None:
    if span is None and text is None:
        return None
    return (span._asdict() if span else dict.fromkeys(Span._fields)) | {"text": _text(text)}


def _finding(finding: Finding) -> Fields:
    return {
        "what": _text(finding.what),
        "old": finding.old._asdict() if finding.old else None,
        "new": finding.new._asdict() if finding.new else None,
        "preview": _text(finding.preview),
    }


def _change(change: Change) -> Fields:
    return {"what": _text(change.what), "old": _text(change.old), "new": _text(change.new)}


def _note(text: str) -> Fields:
    return {"text": _text(text)}
