"""How the text and the web page name things. All that comes from a file goes through `visible`."""

from collections.abc import Iterable

from binutils.demangling import demangle_name
from binutils.forensics.diff.model import (
    Change,
    DataChange,
    FileInfo,
    Finding,
    FunctionChange,
    Line,
    Span,
)
from binutils.text import visible

_STRING_ESCAPES = str.maketrans({"\n": "\\n", "\t": "\\t", "\r": "\\r", '"': '\\"', "\\": "\\\\"})
_MOST_SOURCE_LINES = 8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def some(names: Iterable[str], width: int) -> str:
    """As many of the names as fit, and at least the start of one."""
    text = ""
    for name in dict.fromkeys(names):
        if text and len(text) + len(name) + 2 > width:
            return text + ", ..."
        text += ", " + name if text else shortened(name, width)
    return text


def function_name(change: FunctionChange) -> str:
    return visible(demangle_name(change.label))


def function_title(change: FunctionChange) -> str:
    """The name and, for an unnamed function, the hint most like one: a string of one word."""
    info = change.new or change.old
    strings = [it for it in info.hints if it.startswith('"')] if info and not info.name else []
    best = max(strings, key=lambda it: it.strip('"').isidentifier(), default="")
    return function_name(change) + (best and f' ("{shortened(visible(best[1:-1]), 30)}")')


def function_gist(change: FunctionChange) -> str:
    summary = visible(change.summary)
    if change.status == "changed" or not summary:
        return summary or change.status
    return f"{change.status}; {summary}"


def function_place(change: FunctionChange) -> str:
    """Such as "at 0x1130 -> 0x1140, 52 -> 61 bytes"."""
    sides = [info for info in (change.old, change.new) if info]
    addresses = " -> ".join(dict.fromkeys(f"{info.address:#x}" for info in sides))
    sizes = " -> ".join(dict.fromkeys(f"{info.size:,}" for info in sides))
    section = sides[-1].section
    home = f" in {visible(section)}" if section not in ("", ".text") else ""
    return f"at {addresses}{home}, {sizes} bytes"


def function_notes(change: FunctionChange) -> list[str]:
    """What else helps to tell which function it is."""
    old, new = change.old, change.new
    notes = []
    if old and new and old.name and old.name != change.label:
        notes.append(f"was {old.name}")
    if demangle_name(change.label) != change.label:
        notes.append(f"symbol {change.label}")
    if hints := function_hints(change):
        notes.append(f"uses {hints}")
    if sources := change.sources:
        notes.append(f"source {_source_lines(sources)}")
    return [visible(note) for note in notes]


def _source_lines(sources: list[tuple[str, int]]) -> str:
    """Such as "main.c:12, 15, util.h:3"."""
    words, last = [], None
    for file, line in sources[:_MOST_SOURCE_LINES]:
        words.append(str(line) if file == last else f"{file}:{line}")
        last = file
    more = len(sources) - len(words)
    return ", ".join(words) + (f" and {more:,} more lines" if more else "")


def function_hints(change: FunctionChange) -> str:
    info = change.new or change.old
    return visible(", ".join(info.hints)) if info and not info.name else ""


def place(span: Span | None) -> str:
    if span is None:
        return ""
    return f"offset {span.offset:#x}" if span.address is None else f"{span.address:#x}"


def extent(span: Span | None) -> str:
    if span is None:
        return ""
    loaded = "" if span.address is None else f" (address {span.address:#x})"
    return f"{counted(span.size, 'byte')} at offset {span.offset:#x}{loaded}"


def data_place(change: DataChange) -> str:
    span = change.new or change.old
    name = demangle_name(change.name) if change.name else ""
    home = " in ".join(filter(None, [name, change.section]))
    size = f", {counted(span.size, 'byte')}" if span and change.kind == "data" else ""
    return visible(" at ".join(filter(None, [home, place(span)])) + size)


def data_text(change: DataChange, text: str | None) -> str | None:
    if text is None:
        return None
    return visible(f'"{text.translate(_STRING_ESCAPES)}"' if change.kind == "string" else text)


def data_users(change: DataChange) -> str:
    return visible(", ".join(map(demangle_name, change.users)))


def preview(finding: Finding) -> str:
    """Bytes in hex are followed by their text, if that is what they are."""
    try:
        text = bytes.fromhex(finding.preview.rstrip(". ")).decode("ascii")
    except ValueError:
        text = ""
    is_text = len(text) > 3 and "".join(text.split()).isprintable()
    return visible(finding.preview + f'  "{text.translate(_STRING_ESCAPES)}"' * is_text)


def limit(note: str) -> str:
    """A note on what could not be compared by instruction."""
    return f"Note: {visible(note)}"


def change_text(change: Change) -> str:
    """Such as "import added: puts" or "PIE: yes -> no"."""
    if change.old is None or change.new is None:
        status = "added" if change.old is None else "removed"
        return visible(f"{change.what} {status}: {change.new or change.old or ''}")
    return visible(f"{change.what}: {change.old} -> {change.new}")


def change_gist(change: Change) -> str:
    """Such as "import +puts" or "PIE"."""
    if (change.old is None) == (change.new is None):
        return visible(change.what)
    name = (change.new or change.old or "").partition(" ")[0].partition("@")[0]
    return visible(f"{change.what} {'-' if change.new is None else '+'}{name}")


def file_facts(info: FileInfo) -> str:
    functions = counted(info.function_count, "function") if info.function_count else ""
    machine = info.machine.removeprefix("i386:").removeprefix("riscv:")
    return visible(", ".join(filter(None, [counted(info.size, "byte"), machine, functions])))


def instruction(line: Line) -> str:
    return visible(line.text.expandtabs())
