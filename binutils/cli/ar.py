"""pyar: make, change, list and unpack archives."""

import os

from binutils.cli.command import Command, Console, explain
from binutils.cli.options import Arguments, Option, parse
from binutils.diagnostics import FormatError, UsageError
from binutils.elf.archive import Archive, Member
from binutils.elf.archive_editor import ArchiveEditor, Matcher, Position, name_key, read_archive
from binutils.elf.image import map_file
from binutils.text import display
from binutils.views.archive_names import member_name, member_summary

OPTIONS = [
    Option("-r", "Add the files, each in the place of a member of its name"),
    Option("-q", "Append the files, whatever their names"),
    Option("-d", "Delete the named members"),
    Option("-m", "Move the named members"),
    Option("-t", "List the named members, or all"),
    Option("-p", "Print the named members, or all"),
    Option("-x", "Extract the named members, or all"),
    Option("-s", "Write the symbol index, also when nothing else changes"),
    Option("-M", "Run the MRI script on the standard input"),
    Option("-a", "Put members after ANCHOR"),
    Option("-b -i", "Put members before ANCHOR"),
    Option("-c", "Do not say that the archive is created"),
    Option("-S", "Write no symbol index"),
    Option("-D", "Store zero for dates and owners, and mode 644 (the default)"),
    Option("-U", "Store real dates, owners and modes"),
    Option("-u", "With U, replace only members older than their files"),
    Option("-T --thin", "Make a thin archive, which holds paths in the place of contents"),
    Option("-P", "Store and match whole paths"),
    Option("-f", "Cut names to 15 bytes"),
    Option("-N", "Delete or extract the COUNTth member of each name"),
    Option("-o", "Give extracted files the members' dates"),
    Option("-O", "List the offset of each member"),
    Option("-v", "Say what is done, or list in detail"),
    Option("--output", "Extract into FOLDER", "FOLDER"),
    Option("--plugin", "Ignored: the symbols of LTO objects are read without one", "FILE"),
    Option("--target", "Ignored: each member tells its own format", "NAME"),
    Option("-X", "Ignored; the only MODE is 32_64", "MODE"),
    Option("-h --help", "Show this help"),
    Option("-V --version", "Show the version"),
    Option("-l --record-libdeps", ""),
]
_OPERATIONS = "rqdmtpxM"


class _Request:
    """The command line: the key's letters, then an anchor and a count if they ask for those."""

    def __init__(self, arguments: Arguments, words: list[str]) -> None:
        self.arguments = arguments
        self.operation = _operation(arguments)
        self.is_verbose = "v" in arguments
        self.is_deterministic = arguments.last_of("D", "U") != "U"
        self.position: Position | None = None
        self.instance = 1
        if side := arguments.last_of("a", "b"):
            self.position = Position(_take(words, "the member to put others beside"), side == "a")
        if "N" in arguments:
            count = _take(words, "the count of N")
            if self.operation not in "xd":
                raise UsageError("N goes only with x and d")
            if not count.isdecimal() or not 0 < len(count.lstrip("0")) < 10:
                raise UsageError(f"the count of N must be a positive number, not '{count}'")
            self.instance = int(count)
        self.path = _take(words, "the archive")
        self.names = words


def _take(words: list[str], what: str) -> str:
    if not words:
        raise UsageError(f"{what} is not given")
    return words.pop(0)


def _operation(arguments: Arguments) -> str:
    chosen = [letter for letter in _OPERATIONS if letter in arguments]
    if len(chosen) > 1:
        raise UsageError(f"two different operations are given, {chosen[0]} and {chosen[1]}")
    if not chosen and "s" not in arguments:
        raise UsageError("no operation is given: one of r, q, d, m, t, p, x and s")
    return chosen[0] if chosen else "s"


def _run(arguments: Arguments, console: Console) -> None:
    words = list(arguments.files)
    if words and (not arguments.ordered[0][0] or not arguments.last_of(*_OPERATIONS, "s")):
        arguments = Arguments(arguments.given + parse(OPTIONS, ["-" + words.pop(0)]).given)
    if arguments.last("X") not in (None, "32_64"):
        raise UsageError("the only mode of -X is 32_64")
    if "version" in arguments or "help" in arguments:
        COMMAND.dispatch(arguments, console)
    elif _operation(arguments) == "M":
        from binutils.cli.ar_script import run_script

        run_script(console, arguments.last_of("D", "U") != "U")
    else:
        request = _Request(arguments, words)
        if request.operation in "rqdm":
            _change(request, console)
            return
        if request.operation != "s":
            _read(request, console)
        if arguments.last_of("s", "S") == "s":
            write_index(request.path, request.is_deterministic, console)


