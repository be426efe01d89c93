"""What --emit, --print-after and --explain show of one input. It is compiled apart for each."""

import os
from collections.abc import Callable
from copy import copy
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from binutils.diagnostics import BinutilsError
from compiler.diagnostics import Message, Reporter
from compiler.driver.request import Input, Request
from compiler.stages.journey import Focus, Journey
from compiler.stages.printing import PassPrinter, stage_text

if TYPE_CHECKING:
    from compiler.stages.page import Linked

_DESCRIBING = {"O": "-O", "m": "-m", "march": "-march=", "mabi": "-mabi=", "f": "-f", "D": "-D"}
_DESCRIBING |= {"m32": "-m32", "std": "-std=", "static": "-static", "shared": "-shared"}
_ANYWAY = "It is linked here all the same, with those symbols left unresolved."


class Showing:
    """Messages go to the listener from the first compilation only."""

    def __init__(
        self, request: Request, source: Input, text: str, listener: Callable[[Message], None] | None
    ) -> None:
        self._request = request
        self._source = source
        self._text = text
        self._listener = listener
        self.headers: set[str] = set()  # Those that have been read.

    def _journey(self, is_focused: bool = True) -> Journey:
        arguments, options = self._request.arguments, self._request.options_for(self._source)
        names = [name for each in arguments.values("print-function") for name in each.split(",")]
        focus = Focus(tuple(names) * is_focused, "print-headers" in arguments)
        reporter, self._listener = Reporter(options, self._listener), None
        journey = Journey(self._text, self._source.name, options, reporter, focus)
        self.headers.update(journey.preprocessor.headers.read)
        return journey

    def stage(self, name: str) -> str:
        return stage_text(self._journey(), name)

    def passes(self) -> str:
        arguments = self._request.arguments
        before, after = arguments.values("print-before"), arguments.values("print-after")
        return PassPrinter(before, after, "print-diff" in arguments).text(self._journey())

    def page(self) -> str:
        from compiler.stages.page import explain

        given = self._request.arguments.given
        flags = [_DESCRIBING[name] + value for name, value in given if name in _DESCRIBING]
        return explain(self._journey(False), self._text, flags, self._assemble, self._link)

    def _assemble(self, text: str) -> bytes:
        from compiler.driver.assembling import assemble

        return assemble(self._request, text, self._source.name, False)[0]

    def _link(self, data: bytes) -> "Linked":
        """What is undefined, such as `main`, need not keep the segments from being seen."""
        from compiler.stages.page import Linked

        program, errors = self._try_link(data, [])
        if errors:
            program, _ = self._try_link(data, ["--unresolved-symbols=ignore-all"])
        return Linked(program, errors + [_ANYWAY] * bool(program and errors))

    def _try_link(self, data: bytes, more: list[str]) -> tuple[bytes, list[str]]:
        from binutils.cli.flags.ld_settings import read_options
        from binutils.cli.ld import COMMAND
        from binutils.link.pipeline import run_link
        from binutils.link.report import LinkError, Report
        from compiler.driver.linking import linker_words

        request = copy(self._request)
        with TemporaryDirectory() as folder:
            request.output = os.path.join(folder, "program")
            try:
                words = linker_words(request, [each.name for each in request.inputs])
                words = [word for word in words if word != "-s"]  # Symbols lead to the source.
                options = read_options(COMMAND.read(words + more))
                options.objects_in_memory = {self._source.name: data}
                run_link(options, Report(lambda line: None, lambda text: None))
            except LinkError as failure:
                return b"", [f"pyld: {error}" for error in failure.errors]
            except BinutilsError as error:
                return b"", [f"pyld: {error}"]
            with open(request.output, "rb") as file:
                return file.read(), []
