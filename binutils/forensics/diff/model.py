"""What comparing two ELF files yields: plain tuples, so that it crosses process boundaries.

Names and details are text from the files, lossless and unescaped. In a relocatable object an
address is an offset into the section that `section` names.
"""

from typing import Literal, NamedTuple

# The gravest kind of difference found. "data" includes what the loader sees, and bytes that no
# structure accounts for; "metadata" means that the files differ but would run alike.
Verdict = Literal["identical", "metadata", "data", "code"]
Status = Literal["changed", "added", "removed"]
# "constant": only numbers, or the data that operands point at, differ.
# "registers": only the choice of registers and stack slots, or the order of instructions.
# "recompiled": most functions differ, as from another compiler, and this one has other
# instructions but the same callees and strings. A small edit can hide here.
# "bytes": there is no decoder for the machine. Added and removed functions are "logic".
ChangeKind = Literal["logic", "constant", "recompiled", "registers", "bytes"]
Cause = Literal["content", "layout", "metadata"]


def status_of(old: object, new: object) -> Status:
    return "added" if old is None else "removed" if new is None else "changed"


class Span(NamedTuple):
    """A range of a file's bytes. `address` is where it is loaded, if it is."""

    offset: int
    size: int
    address: int | None = None


class FunctionInfo(NamedTuple):
    """`name` is None without a symbol; `hints` are then strings and imports that it uses."""

    name: str | None
    address: int
    size: int
    offset: int = 0
    section: str = ""
    hints: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """The name, or the one by which instructions refer to an unnamed function."""
        return self.name or f"sub_{self.address:x}"


class Line(NamedTuple):
    """An instruction, its operands shown as what they point at. `label` is such as "L3".

    One that differs has the `file` and `line` of its source, if debug information gives them.
    """

    address: int
    text: str
    label: str = ""
    file: str | None = None
    line: int = 0


class Row(NamedTuple):
    """One row of two aligned listings. `old` is None if added, and `new` if removed."""

    mark: Literal["same", "changed", "added", "removed"]
    old: Line | None
    new: Line | None


class FunctionChange(NamedTuple):
    """`rows` hold the whole of both functions; `weight` orders the changes of one kind."""

    status: Status
    kind: ChangeKind
    old: FunctionInfo | None
    new: FunctionInfo | None
    summary: str = ""  # Such as "calls abort; 3 instructions added" or "0xa -> 0x14".
    weight: int = 0
    rows: tuple[Row, ...] = ()
    file: str | None = None  # Set when trees are compared: the path below their roots.
    member: str | None = None  # Set when archives are compared.

    @property
    def label(self) -> str:
        """Its name in either file, the new one first."""
        infos = [info for info in (self.new, self.old) if info]
        return next((it.name for it in infos if it.name), infos[0].label if infos else "")

    @property
    def sources(self) -> list[tuple[str, int]]:
        """The files and lines of what differs, in order: the new ones or, without any, the old."""
        for lines in [row.new for row in self.rows], [row.old for row in self.rows]:
            if found := {(it.file, it.line) for it in lines if it and it.file}:
                return sorted(found)
        return []


class DataChange(NamedTuple):
    """A string, or other data. The texts are the string itself, or bytes in hex and pointers."""

    status: Status
    kind: Literal["string", "data"]
    section: str
    name: str | None  # Of the symbol that holds it, with "+0x8" if it lies further in.
    old: Span | None
    new: Span | None
    old_text: str | None
    new_text: str | None
    users: tuple[str, ...] = ()  # The labels of some functions that refer to it.


class Change(NamedTuple):
    """A property with its two values, such as the build ID. None where a file lacks it."""

    what: str
    old: str | None
    new: str | None


class Finding(NamedTuple):
    """Differing bytes where no tool looks: in padding, between segments, after the end."""

    what: str  # Such as "code in padding after main" or "appended data".
    old: Span | None
    new: Span | None
    preview: str = ""  # Instructions separated by "; ", or bytes in hex.


class Region(NamedTuple):
    """Differing bytes and their owner, such as "function main" or "section .rodata".

    With all regions cut out, what remains of the two files is equal. `cause` is "content" for
    a reported change and "layout" for bytes that differ only because something moved.
    """

    owner: str
    old: Span | None
    new: Span | None
    cause: Cause = "content"
    file: str | None = None
    member: str | None = None


class FileInfo(NamedTuple):
    path: str
    size: int
    machine: str = ""
    function_count: int = 0
    # The file's parts in order and without gaps, for drawing a map: (owner, offset, size).
    parts: tuple[tuple[str, int, int], ...] = ()


class ElfDiff(NamedTuple):
    """`functions` lists only those that differ, the most important first."""

    verdict: Verdict
    old: FileInfo
    new: FileInfo
    functions: tuple[FunctionChange, ...] = ()
    data: tuple[DataChange, ...] = ()
    loader: tuple[Change, ...] = ()
    findings: tuple[Finding, ...] = ()
    metadata: tuple[Change, ...] = ()
    regions: tuple[Region, ...] = ()
    unchanged_functions: int = 0
    moved_functions: int = 0  # Those of the unchanged whose address differs.
    compared_as_bytes: tuple[str, ...] = ()  # What was not compared by instruction, and why.
    warnings: tuple[str, ...] = ()
