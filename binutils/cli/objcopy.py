"""pyobjcopy: copy a file, changing its format, sections or symbols."""

from binutils.cli.command import Command, Console, explain
from binutils.cli.flags.copying import OBJCOPY, SHARED, UNSUPPORTED
from binutils.cli.options import Arguments
from binutils.diagnostics import BinutilsError, UsageError
from binutils.text import display


def copy(arguments: Arguments, console: Console, pairs: list[tuple[str, str | None]]) -> None:
    """One bad file does not stop the others."""
    from binutils.cli.flags.copy_settings import read_options
    from binutils.rewrite.copying import copy_file

    options = read_options(arguments)
    for source, target in pairs:
        if "verbose" in arguments:
            console.out.line(display(f"copy from `{source}' to `{target or source}'"))
        try:
            copy_file(source, target, options, console.warn)
        except BrokenPipeError:
            raise
        except (BinutilsError, OSError) as error:
            console.fail(explain(error))


def _run(arguments: Arguments, console: Console) -> None:
    if len(arguments.files) not in (1, 2):
        raise UsageError("name an input file and, unless it is to be replaced, an output file")
    source, *target = arguments.files
    copy(arguments, console, [(source, target[0] if target else None)])


COMMAND = Command(
    "pyobjcopy",
    "Copy a file, changing its format, sections or symbols.",
    OBJCOPY + SHARED + UNSUPPORTED,
    _run,
    operands="INPUT [OUTPUT]",
    stands_for="GNU objcopy",
)
main = COMMAND.main

if __name__ == "__main__":
    main()
