"""Two directory trees, with one verdict for each path. Links are compared, never followed.

Files of equal size are first only checked for equality, so that the costly comparisons are known
before they are shared out among the workers.
"""

import os
import stat
from collections.abc import Callable, Iterable
from typing import TypeVar

from binutils.diagnostics import FormatError
from binutils.forensics.diff.comparison import NO_DETAILS, Comparison, FileVerdict, Kind, gravest
from binutils.forensics.diff.contents import KIND_NAMES, kind_of
from binutils.forensics.diff.files import compare_files
from binutils.forensics.diff.model import Change, FileInfo, Region
from binutils.forensics.diff.plain import span
from binutils.forensics.executor import Executor, Failure
from binutils.forensics.walk import Entry, walk

Result = TypeVar("Result")
_Pair = tuple[Entry, Entry]

_BLOCK = 1 << 18
# In nanoseconds, as the executor counts.
_COST_TO_OPEN = 20_000
_COST_TO_COMPARE_A_BYTE = 500


def compare_trees(old_root: str, new_root: str, executor: Executor) -> Comparison:
    old, new = _entries(old_root), _entries(new_root)
    names = _names(old, new)
    pairs = [(old[name], new[name]) for name in names if name in old and name in new]
    files = _compare_files([(a, b) for a, b in pairs if a.kind == b.kind == "file"], executor)
    children = []
    for name in names:
        before, after = old.get(name), new.get(name)
        found = files.get(name) or _compare_entries(before, after)
        if before and after and before.kind == after.kind and before.kind != "link":
            mode = Change("mode", f"{before.mode:04o}", f"{after.mode:04o}")
            found = found.with_attributes([*found.attributes, mode])
        if found.kind != "directory" or found.verdict != "identical":
            children.append(named(found, name))
    roots = FileInfo(old_root, _total_size(old)), FileInfo(new_root, _total_size(new))
    return Comparison("directory", gravest(children), *roots, children=tuple(children))


def _entries(root: str) -> dict[str, Entry]:
    entries = {entry.relative: entry for entry in walk(root)}
    if cause := entries.pop("").error:
        raise FormatError(root, cause)
    return entries


def _total_size(entries: dict[str, Entry]) -> int:
    return sum(entry.size for entry in entries.values() if entry.kind == "file")


def _names(old: dict[str, Entry], new: dict[str, Entry]) -> list[str]:
    """The paths to give a verdict. The files of an added or removed directory speak for it."""
    both = [*old.values(), *new.values()]
    # What lies in a directory that cannot be listed is unknown, rather than added or removed.
    unknown = tuple(entry.relative + "/" for entry in both if entry.kind == "error")
    parents = {entry.relative.rpartition("/")[0] for entry in both}
    names = [name for name in old | new if name not in parents or (name in old and name in new)]
    return sorted((n for n in names if not n.startswith(unknown)), key=lambda n: n.split("/"))


def named(found: Comparison, name: str) -> Comparison:
    return found._replace(file=name, children=tuple(named(it, name) for it in found.children))


def _info(entry: Entry | None) -> FileInfo | None:
    return FileInfo(entry.path, entry.size if entry.kind == "file" else 0) if entry else None


def _compare_files(pairs: list[_Pair], executor: Executor) -> dict[str, Comparison]:
    found: dict[str, Comparison] = {}
    same_size = [(old, new) for old, new in pairs if old.size == new.size]
    for (old, new), kind in _run(executor, _kind_if_equal, same_size, 1):
        # One that failed fails again below, and says why.
        if isinstance(kind, str):
            found[old.relative] = Comparison(kind, "identical", _info(old), _info(new))
    # The largest first, so that no worker starts on one when the others are nearly done.
    rest = sorted((p for p in pairs if p[0].relative not in found), key=lambda p: -p[1].size)
    for (old, new), result in _run(executor, _compare, rest, _COST_TO_COMPARE_A_BYTE):
        if isinstance(result, Failure):
            error = f"{new.path}: {result.cause}"
            found[old.relative] = Comparison("bytes", "error", _info(old), _info(new), error=error)
        else:
            found[old.relative] = _with_paths(result, old.path, new.path)
    return found


