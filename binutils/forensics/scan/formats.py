"""Scans as a table, as JSON and as CSV."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from binutils.elf.core import Core
from binutils.forensics.hardening import Hardening
from binutils.forensics.scan.record import Scan
from binutils.text import escape, unicode_text

SCHEMA_VERSION = 1

_FACTS = ("path", "size", "sha256", "machine", "bits", "byte_order", "type", "build_id")
_LINKS = ("interpreter", "libraries", "run_path")
CSV_COLUMNS = (*_FACTS, *_LINKS, *Hardening._fields, "entropy", "findings", "details")

_SHORT_COLUMNS = ("sha256", "machine", "type", *Hardening._fields, "entropy", "path", "findings")
_WIDE_COLUMNS = (*_SHORT_COLUMNS, "build_id", *_LINKS)
_SHORT_HASH = 12
# One long cell pushes its own row out, rather than widening all.
_WIDEST_COLUMN = 72
_FORMULA_STARTS = ("=", "+", "-", "@")


def printable(text: str) -> str:
    """Spells out controls, bytes that are not UTF-8, and marks that hide or reorder text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in escape(unicode_text(text)))


def plain(value: Any) -> Any:
    """Named tuples as dicts, and text as valid Unicode."""
    if isinstance(value, str):
        return unicode_text(value)
    if isinstance(value, float):
        return round(value, 4)
    if hasattr(value, "_fields"):
        return dict(zip(value._fields, map(plain, value), strict=True))
    return list(map(plain, value)) if isinstance(value, tuple | list) else value


def json_line(**fields: Any) -> str:
    from binutils.views.json_output import encode_json

    record = {"schema": SCHEMA_VERSION} | {name: plain(value) for name, value in fields.items()}
    return encode_json(record)


def cells(scan: Scan) -> dict[str, Any]:
    """A value for each of `CSV_COLUMNS`."""
    return {
        **scan._asdict(),
        **scan.hardening._asdict(),
        "libraries": " ".join(scan.libraries),
        "run_path": ":".join(scan.run_path),
        "findings": " ".join(dict.fromkeys(finding.kind for finding in scan.findings)),
        "details": " | ".join(f"{kind}: {detail}" for kind, detail in scan.findings),
    }


def csv_line(values: Iterable[Any]) -> str:
    """All text is quoted, since some spreadsheets split unquoted text at semicolons too."""
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="")
    writer.writerow(_inert(value) if isinstance(value, str) else plain(value) for value in values)
    return line.getvalue()


def _inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking the text for a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def table(scans: list[Scan], wide: bool) -> Iterator[str]:
    """A row a file, and then the details of all findings."""
    if not scans:
        return
    columns = _WIDE_COLUMNS if wide else _SHORT_COLUMNS
    heads = [column.upper().replace("_", "-") for column in columns]
    yield from aligned([heads, *(_table_row(scan, columns, wide) for scan in scans)])
    for scan in scans:
        if scan.core:
            yield from ["", *map(printable, _core_lines(scan.path, scan.core))]
    details = [f"{s.path}: {kind}: {detail}" for s in scans for kind, detail in s.findings]
    if details:
        yield from ["", *map(printable, details)]


def _core_lines(path: str, core: Core) -> Iterator[str]:
    if core.process is not None:
        yield f"{path}: process: {core.process} (pid {core.pid}): {core.command_line}"
    if core.signal:
        place = "" if core.fault_address is None else f" at address {core.fault_address:#x}"
        yield f"{path}: signal: {core.signal_name or 'unknown'} ({core.signal}){place}"
    for name in dict.fromkeys(mapped.path for mapped in core.mapped_files):
        yield f"{path}: mapped: {name}"


def _table_row(scan: Scan, columns: tuple[str, ...], wide: bool) -> list[str]:
    values = cells(scan)
    values["entropy"] = f"{scan.entropy:.2f}"
    values["sha256"] = scan.sha256 if wide else scan.sha256[:_SHORT_HASH]
    return [printable(values[column] or "-") for column in columns]


def aligned(rows: list[list[str]], right: Collection[int] = ()) -> Iterator[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    fields = [f"{{:{'>' if i in right else '<'}{width}}}" for i, width in enumerate(widths)]
    template = "  ".join(fields)
    return (template.format(*row).rstrip() for row in rows)
