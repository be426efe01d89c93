"""What every command does alike: options, messages, exit status and a quiet end."""

import errno
import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, NoReturn, TextIO

from binutils import __version__
from binutils.cli.options import Arguments, Option, describe, parse
from binutils.diagnostics import BinutilsError, UsageError
from binutils.text import escape
from binutils.views.output import Output

# What a shell reports for a process that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141

_OUT_OF_MEMORY = "out of memory"

GNU_VERSION = "2.40"  # That whose behaviour the commands follow.


class Console:
    """The two streams of one run, and its exit status so far."""

    def __init__(
        self, program: str, stdout: BinaryIO, stderr: TextIO, failure_status: int = 1
    ) -> None:
        self.program = program
        self.out = Output(stdout)
        self.status = 0
        self.latest: object = None  # The file at work, held so that no time goes to freeing it.
        self._stderr = stderr
        self._failure_status = failure_status

    def say(self, message: str) -> None:
        """Write a line to standard error without changing the exit status."""
        self.out.stream.flush()
        _complain(self._stderr, self.program, message)

    def report(self, lines: str) -> None:
        """Write lines that say themselves where they come from, and are escaped already."""
        self.out.stream.flush()
        _write(self._stderr, lines)

    def welcomes_color(self) -> bool:
        """What holds where the user has not chosen."""
        is_refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        return self.out.stream.isatty() and not is_refused

    def fail_quietly(self) -> None:
        self.status = self._failure_status

    def fail(self, message: str) -> None:
        self.fail_quietly()
        self.say(message)

    def warn(self, message: str, is_fault: bool = True) -> None:
        """Report damage that the command works around. A fault leaves the output incomplete."""
        (self.fail if is_fault else self.say)(f"warning: {message}")


def _complain(stderr: TextIO | None, program: str, message: str) -> None:
    _write(stderr, f"{program}: {escape(message)}")


def _write(stderr: TextIO | None, text: str) -> None:
    """A message that cannot be written is lost; it neither ends the work nor joins the output."""
    if stderr is not None:
        with suppress(OSError):
            print(text, file=stderr, flush=True)


def explain(error: BinutilsError | OSError) -> str:
    if isinstance(error, OSError):
        if error.errno == errno.ENOMEM:
            return _OUT_OF_MEMORY
        place = error.filename or "cannot write the output"
        return f"{place}: {error.strerror or error}"
    return str(error)


class Command:
    """`options` must hold one named "help" and one named "version"."""

    def __init__(
        self,
        program: str,
        summary: str,
        options: list[Option],
        run: Callable[[Arguments, Console], None],
        usage_status: int = 1,
        failure_status: int = 1,
        operands: str = "[FILE]...",
        one_dash: bool = False,
        footer: str = "",
        stands_for: str = "",
    ) -> None:
        self.program = program
        self.operands = operands
        self.summary = summary
        self.options = options
        self._footer = footer  # It follows the help and the version.
        self._stands_for = stands_for
        self._run = run
        self._one_dash = one_dash
        self._usage_status = usage_status
        self._failure_status = failure_status

    def read(self, words: list[str]) -> Arguments:
        return parse(self.options, words, self._one_dash)

    def execute(self, words: list[str], stdout: BinaryIO, stderr: TextIO) -> int:
        console = Console(self.program, stdout, stderr, self._failure_status)
        try:
            if words and words[0].partition("=")[0] == "--completion":
                from binutils.cli.completion import script

                console.out.line(script("=".join(words).partition("=")[2]))
            else:
                self.dispatch(self.read(words), console)
            stdout.flush()
        except BrokenPipeError:
            return _PIPE_CLOSED
        except UsageError as error:
            console.say(f"{error}; see '{self.program} --help'")
            return self._usage_status
        except BinutilsError as error:
            console.fail(str(error))
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL and not error.filename:
                return _PIPE_CLOSED  # So Windows reports it.
            # Not through the console: flushing the output may be what failed.
            _complain(stderr, self.program, explain(error))
            return self._failure_status
        except MemoryError as error:
            error.__traceback__ = console.latest = None  # They hold what took the memory.
            _complain(stderr, self.program, _OUT_OF_MEMORY)
            return self._failure_status
        return console.status

    def dispatch(self, arguments: Arguments, console: Console) -> None:
        if "help" in arguments:
            console.out.line(f"Usage: {self.program} [OPTION]... {self.operands}\n{self.summary}\n")
            console.out.line(describe(self.options) + self._footer)
        elif "version" in arguments:
            console.out.line(self.version() + self._footer)
        else:
            self._run(arguments, console)

    def version(self) -> str:
        """Under the name of GNU's tool, it has the form that configure scripts take apart."""
        called = os.path.basename(sys.argv[0]).removesuffix(".exe").removesuffix(".bfd")
        if self._stands_for and called.rpartition("-")[2] == self.program.removeprefix("py"):
            own = f"{self.program}, pybinutils-{__version__}"
            return f"{self._stands_for} (as emulated by {own}) {GNU_VERSION}"
        return f"{self.program} (pybinutils) {__version__}"

    def main(self) -> NoReturn:
        # The model has no reference cycles to speak of, and collecting scans millions of objects.
        gc.disable()
        if "_ARGCOMPLETE" in os.environ:
            from binutils.cli.completion import answer_shell

            answer_shell(self.options, self._one_dash)
        if sys.stdout is None:
            _complain(sys.stderr, self.program, "cannot write the output: it is closed")
            os._exit(self._failure_status)
        stdout = open(1, "wb", buffering=1 << 16, closefd=False)  # noqa: SIM115
        try:
            status = self.execute(sys.argv[1:], stdout, sys.stderr)
        except KeyboardInterrupt:
            _end_as_interrupted()
        # Tearing the interpreter down takes longer than most commands' work.
        os._exit(status)


def _end_as_interrupted() -> NoReturn:
    """A shell goes on with its script or loop unless the signal itself ended the command."""
    if os.name == "posix":
        import signal

        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit(_INTERRUPTED)
