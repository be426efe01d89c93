"""pystrip: remove symbols and debugging information."""

from binutils.cli.command import Command, Console
from binutils.cli.flags.copying import SHARED, STRIP, UNSUPPORTED
from binutils.cli.objcopy import copy
from binutils.cli.options import Arguments
from binutils.diagnostics import UsageError

_SAY_WHAT_GOES = ("strip-", "discard-", "only-keep-debug")


def with_default(arguments: Arguments) -> Arguments:
    """Everything goes, unless an option says what. Notes are merged, unless it is -g."""
    defaults = [] if "strip-debug" in arguments else [("merge-notes", "")]
    if not any(name.startswith(_SAY_WHAT_GOES) for name, _ in arguments.given):
        defaults.append(("strip-all", ""))
    return Arguments([*defaults, *arguments.ordered])


def _run(arguments: Arguments, console: Console) -> None:
    target = arguments.last("o")
    if not arguments.files:
        raise UsageError("no file is given")
    if target is not None and len(arguments.files) > 1:
        raise UsageError("-o takes only one input file")
    copy(with_default(arguments), console, [(source, target) for source in arguments.files])


COMMAND = Command(
    "pystrip",
    "Remove symbols and debugging information.",
    STRIP + SHARED + UNSUPPORTED,
    _run,
    operands="FILE...",
    footer="\nCompatible with GNU strip.",  # libtool strips libraries only if it reads this.
    stands_for="GNU strip",
)
main = COMMAND.main

if __name__ == "__main__":
    main()
