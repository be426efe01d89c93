"""`pyar -M`: the MRI librarian's commands, which builds use to merge archives."""

import sys

from binutils.cli.ar import editor
from binutils.cli.command import Console, explain
from binutils.diagnostics import BinutilsError, UsageError
from binutils.elf.archive_editor import ArchiveEditor
from binutils.files import source_text
from binutils.text import escape

# How many names each command takes: at least, and at most.
_COMMANDS = {
    "CREATE": (1, 1),
    "CREATETHIN": (1, 1),
    "OPEN": (1, 1),
    "ADDLIB": (1, sys.maxsize),
    "ADDMOD": (1, sys.maxsize),
    "REPLACE": (1, sys.maxsize),
    "DELETE": (1, sys.maxsize),
    "CLEAR": (0, 0),
    "SAVE": (0, 0),
    "END": (0, 0),
}


def run_script(console: Console, is_deterministic: bool) -> None:
    """The first error ends the script, so nothing incomplete is saved."""
    text = source_text(sys.stdin.buffer.read() if sys.stdin else b"", "<stdin>")
    librarian = _Librarian(console, is_deterministic)
    for number, (command, *names) in _statements(text):
        try:
            if command.upper() == "END":
                return
            librarian.run(command.upper(), names)
        except (BinutilsError, OSError) as error:
            raise BinutilsError(f"<stdin>:{number}: {escape(explain(error))}") from error


def _statements(text: str) -> list[tuple[int, list[str]]]:
    """`*` and `;` start a comment, and a final `+` joins the next line on."""
    statements: list[tuple[int, list[str]]] = []
    goes_on = False
    for number, line in enumerate(text.split("\n"), 1):
        line = line.partition("*")[0].partition(";")[0].rstrip()
        words = line.removesuffix("+").translate(str.maketrans(",()", "   ")).split()
        if goes_on and statements:
            statements[-1][1].extend(words)
        elif words:
            statements.append((number, words))
        goes_on = line.endswith("+")
    return statements


class _Librarian:
    def __init__(self, console: Console, is_deterministic: bool) -> None:
        self._console = console
        self._is_deterministic = is_deterministic
        self._archive: ArchiveEditor | None = None

    def run(self, command: str, names: list[str]) -> None:
        if command not in _COMMANDS:
            raise UsageError(f"the command {command} is not supported")
        least, most = _COMMANDS[command]
        if not least <= len(names) <= most:
            raise UsageError(f"{command} has too {'few' if len(names) < least else 'many'} names")
        if command in ("CREATE", "CREATETHIN", "OPEN"):
            self._archive = self._open(names[0], command != "OPEN", command == "CREATETHIN")
        elif self._archive is None:
            raise UsageError(f"{command} needs an archive from CREATE or OPEN")
        else:
            self._change(self._archive, command, names)

    def _open(self, path: str, fresh: bool = False, thin: bool = False) -> ArchiveEditor:
        archive = editor(
            path, self._console, fresh=fresh, thin=thin, deterministic=self._is_deterministic
        )
        if archive.is_new and not fresh:
            raise BinutilsError(f"{path}: No such file or directory")
        return archive

    def _change(self, archive: ArchiveEditor, command: str, names: list[str]) -> None:
        count = len(archive.entries)
        if command == "ADDLIB":
            archive.add_archive(names[0], names[1:] or None)
        elif command in ("ADDMOD", "REPLACE"):
            archive.add(names, replace=command == "REPLACE")
        elif command == "DELETE":
            for name in names:
                if not any(archive.delete([name] * max(1, archive.names.count(name)))):
                    raise BinutilsError(f"no entry {name} in archive")
        elif command == "CLEAR":
            archive.entries = []
        else:
            archive.save()
            self._archive = None
        if command in ("ADDLIB", "ADDMOD"):
            # GNU puts each new member first.
            archive.entries = archive.entries[count:][::-1] + archive.entries[:count]
