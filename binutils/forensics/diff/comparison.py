"""The result of comparing two files of any kind, two archives or two trees."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from binutils.forensics.diff.model import (
    Change,
    DataChange,
    ElfDiff,
    FileInfo,
    Finding,
    FunctionChange,
    Region,
    Verdict,
)

Kind = Literal["elf", "archive", "bytes", "directory", "link", "special"]
FileVerdict = Verdict | Literal["added", "removed", "error"]

_GRAVITY: tuple[FileVerdict, ...] = ("identical", "error", "metadata", "data", "code")
NO_DETAILS = ElfDiff("identical", FileInfo("", 0), FileInfo("", 0))


class Comparison(NamedTuple):
    """`children` are a tree's files or an archive's members; `details` concern this level alone.

    The properties gather the changes of all levels.
    """

    kind: Kind
    verdict: FileVerdict
    old: FileInfo | None
    new: FileInfo | None
    details: ElfDiff = NO_DETAILS
    children: tuple["Comparison", ...] = ()
    attributes: tuple[Change, ...] = ()  # What its directory or archive records, such as the mode.
    error: str | None = None
    file: str | None = None  # In a tree, the path below the root.
    member: str | None = None

    def walk(self) -> Iterator["Comparison"]:
        """Itself and all below it."""
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def functions(self) -> list[FunctionChange]:
        return [
            change._replace(file=part.file, member=part.member)
            for part in self.walk()
            for change in part.details.functions
        ]

    @property
    def regions(self) -> list[Region]:
        """A member's offsets count from the start of its archive."""
        return [
            region._replace(file=part.file, member=region.member or part.member)
            for part in self.walk()
            for region in part.details.regions
        ]

    @property
    def data(self) -> list[DataChange]:
        return [change for part in self.walk() for change in part.details.data]

    @property
    def loader(self) -> list[Change]:
        return [change for part in self.walk() for change in part.details.loader]

    @property
    def findings(self) -> list[Finding]:
        return [finding for part in self.walk() for finding in part.details.findings]

    @property
    def metadata(self) -> list[Change]:
        return [change for part in self.walk() for change in part.details.metadata]

    @property
    def warnings(self) -> list[str]:
        """Damage that was worked around."""
        return [warning for part in self.walk() for warning in part.details.warnings]

    @property
    def errors(self) -> list[str]:
        """Why files or members could not be compared."""
        return [part.error for part in self.walk() if part.error]

    def to_json(self, context: int = 3) -> dict[str, Any]:
        """What `pybindiff --json` prints, as dicts and lists."""
        from binutils.forensics.diff.report.structured import as_plain_values

        return as_plain_values(self, context)

    def with_attributes(self, attributes: Iterable[Change]) -> "Comparison":
        """Equal contents with other attributes differ in metadata."""
        changed = tuple(change for change in attributes if change.old != change.new)
        verdict = "metadata" if changed and self.verdict == "identical" else self.verdict
        return self._replace(verdict=verdict, attributes=changed) if changed else self


def of_details(kind: Kind, details: ElfDiff) -> Comparison:
    return Comparison(kind, details.verdict, details.old, details.new, details)


def gravest(parts: Iterable[Comparison], least: FileVerdict = "identical") -> FileVerdict:
    """A file that came or went counts as code if it holds any, and else as data."""
    verdicts = [least]
    for part in parts:
        if part.verdict in ("added", "removed"):
            verdicts.append("code" if part.kind in ("elf", "archive") else "data")
        else:
            verdicts.append(part.verdict)
    return max(verdicts, key=_GRAVITY.index)
