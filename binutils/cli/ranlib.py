"""pyranlib: write the symbol index of archives."""

from binutils.cli.ar import write_index
from binutils.cli.command import Command, Console, explain
from binutils.cli.options import Arguments, Option
from binutils.diagnostics import BinutilsError, FormatError, UsageError
from binutils.elf.archive_editor import read_archive
from binutils.elf.image import map_file

OPTIONS = [
    Option("-D", "Give the index the date zero (the default)"),
    Option("-U", "Give the index the present date"),
    Option("-t", "Only check that there is an index; GNU's form needs no fresh date"),
    Option("--plugin", "Ignored: the symbols of LTO objects are read without one", "FILE"),
    Option("-h -H --help", "Show this help"),
    Option("-v -V --version", "Show the version"),
]


def _run(arguments: Arguments, console: Console) -> None:
    if not arguments.files:
        raise UsageError("no archive is given")
    for path in arguments.files:
        try:
            if "t" not in arguments:
                write_index(path, arguments.last_of("D", "U") != "U", console)
            elif read_archive(map_file(path), path, console.warn).index_member is None:
                raise FormatError(path, "no archive map to update")
        except (BinutilsError, OSError) as error:
            console.fail(explain(error))


COMMAND = Command(
    "pyranlib", "Write the symbol index of archives.", OPTIONS, _run, operands="ARCHIVE..."
)
main = COMMAND.main

if __name__ == "__main__":
    main()