def write_index(path: str, is_deterministic: bool, console: Console) -> None:
    os.stat(path)  # A missing archive is an error here, not one to create.
    editor(path, console, deterministic=is_deterministic).save()


def editor(path: str, console: Console, **settings: bool) -> ArchiveEditor:
    return ArchiveEditor(path, on_warning=lambda text, _: console.warn(text, False), **settings)


def _change(request: _Request, console: Console) -> None:
    arguments, operation = request.arguments, request.operation
    archive = editor(
        request.path,
        console,
        thin="thin" in arguments,
        deterministic=request.is_deterministic,
        full_paths="P" in arguments,
        truncate_names="f" in arguments,
    )
    index = arguments.last_of("s", "S")
    if operation in "rq":
        done = _add(request, archive, console)
    elif operation == "d":
        found = archive.delete(request.names, request.instance)
        done = [("d" * is_there, name) for is_there, name in zip(found, request.names, strict=True)]
    else:
        archive.move(request.names, request.position)
        done = [("m", name) for name in request.names]
    is_changed = any(letter for letter, _ in done)
    if operation in "rq" if archive.is_new else is_changed or index == "s":
        archive.save(index != "S")
    for letter, name in done if request.is_verbose else ():
        shown = display(name)
        console.out.line(f"{letter} - {shown}" if letter else f"No member named `{shown}'")


def _add(request: _Request, archive: ArchiveEditor, console: Console) -> list[tuple[str, str]]:
    arguments = request.arguments
    if archive.is_thin != ("thin" in arguments):
        now, asked = ("thin", "normal") if archive.is_thin else ("normal", "thin")
        raise FormatError(request.path, f"cannot convert a {now} archive to a {asked} one")
    if "u" in arguments and arguments.last_of("D", "U") == "D":
        raise UsageError("u compares dates, which D leaves out")
    if "u" in arguments and request.is_deterministic:
        console.say("`u' modifier ignored since `D' is the default (see `U')")
    if archive.is_new and "c" not in arguments:
        console.say(f"creating {request.path}")
    return archive.add(
        request.names,
        replace=request.operation == "r" or arguments.last_of("s", "S") == "s",
        only_newer="u" in arguments and not request.is_deterministic,
        position=request.position,
    )


def _read(request: _Request, console: Console) -> None:
    archive = read_archive(map_file(request.path), request.path, console.warn)
    if request.operation == "x" and archive.is_thin:
        raise FormatError(request.path, "`x' cannot be used on thin archives")
    action = {"t": _list, "p": _print, "x": _extract}[request.operation]
    for member in _chosen(request, archive, console):
        try:
            action(request, archive, member, console)
        except BrokenPipeError:
            raise
        except (FormatError, OSError) as error:
            console.fail(explain(error))


def _chosen(request: _Request, archive: Archive, console: Console) -> list[Member]:
    if not request.names:
        return archive.members
    key = name_key(archive.is_thin, "P" in request.arguments, "f" in request.arguments)
    matcher = Matcher([(member_name(archive, member), member) for member in archive.members], key)
    members = []
    for name in request.names:
        if member := matcher.take(name, request.instance):
            members.append(member)
        else:
            console.say(f"no entry {name} in archive")
    return members


def _list(request: _Request, archive: Archive, member: Member, console: Console) -> None:
    line = display(member_name(archive, member))
    if request.is_verbose:
        line = member_summary(member) + line
    if "O" in request.arguments and member.nested_offset is not None:
        line += f" {archive.nested_member(member).offset:#x}"
    elif "O" in request.arguments and not archive.is_thin:
        line += f" {member.offset:#x}"
    console.out.line(line)


def _print(request: _Request, archive: Archive, member: Member, console: Console) -> None:
    if request.is_verbose:
        console.out.line(f"\n<{display(member_name(archive, member))}>\n")
    console.out.write_bytes(archive.member_data(member)[:])


def _extract(request: _Request, archive: Archive, member: Member, console: Console) -> None:
    from binutils.elf.archive_extraction import extract_member

    folder = request.arguments.last("output") or ""
    path = extract_member(archive, member, folder, "o" in request.arguments)
    if request.is_verbose:
        console.out.line(f"x - {display(path)}")


COMMAND = Command(
    "pyar",
    "Make, change, list and unpack archives. KEY is an operation's letter and those\n"
    "of its modifiers, such as rcs, with or without a dash.",
    OPTIONS,
    _run,
    operands="KEY [ANCHOR] [COUNT] ARCHIVE [FILE]...",
)
main = COMMAND.main

if __name__ == "__main__":
    main()
