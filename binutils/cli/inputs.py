"""The walk over the files of a command line and the members of their archives."""

from collections.abc import Callable, Iterator
from typing import Protocol

from binutils.cli.command import Console, explain
from binutils.diagnostics import BinutilsError, FormatError, Listener
from binutils.elf.archive import Archive, Member
from binutils.elf.constants import ELF_MAGIC
from binutils.elf.file import ElfFile
from binutils.elf.opening import open_file
from binutils.text import unicode_text

DEFAULT_INPUT = "a.out"

Opener = Callable[[str, Listener], ElfFile | Archive]


class TextView(Protocol):
    def begin_archive(self, archive: Archive) -> bool:
        """Show what concerns the archive itself, and say whether its members are wanted."""

    def show(self, elf: ElfFile, archive: Archive | None, member: Member | None) -> None: ...


class JsonView(Protocol):
    def describe_archive(self, archive: Archive) -> dict[str, object]: ...

    def describe(self, elf: ElfFile, member: Member | None) -> dict[str, object]: ...


def show_text(
    paths: list[str],
    console: Console,
    view: TextView,
    opener: Opener = open_file,
    only_elf_members: bool = False,
    refused: Callable[[str, Archive | None, Member | None], None] = lambda *place: None,
) -> None:
    """One bad file or member is reported and passed to `refused`; the rest are still shown.

    With `only_elf_members`, an archive may hold other files without that being a failure.
    """
    for path in paths or [DEFAULT_INPUT]:
        opened = console.latest = _attempt(console, opener, path, console.warn)
        if isinstance(opened, ElfFile):
            _show(console, view, opened, None, None)
        elif not isinstance(opened, Archive):
            refused(path, None, None)
        elif view.begin_archive(opened):
            for member in opened.members:
                if only_elf_members and _is_other_file(opened, member):
                    console.say(f"{opened.path}({member.name}): file format not recognized")
                elif isinstance(elf := _attempt(console, opened.open, member), ElfFile):
                    _show(console, view, elf, opened, member)
                else:
                    refused(path, opened, member)


def _is_other_file(archive: Archive, member: Member) -> bool:
    try:
        return archive.member_data(member)[: len(ELF_MAGIC)] != ELF_MAGIC
    except (FormatError, OSError):
        return False  # Opening it reports the fault.


def _attempt(console: Console, opener: Callable[..., object], *arguments: object) -> object:
    """What was opened or, once it is reported, the message that says why not."""
    try:
        return opener(*arguments)
    except BrokenPipeError:
        raise
    except (FormatError, OSError) as error:
        console.fail(explain(error))
        return explain(error)


def _show(
    console: Console, view: TextView, elf: ElfFile, archive: Archive | None, member: Member | None
) -> None:
    try:
        view.show(elf, archive, member)
    except FormatError as error:
        console.fail(str(error))


def show_json(
    paths: list[str], console: Console, view: JsonView, opener: Opener = open_file
) -> None:
    from binutils.views.json_output import SCHEMA_VERSION, write_json

    files = (_describe_path(path, console, view, opener) for path in paths or [DEFAULT_INPUT])
    write_json(console.out, {"schema": SCHEMA_VERSION, "tool": console.program, "files": files})
    console.out.line()


def _describe_path(
    path: str, console: Console, view: JsonView, opener: Opener
) -> dict[str, object]:
    opened = _attempt(console, opener, path, console.warn)
    entry: dict[str, object] = {"path": unicode_text(path)}
    if not isinstance(opened, Archive):
        return entry | _describe_elf(opened, None, console, view)
    entry |= {"kind": "archive", "thin": opened.is_thin, **view.describe_archive(opened)}
    entry["members"] = _describe_members(opened, console, view)
    return entry | _warnings(opened)


def _describe_members(archive: Archive, console: Console, view: JsonView) -> Iterator[object]:
    for member in archive.members:
        opened = _attempt(console, archive.open, member)
        yield {"name": unicode_text(member.name)} | _describe_elf(opened, member, console, view)


def _describe_elf(
    opened: object, member: Member | None, console: Console, view: JsonView
) -> dict[str, object]:
    if isinstance(opened, ElfFile):
        try:
            return {"kind": "elf", **view.describe(opened, member), **_warnings(opened)}
        except BinutilsError as error:
            console.fail(str(error))
            opened = error
    return {"kind": "error", "error": unicode_text(str(opened))}


def _warnings(opened: ElfFile | Archive) -> dict[str, object]:
    # Asked for last, because reading is lazy and finds faults as it goes.
    return {"warnings": lambda: [unicode_text(message) for message in opened.warnings]}
