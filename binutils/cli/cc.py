"""pycc: the C compiler."""

from binutils.cli.command import Command, Console
from binutils.cli.options import Arguments
from compiler.driver.flags import FLAGS, read_flags


def _run(arguments: Arguments, console: Console) -> None:
    from compiler.driver.request import Request
    from compiler.driver.steps import Driver

    Driver(Request(arguments), console).run()


class _Compiler(Command):
    def read(self, words: list[str]) -> Arguments:
        return read_flags(words)


COMMAND = _Compiler(
    "pycc",
    "Compile, assemble and link C for x86-64, i386 or RV32.",
    FLAGS,
    _run,
    operands="FILE...",
)
main = COMMAND.main

if __name__ == "__main__":
    main()