def _with_paths(found: Comparison, old: str, new: str) -> Comparison:
    """The paths as the user gave them; a cluster's workers were given absolute ones."""
    members = (_with_paths(m, f"{old}({m.member})", f"{new}({m.member})") for m in found.children)
    return found._replace(
        old=found.old and found.old._replace(path=old),
        new=found.new and found.new._replace(path=new),
        children=tuple(members),
    )


def _run(
    executor: Executor, job: Callable[[tuple[str, str]], Result], pairs: list[_Pair], cost: int
) -> Iterable[tuple[_Pair, Result | Failure]]:
    paths = [(executor.locate(old.path), executor.locate(new.path)) for old, new in pairs]
    costs = [_COST_TO_OPEN + cost * max(old.size, new.size) for old, new in pairs]
    return zip(pairs, executor.run(job, paths, costs) if pairs else (), strict=True)


def _kind_if_equal(paths: tuple[str, str]) -> Kind | None:
    with open(paths[0], "rb", buffering=0) as old, open(paths[1], "rb", buffering=0) as new:
        block = old.read(_BLOCK)
        kind = kind_of(block)
        while block == new.read(_BLOCK):
            if not block:
                return kind
            block = old.read(_BLOCK)
    return None


def _compare(paths: tuple[str, str]) -> Comparison:
    try:
        return compare_files(*paths, follow=False)
    except OSError as error:
        # The executor's failure would not tell which of the two files it was.
        cause = f"{error.filename or paths[1]}: {error.strerror or error}"
        return Comparison(
            "bytes", "error", FileInfo(paths[0], 0), FileInfo(paths[1], 0), error=cause
        )


def _compare_entries(old: Entry | None, new: Entry | None) -> Comparison:
    """All but two ordinary files."""
    infos = _info(old), _info(new)
    for entry in old, new:
        if entry and entry.error:
            return Comparison("special", "error", *infos, error=f"{entry.path}: {entry.error}")
    try:
        return compare_descriptions(_describe(old), _describe(new), infos)
    except OSError as error:
        return Comparison("special", "error", *infos, error=f"{error.filename}: {error.strerror}")


def compare_descriptions(
    former: tuple[Kind, str | None],
    latter: tuple[Kind, str | None],
    infos: tuple[FileInfo | None, FileInfo | None],
) -> Comparison:
    """Entries that are known by their kind and a few words; either may be absent."""
    (old_kind, before), (new_kind, after), (old, new) = former, latter, infos
    if old and new and before == after:
        return Comparison(new_kind, "identical", *infos)
    what = "link target" if old_kind == new_kind == "link" else "kind"
    if what == "link target":
        before, after = (text and text.partition(" to ")[2] for text in (before, after))
    attributes = (Change(what, before, after),)
    has_code = not {old_kind, new_kind}.isdisjoint(("elf", "archive"))
    replaced: FileVerdict = "code" if has_code else "data"
    verdict = "added" if old is None else "removed" if new is None else replaced
    old_span, new_span = (span(0, info.size) if info else None for info in infos)
    regions = (Region("file", old_span, new_span),) if old_span or new_span else ()
    details = NO_DETAILS._replace(regions=regions)
    return Comparison(new_kind if new else old_kind, verdict, *infos, details, (), attributes)


def _describe(entry: Entry | None) -> tuple[Kind, str | None]:
    if entry is None:
        return "special", None
    if entry.kind == "file":
        with open(entry.path, "rb", buffering=0) as file:
            kind = kind_of(file.read(8))
        return kind, f"{KIND_NAMES[kind]}, {entry.size:,} bytes, mode {entry.mode:04o}"
    if entry.kind == "link":
        return "link", f"{KIND_NAMES['link']} to {os.readlink(entry.path)}"
    if entry.kind == "directory":
        return "directory", KIND_NAMES["directory"]
    status = os.lstat(entry.path)
    names = {"p": "pipe", "s": "socket", "c": "character device", "b": "block device"}
    name = names.get(stat.filemode(status.st_mode)[0], KIND_NAMES["special"])
    return "special", f"{name} {status.st_rdev:#x}" if "device" in name else name
